"""What the planner is given and what it answers."""

import base64
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from steadfact_judge.judge import Failure

Mode = Literal["off", "shadow", "enforce"]

MAX_EXCHANGES = 5_000


class BadHistory(ValueError):
    """The history cannot be planned. The message names a position, and never quotes the history."""


class Diverged(BadHistory):
    """The history does not continue the previous plan's."""


@dataclass(frozen=True)
class Exchange:
    """A tool call and its result, each any JSON. They stay or go together."""

    id: str
    call: Any
    result: Any
    pinned: bool = False
    cost: float | None = None
    """What it takes of the budget, for a caller who counts something other than characters."""

    @property
    def size(self) -> float:
        return len(as_text(self.call)) + len(as_text(self.result)) if self.cost is None else self.cost


@dataclass(frozen=True)
class Plan:
    ids: tuple[str, ...]
    """Every exchange in its first order, those of previous plans included."""
    reasons: Mapping[str, str] = field(default_factory=dict)
    """Why each archived exchange went."""
    over_budget: bool = False
    error: Failure | None = None
    bindings: tuple[str, ...] = ()
    """For a transcript, digests that tell the next plan which thinking the model will still accept."""

    @property
    def retained(self) -> list[str]:
        return [id for id in self.ids if id not in self.reasons]

    @property
    def archived(self) -> list[str]:
        return [id for id in self.ids if id in self.reasons]


def as_text(value: object) -> str:
    """Text as it is, and any other JSON in its compact form."""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_as_sent)


def _as_sent(value: object) -> str:
    """boto3 holds images and redacted thinking as bytes, and sends them as base64."""
    if not isinstance(value, bytes):
        raise BadHistory(f"a history holds only JSON, not {type(value).__name__}")
    return base64.b64encode(value).decode()


def check_exchanges(exchanges: Sequence[Exchange], budget: float | None) -> None:
    check_count(len(exchanges))
    if budget is not None and not 0 <= budget < math.inf:
        raise BadHistory("the budget must be a number, zero or more")
    first: dict[str, int] = {}
    for index, exchange in enumerate(exchanges):
        if not isinstance(exchange.id, str) or not exchange.id:
            raise BadHistory(f"exchanges[{index}].id must be text that is not empty")
        if first.setdefault(exchange.id, index) != index:
            raise BadHistory(f"exchanges[{index}].id is a duplicate of exchanges[{first[exchange.id]}].id")
        for name, value in (("call", exchange.call), ("result", exchange.result)):
            if value is None:
                raise BadHistory(f"exchanges[{index}].{name} is missing")
        if (exchange.cost is None) != (exchanges[0].cost is None):
            raise BadHistory(f"exchanges[{index}].cost: give every exchange a cost, or none")
        if exchange.cost is not None and not 0 <= exchange.cost < math.inf:
            raise BadHistory(f"exchanges[{index}].cost must be a number, zero or more")


def check_count(count: int) -> None:
    if count > MAX_EXCHANGES:
        raise BadHistory(f"a history holds at most {MAX_EXCHANGES} exchanges, and this has {count}")
