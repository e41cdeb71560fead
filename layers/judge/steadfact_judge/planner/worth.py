"""What each exchange is worth to the rest of the run, from general signals and no model.

An exchange is worth the terms that it holds, and a term counts once however many exchanges hold it. So what is
found nowhere else weighs most, and a copy weighs little.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from operator import countOf

from steadfact_judge.planner.terms import Reader, Step, is_quantity

# A name's weight, from 0 to 1, as log-odds: the likelier a later call is to use it, the higher.
# docs/planner.md says how these were chosen.
BASE = 1.0
IN_TASK = -3.2  # the task stays in the prompt, and the name with it
CALLED = 1.0
NEVER_RETURNED = -3.5  # the model made it up, and can again
ONLY_A_PART = -3.0
QUANTITY = -3.0
CODE = 1.0
BESIDE_TASK_NAME = 1.2
UNRELATED = -4.5
PER_LOG_CALLS = 0.75
PER_LOG_MENTIONS = 0.6
PER_LOG_HOLDERS = -0.4
PER_LOG_AGE = -0.65
PER_LOG_CROWD = -0.6  # one of three search hits is likelier to be used than one of three hundred

# What prose is worth, where a name that is sure to be used is worth 1.
TASK_WORDS = 1.4
NOVELTY = 0.02
BEARING = 0.05
LATEST = 0.05
OUTDATED = 0.5

FOLLOWING_A_LEAD = 0.6
LITTLE_BEARING = 0.1
LONGEST_LINE = 300


@dataclass(frozen=True)
class Worth:
    weights: Mapping[str, float]
    holds: Sequence[Set[str]]
    """The terms of each exchange that another may hold too."""
    own: Sequence[float]
    """What each exchange is worth whichever others stay."""
    bearing: Sequence[float]
    """How much each exchange has to do with the task, from 0 to 1 for the one that has most."""


def appraise(steps: Sequence[Step], outdated: Set[int], reader: Reader) -> Worth:
    asked = [reader.asked(step) for step in steps]
    word_holders = Counter(chain.from_iterable(asked))
    line_holders = Counter(chain.from_iterable(step.lines for step in steps))
    name_holders = Counter(chain.from_iterable(step.names for step in steps))
    rarity = {word: math.log((len(steps) + 1) / count) for word, count in word_holders.items()}
    bearing = _bearing(steps, [math.fsum(map(rarity.__getitem__, words)) for words in asked])
    total = math.fsum(rarity.values())
    weights = {word: TASK_WORDS * value / total for word, value in rarity.items()}
    weights |= _name_weights(steps, name_holders, bearing, reader)

    holds, own = [], []
    for at, step in enumerate(steps):
        only_here = {name for name in step.names if name_holders[name] == 1}
        novelty = countOf(map(line_holders.__getitem__, step.lines), 1) / max(1, len(step.lines))
        prose = BEARING * bearing[at] ** 2 + NOVELTY * novelty + LATEST / (len(steps) - at) ** 2
        own.append(math.fsum(map(weights.__getitem__, only_here)) + prose * (OUTDATED if at in outdated else 1))
        holds.append((step.names | asked[at]) - only_here)
    return Worth(weights, holds, own, bearing)


def _bearing(steps: Sequence[Step], overlaps: Sequence[float]) -> list[float]:
    """An exchange bears on the task by sharing its rarer words, or by following up a name from one that does."""
    lengths = (len({*step.call.tokens, *step.result.tokens}) for step in steps)
    raw = [overlap / math.sqrt(1 + length) for overlap, length in zip(overlaps, lengths, strict=True)]
    best = max(raw) or 1.0
    targets = frozenset[str]().union(*(step.targets for step in steps))
    bearing: list[float] = []
    leads: dict[str, float] = {}
    for step, value in zip(steps, raw, strict=True):
        followed = max((leads.get(name, 0.0) for name in step.targets), default=0.0)
        bearing.append(max(value / best, FOLLOWING_A_LEAD * followed))
        leads.update({name: max(bearing[-1], leads.get(name, 0.0)) for name in step.names & targets})
    return bearing


def _name_weights(
    steps: Sequence[Step], holders: Mapping[str, int], bearing: Sequence[float], reader: Reader
) -> dict[str, float]:
    mentions = Counter(chain.from_iterable(terms.tokens for step in steps for terms in (step.call, step.result)))
    calls = Counter(chain.from_iterable(step.call.names for step in steps))
    returned = frozenset[str]().union(*(step.result.names for step in steps))
    beside = _beside(steps, reader)
    prominence = _prominence(steps, bearing)

    def log_odds(name: str) -> float:
        return (
            BASE
            + _shape(name)
            + prominence[name]
            + IN_TASK * (name in reader.task.names)
            + BESIDE_TASK_NAME * (name in beside)
            + NEVER_RETURNED * (name not in returned)
            + (CALLED + PER_LOG_CALLS * math.log(calls[name]) if name in calls else 0)
            + (PER_LOG_MENTIONS * math.log(mentions[name]) if name in mentions else ONLY_A_PART)
            + PER_LOG_HOLDERS * math.log(holders[name])
        )

    return {name: 1 / (1 + math.exp(-log_odds(name))) for name in holders}


def _prominence(steps: Sequence[Step], bearing: Sequence[float]) -> dict[str, float]:
    """A name is as prominent as the best exchange that holds it: recent, pointed and to do with the task."""
    scores = [
        PER_LOG_AGE * math.log(len(steps) - at)
        + PER_LOG_CROWD * math.log(len(step.names) or 1)
        + UNRELATED * max(0, 1 - bearing[at] / LITTLE_BEARING)
        for at, step in enumerate(steps)
    ]
    best: dict[str, float] = {}
    for at in sorted(range(len(steps)), key=scores.__getitem__):
        best.update(dict.fromkeys(steps[at].names, scores[at]))
    return best


def _shape(name: str) -> float:
    if is_quantity(name):
        return QUANTITY
    return CODE if any(map(str.isdigit, name)) and not name.isdigit() else 0.0


def _beside(steps: Sequence[Step], reader: Reader) -> set[str]:
    """The names that share a line of some result with a name from the task."""
    task = reader.task
    concerned = (step.result for step in steps if not step.result.names.isdisjoint(task.names))
    lines = {line for result in concerned for line in result.text.splitlines() if len(line) <= LONGEST_LINE}
    return {name for names in map(reader.names, lines) if not names.isdisjoint(task.names) for name in names}
