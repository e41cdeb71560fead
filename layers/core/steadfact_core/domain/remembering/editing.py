"""Explicit changes, which need no judge: an edit, a settings page, a review."""

from datetime import datetime

from msgspec.structs import replace

from steadfact_core.domain.errors import BadInput, Conflict, NotFound
from steadfact_core.domain.records.events import Described, Event, Moved, Stated
from steadfact_core.domain.records.memories import Memory, Profile, Version
from steadfact_core.domain.records.messages import Labels
from steadfact_core.domain.records.tasks import Draft
from steadfact_core.domain.remembering.admission import Claim, make_way, move, supersede


def expect(memory: Memory, number: int | None) -> None:
    if number not in (None, memory.current.number):
        raise Conflict(f"expected_version is {number}, but the memory is at version {memory.current.number}")


def check_value(profile: Profile, value: str | None) -> None:
    if value is not None and value not in profile.choices:
        raise BadInput("value must be one of the memory's choices")


def edit(
    memory: Memory,
    profile: Profile,
    text: str | None,
    *,
    value: str | None,
    origin: str,
    now: datetime,
    since: datetime | None = None,
) -> list[Event]:
    check_value(profile, value)
    events: list[Event] = []
    active = memory.active
    if text is not None and not (active and active.text == text and value in (None, active.value)):
        version = Version(0, text, "active", "explicit", _after(memory, since or now), None, now, origin, value=value)
        events += supersede(Claim(memory.profile, version), memory, "explicit").events
    elif text is not None:
        events += [move(memory, held, "rejected", "overruled") for held in memory.held]
    return events if profile == memory.profile else [*events, Described(profile)]


def overwrite(memory: Memory, draft: Draft, now: datetime, *, same_words: bool = False) -> list[Event]:
    """Writes a draft to the memory that has, or is to have, its key. What the draft leaves out stays as it was."""
    old, new = memory.profile, draft.profile
    metadata = old.labels.metadata if new.labels.metadata == Labels().metadata else new.labels.metadata
    profile = replace(
        old,
        kind=draft.kind or old.kind,
        labels=replace(old.labels, tags=new.labels.tags or old.labels.tags, metadata=metadata),
        key=new.key,
        title=new.title or old.title,
        choices=new.choices or old.choices,
        pinned=old.pinned if draft.pinned is None else draft.pinned,
        # A write that names no end must not vanish under an end that has passed.
        expires_at=new.expires_at or (None if memory.expired(now) else old.expires_at),
    )
    text = None if same_words else draft.text
    return edit(memory, profile, text, value=draft.value, origin=draft.origin, now=now, since=draft.valid_from)


def keep_as_asked(memory: Memory | None, draft: Draft, events: list[Event]) -> list[Event]:
    """A draft that repeats or changes a memory still pins it, or gives it an end."""
    if not memory:
        return events
    described = [each.profile for each in events if isinstance(each, Described) and each.profile.id == memory.id]
    old = described[-1] if described else memory.profile
    pinned = old.pinned if draft.pinned is None else draft.pinned
    profile = replace(old, pinned=pinned, expires_at=draft.profile.expires_at or old.expires_at)
    return events if profile == old else [*events, Described(profile)]


def keep_apart(memory: Memory, number: int, new_id: str) -> list[Event]:
    """The held version becomes a memory of its own. The key, the title and the rest stay with the first."""
    held, old = _held(memory, number), memory.profile
    profile = Profile(new_id, old.kind, old.labels, old.speaker)
    version = replace(held, number=1, status="active", reason="kept_apart", value=None)
    return [move(memory, held, "rejected", "kept_apart"), Described(profile), Stated(new_id, version)]


def resolve(memory: Memory, number: int, *, accept: bool, now: datetime) -> list[Event]:
    version = _held(memory, number)
    if not accept:
        return [move(memory, version, "rejected", "rejected")]
    # It has been true since it was said, unless the version that it replaces was said later still.
    at = version.valid_from
    if memory.active and at < memory.active.last_said:
        at = _after(memory, now)
    return [*make_way(memory, at, sparing=version), Moved(memory.id, number, "active", "accepted", at, None)]


def _held(memory: Memory, number: int) -> Version:
    if not (version := memory.version(number)):
        raise NotFound(f"the memory has no version {number}")
    if version.status != "held":
        raise Conflict(f"version {number} is {version.status}, not held")
    return version


def _after(memory: Memory, now: datetime) -> datetime:
    """A caller's clock may run ahead of ours, and an explicit change must still come last."""
    return max(now, memory.active.last_said) if memory.active else now
