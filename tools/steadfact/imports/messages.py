"""Plain chat messages, loose or in conversations, under the names that chat logs commonly give their fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import filterfalse
from typing import Any

from steadfact.imports.files import Entry
from steadfact.imports.times import read_time
from steadfact.imports.turns import Turn, stable_id

NEEDS = 'a message needs a role and content, as in {"role": "user", "content": "Hello"}'
UNNAMED = "import_"
"""How the id starts that is made up for a conversation."""

_DETAILS = ("name", "tool_calls", "tool_call_id")
_OPTIONS = ("agent_id", "visibility", "scope_id", "tags", "metadata", "infer")
_SYNONYMS = {
    "content": ("text", "message"),
    "id": ("message_id",),
    "chat_time": ("timestamp", "created_at", "create_time", "sent_at", "datetime", "time"),
    "conversation_id": ("session_id", "thread_id", "chat_id"),
    "messages": ("contents",),
    **dict.fromkeys(("role", "parts", "date", "user_id", *_DETAILS, *_OPTIONS), ()),
}
_ROLES = {
    "human": "user",
    **dict.fromkeys(("ai", "model", "bot"), "assistant"),
    "developer": "system",
    "function": "tool",
}
_TIME_OF_DAY = re.compile(r"\D*\d\d?(?::\d\d| ?[ap]m)", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"\([^()]*\)$")


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


_FIELDS = {_folded(each): name for name, synonyms in _SYNONYMS.items() for each in (name, *synonyms)}


def is_chat(entry: Entry) -> bool:
    """Whether it is meant as a message or a conversation, well formed or not."""
    names = {_FIELDS.get(_folded(key)) for key in entry.value} if isinstance(entry.value, dict) else set()
    return "messages" in names or ("role" in names and not names.isdisjoint(("content", "parts", "tool_calls")))


class MessageReader:
    """Reads one file, which is one person's."""

    def __init__(self, day_first: bool | None, left_out: Counter[str]) -> None:
        self._day_first, self._left_out = day_first, left_out
        self._openings: Counter[str] = Counter()
        self._owner: object = None

    def turns(self, entries: Sequence[Entry]) -> list[Turn]:
        turns: list[Turn] = []
        loose = defaultdict(list)
        for entry in entries:
            fields = self._fields(entry)
            if "messages" in fields:
                turns += self._conversation(entry, fields)
            else:
                loose[entry.list_number].append(self._turn(entry, fields))
        for listed in loose.values():
            turns += self._named(listed)
        return [replace(turn, person=_name(self._owner) or None) for turn in turns]

    def _conversation(self, entry: Entry, fields: dict[str, Any]) -> list[Turn]:
        if not isinstance(fields["messages"], list):
            raise entry.fault("messages must be a list")
        shared = {"conversation_id": fields.get("id")} | _only(fields, ("conversation_id", *_OPTIONS))
        inner = [entry.inner(f"messages[{index}]", each) for index, each in enumerate(fields["messages"])]
        turns = self._named([self._turn(each, shared | self._fields(each)) for each in inner])
        if any(turn.time for turn in turns):
            return turns
        began, id_time = self._time(entry, fields), self._id_time(entry, fields)
        return [replace(turn, time=began, id_time=id_time) for turn in turns]

    def _named(self, read: Sequence[Turn]) -> list[Turn]:
        """A conversation with no id is named for how it opens, which neither renaming its file nor going on changes."""
        turns = [turn for turn in read if turn.text.strip() or turn.details.get("tool_calls")]
        self._left_out["messages with no text"] += len(read) - len(turns)
        if not (unnamed := [turn for turn in turns if not turn.conversation_id]):
            return turns
        first = next((turn for turn in unnamed if turn.role == "user"), unnamed[0])
        opening = stable_id(first.id_text, first.id_time)
        self._openings[opening] += 1
        name = f"{UNNAMED}{stable_id(opening, self._openings[opening])[:12]}"
        return [replace(turn, conversation_id=turn.conversation_id or name) for turn in turns]

    def _turn(self, entry: Entry, fields: dict[str, Any]) -> Turn:
        written = _name(fields.get("role")).casefold()
        role = _ROLES.get(written, written)
        if not role or ("content" not in fields and role != "assistant"):  # a call or a refusal has null content
            raise entry.fault(NEEDS)
        given_id, parts = _name(fields.get("id")), _parts(entry, fields.get("content", ""))
        texts = [text for text in map(_text_of, filterfalse(_is_reasoning, parts)) if isinstance(text, str)]
        self._left_out["parts that are not text"] += len(parts) - len(texts)
        return Turn(
            entry.place,
            _name(fields.get("conversation_id")),
            role,
            "\n".join(texts),
            self._time(entry, fields),
            None if given_id.isdecimal() else given_id,  # a row's number would clash with another file's
            _only(fields, _DETAILS),
            _only(fields, _OPTIONS),
            id_text="\n".join(text for text in map(_text_of, parts) if isinstance(text, str)),
            id_time=self._id_time(entry, fields),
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
        if "parts" in fields and not fields.get("content"):
            fields["content"] = fields["parts"]
        self._owner = self._owner or fields.get("user_id")
        if fields.get("user_id", self._owner) != self._owner:
            raise entry.fault("its user_id differs from those before it, and a file of messages is for one user")
        return fields

    def _id_time(self, entry: Entry, fields: dict[str, Any]) -> float | None:
        """A zone in brackets is no part of an id."""
        written = _only(fields, ("chat_time", "date"))
        time = self._time(entry, {name: _IN_BRACKETS.sub("", str(each).strip()) for name, each in written.items()})
        return time.timestamp() if time else None

    def _time(self, entry: Entry, fields: dict[str, Any]) -> datetime | None:
        written = fields.get("chat_time", fields.get("date"))
        if fields.keys() >= {"date", "chat_time"} and _TIME_OF_DAY.match(str(written)):
            written = f"{fields['date']} {written}"
        try:
            return None if written is None else read_time(written, self._day_first)
        except ValueError as error:
            raise entry.fault(str(error)) from None


def _parts(entry: Entry, content: object) -> list[object]:
    if not isinstance(content, str | list):
        raise entry.fault("content must be text, or a list of parts")
    return [content] if isinstance(content, str) else content


def _text_of(part: object) -> object:
    if not isinstance(part, dict):
        return part
    return None if part.get("thought") else part.get("text")


def _is_reasoning(part: object) -> bool:
    return isinstance(part, dict) and part.get("type") == "reasoning"


def _only(fields: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: fields[name] for name in names if name in fields}


def _name(value: object) -> str:
    return "" if value is None else str(value).strip()
