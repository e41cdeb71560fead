"""The two sources of advice on what may go: the built-in signals, and a judge."""

from collections.abc import Collection, Sequence
from typing import Protocol

from steadfact_judge.gate import checked_probability
from steadfact_judge.judge import ExchangeJudge, JudgeError
from steadfact_judge.planner.exchange import Exchange, as_text
from steadfact_judge.planner.packing import pack
from steadfact_judge.planner.superseded import Successors
from steadfact_judge.planner.terms import Reader
from steadfact_judge.planner.worth import LITTLE_BEARING, Worth, appraise

UNNEEDED_AT = 0.2

Reasons = dict[int, str]
"""Why each exchange goes, by its position."""


class Advice(Protocol):
    """Neither method ever names a pinned exchange."""

    def unneeded(self) -> Reasons: ...

    def cut(self, sizes: Sequence[float], room: float) -> Reasons:
        """What goes so that the unpinned exchanges fit in `room`, the unneeded included."""


class Signals:
    def __init__(self, task: str, exchanges: Sequence[Exchange]) -> None:
        self._exchanges = exchanges
        self._reader = Reader(task)
        self._steps = [self._reader.step(exchange) for exchange in exchanges]
        self._successors = Successors(self._steps)
        self._free = [at for at, exchange in enumerate(exchanges) if not exchange.pinned]
        self._superseded = {at: found for at in self._free if (found := self._successors.superseded(at))}

    def unneeded(self) -> Reasons:
        return {at: found.how.format(self._exchanges[found.by].id) for at, found in self._superseded.items()}

    def cut(self, sizes: Sequence[float], room: float) -> Reasons:
        changed = {at: by for at in self._free if (by := self._successors.changed_by(at)) is not None}
        worth = appraise(self._steps, changed.keys(), self._reader)
        pinned = [at for at, exchange in enumerate(self._exchanges) if exchange.pinned]
        # An excerpt is not redundant if what contains it is too large to stay.
        unneeded = {at: why for at, why in self.unneeded().items() if self._could_stay(at, sizes, room)}
        candidates = [at for at in self._free if at not in unneeded]
        kept = pack(worth, sizes, pinned, candidates, room)
        held = set[str]().union(*(self._steps[at].names for at in (*pinned, *kept)))
        return unneeded | {
            at: "Over budget, and " + self._why(at, worth, held, changed.get(at), too_large=sizes[at] > room)
            for at in candidates
            if at not in kept
        }

    def _could_stay(self, at: int, sizes: Sequence[float], room: float) -> bool:
        successor = self._superseded[at].by
        return self._exchanges[successor].pinned or sizes[successor] <= room

    def _why(self, at: int, worth: Worth, held: Collection[str], changed_by: int | None, *, too_large: bool) -> str:
        names = self._steps[at].result.names
        if too_large:
            return "it alone is larger than the room that is left."
        if changed_by is not None:
            return f"{self._exchanges[changed_by].id} has since changed what it read."
        if names and all(name in held for name in names):
            return "every name and code that it returned is in an exchange that stays."
        if worth.bearing[at] < LITTLE_BEARING:
            return "it has little bearing on the task."
        return "for its size it adds less than the exchanges that stay."


class Verdicts:
    """Asks the judge once, and never about a pinned exchange."""

    def __init__(self, judge: ExchangeJudge, task: str, exchanges: Sequence[Exchange]) -> None:
        asked = {
            at: f"call: {as_text(exchange.call)}\nresult: {as_text(exchange.result)}"
            for at, exchange in enumerate(exchanges)
            if not exchange.pinned
        }
        try:
            answers = judge.needed(task, list(asked.values()))
        except JudgeError:
            raise
        except Exception as error:  # noqa: BLE001 - its text may quote the user, so only the kind is kept
            raise JudgeError("TIMEOUT" if isinstance(error, TimeoutError) else "BACKEND") from None
        if not isinstance(answers, Sequence) or len(answers) != len(asked):
            raise JudgeError("INVALID_RESPONSE")
        self._needed = dict(zip(asked, map(checked_probability, answers), strict=True))

    def unneeded(self) -> Reasons:
        return {at: f"Judged unneeded (probability {p:.2f})." for at, p in self._needed.items() if p <= UNNEEDED_AT}

    def cut(self, sizes: Sequence[float], room: float) -> Reasons:
        reasons = self.unneeded()
        for at in sorted(self._needed.keys() - reasons.keys(), key=lambda at: (self._needed[at], at), reverse=True):
            if sizes[at] <= room:
                room -= sizes[at]
            else:
                reasons[at] = f"Over budget, with no room after those needed more (probability {self._needed[at]:.2f})."
        return reasons
