"""Both clients, against the real handlers."""

import asyncio
import inspect
from datetime import UTC, datetime

import httpx
import pytest

from steadfact import AsyncSteadfact, Steadfact
from steadfact.client import BadInput, Conflict, NotAdmitted, NotFound, TaskFailed, Unauthenticated
from steadfact.client.in_process import URL, InProcess
from steadfact.local import bundle
from steadfact_judge import JudgeError
from tests.support.clients import connect

EXCHANGES = [{"id": f"e/{n}", "call": {"tool": "read", "n": n}, "result": f"page {n} " * 100} for n in range(3)]


class Awaited:
    """Lets one test drive the async client too."""

    def __init__(self, client):
        self._client = client

    def __getattr__(self, name):
        async def call(args, kwargs):
            result = getattr(self._client, name)(*args, **kwargs)
            return [item async for item in result] if inspect.isasyncgen(result) else await result

        return lambda *args, **kwargs: asyncio.run(call(args, kwargs))


@pytest.fixture(params=["blocking", "awaiting"])
def client(request, deployment):
    return connect(deployment) if request.param == "blocking" else Awaited(connect(deployment, AsyncSteadfact))


def active(client, user="kim"):
    return [memory.active.text for memory in client.list_memories(user, status="active")]


def test_every_route_has_a_method_that_works(client, deployment, monkeypatch):
    reached, send = [], deployment.gateway.send

    def recording(method, target, *rest):
        reached.append((method, target.partition("?")[0]))
        return send(method, target, *rest)

    monkeypatch.setattr(deployment.gateway, "send", recording)
    client.ping()

    said = {"role": "user", "content": "My city is Leeds.", "id": "m/1", "chat_time": datetime(2025, 1, 1, tzinfo=UTC)}
    task = client.add("kim", [said], wait=True, tags=["home"])
    city = task.decisions[0].memory_id
    assert client.get_task("kim", task.task_id) == task
    assert client.get_message("kim", "m/1").chat_time == said["chat_time"]
    assert [message.id for message in client.list_messages("kim", conversation_id="default")] == ["m/1"]
    assert [hit.id for hit in client.search("kim", "city", types=["memory"], filter={"tags": ["home"]})] == [city]
    assert "Leeds" in client.context("kim", "Which city?").prompt
    assert [hit.owner for hit in client.context("lee", "Which city?", also=["kim"], include=["items"]).items] == ["kim"]
    assert [hit.id for hit in client.profile("kim", max_chars=500).profile] == [city]
    assert client.assess("kim", "My city is Hull.").status == "FAIL"

    held = client.add("kim", "My city is Hull.", wait=True).decisions[0]
    assert [(each.user_id, each.id) for each in client.list_reviews()] == [("kim", city)]
    assert [each.type for each in client.changes("kim").changes] == ["added", "held"]
    assert ([each.user_id for each in client.list_users()], list(client.list_tasks())) == (["kim"], [])
    assert client.resolve("kim", city, held.version, accept=True).active.text == "My city is Hull."
    client.feedback("kim", "My city is now York.", wait=True)
    assert "York" in client.get_memory("kim", city).active.text
    assert client.edit_memory("kim", city, text="My city is Bath.").active.text == "My city is Bath."
    assert client.edit_memory("kim", city, pinned=True).pinned
    with pytest.raises(Conflict, match="only a failed task"):
        client.retry("kim", task.task_id)
    with pytest.raises(Conflict, match="only a failed task"):
        client.retry_task(task.task_id)

    assert sum(client.import_page("lee", page).memories for page in client.export("kim")) == 1
    assert active(client, "lee") == ["My city is Bath."]

    plan = client.plan("kim", "Read page 2", exchanges=EXCHANGES, max_chars=800)
    assert client.get_exchange("kim", plan.plan_id, plan.archived[0]).id == plan.archived[0]
    assert client.restore_plan("kim", plan.plan_id).exchanges == EXCHANGES
    assert client.delete_plan("kim", plan.plan_id) == 1

    client.add("kim", "Just this once use email.", scope_id="a/b", wait=True)
    assert client.end_scope("kim", "a/b").instructions == 1
    assert client.delete_memory("kim", client.add_memory("kim", "My cat is Tom.").id).memories == 1
    assert client.forget("kim", memory_ids=client.preview_forget("kim", "Forget my city.").memory_ids).memories == 1
    assert client.erase_user("lee").memories == 1
    assert active(client) == active(client, "lee") == []

    for route in (route for route in bundle.routes() if route.path.startswith("/v1/")):
        assert any(method == route.method and route.pattern.fullmatch(path) for method, path in reached), route.path


