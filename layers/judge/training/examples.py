"""What the model is taught with, and the labelled rows that are not histories."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from steadfact_judge.embedded.tasks import Label, Task
from steadfact_models.tokens import Encoded
from training.histories import Part, part_of

DATA = Path(__file__).with_name("data")

Row = dict[str, Any]
Answers = Mapping[str, Sequence[Label]]
"""The labels that count as right. A question that is left out teaches nothing."""


class Example(NamedTuple):
    encoded: Encoded
    allowed: Sequence[int]
    """For each place where the task answers, one bit for each output that counts as right."""
    weights: Sequence[float]


def allowing(task: Task, answers: Answers) -> int:
    return sum(1 << at for at, (question, label) in enumerate(task.outputs) if label in answers.get(question, (label,)))


def rows(kind: str, part: Part) -> list[Row]:
    """Rows that were written around one text fall in the same part."""
    lines = (line for path in sorted(DATA.glob(f"{kind}-*.jsonl")) for line in path.read_bytes().splitlines())
    return [row for row in map(json.loads, lines) if part_of(_anchor(row)) == part]


def _anchor(row: Row) -> str:
    text = next(row[name] for name in ("text", "old", "request", "setting", "memories", "memory") if row.get(name))
    return str(text).casefold().rstrip(".。")
