"""Finds the exchanges that a later one makes clearly unneeded. When in doubt it finds nothing."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass

from steadfact_judge.planner.terms import Step

RETRY_FOLLOWS_WITHIN = 3
RETRY_SHARES = 0.6
REREAD_SHARES = 0.5
SHORTEST_EXCERPT = 3
"""In lines. Two different actions may well get the same short answer."""


@dataclass(frozen=True)
class Superseded:
    by: int
    how: str
    """A sentence, with `{}` for the later exchange's id."""


class Successors:
    """Indexes a history once, so that each question about one exchange costs only that exchange's size."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self._calls = ["".join(step.call.text.split()) for step in steps]
        self._last_same = {(self._calls[at], step.result.text): at for at, step in enumerate(steps)}
        self._last_success = {self._calls[at]: at for at, step in enumerate(steps) if not step.failed}
        self._last_with_line = {line: at for at, step in enumerate(steps) for line in step.lines}
        self._changes: defaultdict[str, list[int]] = defaultdict(list)
        for at, step in enumerate(steps):
            for name in step.targets if step.changes else ():
                self._changes[name].append(at)

    def superseded(self, at: int) -> Superseded | None:
        return self._repeated(at) or self._retried(at) or self._reread(at) or self._contained(at)

    def changed_by(self, at: int) -> int | None:
        """The next exchange that changes something which this one only read."""
        step = self._steps[at]
        if step.changes:
            return None
        changes = (self._changes.get(name, []) for name in step.targets)
        return min((later[bisect_right(later, at)] for later in changes if later and later[-1] > at), default=None)

    def _repeated(self, at: int) -> Superseded | None:
        step = self._steps[at]
        later = self._last_same[self._calls[at], step.result.text]
        if later == at or step.changes:  # that something was done twice is worth knowing
            return None
        return Superseded(later, "Repeated by {}, with the same result.")

    def _retried(self, at: int) -> Superseded | None:
        step = self._steps[at]
        if not step.failed:
            return None
        following = range(at + 1, min(len(self._steps), at + 1 + RETRY_FOLLOWS_WITHIN))
        retries = [self._last_success.get(self._calls[at], at), *(n for n in following if self._retries(step, n))]
        later = next((retry for retry in retries if retry > at), None)
        return None if later is None else Superseded(later, "It failed, and the retry in {} worked.")

    def _retries(self, failure: Step, at: int) -> bool:
        """A like call may be about something else, whose success says nothing of this failure.

        So the retry must only add to the call, unless the tool said that the call itself was wrong.
        """
        first, retry = failure.call, self._steps[at].call
        if self._steps[at].failed or first.tokens[:1] != retry.tokens[:1]:
            return False
        alike = min(_share(first.words, retry.words), _share(retry.words, first.words)) >= RETRY_SHARES
        return alike and (failure.mistaken or set(first.tokens) <= set(retry.tokens))

    def _reread(self, at: int) -> Superseded | None:
        """The same call may also fetch the next page or roll a die, so the two results must be about one thing."""
        later = self._last_success.get(self._calls[at], at)
        if later <= at or self._steps[at].changes:
            return None
        old, new = self._steps[at].result, self._steps[later].result
        change = self.changed_by(at)
        changed = change is not None and change < later
        if changed or (old.names <= new.names and _share(old.words, new.words) >= REREAD_SHARES):
            return Superseded(later, "Out of date: {} made the same call later.")
        return None

    def _contained(self, at: int) -> Superseded | None:
        step = self._steps[at]
        if step.changes or len(step.lines) < SHORTEST_EXCERPT:
            return None
        later = min(self._last_with_line[line] for line in step.lines)
        wider = self._steps[later]
        if later > at and step.lines < wider.lines and step.targets and step.targets <= wider.targets:
            return Superseded(later, "All that it returned is also in {}.")
        return None


def _share(these: Set[str], those: Set[str]) -> float:
    return len(these & those) / len(these) if these else 0.0
