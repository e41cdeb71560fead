"""What the embedded judge is trained to tell apart."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from steadfact_judge.judge import Category, Kind, Relation
from steadfact_judge.reader import Voice

Label = str | bool
YES_OR_NO = (False, True)


@dataclass(frozen=True)
class Task:
    """Questions that are answered in one pass. The model has one output for each label of each question."""

    name: str
    questions: Mapping[str, tuple[Label, ...]]
    ordinary: tuple[str, tuple[Label, ...]]
    """The question and answers of most traffic, which an early head may give when it is sure."""
    heads: tuple[int, ...]
    """The stages, of two layers each, after which it can answer."""
    by_token: bool = False
    """Whether it answers for each token of the second text, and not once for the pair."""

    @cached_property
    def outputs(self) -> list[tuple[str, Label]]:
        return [(question, label) for question, labels in self.questions.items() for label in labels]

    @cached_property
    def ordinary_columns(self) -> list[int]:
        question, labels = self.ordinary
        return [self.column(question, label) for label in labels]

    def column(self, question: str, label: Label = True) -> int:
        return self.outputs.index((question, label))

    def columns(self, question: str) -> slice:
        first = self.column(question, self.questions[question][0])
        return slice(first, first + len(self.questions[question]))


TURNS = Task(
    "turns",
    {
        "kind": get_args(Kind),
        "voice": get_args(Voice),
        **dict.fromkeys(("begins", "subject", "standing", "dependent", "changes", *get_args(Category)), YES_OR_NO),
    },
    ordinary=("kind", ("passing", "discussion")),
    heads=(2, 3, 4),
    by_token=True,
)
PAIRS = Task(
    "pairs",
    {"same_subject": YES_OR_NO, "relation": get_args(Relation)},
    ordinary=("same_subject", (False,)),
    heads=(1, 2, 3, 4, 5),
)
FORGETTING = Task("forgetting", {"named": YES_OR_NO}, ordinary=("named", (False,)), heads=(2, 3, 4, 5))
TASKS = (TURNS, PAIRS, FORGETTING)
