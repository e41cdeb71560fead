"""Search over what was said."""

from steadfact_core.recall.messages.index import Match, MessageIndex
from steadfact_core.recall.messages.passages import passages

__all__ = ["Match", "MessageIndex", "passages"]
