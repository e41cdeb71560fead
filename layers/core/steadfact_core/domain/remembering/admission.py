"""Turns the gate's advice on a statement into events. Being newer is never, alone, a reason to overwrite."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from steadfact_core.domain.records.events import Described, Event, Moved, Repeated, Stated
from steadfact_core.domain.records.memories import Memory, Profile, Version, VersionStatus
from steadfact_core.domain.records.messages import Labels
from steadfact_core.domain.records.tasks import Outcome


class Place(NamedTuple):
    memory: Memory
    version: Version


@dataclass(frozen=True)
class Claim:
    """A statement, as the memory that it would make if nothing were known yet."""

    profile: Profile
    version: Version

    @property
    def said_at(self) -> datetime:
        return self.version.valid_from


@dataclass(frozen=True)
class Advice:
    """How a claim bears on what is stored, likeliest first."""

    repeats: tuple[Place, ...] = ()
    changes: tuple[Place, ...] = ()
    disputes: tuple[Place, ...] = ()
    surely_disputes: bool = False
    repeats_held: tuple[Place, ...] = ()
    disputes_held: tuple[Place, ...] = ()
    doubt: str | None = None
    """Why it may not be stored as true, conflicts aside."""


@dataclass(frozen=True)
class Result:
    events: list[Event]
    outcome: Outcome
    reason: str
    memory_id: str | None = None
    version: int | None = None


def admit(claim: Claim, advice: Advice) -> Result:
    if advice.repeats and (then := _changed_back_then(claim, advice)):
        return _backfill(claim, then)
    if advice.repeats:
        return _join(claim, advice.repeats[0], settles=() if advice.doubt else advice.disputes_held)
    if advice.changes or advice.disputes:
        return _admit_rival(claim, advice)
    if advice.repeats_held:
        held = advice.repeats_held[0]
        confirms = not advice.doubt and not held.memory.active
        return _confirm(claim, held) if confirms else _join(claim, held)
    status: VersionStatus = "held" if advice.doubt else "active"
    version = replace(claim.version, number=1, status=status, reason=advice.doubt or claim.version.reason)
    events: list[Event] = [Described(claim.profile), Stated(claim.profile.id, version)]
    return Result(events, "held" if advice.doubt else "added", version.reason, claim.profile.id, 1)


def _changed_back_then(claim: Claim, advice: Advice) -> Memory | None:
    """A late statement of today's value shows that the value before it ended earlier than was known."""
    memory, version = advice.repeats[0]
    changes_it = any(place.memory.id == memory.id for place in advice.changes)
    return memory if changes_it and claim.said_at < version.valid_from else None


def _admit_rival(claim: Claim, advice: Advice) -> Result:
    memory = (advice.changes or advice.disputes)[0].memory
    held = next((place for place in advice.repeats_held if place.memory.id == memory.id), None)
    is_late = memory.active is None or claim.said_at < memory.active.last_said
    # History takes a doubtful claim too: nothing is overwritten, and nobody need review what is over.
    if is_late and advice.doubt != "policy_unsure" and (advice.changes or advice.surely_disputes):
        return _backfill(claim, memory)
    if advice.doubt or advice.disputes:
        reason = advice.doubt or "contradicts"
        return _join(claim, held) if held else _append(claim, memory, "held", reason, outcome="held")
    result = _confirm(claim, held) if held else supersede(claim, memory, "changes")
    for other in advice.changes[1:]:
        if other.memory.id != memory.id and other.version.last_said <= claim.said_at:
            result.events.extend(make_way(other.memory, claim.said_at))
    return result


def supersede(claim: Claim, memory: Memory, reason: str) -> Result:
    result = _append(claim, memory, "active", reason, outcome="updated")
    result.events[:0] = make_way(memory, claim.said_at)
    if (profile := _after_change(memory.profile, claim.profile)) != memory.profile:
        result.events.append(Described(profile))
    return result


def _after_change(old: Profile, new: Profile) -> Profile:
    """What the change leaves unsaid stays, except for an end: that belonged to the value which has gone."""
    metadata = old.labels.metadata if new.labels.metadata == Labels().metadata else new.labels.metadata
    return replace(
        old,
        labels=replace(old.labels, tags=tuple(dict.fromkeys(old.labels.tags + new.labels.tags)), metadata=metadata),
        speaker=old.speaker or new.speaker,
        standing=old.standing or new.standing,
        title=new.title or old.title,
        categories=None if old.categories is None else tuple(dict.fromkeys(old.categories + (new.categories or ()))),
        expires_at=new.expires_at,
    )


def make_way(memory: Memory, at: datetime, *, sparing: Version | None = None) -> list[Event]:
    """Ends the active version, and settles the held ones that were said by then."""
    events: list[Event] = [
        move(memory, held, "rejected", "overruled") for held in memory.held if held != sparing and held.last_said <= at
    ]
    if active := memory.active:
        events.append(Moved(memory.id, active.number, "superseded", "replaced", active.valid_from, at))
    return events


def move(memory: Memory, version: Version, status: VersionStatus, reason: str) -> Moved:
    return Moved(memory.id, version.number, status, reason, version.valid_from, version.valid_to)


def _append(claim: Claim, memory: Memory, status: VersionStatus, reason: str, *, outcome: Outcome) -> Result:
    version = replace(claim.version, number=memory.issued + 1, status=status, reason=reason)
    return Result([Stated(memory.id, version)], outcome, reason, memory.id, version.number)


def _join(claim: Claim, place: Place, settles: tuple[Place, ...] = ()) -> Result:
    memory, version = place
    events: list[Event] = [Repeated(memory.id, version.number, source) for source in claim.version.sources]
    if claim.said_at < version.valid_from and not memory.version_at(claim.said_at) and version == memory.versions[0]:
        events.append(replace(move(memory, version, version.status, version.reason), valid_from=claim.said_at))
    events += [
        move(memory, held, "rejected", "overruled")
        for other, held in settles
        if other.id == memory.id and held.last_said <= claim.said_at
    ]
    if version.status == "held":
        return Result(events, "held", version.reason, memory.id, version.number)
    return Result(events, "joined", "repeats", memory.id, version.number)


def _confirm(claim: Claim, place: Place) -> Result:
    memory, held = place
    events = make_way(memory, claim.said_at, sparing=held)
    outcome: Outcome = "updated" if memory.active else "added"
    if held.reason == "doubtful":  # the clear words stand, not the hesitant ones
        result = _append(claim, memory, "active", claim.version.reason, outcome=outcome)
        never = min(held.valid_from, claim.said_at)
        result.events[:0] = [*events, Moved(memory.id, held.number, "superseded", "confirmed", never, never)]
        return result
    events += [Repeated(memory.id, held.number, source) for source in claim.version.sources]
    events.append(Moved(memory.id, held.number, "active", "confirmed", claim.said_at, None))
    return Result(events, outcome, "confirmed", memory.id, held.number)


def _backfill(claim: Claim, memory: Memory) -> Result:
    """An older statement holds from when it was said until the next that is known, and leaves the present alone."""
    at = claim.said_at
    stood = [version for version in memory.versions if version.status in ("active", "superseded")]
    times = [time for each in stood for time in (each.valid_from, each.last_said, each.valid_to) if time and time > at]
    past = Claim(claim.profile, replace(claim.version, valid_to=min(times, default=at)))
    result = _append(past, memory, "superseded", "late", outcome="backfilled")
    if (before := memory.version_at(at)) and before.status == "superseded" and before.last_said <= at:
        result.events.append(replace(move(memory, before, "superseded", before.reason), valid_to=at))
    return result
