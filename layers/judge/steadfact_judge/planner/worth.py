"""What each exchange is worth to the rest of the run, from general signals and no model.

An exchange is worth the terms that it holds, and a term counts once however many exchanges hold it. So what is
found nowhere else weighs most, and a copy weighs little.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from steadfact_judge.planner.terms import Reader, Step, Terms, is_quantity

# The log-odds that a later call will use a name. Rounded from a logistic fit; docs/planner.md has the method.
BASE = -1.0
IN_TASK = -3.0  # the task stays in the prompt, and the name with it
CALLED = 1.4
NEVER_RETURNED = -2.0  # the model made it up, and can again
ONLY_A_PART = -3.0
QUANTITY = -3.0
CODE = 1.0
BESIDE_TASK_NAME = 0.6
PER_LOG_CALLS = 0.6
PER_LOG_MENTIONS = 0.55
PER_LOG_HOLDERS = -0.9
PER_LOG_AGE = -0.5
PER_LOG_CROWD = -0.65  # one of three search hits is likelier to be used than one of three hundred

# What prose is worth, on the same scale: the expected number of names that the run will use.
TASK_WORDS = 0.5
OTHER_WORDS = 0.02
BEARING = 0.1
LATEST = 0.1
OUTDATED = 0.5

LONGEST_LINE = 300


@dataclass(frozen=True)
class Worth:
    weights: Mapping[str, float]
    holds: Sequence[Set[str]]
    """The terms of each exchange."""
    own: Sequence[float]
    """What each exchange is worth even when all its terms are held elsewhere."""
    bearing: Sequence[float]
    """How much each exchange has to do with the task, from 0 to 1 for the one that has most."""


def appraise(task: Terms, steps: Sequence[Step], outdated: Set[int], reader: Reader) -> Worth:
    holders = Counter(word for step in steps for word in step.words)
    rarity = {word: math.log((len(steps) + 1) / count) for word, count in holders.items()}
    bearing = _bearing(task, steps, rarity)
    own = [
        (BEARING * bearing[at] ** 2 + LATEST / (len(steps) - at) ** 2) * (OUTDATED if at in outdated else 1)
        for at in range(len(steps))
    ]
    weights = _word_weights(task, steps, rarity) | _name_weights(task, steps, reader)
    return Worth(weights, [step.names | step.words for step in steps], own, bearing)


def _bearing(task: Terms, steps: Sequence[Step], rarity: Mapping[str, float]) -> list[float]:
    def mass(words: Set[str]) -> float:
        return math.fsum(map(rarity.__getitem__, words))

    raw = [mass(step.words & task.words) / math.sqrt(1 + mass(step.words)) for step in steps]
    best = max(raw) or 1.0
    return [value / best for value in raw]


def _word_weights(task: Terms, steps: Sequence[Step], rarity: Mapping[str, float]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for step in sorted(steps, key=lambda step: -len(step.words)):  # the most pointed holder has the last word
        weights.update(dict.fromkeys(step.words, OTHER_WORDS / max(1, len(step.words))))
    asked = {word: rarity[word] for word in task.words if word in rarity}
    total = math.fsum(asked.values())
    return weights | {word: TASK_WORDS * value / total for word, value in asked.items()}


def _name_weights(task: Terms, steps: Sequence[Step], reader: Reader) -> dict[str, float]:
    holders: defaultdict[str, list[int]] = defaultdict(list)
    mentions = Counter[str]()
    for at, step in enumerate(steps):
        mentions.update(step.call.counts)
        mentions.update(step.result.counts)
        for name in step.names:
            holders[name].append(at)
    calls = Counter(name for step in steps for name in step.call.names)
    returned = {name for step in steps for name in step.result.names}
    beside = _beside(task, steps, reader)
    crowds = [len(step.names) for step in steps]

    def log_odds(name: str, held: list[int]) -> float:
        return (
            BASE
            + _shape(name)
            + IN_TASK * (name in task.names)
            + BESIDE_TASK_NAME * (name in beside)
            + NEVER_RETURNED * (name not in returned)
            + (CALLED + PER_LOG_CALLS * math.log(calls[name]) if name in calls else 0)
            + (PER_LOG_MENTIONS * math.log(mentions[name]) if name in mentions else ONLY_A_PART)
            + PER_LOG_HOLDERS * math.log(len(held))
            + PER_LOG_AGE * math.log(len(steps) - held[-1])
            + PER_LOG_CROWD * math.log(min(map(crowds.__getitem__, held)))
        )

    return {name: 1 / (1 + math.exp(-log_odds(name, held))) for name, held in holders.items()}


def _shape(name: str) -> float:
    if is_quantity(name):
        return QUANTITY
    return CODE if any(map(str.isdigit, name)) and not name.isdigit() else 0.0


def _beside(task: Terms, steps: Sequence[Step], reader: Reader) -> set[str]:
    """The names that share a line of some result with a name from the task."""
    concerned = (step.result for step in steps if not step.result.names.isdisjoint(task.names))
    lines = {line for result in concerned for line in result.text.splitlines() if len(line) <= LONGEST_LINE}
    return {name for names in map(reader.names, lines) if not names.isdisjoint(task.names) for name in names}