def test_any_user_id_reaches_its_own_user(client, deployment):
    users = [".", "..", "a", "a/b", "a%2Fb", "a#b", "a?b", "a/../a", "%2E", " ", "a\\b", "张三", "a\nb"]
    for number, user in enumerate(users):
        client.add(user, f"Note {number}", infer=False)
    for number, user in enumerate(users):
        assert [each["content"] for each in deployment.user(user).get("/messages")["messages"]] == [f"Note {number}"]


@pytest.mark.parametrize("bad", ["", ".", "..", "\ud800"])
def test_an_id_never_turns_a_deletion_into_an_erasure(client, bad):
    client.add("kim", "My city is Leeds.", wait=True)
    for delete in (client.delete_memory, client.end_scope, client.delete_plan):
        with pytest.raises(BadInput):
            delete("kim", bad)
    with pytest.raises(BadInput):
        client.forget("kim", memory_ids=[])
    assert active(client) == ["My city is Leeds."]


def test_listings_go_through_every_page(client):
    client.add("kim", [{"role": "assistant", "content": f"Line {n}"} for n in range(450)])
    assert [message.content for message in client.list_messages("kim")] == [f"Line {n}" for n in range(450)]


def test_each_refusal_has_its_own_type_and_the_services_words(client, deployment):
    with pytest.raises(BadInput, match="limit") as refused:
        client.search("kim", "city", limit=0)
    assert refused.value.status == 422
    with pytest.raises(NotFound):
        client.get_message("kim", "none")
    with pytest.raises(NotAdmitted) as refused:
        client.add_memory("kim", "What is my city?")
    assert refused.value.assessment.findings["durable"].status == "FAIL"
    with pytest.raises(Unauthenticated):
        Steadfact(URL, "wrong", transport=InProcess(deployment.gateway)).search("kim", "city")


def test_a_failed_task_raises_and_can_be_retried(deployment):
    client = connect(deployment)
    deployment.models.judge.error = JudgeError("BACKEND")
    task = client.add("kim", "My city is Leeds.")
    for _ in range(10):
        deployment.drain()
        deployment.clock.advance(hours=1)
        deployment.sweep()
    with pytest.raises(TaskFailed) as failed:
        client.wait("kim", task.task_id, timeout=0)
    deployment.models.judge.error = None
    client.retry("kim", failed.value.task.task_id)
    deployment.drain()
    assert client.wait("kim", task.task_id).decisions[0].outcome == "added"


def test_a_write_whose_reply_was_lost_is_carried_out_once(deployment, monkeypatch):
    service, attempts = InProcess(deployment.gateway), []

    def losing_the_first_reply(request):
        attempts.append(service.handle_request(request))
        if len(attempts) == 1:
            raise httpx.ReadTimeout("")
        return attempts[-1]

    monkeypatch.setattr("time.sleep", lambda _: None)
    client = Steadfact(URL, deployment.key, transport=httpx.MockTransport(losing_the_first_reply))
    client.add("kim", "Hello")
    assert len(attempts) == 2
    assert len(list(client.list_messages("kim"))) == 1


def test_a_write_that_outlasts_its_request_still_gives_its_result(deployment, monkeypatch):
    client = connect(deployment)
    deployment.clock.meanwhile = lambda: None
    monkeypatch.setattr("time.sleep", lambda _: deployment.drain())
    assert client.add("kim", "My city is Leeds.", wait=True).status == "completed"
    assert client.add_memory("kim", "My cat is Tom.").active.text == "My cat is Tom."
    with pytest.raises(NotAdmitted):
        client.add_memory("kim", "My cat is Felix.")
