"""Messages and an index over them, with vectors that a test chooses."""

from datetime import UTC, datetime

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.records.messages import Message
from steadfact_core.recall.messages import MessageIndex

NOW = datetime(2025, 3, 12, 12, tzinfo=UTC)
DIMENSIONS = 70


def message(position, content, **fields):
    defaults = {"id": f"m{position}", "conversation_id": "c", "role": "user", "chat_time": NOW, "recorded_at": NOW}
    return Message(position=position, content=content, **defaults | fields)


class Chat:
    def __init__(self, *turns):
        """A turn is a text, or a text and the message's other fields."""
        self.messages = {}
        self.index = MessageIndex(DIMENSIONS)
        for position, turn in enumerate(turns):
            content, fields = (turn, {}) if isinstance(turn, str) else turn
            self.messages[f"m{position}"] = message(position, content, **fields)
        self.index.put_many(self.messages.values())

    def search(self, query, vector=None, **options):
        return search(self.index, query, vector, messages=self.messages, **options)

    def ids(self, query, vector=None, **options):
        return [match.id for match in self.search(query, vector, **options)]


def search(index, query, vector=None, **options):
    defaults = {"limit": 10, "where": Filter(), "conversation_id": None, "now": NOW, "messages": {}}
    return index.search(query, vector, **defaults | options)
