"""What was said."""

import json
import re
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta, timezone
from hashlib import blake2b
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from steadfact_core.spans import BLANK, Span

Role = Literal["user", "assistant", "system", "tool"]
Visibility = Literal["user", "agent"]

FORGOTTEN = "[forgotten]"
_BLANKS = re.compile(f"{BLANK}+")


class Labels(Struct, frozen=True, array_like=True, gc=False):
    """What the caller attached to a message or a memory."""

    agent_id: str | None = None
    visibility: Visibility = "user"
    tags: tuple[str, ...] = ()
    metadata: str = "{}"
    """JSON with sorted keys, kept as text so that any number survives every store."""

    @property
    def audience(self) -> str | None:
        """The one agent that may recall this, or None when all may."""
        return self.agent_id if self.visibility == "agent" else None

    def is_visible_to(self, agent_id: str | None) -> bool:
        return may_see(agent_id, self.audience)

    def entries(self) -> dict[bytes, str]:
        """Each tag and each entry of the metadata as text, under the digest by which a tombstone names it."""
        texts = [*self.tags, *(_as_text(*entry) for entry in json.loads(self.metadata).items())]
        return {_digest(text): text for text in texts}

    def without(self, digests: Collection[bytes]) -> "Labels":
        entries = json.loads(self.metadata).items()
        rest = {key: value for key, value in entries if _digest(_as_text(key, value)) not in digests}
        tags = tuple(tag for tag in self.tags if _digest(tag) not in digests)
        return replace(self, tags=tags, metadata=json.dumps(rest, ensure_ascii=False, separators=(",", ":")))


def _as_text(key: str, value: object) -> str:
    return f"{key}: {json.dumps(value, ensure_ascii=False)}"


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=4).digest()


def may_see(agent_id: str | None, audience: str | None) -> bool:
    """An agent sees what is shared, and what is private to itself."""
    return audience in (None, agent_id)


class Message(Struct, frozen=True, array_like=True, gc=False):
    id: str
    position: int
    """Its place in the order of arrival, which breaks ties between equal times."""
    conversation_id: str
    role: Role
    content: str
    chat_time: datetime
    recorded_at: datetime
    name: str | None = None
    scope_id: str | None = None
    labels: Labels = Labels()
    utc_offset: int = 0
    """Minutes east of UTC in the caller's `chat_time`, since "today" is the speaker's day."""
    tool_call_id: str | None = None
    tool_calls: str | None = None
    revision: int = 0
    """The commit that holds it."""

    @property
    def text(self) -> str:
        return _BLANKS.sub(FORGOTTEN, self.content)

    @property
    def local_time(self) -> datetime:
        """When it was said, on the speaker's own clock."""
        return self.chat_time.astimezone(timezone(timedelta(minutes=self.utc_offset)))

    @property
    def has_words(self) -> bool:
        return self.tool_calls is not None or any(character.isalnum() for character in self.content)

    def without(self, spans: Iterable[Span]) -> "Message":
        characters = list(self.content)
        for start, end in spans:
            characters[start:end] = BLANK * len(characters[start:end])
        return replace(self, content="".join(characters))

    def resends(self, stored: "Message") -> bool:
        """Whether this is the stored message again, apart from what has been forgotten in either."""
        if stored.tool_calls not in (None, self.tool_calls):
            return False
        return (self.role, len(self.content)) == (stored.role, len(stored.content)) and all(
            ours == theirs or BLANK in (ours, theirs) for ours, theirs in zip(self.content, stored.content, strict=True)
        )

    def source(self, span: Span) -> "Source":
        return Source(self.id, *span, self.chat_time, self.conversation_id)


class Source(Struct, frozen=True, array_like=True, gc=False):
    """The words of a message that stated something."""

    message_id: str
    start: int
    end: int
    said_at: datetime
    conversation_id: str

    @property
    def span(self) -> Span:
        return self.start, self.end


def in_order_said(messages: Iterable[Message]) -> list[Message]:
    return sorted(messages, key=lambda message: (message.chat_time, message.position))
