"""What callers send to `/plans`, and what they get."""

import math
from datetime import datetime
from itertools import chain
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, Field, StrictBool, model_validator

from steadfact_core.schemas.fields import Many, Name, Request
from steadfact_judge.planner import Format, Mode
from steadfact_judge.planner.exchange import MAX_EXCHANGES

MAX_ENTRIES = 20_000
MAX_TASK_CHARS = 500_000
MAX_DEPTH = 100


def _storable(value: Any) -> Any:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        if any(isinstance(each, float) and not math.isfinite(each) for each in level):
            raise ValueError("it holds a number too large for a double")
        nested = [each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)]
        if not (level := list(chain.from_iterable(nested))):
            return value
    raise ValueError(f"it must be nested at most {MAX_DEPTH} deep")


Json = Annotated[Any, AfterValidator(_storable)]
Count = Annotated[int, Field(ge=0, le=2**53, strict=True)]
Cost = Annotated[float, Field(ge=0, le=2**53, strict=True)]
Costs = Annotated[dict[str, Cost], Field(fail_fast=True)]
Message = dict[str, Any]


class ToolExchange(Request):
    id: Name
    call: Json
    result: Json
    pinned: StrictBool = False
    cost: Cost | None = Field(None, description="In the unit of `max_cost`.")

    @property
    def marks(self) -> dict[str, Any]:
        return self.model_dump(include={"pinned", "cost"}, exclude_unset=True)


class NewPlan(Request):
    """Either `exchanges`, or `messages` with their `format`."""

    task: str | None = Field(
        None, max_length=MAX_TASK_CHARS, description="For `messages`, the user's words by default."
    )
    mode: Mode = "enforce"
    max_chars: Count | None = None
    max_cost: Cost | None = Field(None, description="A budget in the caller's own unit, such as tokens.")
    previous_plan_id: Name | None = None

    exchanges: Many[ToolExchange] | None = Field(None, max_length=MAX_EXCHANGES)

    messages: Many[Annotated[Message, AfterValidator(_storable)]] | None = Field(None, max_length=MAX_ENTRIES)
    format: Format | None = None
    keep_last: Count = Field(2, description="How many of the latest exchanges always stay.")
    pinned: Many[str] = Field([], max_length=MAX_EXCHANGES, description="Each exchange goes by its first call's id.")
    costs: Costs | None = Field(None, description="Each exchange's cost, in the unit of `max_cost`.")
    placeholders: StrictBool = Field(False, description="Keep an archived call, with one line for its result.")

    @property
    def budget(self) -> float | None:
        return self.max_chars if self.max_cost is None else self.max_cost

    @model_validator(mode="after")
    def _has_one_history(self) -> Self:
        if (self.exchanges is None) == (self.messages is None):
            raise ValueError("give either exchanges or messages")
        if self.messages is not None and self.format is None:
            raise ValueError("format is required with messages")
        if self.exchanges is not None:
            if self.task is None:
                raise ValueError("task is required with exchanges")
            if stray := self.model_fields_set & {"format", "keep_last", "pinned", "costs", "placeholders"}:
                raise ValueError(f"{min(stray)} goes only with messages")
        return self

    @model_validator(mode="after")
    def _has_one_unit(self) -> Self:
        has_costs = self.costs is not None or any(each.cost is not None for each in self.exchanges or ())
        if self.max_chars is not None and (has_costs or self.max_cost is not None):
            raise ValueError("max_chars counts characters: with costs, give max_cost alone")
        if self.max_cost is not None and self.exchanges and not has_costs:
            raise ValueError("max_cost needs a cost for each exchange")
        if self.max_cost is not None and self.messages and not has_costs:
            raise ValueError("max_cost needs costs")
        return self


class Plan(BaseModel):
    plan_id: str | None = Field(description="Null when nothing was stored.")
    mode: Mode
    retained: list[str]
    archived: list[str]
    reason: dict[str, str] = Field(description="Why each archived exchange went, by its id.")
    over_budget: bool
    error: str | None = Field(description="Why all were retained: STORAGE, or the judge's failure.")
    expires_at: datetime | None
    messages: list[Message] | None = Field(description="What to send to the model, if `messages` were given.")
    fetch_tool: Message | None = Field(description="With `messages`: the tool that placeholders point to.")


class History(BaseModel):
    """One of `exchanges` and `messages` is empty, according to what was planned."""

    exchanges: list[dict[str, Any]]
    messages: list[Message]
    format: Format | None
    expires_at: datetime
    cursor: str | None = Field(description="Set only when the history is too large for one reply.")


class PlansDeleted(BaseModel):
    plans: int
