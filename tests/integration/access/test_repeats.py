import json
from urllib.parse import quote

import pytest

from tests.support.routes import WRITES

ONCE = {"Idempotency-Key": "k1"}


def said(content, **more):
    return {"conversation_id": "a", "messages": [{"role": "user", "content": content, **more}]}


@pytest.mark.parametrize("route", [route for route in WRITES if route != "DELETE /plans/{plan_id}"])
def test_a_write_repeated_with_its_key_succeeds_and_writes_nothing(deployment, kim, requests, stored, route):
    first = kim.send(*requests[route], ONCE)
    deployment.drain()
    before = stored()

    again = kim.send(*requests[route], ONCE)
    deployment.drain()

    assert (again.status, stored()) == (first.status, before)
    assert all(again.json.get(name) == first.json.get(name) for name in ("id", "task_id", "plan_id"))


@pytest.mark.parametrize("route", [route for route in WRITES if "/plans" not in route])
def test_a_key_that_was_used_for_another_request_is_a_conflict(deployment, kim, requests, stored, route):
    kim.call("POST", "/messages", said("Hello.") | {"mode": "sync"}, ONCE)
    before = stored()

    reply = kim.send(*requests[route], ONCE)

    assert (reply.status, "Idempotency-Key" in reply.json["detail"], stored()) == (409, True, before)


def test_a_repeat_may_space_and_order_its_json_otherwise(kim):
    first = kim.call("POST", "/messages", said("你好"), ONCE)
    body = json.dumps(said("你好"), indent=2, sort_keys=True, ensure_ascii=False).encode()

    assert kim.call("POST", "/messages/", body, {"idempotency-key": "k1"})["task_id"] == first["task_id"]


def test_a_key_belongs_to_one_user_and_lasts_a_day(deployment, kim):
    first = kim.call("POST", "/messages", said("Hello."), ONCE)

    assert deployment.user("lee").send("POST", "/messages", said("Other."), ONCE).status == 202
    deployment.clock.advance(hours=23)
    assert kim.call("POST", "/messages", said("Hello."), ONCE)["task_id"] == first["task_id"]
    deployment.clock.advance(hours=2)
    assert kim.call("POST", "/messages", said("Hello."), ONCE)["task_id"] != first["task_id"]


def test_a_refused_request_does_not_use_up_its_key(kim):
    assert kim.send("POST", "/messages", said(" "), ONCE).status == 422
    assert kim.send("POST", "/messages", said("Hello."), ONCE).status == 202


def test_a_repeated_erasure_spares_what_came_after_it(kim):
    kim.say("My fruit is quince.")
    receipt = kim.call("DELETE", "", None, ONCE)
    kim.say("My city is Leeds.")

    assert kim.call("DELETE", "", None, ONCE) == receipt
    assert kim.versions() == [[("My city is Leeds.", "active")]]


@pytest.mark.parametrize("message_id", ["m1", "a/b#c?d %2F", "张三"])
def test_a_message_resent_under_its_id_is_stored_once(kim, message_id):
    tasks = [kim.say("My fruit is quince.", id=message_id) for _ in range(2)]

    assert [task["message_ids"] for task in tasks] == [[message_id]] * 2
    assert [message["id"] for message in kim.export()["messages"]] == [message_id]
    assert kim.get(f"/messages/{quote(message_id, safe='')}")["decisions"] == tasks[1]["decisions"]


@pytest.mark.parametrize(
    "change", [{"content": "Hullo."}, {"content": "Hello"}, {"role": "user"}, {"tool_calls": [{"id": "c2"}]}], ids=str
)
def test_an_id_reused_for_other_content_is_a_conflict_and_stores_none_of_the_batch(kim, change):
    message = {"id": "m1", "role": "assistant", "content": "Hello.", "tool_calls": [{"id": "c1"}]}
    kim.post("/messages", conversation_id="a", messages=[message])

    reply = kim.send(
        "POST", "/messages", {"conversation_id": "a", "messages": [message | {"id": "m2"}, message | change]}
    )

    assert (reply.status, reply.json["detail"].startswith("messages[1].id")) == (409, True)
    assert len(kim.export()["messages"]) == 1
