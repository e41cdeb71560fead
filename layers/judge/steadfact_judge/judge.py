"""What every judge can be asked. A judge gives probabilities; the gate and the planner decide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, Protocol, Self

Kind = Literal["preference", "fact", "once", "discussion", "passing", "forget"]
Relation = Literal["same", "update", "conflict", "compatible"]
Category = Literal["identity", "people", "health", "diet", "finance", "location", "work", "interests", "style"]
Failure = Literal["TIMEOUT", "INVALID_RESPONSE", "BACKEND", "UNSUPPORTED_CRITERION"]


class JudgeError(Exception):
    """The judge gave no usable answer. Only the cause is kept, since a backend's message may quote the user."""

    def __init__(self, cause: Failure) -> None:
        super().__init__(cause)
        self.cause: Failure = cause


@dataclass(frozen=True)
class Occasion:
    """Who said something, when and where, as far as that is known."""

    speaker: str | None = None
    said_at: datetime | None = None
    conversation: str | None = None


class Utterance(str):
    """A statement's words, which know their occasion. A judge that has no use for it reads them as plain text."""

    occasion: Occasion

    def __new__(cls, text: str, occasion: Occasion) -> Self:
        utterance = super().__new__(cls, text)
        utterance.occasion = occasion
        return utterance


def occasion_of(text: str) -> Occasion:
    return text.occasion if isinstance(text, Utterance) else Occasion()


@dataclass(frozen=True)
class Fact:
    text: str
    source: str
    owner: str | None = None
    occasion: Occasion = Occasion()


@dataclass(frozen=True)
class Reading:
    """What a statement does."""

    kinds: Mapping[Kind, float]
    standing: float = 0.0
    """The probability that it governs every reply ("answer briefly"), not one topic."""
    dependent: float = 0.0
    """The probability that it needs the turn before it to make sense ("yes, always do that")."""
    changes: float | None = None
    """The probability that it changes or corrects something said earlier. None leaves that to `relate`."""
    categories: Mapping[Category, float] = field(default_factory=dict)

    @property
    def kind(self) -> Kind:
        return max(self.kinds, key=self.kinds.__getitem__)

    @property
    def durable(self) -> float:
        return min(1.0, self.kinds["preference"] + self.kinds["fact"])


class Judge(Protocol):
    """Each method answers in the order asked, or raises `JudgeError`."""

    @property
    def name(self) -> str: ...

    def read(self, statements: Sequence[str]) -> list[Reading]:
        """Each statement taken alone, for the gate. A conversation is read by a `Reader`."""

    def relate(self, pairs: Sequence[tuple[str, str]]) -> list[Mapping[Relation, float]]:
        """How the second, newer statement of each pair bears on the first. Both may be `Utterance`s."""

    def names(self, request: str, memories: Sequence[str]) -> list[float]:
        """The probability that a request, read as a whole, clearly asks to have each memory forgotten."""

    def answer(self, questions: Sequence[str], candidate: Fact, existing: Sequence[Fact]) -> list[float]:
        """The probability of yes to each custom question about the candidate."""


class ExchangeJudge(Protocol):
    def needed(self, task: str, exchanges: Sequence[str]) -> list[float]:
        """The probability that each tool exchange must stay for the task to be finished."""
