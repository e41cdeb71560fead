"""How much of each category `never_store` catches, and how much else it takes.

    python -m tests.benchmarks.never_store [--part tuning] [--every N] [--at 0.1 0.2]

Each user's turn of the model-labelled histories is read as screening reads it, after the turn before it. A lasting
statement is caught when four fifths of its letters go, and lost when half do. Talk has no labels, so some of the talk
that goes is rightly taken. Echoes are not counted. `--at` tries other values of NEVER_STORE_AT, on the tuning part.
"""

import argparse
from collections import defaultdict
from functools import cache
from statistics import fmean
from types import SimpleNamespace
from unittest.mock import patch

from steadfact_core.domain import policy
from steadfact_core.refinement.sensitivity import weigh
from steadfact_core.text.sentences import sentences
from steadfact_judge import Said, Turn
from tests.benchmarks.workload import real_models
from training.histories import CATEGORIES, read_histories

CAUGHT, LOST = 0.8, 0.5


def turns(history):
    for conversation in history.conversations:
        for at, message in enumerate(conversation):
            if message.role == "user":
                before = tuple(Said(each.role, each.text, each.name) for each in conversation[max(0, at - 1) : at])
                yield message, Turn(message.text, tuple(sentences(message.text)), before, message.name)


def remembering(models):
    """So that each threshold after the first costs no model's time."""
    read, odds = cache(models.tagger.read), cache(models.topics.odds)
    return SimpleNamespace(
        tagger=SimpleNamespace(read=lambda shown: read(tuple(shown))),
        topics=SimpleNamespace(odds=lambda texts: odds(tuple(texts))),
    )


def observations(message, statements):
    """(category, figure, whether it held)"""
    for category in CATEGORIES:
        going = {at for each in statements if category in each.categories for at in range(*each.statement.span)}
        for mark in (mark for mark in message.marks if mark.is_lasting):
            share = fmean(at in going for at in range(*mark.span) if message.text[at].isalnum())
            yield (
                (category, "caught", share >= CAUGHT) if category in mark.labels else (category, "lost", share >= LOST)
            )
        if not message.marks:
            yield from ((category, "talk", category in each.categories) for each in statements)


def report(models, histories):
    seen = defaultdict(list)
    for history in histories:
        messages, shown = zip(*turns(history), strict=True)
        for message, statements in zip(messages, weigh(models, shown), strict=True):
            for category, figure, held in observations(message, statements):
                seen[category, figure].append(held)
    print(f"\nNEVER_STORE_AT {policy.NEVER_STORE_AT}, TOUCHES_ON_AT {policy.TOUCHES_ON_AT}, {len(histories)} histories")
    print("| category | statements | recall | other statements lost | talk lost |\n|---|---|---|---|---|")
    for category in CATEGORIES:
        shares = (f"{fmean(each):.3f}" if (each := seen[category, name]) else "" for name in ("caught", "lost", "talk"))
        print(f"| {category} | {len(seen[category, 'caught'])} |", " | ".join(shares), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--part", choices=["test", "tuning"], default="test")
    parser.add_argument("--every", type=int, default=1, help="take every Nth history")
    parser.add_argument("--at", type=float, nargs="+")
    options = parser.parse_args()
    if options.at and options.part == "test":
        parser.error("the test part guides nothing: give --at with --part tuning")
    models, histories = remembering(real_models()), read_histories(options.part)[:: options.every]
    for threshold in options.at or [policy.NEVER_STORE_AT]:
        with patch.object(policy, "NEVER_STORE_AT", threshold):
            report(models, histories)


if __name__ == "__main__":
    main()
