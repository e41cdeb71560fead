"""Chooses the exchanges that together are worth most within a budget (budgeted maximum coverage)."""

import heapq
import math
from collections.abc import Collection, Sequence

from steadfact_judge.planner.worth import Worth

HEAD_STARTS = 6
"""Choosing by worth per character can crowd out one large, valuable exchange, so the best few each get a turn first."""

NEAR_ENOUGH = 0.98
"""An exchange goes back in the queue only after falling this far, which keeps near-copies from taking square time."""


class _Bag:
    def __init__(self, worth: Worth, sizes: Sequence[float], fixed: Collection[int], room: float) -> None:
        self._worth, self._sizes, self._room = worth, sizes, room
        self._held = set[str]().union(*(worth.holds[at] for at in fixed))
        self.chosen: set[int] = set()
        self.value = 0.0

    def gain(self, at: int) -> float:
        # fsum is exact, so the order of a set cannot change a choice.
        return self._worth.own[at] + math.fsum(map(self._worth.weights.__getitem__, self._worth.holds[at] - self._held))

    def add(self, at: int) -> None:
        self.value += self.gain(at)
        self._room -= self._sizes[at]
        self._held |= self._worth.holds[at]
        self.chosen.add(at)

    def fill(self, candidates: Collection[int]) -> None:
        """Gains only fall as the bag fills, so only the head of the queue needs working out again."""
        queue = [self._rank(at) for at in candidates if at not in self.chosen]
        heapq.heapify(queue)
        while queue:
            at = -heapq.heappop(queue)[1]
            if self._sizes[at] > self._room:
                continue
            rank = self._rank(at)
            if queue and rank[0] > queue[0][0] * NEAR_ENOUGH:
                heapq.heappush(queue, rank)
            else:
                self.add(at)

    def _rank(self, at: int) -> tuple[float, int]:
        """Lowest first: the most worth for its size, then the newest."""
        return -self.gain(at) / self._sizes[at] if self._sizes[at] else -math.inf, -at


def pack(
    worth: Worth, sizes: Sequence[float], fixed: Collection[int], candidates: Collection[int], room: float
) -> set[int]:
    """Those of `candidates` to keep in `room`, given that `fixed` stay anyway."""
    fitting = [at for at in candidates if sizes[at] <= room]
    plain = _Bag(worth, sizes, fixed, room)
    valuable = sorted(fitting, key=plain.gain, reverse=True)[:HEAD_STARTS]
    plain.fill(fitting)
    bags = [plain]
    for first in valuable:
        if first not in plain.chosen:
            bags.append(bag := _Bag(worth, sizes, fixed, room))
            bag.add(first)
            bag.fill(fitting)
    return max(bags, key=lambda bag: bag.value).chosen
