"""Leaves out the thinking that an edit has made stale.

Claude binds each thinking block to all that stood before it when it was written, and refuses a request in which any
of that has changed. So a reply keeps its thinking if it directly follows the last request, and from then on for as
long as the messages up to it have the same digest.
"""

import hmac
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from steadfact_judge.planner.formats import Message

Block = Mapping[str, Any]

OMITTED = "[Thinking omitted.]"
"""Stands for a reply that held nothing else, since a message may not be empty."""


class Request(NamedTuple):
    messages: list[Message]
    """Those that lost nothing are the caller's own objects."""
    bindings: tuple[str, ...]
    """A digest of the messages up to each reply that has kept its thinking, and last one of them all."""


def is_thinking(block: Block) -> bool:
    """In Anthropic's format, or Bedrock's."""
    return block.get("type") in ("thinking", "redacted_thinking") or "reasoningContent" in block


@dataclass(frozen=True)
class Thinking:
    key: str = ""
    """With one, a stored digest cannot confirm a guess at the messages."""
    is_thinking: Callable[[Block], bool] = is_thinking

    def sendable(self, messages: Sequence[Message], bindings: Sequence[str]) -> Request:
        """The messages as they can be sent after the request that had these bindings."""
        return self._sift(messages, bindings, adding=False)

    def as_seen(self, messages: Sequence[Message], bindings: Sequence[str]) -> Request:
        """The same, for a caller who may have made more requests since that one, each adding to the last."""
        return self._sift(messages, bindings, adding=True)

    def gist(self, message: Message) -> str:
        """The same for a reply with its thinking and without."""
        return self._digest("", self._bare(message))

    def _sift(self, messages: Sequence[Message], bindings: Sequence[str], *, adding: bool) -> Request:
        known, last_request = set(bindings), bindings[-1] if bindings else ""
        sent, kept = [], []
        so_far, is_new = "", False
        for message in messages:
            is_new = so_far == last_request or (is_new and adding)
            bare, whole = self._bare(message), self._digest(so_far, message)
            keeps_thinking = bare is not message and (is_new or whole in known)
            if keeps_thinking:
                kept.append(whole)
            sent.append(message if keeps_thinking else bare)
            so_far = whole if sent[-1] is message else self._digest(so_far, bare)
        return Request(sent, (*kept, so_far))

    def _bare(self, message: Message) -> Message:
        blocks = _blocks(message)
        rest = [block for block in blocks if not self.is_thinking(block)]
        if len(rest) == len(blocks):
            return message
        note = {"type": "text", "text": OMITTED} if "type" in blocks[0] else {"text": OMITTED}
        return {**message, "content": rest if rest or message.get("tool_calls") else [note]}

    def _digest(self, before: str, message: Message) -> str:
        """Cache marks are left out: they may move from one request to the next."""
        blocks = [
            {name: value for name, value in block.items() if name != "cache_control"}
            for block in _blocks(message)
            if "cachePoint" not in block
        ]
        text = json.dumps([before, {**message, "content": blocks}], sort_keys=True, default=repr)
        return hmac.digest(self.key.encode(), text.encode(), "sha256")[:8].hex()


def _blocks(message: Message) -> list[Block]:
    content = message.get("content") or []
    parts = content if isinstance(content, list) else [content]
    return [part if isinstance(part, Mapping) else {"type": "text", "text": part} for part in parts]
