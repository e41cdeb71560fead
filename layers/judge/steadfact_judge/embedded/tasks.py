"""What the embedded judge is trained to tell apart."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import get_args

from steadfact_judge.judge import Kind, Relation
from steadfact_models.catalog import TRUNK

Label = str | bool


@dataclass(frozen=True)
class Task:
    """Questions that are answered in one pass. The model has one output for each label of each question."""

    name: str
    questions: Mapping[str, tuple[Label, ...]]
    ordinary: tuple[str, Label]
    """The question and answer of most traffic, which an early head may give when it is sure."""
    stages: range
    """The stages that it adapts and reads, of two layers each."""

    @property
    def outputs(self) -> list[tuple[str, Label]]:
        return [(question, label) for question, labels in self.questions.items() for label in labels]

    @property
    def ordinary_column(self) -> int:
        return self.outputs.index(self.ordinary)

    def columns(self, question: str) -> list[int]:
        return [column for column, (asked, _) in enumerate(self.outputs) if asked == question]


STATEMENTS = Task(
    "statements",
    {"kind": get_args(Kind), "standing": (False, True), "dependent": (False, True)},
    ordinary=("kind", "passing"),
    stages=range(TRUNK, 5),  # the last two layers were pretrained on pairs, and blur a single statement
)
PAIRS = Task("pairs", {"relation": get_args(Relation)}, ordinary=("relation", "compatible"), stages=range(TRUNK, 6))
FORGETTING = Task("forgetting", {"named": (False, True)}, ordinary=("named", False), stages=range(TRUNK, 6))
