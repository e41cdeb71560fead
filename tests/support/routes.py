"""One good request for every route under a user, so that a rule can be tried on them all."""

from typing import NamedTuple

from steadfact.local import bundle

USER = "/v1/users/{user_id}"
ROUTES = [f"{each.method} {each.path.removeprefix(USER)}" for each in bundle.routes() if each.path.startswith(USER)]
ASKING = ("POST /search", "POST /context", "POST /assess")
WRITES = [route for route in ROUTES if not route.startswith("GET") and route not in ASKING]

_EXCHANGE = {"id": "e1", "call": {"read": "quince.txt"}, "result": "quince"}
_IMPORTED = {
    "id": "m-imported",
    "conversation_id": "b",
    "role": "assistant",
    "content": "Quince it is.",
    "chat_time": "2025-01-01T00:00:00Z",
    "recorded_at": "2025-01-01T00:00:00Z",
}
BODIES = {
    "POST /messages": {"conversation_id": "a", "messages": [{"role": "user", "content": "My jam is quince."}]},
    "POST /memories": {"text": "My jelly is quince.", "source": "settings"},
    "POST /import": {"messages": [_IMPORTED]},
    "POST /search": {"query": "fruit quince"},
    "POST /context": {"query": "fruit quince"},
    "PATCH /memories/{memory_id}": {"text": "My fruit is baked quince."},
    "POST /memories/{memory_id}/resolve": {"version": 2, "accept": True},
    "POST /feedback": {"conversation_id": "a", "content": "My fruit is now stewed quince."},
    "POST /forget": {"message_ids": ["m1"]},
    "POST /assess": {"candidate": {"text": "My fruit is quince.", "source": "chat"}},
    "POST /plans": {"task": "Read about quince.", "exchanges": [_EXCHANGE]},
}


class Request(NamedTuple):
    method: str
    path: str
    body: dict | None


def furnish(deployment, user):
    """Gives the user one of everything, each with the word "quince" in it, and returns a request for each route."""
    said = user.say("My fruit is quince.", id="m1")
    user.say("My fruit is quince paste.", id="m2")
    user.say("Just this once, add quince.", scope_id="s1")
    deployment.models.judge.error = RuntimeError("quince")
    failed = user.say("My tree is quince.")
    deployment.models.judge.error = None
    assert failed["status"] == "failed"
    ids = {
        "memory_id": said["decisions"][0]["memory_id"],
        "message_id": "m1",
        "task_id": failed["task_id"],
        "scope_id": "s1",
        "plan_id": user.call("POST", "/plans", BODIES["POST /plans"])["plan_id"],
        "exchange_id": "e1",
    }
    return {route: Request(*route.format(**ids).split(" "), BODIES.get(route)) for route in ROUTES}
