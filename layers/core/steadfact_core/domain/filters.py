"""Which messages and memories a search may return."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from steadfact_core.domain.records.memories import Memory, Version
from steadfact_core.domain.records.messages import Labels, Message, Role


@dataclass(frozen=True)
class Filter:
    asker: str | None = None
    """The agent that asks, whose private items join the shared ones."""
    kind: str | None = None
    agent_id: str | None = None
    conversation_id: str | None = None
    tags: frozenset[str] = frozenset()
    metadata: Mapping[str, object] = field(default_factory=dict)
    since: datetime | None = None
    until: datetime | None = None
    roles: frozenset[Role] = frozenset()
    """Of messages; empty for any."""
    before_position: int | None = None
    left_out: frozenset[int] = frozenset()
    """The positions of messages."""

    def admits(self, labels: Labels) -> bool:
        return (
            labels.is_visible_to(self.asker)
            and self.agent_id in (None, labels.agent_id)
            and self.tags.issubset(labels.tags)
            and (not self.metadata or self._equals(json.loads(labels.metadata)))
        )

    def admits_said(self, labels: Labels, conversation_id: str, time: datetime) -> bool:
        return self.admits(labels) and self.conversation_id in (None, conversation_id) and self.spans(time)

    def admits_message(self, message: Message) -> bool:
        """A filter on `kind` asks for memories alone."""
        is_wanted = not self.kind and (not self.roles or message.role in self.roles)
        if message.position in self.left_out:
            return False
        return is_wanted and self.admits_said(message.labels, message.conversation_id, message.chat_time)

    def admits_version(self, memory: Memory, version: Version) -> bool:
        sources = version.sources
        return (
            self.kind in (None, memory.profile.kind)
            and self.admits(memory.profile.labels)
            and (self.conversation_id is None or any(each.conversation_id == self.conversation_id for each in sources))
            and (self.spans(version.valid_from) or any(self.spans(each.said_at) for each in sources))
        )

    def admits_now(self, memory: Memory, now: datetime) -> bool:
        active = memory.active
        return active is not None and not memory.expired(now) and self.admits_version(memory, active)

    def spans(self, time: datetime) -> bool:
        return (self.since is None or self.since <= time) and (self.until is None or time <= self.until)

    def _equals(self, metadata: Mapping[str, object]) -> bool:
        # Python holds that True == 1; JSON does not.
        return all(
            key in metadata and metadata[key] == value and isinstance(metadata[key], bool) == isinstance(value, bool)
            for key, value in self.metadata.items()
        )
