"""Plain chat messages, loose or in conversations, under the names that chat logs commonly give their fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from steadfact.imports.files import Entry
from steadfact.imports.times import read_time
from steadfact.imports.turns import Turn, stable_id

_DETAILS = ("name", "tool_calls", "tool_call_id")
_OPTIONS = ("agent_id", "visibility", "scope_id", "tags", "metadata", "infer")
_SYNONYMS = {
    "content": ("text", "message"),
    "id": ("message_id",),
    "chat_time": ("timestamp", "created_at", "create_time", "sent_at", "datetime", "time", "date"),
    "conversation_id": ("session_id", "thread_id", "chat_id"),
    **dict.fromkeys(("role", "messages", "user_id", *_DETAILS, *_OPTIONS), ()),
}
_ROLES = {"human": "user", "ai": "assistant", "model": "assistant", "developer": "system", "function": "tool"}


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


_FIELDS = {_folded(each): name for name, synonyms in _SYNONYMS.items() for each in (name, *synonyms)}


class MessageReader:
    def __init__(self, day_first: bool | None, left_out: Counter[str]) -> None:
        self._day_first, self._left_out = day_first, left_out
        self._openings: Counter[str] = Counter()
        self._owner: object = None

    def turns(self, entries: Sequence[Entry]) -> Iterator[Turn]:
        loose = defaultdict(list)
        for entry in entries:
            fields = self._fields(entry)
            if "messages" in fields:
                yield from self._conversation(entry, fields)
            else:
                loose[entry.list_number].append(self._turn(entry, fields))
        for turns in loose.values():
            yield from self._named(turns)

    def _conversation(self, entry: Entry, fields: dict[str, Any]) -> list[Turn]:
        if not isinstance(fields["messages"], list):
            raise entry.fault("messages must be a list")
        shared = {"conversation_id": fields.get("id")} | _only(fields, ("conversation_id", *_OPTIONS))
        inner = [entry.inner(f"messages[{index}]", each) for index, each in enumerate(fields["messages"])]
        turns = self._named([self._turn(each, shared | self._fields(each)) for each in inner])
        if any(turn.time for turn in turns):
            return turns
        began = self._time(entry, fields)
        return [replace(turn, time=began) for turn in turns]

    def _named(self, read: Sequence[Turn]) -> list[Turn]:
        """A conversation with no id is named for how it opens, which neither renaming its file nor going on changes."""
        turns = [turn for turn in read if turn.text.strip() or turn.details.get("tool_calls")]
        self._left_out["messages with no text"] += len(read) - len(turns)
        if not (unnamed := [turn for turn in turns if not turn.conversation_id]):
            return turns
        first = next((turn for turn in unnamed if turn.role == "user"), unnamed[0])
        opening = stable_id(first.text, first.time and first.time.timestamp())
        self._openings[opening] += 1
        name = f"import_{stable_id(opening, self._openings[opening])[:12]}"
        return [replace(turn, conversation_id=turn.conversation_id or name) for turn in turns]

    def _turn(self, entry: Entry, fields: dict[str, Any]) -> Turn:
        written = _name(fields.get("role")).casefold()
        role = _ROLES.get(written, written)
        if not role or ("content" not in fields and role != "assistant"):  # a call or a refusal has null content
            raise entry.fault('a message needs a role and content, as in {"role": "user", "content": "Hello"}')
        given_id = _name(fields.get("id"))
        return Turn(
            entry.place,
            _name(fields.get("conversation_id")),
            role,
            self._text(entry, fields.get("content", "")),
            self._time(entry, fields),
            None if given_id.isdecimal() else given_id,  # a row's number would clash with another file's
            _only(fields, _DETAILS),
            _only(fields, _OPTIONS),
        )

    def _fields(self, entry: Entry) -> dict[str, Any]:
        if not isinstance(entry.value, dict):
            raise entry.fault("a message or a conversation must be a JSON object")
        fields: dict[str, Any] = {}
        written: dict[str, str] = {}
        for key, value in entry.value.items():
            if not (name := _FIELDS.get(_folded(key))):
                self._left_out[f"values of the unknown field {key[:40]!r}"] += 1
            elif value is not None and (value != "" or name == "content"):
                if fields.setdefault(name, value) != value and name in written:
                    raise entry.fault(f"{written[name]} and {key} both give its {name}: keep one of them")
                written[name] = key
        self._owner = self._owner or fields.get("user_id")
        if fields.get("user_id", self._owner) != self._owner:
            raise entry.fault("its user_id differs from those before it, and an import is for one user")
        return fields

    def _text(self, entry: Entry, content: object) -> str:
        if not isinstance(content, str | list):
            raise entry.fault("content must be text, or a list of parts")
        parts = [content] if isinstance(content, str) else content
        found = (part.get("text") if isinstance(part, dict) else part for part in parts)
        texts = [text for text in found if isinstance(text, str)]
        self._left_out["parts that are not text"] += len(parts) - len(texts)
        return "\n".join(texts)

    def _time(self, entry: Entry, fields: dict[str, Any]) -> datetime | None:
        try:
            return read_time(fields["chat_time"], self._day_first) if "chat_time" in fields else None
        except ValueError as error:
            raise entry.fault(str(error)) from None


def _only(fields: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: fields[name] for name in names if name in fields}


def _name(value: object) -> str:
    return "" if value is None else str(value).strip()
