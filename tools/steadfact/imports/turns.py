"""What every reader of conversations gives, and how that becomes requests within the API's limits."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from steadfact.client.steps import as_json
from steadfact.imports.files import Entry
from steadfact_core.schemas.fields import MAX_BODY_BYTES, MAX_MESSAGE_CHARS
from steadfact_core.schemas.requests import AddMessages, NewMessage

_BATCH_MESSAGES = 100
REQUEST_BYTES = MAX_BODY_BYTES // 4
"""API Gateway escapes a body on its way to Lambda, where the limit applies."""
_NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Turn:
    place: str
    conversation_id: str
    role: str
    text: str
    time: datetime | None
    id: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    """More fields of the message."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """More fields of its request."""
    person: str | None = None
    """Whose conversation it is, where the file says."""
    id_text: str = ""
    id_time: float | None = None
    """What an id is derived from, where the file gives none. See `stable_id`."""


@dataclass
class Batch:
    options: dict[str, Any]
    messages: list[dict[str, Any]] = field(default_factory=list)
    size: int = 0


def stable_id(*parts: object) -> str:
    """People run an import again months later, and a message with a new id would come back from its deletion.

    So what goes into an id never changes, even when the message itself comes to be read better.
    """
    return sha256(json.dumps(parts).encode()).hexdigest()[:32]


def batches(turns: Sequence[Turn], undated_at: datetime | None) -> list[Batch]:
    """Oldest first across conversations, so that each change is judged after what it changed."""
    made: list[Batch] = []
    for whole in sorted(_dated(_distinct(turns), undated_at), key=lambda turn: turn.time or _NEVER):
        for turn in _parts(whole):
            options = {"conversation_id": turn.conversation_id, **turn.options}
            message = {"role": turn.role, "content": turn.text, "id": turn.id, "chat_time": turn.time, **turn.details}
            Entry(turn.place, message).read(NewMessage)
            size = len(as_json(message).encode())
            if not (made and _has_room(made[-1], options, size)):
                Entry(turn.place, {**options, "messages": [message]}).read(AddMessages)
                made.append(Batch(options))
            made[-1].messages.append(message)
            made[-1].size += size
    return made


def _has_room(batch: Batch, options: Mapping[str, Any], size: int) -> bool:
    return batch.options == options and len(batch.messages) < _BATCH_MESSAGES and batch.size + size <= REQUEST_BYTES


def identified(turns: Iterable[Turn]) -> Iterator[Turn]:
    """The turns of one file, each with an id that is the same in every run."""
    repeats: Counter[str] = Counter()
    for turn in turns:
        said = stable_id(turn.conversation_id, turn.role, turn.id_text, turn.id_time)
        repeats[said] += 1
        yield replace(turn, id=turn.id or f"import_{stable_id(said, repeats[said])}")


def _distinct(turns: Sequence[Turn]) -> list[Turn]:
    """Each turn once, though files overlap. Another conversation may use the same id."""
    by_id: dict[tuple[str, str | None], Turn] = {}
    for turn in turns:
        first = by_id.setdefault((turn.conversation_id, turn.id), turn)
        if (first.role, first.text) != (turn.role, turn.text):
            cause = f"its id is also that of another message of its conversation, at {first.place}"
            raise Entry(turn.place, None).fault(cause)
    return list(by_id.values())


def _dated(turns: Sequence[Turn], undated_at: datetime | None) -> Iterator[Turn]:
    """A turn with no time takes that of the turn before it, or else its conversation's first, or else `undated_at`."""
    latest = {turn.conversation_id: turn.time for turn in reversed(turns) if turn.time}
    for turn in turns:
        if turn.time:
            latest[turn.conversation_id] = turn.time
        yield replace(turn, time=latest.get(turn.conversation_id, undated_at))


def whole_characters(text: str) -> str:
    """Apps cut text in the middle of an emoji, and UTF-8 cannot carry the half that is left."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _parts(turn: Turn) -> Iterator[Turn]:
    text = whole_characters(turn.text)
    if len(text) <= MAX_MESSAGE_CHARS:
        yield replace(turn, text=text)
        return
    # Cut off from its beginning, pasted text would pass for the user's own words. So the parts are only searched.
    for start in range(0, len(text), MAX_MESSAGE_CHARS):
        if (part := text[start : start + MAX_MESSAGE_CHARS]).strip():
            part_id = f"import_{stable_id(turn.id, start)}" if start else turn.id
            yield replace(turn, text=part, id=part_id, options={**turn.options, "infer": False})
