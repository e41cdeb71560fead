"""Reads histories that are labelled in place, as `layers/judge/training/data/README.md` describes them."""

import re
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, get_args

from steadfact.local import bundle
from steadfact_judge import Category

FOLDER = bundle.ROOT / "layers/judge/training/data/histories"
CATEGORIES = get_args(Category)
RELATIONS = {"repeats": "same", "changes": "update", "conflicts": "conflict"}

Part = Literal["taught", "tuning", "test"]
Span = tuple[int, int]

_MARK = re.compile(r"\[\[([fpoxqrsm])((?: [^|\]]*)?)\|(.+?)\]\](?!\])", re.DOTALL)
_SUBJECT = re.compile(r"\{([^{}]+)\}")
_MESSAGE = re.compile(r"([UA])(?:\((.+?)\))?: (.+)")
_QUESTION = re.compile(r"Q (direct|implied|past|assistant): (.+) => (.+?)((?: @\S+/\S+)*)")


@dataclass(frozen=True)
class Mark:
    letter: str
    span: Span
    subject: Span | None = None
    key: str = ""
    labels: frozenset[str] = frozenset()

    @property
    def is_lasting(self) -> bool:
        return self.letter in "fp"

    @property
    def relation(self) -> str | None:
        """How it bears on the last statement with its key."""
        return next((relation for label, relation in RELATIONS.items() if label in self.labels), None)

    @property
    def ends(self) -> set[str]:
        """The keys whose statements it makes untrue."""
        others = {label.removeprefix("ends:") for label in self.labels if label.startswith("ends:")}
        return others | {self.key} if self.relation == "update" else others


@dataclass(frozen=True)
class Message:
    id: str
    role: Literal["user", "assistant"]
    name: str | None
    text: str
    said_at: datetime
    marks: tuple[Mark, ...]


@dataclass(frozen=True)
class Question:
    type: str
    query: str
    answer: str
    keys: tuple[str, ...]


@dataclass
class History:
    id: str
    language: str
    conversations: list[list[Message]] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    @property
    def messages(self) -> list[Message]:
        return [message for conversation in self.conversations for message in conversation]

    @property
    def part(self) -> Part:
        return part_of(self.id)


def part_of(name: str) -> Part:
    """A tenth sets thresholds and shows what to mend, and another tenth guides nothing."""
    parts: dict[int, Part] = {0: "test", 1: "tuning"}
    return parts.get(zlib.crc32(name.encode()) % 10, "taught")


def read_histories(part: Part) -> list[History]:
    return [history for path in sorted(FOLDER.glob("*.txt")) for history in read_file(path) if history.part == part]


def read_file(path: Path) -> list[History]:
    histories: list[History] = []
    day = datetime.min.replace(tzinfo=UTC)
    for number, line in enumerate(path.read_text("utf-8").splitlines(), start=1):
        if line.startswith("=== "):
            histories.append(History(line.split()[1], line.split()[2]))
        elif line.startswith("--- "):
            day = datetime.fromisoformat(line.split()[1]).replace(hour=9, tzinfo=UTC)
            histories[-1].conversations.append([])
        elif said := _MESSAGE.fullmatch(line):
            history = histories[-1]
            text, marks = _unmark(said[3].replace("\\n", "\n"))
            place = len(history.messages)
            role: Literal["user", "assistant"] = "user" if said[1] == "U" else "assistant"
            at = day + timedelta(minutes=place)
            history.conversations[-1].append(Message(f"{history.id}.{place}", role, said[2], text, at, marks))
        elif asked := _QUESTION.fullmatch(line):
            keys = tuple(key.removeprefix("@") for key in asked[4].split())
            histories[-1].questions.append(Question(asked[1], asked[2], asked[3], keys))
        elif line.strip():
            raise ValueError(f"{path.name}:{number} is not a heading, a message or a question")
    return histories


def _unmark(marked: str) -> tuple[str, tuple[Mark, ...]]:
    text, marks, end = "", [], 0
    for found in _MARK.finditer(marked):
        letter, labels, words = found[1], found[2].split(), found[3]
        text += marked[end : found.start()]
        key, subject = "", None
        if letter in "fp":
            key = labels.pop(0) if labels else ""
            if braced := _SUBJECT.search(words):
                subject = len(text) + braced.start(), len(text) + braced.end() - 2
                words = _SUBJECT.sub(r"\1", words)
        marks.append(Mark(letter, (len(text), len(text) + len(words)), subject, key, frozenset(labels)))
        text, end = text + words, found.end()
    return text + marked[end:], tuple(marks)
