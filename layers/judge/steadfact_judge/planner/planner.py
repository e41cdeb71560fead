"""Decides which tool exchanges an agent keeps in its prompt. It alters nothing and stores nothing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from steadfact_judge.judge import ExchangeJudge, JudgeError
from steadfact_judge.planner.advice import Advice, Reasons, Signals, Verdicts
from steadfact_judge.planner.exchange import BadHistory, Exchange, Mode, Plan, check_count, check_exchanges
from steadfact_judge.planner.formats import Format, Message
from steadfact_judge.planner.history import Entry, stitch
from steadfact_judge.planner.transcript import Transcript

REFILL_TO = 0.8
"""A replanning that must cut goes down to this share of the room, so that the next few only append."""
WORTH_A_CACHE_MISS = 0.1
"""With no budget, exchanges that a previous plan retained go only once they make up this share of the whole."""
LEFT_OUT = "It was left out of a later request."


@dataclass(frozen=True)
class Shortened:
    messages: list[Message]
    """What to send to the model. The messages that stay unchanged are the caller's own objects."""
    plan: Plan
    history: Sequence[Entry[Message]]

    def restore(self) -> list[Message]:
        """The whole history, in order."""
        return [entry.body for entry in self.history]

    def fetch(self, exchange_id: str) -> Exchange | None:
        """One exchange, whose `call` and `result` are lists of its original messages."""
        entries = [entry for entry in self.history if entry.exchange_id == exchange_id]
        call = [entry.body for entry in entries if not entry.is_result]
        return Exchange(exchange_id, call, [entry.body for entry in entries if entry.is_result]) if entries else None


class Planner:
    """Without a judge it uses built-in signals, which need no key and no model."""

    def __init__(self, judge: ExchangeJudge | None = None, *, digest_key: str = "") -> None:
        """A plan holds digests of its messages. With a `digest_key`, they cannot confirm a guess at them."""
        self.judge, self._digest_key = judge, digest_key

    def plan(
        self,
        task: str,
        exchanges: Sequence[Exchange],
        *,
        mode: Mode = "enforce",
        budget: float | None = None,
        previous: Plan | None = None,
    ) -> Plan:
        """The budget is in characters, or in the unit of the exchanges' `cost`. Bad input raises `BadHistory`."""
        check_exchanges(exchanges, budget)
        if not isinstance(task, str) or not task.strip():
            raise BadHistory("task must be text that is not blank")
        if mode not in get_args(Mode):
            raise BadHistory(f"mode must be one of {', '.join(get_args(Mode))}")
        previous = previous or Plan(())
        sent = {exchange.id: exchange for exchange in exchanges}
        ids = tuple(dict.fromkeys([*previous.ids, *sent]))
        check_count(len(ids))

        absent = {id: previous.reasons.get(id, LEFT_OUT) for id in ids if id not in sent}
        reasons, error = {}, None
        if mode != "off":
            try:
                reasons = self._choose(task, exchanges, budget, previous)
            except JudgeError as failure:
                error = failure.cause
        spent = sum(exchange.size for exchange in exchanges if exchange.id not in reasons)
        return Plan(ids, absent | reasons, over_budget=budget is not None and spent > budget, error=error)

    def shorten(
        self,
        messages: Sequence[Message],
        format: Format,
        *,
        task: str | None = None,
        mode: Mode = "enforce",
        budget: float | None = None,
        costs: Mapping[str, float] | None = None,
        keep_last: int = 2,
        pinned: Collection[str] = (),
        placeholders: bool = False,
        previous: Shortened | Plan | None = None,
    ) -> Shortened:
        """Plan a provider's message list. An exchange's id, for `costs` and `pinned`, is that of its first call.

        `messages` may be the whole history, or `previous.messages` and what came since. A caller who keeps the
        history elsewhere passes only the previous `Plan`. Only `enforce` changes the messages.
        """
        check_exchanges((), budget)
        transcript = Transcript(messages, format, self._digest_key)
        history = transcript.entries()
        if isinstance(previous, Shortened):
            history, previous = stitch(previous.history, previous.plan.reasons, history), previous.plan
        _check_pins(pinned, {*(entry.exchange_id for entry in history), *(previous.ids if previous else ())})
        exchanges, left_behind = transcript.weigh(keep_last, set(pinned), costs, placeholders=placeholders)
        room = None if budget is None else max(0, budget - left_behind)
        task = task or transcript.task.strip() or "Go on."
        plan = self.plan(task, exchanges, mode=mode, budget=room, previous=previous)
        if budget is not None and left_behind > budget:
            plan = replace(plan, over_budget=True)
        if mode == "enforce":
            bindings = transcript.bindings(previous or Plan(()), placeholders=placeholders)
            short = transcript.shortened(plan.reasons, bindings, placeholders=placeholders)
        else:
            short = transcript.whole()
        return Shortened(short.messages, replace(plan, bindings=short.bindings), history)

    def _choose(self, task: str, sent: Sequence[Exchange], budget: float | None, previous: Plan) -> dict[str, str]:
        gone = {each.id: previous.reasons[each.id] for each in sent if each.id in previous.reasons and not each.pinned}
        live = [exchange for exchange in sent if exchange.id not in gone]
        if all(exchange.pinned for exchange in live):
            return gone
        advice = Signals(task, live) if self.judge is None else Verdicts(self.judge, task, live)
        reasons = _decide(advice, live, budget, cached=set(previous.retained))
        return gone | {live[at].id: reason for at, reason in reasons.items()}


def _check_pins(pinned: Collection[str], known: Collection[str | None]) -> None:
    for index, id in enumerate(pinned):
        if id not in known:
            raise BadHistory(f"pinned[{index}] is not the id of an exchange's first call")


def _decide(advice: Advice, live: Sequence[Exchange], budget: float | None, cached: Collection[str]) -> Reasons:
    """`cached` is what the provider has seen already: removing any of it forfeits the prompt cache from there on."""
    sizes = [exchange.size for exchange in live]
    total = sum(sizes)
    unneeded = advice.unneeded()
    uncached = {at: reason for at, reason in unneeded.items() if live[at].id not in cached}

    def saving(reasons: Reasons) -> float:
        return sum(sizes[at] for at in reasons)

    if budget is None:
        return unneeded if saving(unneeded) >= WORTH_A_CACHE_MISS * total else uncached
    if total - saving(uncached) <= budget:
        return uncached
    room = budget - sum(size for size, exchange in zip(sizes, live, strict=True) if exchange.pinned)
    return advice.cut(sizes, room * REFILL_TO if cached else room)
