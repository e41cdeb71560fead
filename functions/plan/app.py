"""Shortening an agent's tool history, and getting it back. It loads no model."""

from typing import Any

from steadfact_core.http import USER, Api, replies, segment
from steadfact_core.plans.schemas import History, NewPlan, Plan, PlansDeleted, ToolExchange
from steadfact_core.usecases.planning import planning, stored

app = Api()
handler = app.resolve


@app.post(f"{USER}/plans", responses=replies({200: Plan}))
def make_plan(user_id: str, body: NewPlan) -> Plan:
    """Chooses which exchanges stay in the prompt, and stores the whole history."""
    return planning.make_plan(app.call(user_id), body)


@app.get(f"{USER}/plans/<plan_id>", responses=replies({200: History}))
def restore_plan(user_id: str, plan_id: str, cursor: str | None = None) -> History:
    """The whole history, unchanged and in its first order."""
    return stored.restore(app.call(user_id), plan_id, cursor)


@app.get(f"{USER}/plans/<plan_id>/exchanges/<exchange_id>", responses=replies({200: ToolExchange}))
def fetch_exchange(user_id: str, plan_id: str, exchange_id: str) -> dict[str, Any]:
    """One exchange, archived or not."""
    return stored.fetch_exchange(app.call(user_id), plan_id, segment(exchange_id))


@app.delete(f"{USER}/plans/<plan_id>", responses=replies({200: PlansDeleted}))
def delete_plan(user_id: str, plan_id: str, lineage: bool = False) -> PlansDeleted:
    """Deletes a plan; with `lineage`, also every plan linked to it by `previous_plan_id`."""
    return stored.delete_plan(app.call(user_id), plan_id, lineage=lineage)
