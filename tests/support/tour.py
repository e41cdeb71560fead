"""Takes every route and every kind of background work: large commits, snapshots, purges, plans and MemOS."""

import json

from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Accepted, Ended
from steadfact_core.domain.records.tasks import Task
from steadfact_core.ledger.commits import MAX_INLINE_BYTES
from steadfact_core.ledger.ledger import RECHECK_AFTER
from steadfact_core.schemas.fields import MAX_MESSAGE_CHARS
from tests.support.fakes import WordEncoder

EXCHANGES = [
    {"id": "weather", "call": "get_weather Leeds", "result": "Light rain until the evening, then clearing."},
    {"id": "test", "call": "run_tests billing.py", "result": "FAILED billing.py line 40"},
]
_ENOUGH_FOR_A_SNAPSHOT = 45


class SlowEncoder(WordEncoder):
    """So slow that refinement ends its turn and queues the user again."""

    def __init__(self, clock):
        super().__init__("slow")
        self._clock = clock

    def encode(self, texts):
        self._clock.advance(minutes=2)
        return super().encode(texts)


def tour(deployment):
    kim, lee = deployment.user("kim"), deployment.user("lee")
    for path in ("/health", "/openapi.json", "/console"):
        deployment.gateway.send("GET", path, {})
    _fill(kim)
    _edit(kim)
    _read(kim)
    _operate(deployment)
    plan_id = _plan(kim)
    for page in list(kim.pages()):
        lee.post("/import", **page)
    kim.delete(f"/plans/{plan_id}")
    _forget(kim)
    _plan(lee)
    lee.delete()
    _as_a_memos_client(deployment)
    deployment.encoder = SlowEncoder(deployment.clock)
    kim.search("city")
    deployment.clock.advance(seconds=RECHECK_AFTER.total_seconds())
    deployment.sweep()
    deployment.drain()


def _fill(user):
    chatter = [{"role": "assistant", "content": f"Noted, number {n}."} for n in range(_ENOUGH_FOR_A_SNAPSHOT)]
    count = MAX_INLINE_BYTES // MAX_MESSAGE_CHARS + 2
    logs = [
        {"role": "tool", "id": f"log{n}", "content": f"log {n} ".ljust(MAX_MESSAGE_CHARS, "-")} for n in range(count)
    ]
    user.post("/messages", conversation_id="a", messages=chatter + logs, mode="sync")


def _edit(user):
    user.say("My city is Leeds.", id="city")
    task = user.say("My city is Hull.")
    [memory] = user.get("/memories")["memories"]
    user.post(f"/memories/{memory['id']}/resolve", version=2, accept=False)
    user.call("PATCH", f"/memories/{memory['id']}", {"text": "My city is Bath."})
    user.post("/feedback", conversation_id="a", content="My city is now York.", mode="sync")
    user.post("/memories", text="My colour is green.", source="settings")
    assert user.send("POST", f"/tasks/{task['task_id']}/retry").status == 409
    user.get(f"/tasks/{task['task_id']}")
    user.get(f"/memories/{memory['id']}")


def _read(user):
    user.search("city", rerank=True)
    user.context("city", also=["team"])
    user.get("/profile")
    user.context("city", at_revision=1)
    user.get("/messages?limit=1")
    user.get("/messages/city")
    user.post("/assess", candidate={"text": "My city is Hull.", "source": "note"})


def _operate(deployment):
    owner, now = Owner.of("default", "of-the-first-release"), deployment.clock.now()
    task = Task(owner.id("task", "old"), "messages", 1, now)
    with deployment.service.ledger.open(owner) as ledger:
        ledger.commit(lambda _: [Accepted(task), Ended(task.id, "It failed.")])
    deployment.user("of-the-first-release").get("/changes")
    project = deployment.project()
    assert [each["user_id"] for each in project.all("tasks")] == ["of-the-first-release"]
    project.call("POST", f"/tasks/{task.id}/retry")
    for listing in ("/users", "/tasks?status=failed", "/tasks?status=queued", "/reviews"):
        project.get(listing)


def _plan(user):
    plan_id = user.post("/plans", task="Fix billing.py", exchanges=EXCHANGES, max_chars=60)["plan_id"]
    user.get(f"/plans/{plan_id}")
    user.get(f"/plans/{plan_id}/exchanges/weather")
    return plan_id


def _plan_that_echoes(user, words):
    user.post("/plans", task="Look it up.", exchanges=[{"id": "profile", "call": "read", "result": words}])


def _forget(user):
    _plan_that_echoes(user, "My colour is green. My city is now York.")
    user.post("/forget", message_ids=["log0"])  # the rest of its commit is still too large for an item
    [memory_id] = user.post("/forget", query="Forget my colour.")["memory_ids"]
    user.delete(f"/memories/{memory_id}")
    user.say("Forget my city.")
    user.delete("/scopes/trip")


def _as_a_memos_client(deployment):
    def call(route, method="POST", **body):
        headers, data = {"Authorization": f"Token {deployment.key}"}, json.dumps(body).encode() if body else b""
        reply = deployment.gateway.send(method, f"/api/openmem/v1/{route}", headers, data)
        assert reply.status == 200, f"{route}: {reply.body}"
        return json.loads(reply.body)["data"]

    sam = {"user_id": "sam", "conversation_id": "a"}
    _fill(deployment.user("sam"))
    _plan(deployment.user("sam"))
    call("ping", "GET")
    task = call("add/message", **sam, messages=[{"role": "user", "content": "My city is Leeds."}], async_mode=False)
    call("get/status", task_id=task["task_id"])
    call("get/message", **sam)
    call("search/memory", **sam, query="city")
    [memory] = call("get/memory", user_id="sam")["memory_detail_list"]
    call(f"get/memory/{memory['id']}", "GET")
    call("update/memory", memory_id=memory["id"], content="My city is Bath.")
    call("add/feedback", **sam, feedback_content="My city is now York.")
    deployment.drain()
    _plan_that_echoes(deployment.user("sam"), "My city is Leeds.")
    call("delete/memory", memory_ids=[memory["id"]])
    call("delete/memory", user_id="sam")
