"""What each exchange is worth to the rest of the run, from general signals and no model.

An exchange is worth the terms that it holds, and a term counts once however many exchanges hold it. So what is
found nowhere else weighs most, and a copy weighs little.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter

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
    rarity = {word: math.log((len(steps) + 1) / count) for word, count in Counter(chain.from_iterable(asked)).items()}
    bearing = _bearing(steps, [math.fsum(map(rarity.__getitem__, words)) for words in asked])
    prominence = [
        PER_LOG_AGE * math.log(len(steps) - at)
        + PER_LOG_CROWD * math.log(len(step.names) or 1)
        + UNRELATED * max(0, 1 - bearing[at] / LITTLE_BEARING)
        for at, step in enumerate(steps)
    ]
    shared_names, shared_lines = _shared(step.names for step in steps), _shared(step.lines for step in steps)

    own = []
    for at, step in enumerate(steps):
        only_here = _name_weights(step.names - shared_names, [(prominence[at], step)], reader)
        novelty = len(step.lines - shared_lines) / max(1, len(step.lines))
        prose = BEARING * bearing[at] ** 2 + NOVELTY * novelty + LATEST / (len(steps) - at) ** 2
        own.append(math.fsum(only_here.values()) + prose * (OUTDATED if at in outdated else 1))

    total = math.fsum(rarity.values())
    weights = {word: TASK_WORDS * value / total for word, value in rarity.items()}
    weights |= _name_weights(shared_names, list(zip(prominence, steps, strict=True)), reader)
    holds = [(step.names & shared_names) | words for step, words in zip(steps, asked, strict=True)]
    return Worth(weights, holds, own, bearing)


def _shared(sets: Iterable[frozenset[str]]) -> set[str]:
    seen: set[str] = set()
    shared: set[str] = set()
    for each in sets:
        shared |= each & seen
        seen |= each
    return shared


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


def _name_weights(names: Set[str], steps: Sequence[tuple[float, Step]], reader: Reader) -> dict[str, float]:
    """`steps` are all that hold any of the names, each with its prominence. A name takes that of its best holder."""
    holders, calls, mentions = Counter[str](), Counter[str](), Counter[str]()
    returned, beside, prominence = set[str](), set[str](), dict[str, float]()
    for value, step in sorted(steps, key=itemgetter(0)):
        held = step.names & names
        holders.update(held)
        calls.update(step.call.names & held)
        mentions.update(filter(held.__contains__, chain(step.call.tokens, step.result.tokens)))
        returned |= step.result.names & held
        beside |= _beside_task_names(step, reader)
        prominence.update(dict.fromkeys(held, value))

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

    return {name: 1 / (1 + math.exp(-log_odds(name))) for name in names}


def _shape(name: str) -> float:
    if is_quantity(name):
        return QUANTITY
    return CODE if any(map(str.isdigit, name)) and not name.isdigit() else 0.0


def _beside_task_names(step: Step, reader: Reader) -> set[str]:
    """The names that share a line of the result with a name from the task."""
    if step.result.names.isdisjoint(reader.task.names):
        return set()
    lines = (reader.names(line) for line in step.lines if len(line) <= LONGEST_LINE)
    return set[str]().union(*(names for names in lines if not names.isdisjoint(reader.task.names)))
