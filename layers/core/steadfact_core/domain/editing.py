"""Explicit changes, which need no judge: an edit, a settings page, a review."""

from datetime import datetime

from msgspec.structs import replace

from steadfact_core.domain.admission import Claim, make_way, move, supersede
from steadfact_core.domain.errors import BadInput, Conflict, NotFound
from steadfact_core.domain.events import Described, Event, Moved
from steadfact_core.domain.memories import Memory, Profile, Version
from steadfact_core.domain.messages import Labels
from steadfact_core.domain.tasks import Draft


def expect(memory: Memory, number: int | None) -> None:
    if number not in (None, memory.current.number):
        raise Conflict(f"expected_version is {number}, but the memory is at version {memory.current.number}")


def check_value(profile: Profile, value: str | None) -> None:
    if value is not None and value not in profile.choices:
        raise BadInput("value must be one of the memory's choices")


def edit(
    memory: Memory, profile: Profile, text: str | None, *, value: str | None, origin: str, now: datetime
) -> list[Event]:
    check_value(profile, value)
    events: list[Event] = []
    active = memory.active
    if text is not None and not (active and active.text == text and value in (None, active.value)):
        version = Version(0, text, "active", "explicit", _after(memory, now), None, now, origin, value=value)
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
        # A write that names no end must not vanish under an end that has passed.
        expires_at=new.expires_at or (None if memory.expired(now) else old.expires_at),
    )
    text = None if same_words else draft.text
    return edit(memory, profile, text, value=draft.value, origin=draft.origin, now=now)


def resolve(memory: Memory, number: int, *, accept: bool, now: datetime) -> list[Event]:
    if not (version := memory.version(number)):
        raise NotFound(f"the memory has no version {number}")
    if version.status != "held":
        raise Conflict(f"version {number} is {version.status}, not held")
    if not accept:
        return [move(memory, version, "rejected", "rejected")]
    # It has been true since it was said, unless the version that it replaces was said later still.
    at = version.valid_from
    if memory.active and at < memory.active.last_said:
        at = _after(memory, now)
    return [*make_way(memory, at, sparing=version), Moved(memory.id, number, "active", "accepted", at, None)]


def _after(memory: Memory, now: datetime) -> datetime:
    """A caller's clock may run ahead of ours, and an explicit change must still come last."""
    return max(now, memory.active.last_said) if memory.active else now
