"""What is remembered: versioned memories, and instructions that lapse."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from steadfact_core.domain.records.messages import Labels, Source

MemoryKind = Literal["preference", "fact"]
VersionStatus = Literal["active", "superseded", "held", "rejected"]

ANSWERS = " → "
"""Stands between a version's quoted turn and its own words."""
NO_CHOICE = ""


def headed(subject: str, words: str) -> str:
    if subject.endswith(("?", "？")):
        return f"{subject} {words}"
    return f"{subject}：{words}" if "\u3040" <= subject[-1:] <= "\u9fff" else f"{subject}: {words}"


class Vector(Struct, frozen=True, array_like=True, gc=False):
    encoder: str
    packed: bytes


class Version(Struct, frozen=True, array_like=True, gc=False):
    number: int
    text: str
    status: VersionStatus
    reason: str
    valid_from: datetime
    valid_to: datetime | None
    recorded_at: datetime
    origin: str
    """Where it came from, in the caller's words: "chat", "settings page"."""
    sources: tuple[Source, ...] = ()
    quoted: Source | None = None
    """The turn that it answered, when its text includes that."""
    worded_by: str | None = None
    """The message whose words its text holds. None for text written through the API."""
    value: str | None = None
    """The choice that it makes, or NO_CHOICE. When None, its text is to name one."""
    vector: Vector | None = None
    subject: str | None = None
    """Words from an earlier version that head its text, since its own do not say what it is about."""

    @property
    def message_ids(self) -> list[str]:
        return list(dict.fromkeys(source.message_id for source in self.sources))

    @property
    def last_said(self) -> datetime:
        return max([self.valid_from, *(source.said_at for source in self.sources)])

    def holds_at(self, time: datetime) -> bool:
        stood = self.status in ("active", "superseded")
        return stood and self.valid_from <= time and (self.valid_to is None or time < self.valid_to)


class Profile(Struct, frozen=True, array_like=True, gc=False):
    """What all the versions of a memory share."""

    id: str
    kind: MemoryKind
    labels: Labels = Labels()
    speaker: str | None = None
    standing: bool = False
    """Whether it governs every reply, whatever the topic."""
    key: str | None = None
    title: str | None = None
    choices: tuple[str, ...] = ()
    expires_at: datetime | None = None
    categories: tuple[str, ...] | None = None
    """None until a reader has seen it."""
    pinned: bool = False
    """Whether it is in every prompt."""


class Memory(Struct, frozen=True, array_like=True, gc=False):
    profile: Profile
    revision: int
    """The commit that first holds it."""
    versions: tuple[Version, ...] = ()
    """In the order of `valid_from`."""
    issued: int = 0
    """The highest number that a version has had, so that a forgotten version's is never used again."""

    @property
    def id(self) -> str:
        return self.profile.id

    @property
    def active(self) -> Version | None:
        for version in reversed(self.versions):  # no generator, as /context asks this of hundreds of memories
            if version.status == "active":
                return version
        return None

    @property
    def held(self) -> list[Version]:
        return [version for version in self.versions if version.status == "held"]

    @property
    def current(self) -> Version:
        return self.active or self.versions[-1]

    def version(self, number: int) -> Version | None:
        return next((version for version in self.versions if version.number == number), None)

    def version_at(self, time: datetime) -> Version | None:
        return next((version for version in reversed(self.versions) if version.holds_at(time)), None)

    def expired(self, time: datetime) -> bool:
        return self.profile.expires_at is not None and self.profile.expires_at <= time

    def with_version(self, version: Version) -> "Memory":
        if self.versions and 0 < self.issued < version.number and self.versions[-1].valid_from <= version.valid_from:
            return replace(self, versions=(*self.versions, version), issued=version.number)
        versions = [other for other in self.versions if other.number != version.number] + [version]
        versions.sort(key=lambda each: (each.valid_from, each.number))
        return replace(self, versions=tuple(versions), issued=max(self.issued, version.number))


def left_behind(memories: Collection[Memory]) -> set[tuple[str, int]]:
    """The ids and numbers of rejected versions whose words are now a memory of their own, and so are not theirs."""
    rejected = [(memory.id, each) for memory in memories for each in memory.versions if each.status == "rejected"]
    standing = ((memory.id, each) for memory in memories for each in memory.versions if each.status != "rejected")
    homes = {source: memory_id for memory_id, each in standing for source in each.sources} if rejected else {}
    return {
        (memory_id, each.number)
        for memory_id, each in rejected
        if each.sources and all(homes.get(source, memory_id) != memory_id for source in each.sources)
    }


class Instruction(Struct, frozen=True, array_like=True, gc=False):
    """Something asked for one task or one period."""

    id: str
    text: str
    source: Source
    expires_at: datetime
    scope_id: str | None = None
    everywhere: bool = False
    """Whether it states a period, and so holds in every conversation."""
    labels: Labels = Labels()
    speaker: str | None = None
    quoted: Source | None = None

    def applies(self, conversation_id: str | None, scope_id: str | None, now: datetime) -> bool:
        if self.expires_at <= now:
            return False
        if self.scope_id is not None:
            return self.scope_id == scope_id
        return self.everywhere or self.source.conversation_id == conversation_id
