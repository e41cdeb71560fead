"""Reads the labelled rows, and sets a tenth of them aside in a way that near-duplicates cannot leak through."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from steadfact_judge.embedded.tasks import Label, Task
from steadfact_models import Encoder
from steadfact_models.network import Text

DATA = Path(__file__).with_name("data")
TEXT_FIELDS = {"statements": ("text",), "pairs": ("old", "new"), "forgetting": ("memory", "request")}
SHARED_FIELD = {"statements": "text", "pairs": "old", "forgetting": "request"}
HOLD_OUT_ONE_IN = 10
NEAR_DUPLICATE = 0.92


@dataclass(frozen=True)
class Example:
    texts: tuple[str, ...]
    answers: Mapping[str, tuple[Label, ...]]
    """The labels that count as right. A question that is left out teaches nothing."""
    lang: str = ""
    anchor: str = ""
    """The text that it shares with the rows written beside it."""

    @property
    def text(self) -> Text:
        return self.texts[0] if len(self.texts) == 1 else (self.texts[0], self.texts[1])

    def allows(self, question: str, label: Label) -> bool:
        return label in self.answers.get(question, (label,))


@dataclass(frozen=True)
class Split:
    taught: list[Example]
    held_out: list[Example]


def read(task: Task) -> list[Example]:
    examples = (example for path in sorted(DATA.glob(f"{task.name}-*.jsonl")) for example in read_file(task, path))
    return list({example.texts: example for example in examples}.values())


def read_file(task: Task, path: Path) -> list[Example]:
    """The file's rows for this task."""
    rows = map(json.loads, path.read_bytes().splitlines())
    return [_example(task, row) for row in rows if TEXT_FIELDS[task.name][0] in row]


def split(examples: Sequence[Example], encoder: Encoder) -> Split:
    """Rows whose anchors are alike, in either language, land on the same side."""
    anchors = sorted({example.anchor for example in examples})
    vectors = encoder.encode(anchors)
    alike = vectors @ vectors.T >= NEAR_DUPLICATE
    groups = np.array([zlib.crc32(anchor.encode()) for anchor in anchors])
    while ((lowest := np.array([groups[row].min() for row in alike])) != groups).any():
        groups = lowest
    held = {anchor for anchor, group in zip(anchors, groups, strict=True) if group % HOLD_OUT_ONE_IN == 0}
    return Split(
        taught=[example for example in examples if example.anchor not in held],
        held_out=[example for example in examples if example.anchor in held],
    )


def _example(task: Task, row: Mapping[str, Any]) -> Example:
    answers = {question: (row[question],) for question in task.questions if question in row}
    return Example(
        tuple(row[field] for field in TEXT_FIELDS[task.name]), answers, row["lang"], row[SHARED_FIELD[task.name]]
    )
