"""What reads a conversation. A reader points at words and gives odds; whoever asked checks them, and decides."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, get_args

from steadfact_judge.judge import Kind, Reading

Span = tuple[int, int]
Voice = Literal["own", "quoted", "played", "supposed"]

NOTHING = Reading({kind: float(kind == "passing") for kind in get_args(Kind)}, changes=0.0)
"""The reading of words that state nothing."""


@dataclass(frozen=True)
class Said:
    """An earlier message of the conversation."""

    role: Literal["user", "assistant"]
    text: str
    speaker: str | None = None


@dataclass(frozen=True)
class Turn:
    """A user's message."""

    text: str
    sentences: Sequence[Span]
    """What is to be read, in order. Code and other markup are left out, and a long message comes in several turns."""
    before: Sequence[Said] = ()
    speaker: str | None = None
    follows_play: bool = False
    """Whether the user's last message ended in character."""

    @classmethod
    def alone(cls, text: str) -> "Turn":
        return cls(text, [(0, len(text))])


@dataclass(frozen=True)
class Excerpt:
    """Words of a turn, or of a message before it."""

    before: int | None
    """Its message's place in the turn's `before`; None for the turn itself."""
    span: Span


@dataclass(frozen=True)
class Statement:
    """Words of a turn that do one thing."""

    span: Span
    reading: Reading
    voice: Voice = "own"
    subject: Span | None = None
    """Those of its words that say what it is about, without its value: "my rent" in "my rent is 900"."""
    wording: str | None = None
    """A sentence that makes sense alone, from a reader that can write."""
    context: Excerpt | None = None
    """The words that it leans on, and that the wording draws on."""


class Reader(Protocol):
    def read(self, turns: Sequence[Turn]) -> list[list[Statement]]:
        """Each turn's statements, in order and not overlapping. Raises `JudgeError` when it has no usable answer."""


def gist(statements: Sequence[Statement]) -> Statement:
    """The one that speaks for a text as a whole: the longest that is more than talk, or else the longest."""

    def weight(each: Statement) -> tuple[bool, int]:
        return each.reading.kind not in ("passing", "discussion"), each.span[1] - each.span[0]

    return max(statements, key=weight, default=Statement((0, 0), NOTHING))
