"""`python -m training.evaluate [FILE...]` scores single statements and pairs through the gate. It needs no PyTorch.

With no file it scores the test part of `data/`. A file holds statements or pairs, in the format of `data/`.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from steadfact_judge import Fact, Gate
from steadfact_judge.embedded import EmbeddedJudge
from steadfact_models import ModelStore
from training.examples import Row, rows

Observations = Iterator[tuple[str, bool]]


def statement(gate: Gate, row: Row) -> Observations:
    verdict = gate.assess("user", Fact(row["text"], "chat"))
    yield "admits" if row["kind"] in ("preference", "fact") else "false_admits", verdict.status == "PASS"
    yield "kind", verdict.kind == row["kind"]


def pair(gate: Gate, row: Row) -> Observations:
    verdict = gate.assess("user", Fact(row["new"], "chat"), [Fact(row["old"], "chat")])
    clear = verdict.findings["conflict"].status == "PASS"
    replaces, joins = clear and bool(verdict.supersedes), clear and bool(verdict.duplicates)
    figures = {
        "update": {"updates_applied": replaces},
        "same": {"duplicates_joined": joins},
        "conflict": {"wrong_overwrites": replaces, "conflicts_admitted": clear},
        "compatible": {"wrong_overwrites": replaces, "compatible_kept": clear and not replaces and not joins},
    }
    yield from figures[row["relation"]].items()


def main(files: Sequence[Path]) -> None:
    given = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    gate, seen = Gate(EmbeddedJudge(ModelStore())), defaultdict(list)
    for row in given or rows("statements", "test") + rows("pairs", "test"):
        for figure, held in (statement if "text" in row else pair)(gate, row):
            seen[figure].append((row["lang"], held))
    print(f"{gate.judge.name}\n\n| figure | rows | all | English | Chinese |\n|---|---|---|---|---|")
    for figure, cases in sorted(seen.items()):
        columns = [[held for lang, held in cases if only in (None, lang)] for only in (None, "en", "zh")]
        print(f"| {figure} | {len(cases)} |", " | ".join(f"{fmean(each):.3f}" if each else "" for each in columns), "|")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
