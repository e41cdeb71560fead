"""What was said."""

import re
from datetime import datetime
from typing import Literal

from msgspec import Struct

Role = Literal["user", "assistant", "system", "tool"]
Visibility = Literal["user", "agent"]
Span = tuple[int, int]

# Forgotten characters are overwritten, not removed, so every span into the message stays right.
BLANK = "\0"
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

    @property
    def text(self) -> str:
        return _BLANKS.sub("[forgotten]", self.content)
