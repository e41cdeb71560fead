"""Search over what was said."""

from steadfact_core.recall.messages.index import MessageIndex
from steadfact_core.recall.messages.passages import passages
from steadfact_core.recall.messages.ranker import Match

__all__ = ["Match", "MessageIndex", "passages"]
