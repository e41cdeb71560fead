"""Which messages and memories a search may return."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from steadfact_core.domain.messages import Labels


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

    def admits(self, labels: Labels) -> bool:
        return (
            labels.audience in (None, self.asker)
            and self.agent_id in (None, labels.agent_id)
            and self.tags.issubset(labels.tags)
            and (not self.metadata or self._equals(json.loads(labels.metadata)))
        )

    def spans(self, time: datetime) -> bool:
        return (self.since is None or self.since <= time) and (self.until is None or time <= self.until)

    def _equals(self, metadata: Mapping[str, object]) -> bool:
        # Python holds that True == 1; JSON does not.
        return all(
            key in metadata and metadata[key] == value and isinstance(metadata[key], bool) == isinstance(value, bool)
            for key, value in self.metadata.items()
        )
