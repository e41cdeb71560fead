from collections.abc import Mapping, Sequence
from typing import Any

from steadfact.client.drivers import operation
from steadfact.client.steps import Caller, Steps, at, read, write
from steadfact_core.plans.schemas import History, Plan, PlansDeleted, ToolExchange
from steadfact_judge.planner import Format, Mode


class Planning:
    _api: Caller

    @operation
    def plan(
        self,
        user_id: str,
        task: str | None = None,
        *,
        exchanges: Sequence[Mapping[str, Any]] | None = None,
        messages: Sequence[Mapping[str, Any]] | None = None,
        format: Format | None = None,
        mode: Mode | None = None,
        max_chars: int | None = None,
        max_cost: float | None = None,
        previous_plan_id: str | None = None,
        keep_last: int | None = None,
        pinned: Sequence[str] | None = None,
        costs: Mapping[str, float] | None = None,
        placeholders: bool | None = None,
    ) -> Steps[Plan]:
        """Shortens a tool history: either `exchanges` with a `task`, or `messages` in a provider's `format`."""
        body = {
            "task": task,
            "exchanges": exchanges,
            "messages": messages,
            "format": format,
            "mode": mode,
            "max_chars": max_chars,
            "max_cost": max_cost,
            "previous_plan_id": previous_plan_id,
            "keep_last": keep_last,
            "pinned": pinned,
            "costs": costs,
            "placeholders": placeholders,
        }
        return self._api.fetch(Plan, write("POST", at(user_id, "plans"), body))

    @operation
    def restore_plan(self, user_id: str, plan_id: str) -> Steps[History]:
        """The whole history that was planned, unchanged and in its first order."""
        whole = yield from self._api.fetch(History, read(at(user_id, "plans", plan_id)))
        while whole.cursor:
            page = yield from self._api.fetch(History, read(at(user_id, "plans", plan_id, cursor=whole.cursor)))
            whole.exchanges += page.exchanges
            whole.messages += page.messages
            whole.cursor = page.cursor
        return whole

    @operation
    def get_exchange(self, user_id: str, plan_id: str, exchange_id: str) -> Steps[ToolExchange]:
        """One exchange of a plan, archived or not."""
        return self._api.fetch(ToolExchange, read(at(user_id, "plans", plan_id, "exchanges", exchange_id)))

    @operation
    def delete_plan(self, user_id: str, plan_id: str, *, lineage: bool = False) -> Steps[int]:
        """Deletes a plan, or with `lineage` all those linked to it by `previous_plan_id`, and says how many."""
        request = write("DELETE", at(user_id, "plans", plan_id, lineage=lineage))
        return (yield from self._api.fetch(PlansDeleted, request)).plans
