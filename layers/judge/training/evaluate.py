"""`python -m training.evaluate [FILE...]` prints the model card's figures. It needs no PyTorch.

With no file it scores the held-out rows. A file holds rows of any one task, in the format of `data/`.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from steadfact_judge.criteria import PASS_AT
from steadfact_judge.embedded import TASKS, EmbeddedJudge
from steadfact_judge.gate import Gate
from steadfact_judge.judge import Fact, Judge
from steadfact_models import Encoder, ModelStore
from training.examples import Example, read, read_file, split
from training.lessons import DURABLE

Observations = Iterator[tuple[str, bool, Example]]
"""A figure's name, and whether it held for one example."""

BANDS = (0.95, 0.8, 0.6, 0.0)


def statements(judge: Judge, examples: Sequence[Example]) -> Observations:
    for example, reading in zip(examples, judge.read([example.texts[0] for example in examples]), strict=True):
        [kind] = example.answers["kind"]
        admitted = Gate(judge).assess("user", Fact(example.texts[0], "chat"), reading=reading).status == "PASS"
        yield "admits" if kind in DURABLE else "false_admits", admitted, example
        yield "kind", reading.kind == kind, example
        yield _band("kind", reading.kinds), reading.kind == kind, example
        yield from _flag("standing", reading.standing >= 0.5, example)
        yield from _flag("dependent", reading.dependent >= 0.5, example)


def pairs(judge: Judge, examples: Sequence[Example]) -> Observations:
    for example in examples:
        old, new = (Fact(text, "chat") for text in example.texts)
        [relation] = example.answers["relation"]
        verdict = Gate(judge).assess("user", new, [old])
        [odds] = verdict.relations
        clear = verdict.findings["conflict"].status == "PASS"
        replaces, joins = clear and bool(verdict.supersedes), clear and bool(verdict.duplicates)
        figures: Mapping[str | bool, Mapping[str, bool]] = {
            "update": {"updates_applied": replaces},
            "same": {"duplicates_joined": joins},
            "conflict": {"wrong_overwrites": replaces, "conflicts_admitted": clear},
            "compatible": {"wrong_overwrites": replaces, "compatible_kept": clear and not replaces and not joins},
        }
        yield from ((name, held, example) for name, held in figures[relation].items())
        yield _band("relation", odds), max(odds, key=odds.__getitem__) == relation, example


def forgetting(judge: Judge, examples: Sequence[Example]) -> Observations:
    for example in examples:
        memory, request = example.texts
        yield from _flag("named", judge.names(request, [memory])[0] >= PASS_AT, example)


SUITES = {"statements": statements, "pairs": pairs, "forgetting": forgetting}


def table(observations: Observations) -> str:
    seen: dict[str, list[tuple[bool, str]]] = defaultdict(list)
    for name, held, example in observations:
        seen[name].append((held, example.lang))
    lines = ["| figure | rows | all | English | Chinese |", "|---|---|---|---|---|"]
    for name, rows in sorted(seen.items()):
        columns = [[held for held, lang in rows if only in (None, lang)] for only in (None, "en", "zh")]
        shares = " | ".join(f"{fmean(column):.3f}" if column else "" for column in columns)
        lines.append(f"| {name} | {len(rows)} | {shares} |")
    return "\n".join(lines)


def _flag(question: str, raised: bool, example: Example) -> Observations:
    if question in example.answers:
        true = example.allows(question, True)
        if true:
            yield f"{question}: recall", raised, example
        if raised:
            yield f"{question}: precision", true, example


def _band(question: str, odds: Mapping[Any, float]) -> str:
    return f"{question}: right at {next(band for band in BANDS if max(odds.values()) >= band):.2f} and up"


def main(files: list[Path]) -> None:
    store = ModelStore()
    judge, encoder = EmbeddedJudge(store), Encoder(store)
    for task in TASKS:
        given = [example for file in files for example in read_file(task, file)]
        if examples := given if files else split(read(task), encoder).held_out:
            print(f"\n{task.name}, {judge.name}\n\n{table(SUITES[task.name](judge, examples))}")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
