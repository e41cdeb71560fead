"""Nothing that is sent can exhaust a function, and nothing that is stored can outgrow a reply."""

import json
import tracemalloc

import pytest
from pydantic import ValidationError

from steadfact.local import bundle
from steadfact_core.plans.schemas import NewPlan
from steadfact_core.schemas.exports import ImportPage
from steadfact_core.schemas.fields import FAULTS_SHOWN, MAX_BODY_BYTES
from steadfact_core.schemas.requests import AddMessages, Assess, Forget
from tests.support.routes import BODIES

MANY = 20_000
BAD_ITEMS, BAD_ENTRIES = [0] * MANY, dict.fromkeys(map(str, range(MANY)), "x")
[MESSAGE] = BODIES["POST /import"]["messages"]
FLOODS = {
    "fields": (AddMessages, BAD_ENTRIES),
    "messages": (AddMessages, {"messages": [BAD_ENTRIES] * 500}),
    "parts": (AddMessages, {"messages": [{"role": "user", "content": BAD_ITEMS}]}),
    "tool calls": (AddMessages, {"messages": [{"role": "user", "tool_calls": BAD_ITEMS}]}),
    "ids": (Forget, {"memory_ids": BAD_ITEMS[:10_000]}),
    "statements": (Assess, {"existing": [BAD_ENTRIES] * 64}),
    "imported fields": (ImportPage, {"messages": [MESSAGE | BAD_ENTRIES] * 100}),
    "decisions": (ImportPage, {"messages": [MESSAGE | {"decisions": BAD_ITEMS[:10_000]}]}),
    "findings": (ImportPage, {"messages": [MESSAGE | {"decisions": [{"findings": BAD_ENTRIES}]}]}),
    "sources": (ImportPage, {"memories": [{"versions": [{"sources": BAD_ITEMS, "message_ids": BAD_ITEMS}]}]}),
    "exchanges": (NewPlan, {"exchanges": [{}] * 1_000}),
    "transcript": (NewPlan, {"messages": BAD_ITEMS, "pinned": BAD_ITEMS[:1_000]}),
    "costs": (NewPlan, {"costs": BAD_ENTRIES}),
}


def as_lambda_returns(reply):
    return len(json.dumps({"body": reply.text}))


@pytest.mark.parametrize("flood", FLOODS)
def test_a_flood_of_bad_items_makes_a_handful_of_errors(flood):
    shape, body = FLOODS[flood]

    with pytest.raises(ValidationError) as raised:
        shape.model_validate(body)

    assert raised.value.error_count() <= 3 * FAULTS_SHOWN


def test_a_full_body_of_tiny_items_is_refused_within_a_third_of_a_functions_memory(kim):
    body = b'{"messages":[{"role":"user","content":[%s{}]}]}' % (b"{}," * (MAX_BODY_BYTES // 3 - 20))
    tracemalloc.start()
    try:
        reply = kim.send("POST", "/messages", body)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert (reply.status, len(reply.text) < 1_000) == (422, True)
    assert peak < bundle.template()["Globals"]["Function"]["MemorySize"] * 2**20 / 3


def test_a_user_with_too_much_waiting_is_told_to_come_back_and_blocks_no_other(deployment, kim, monkeypatch):
    monkeypatch.setattr("steadfact_core.usecases.remembering.intake.MAX_WAITING", 2)
    for _ in range(2):
        kim.call("POST", "/messages", BODIES["POST /messages"])

    reply = kim.send("POST", "/messages", BODIES["POST /messages"])

    assert (reply.status, reply.headers["Retry-After"], "at most 2" in reply.json["detail"]) == (429, "30", True)
    assert deployment.user("lee").send("POST", "/messages", BODIES["POST /messages"]).status == 202
    deployment.drain()
    assert kim.send("POST", "/messages", BODIES["POST /messages"]).status == 202


def test_the_gateway_throttles_every_route_at_the_templates_rate():
    [settings] = bundle.properties("Api")["MethodSettings"]

    assert (settings["ResourcePath"], settings["HttpMethod"]) == ("/*", "*")
    assert settings["ThrottlingRateLimit"] == settings["ThrottlingBurstLimit"] == {"Ref": "RequestsPerSecond"}


def test_pages_of_text_that_swells_when_escaped_fit_a_reply_and_come_back_whole(deployment, kim):
    for _ in range(6):
        kim.say("🙂" * 100_000, role="tool", mode="async")
    lee = deployment.user("lee")

    assert as_lambda_returns(kim.send("GET", "/messages")) < MAX_BODY_BYTES
    for page in kim.pages():
        lee.call("POST", "/import", page)
    assert len(kim.export()["messages"]) == 6
    assert lee.export() == kim.export()


def test_decisions_that_do_not_fit_a_reply_are_counted(kim):
    decision = {"kind": "passing", "outcome": "history", "reason": "A greeting.", "start": 0, "end": 100_000}
    imported = kim.post("/import", messages=[MESSAGE | {"content": "a " * 50_000, "decisions": [decision] * 100}])

    for path in (f"/tasks/{imported['task_id']}", f"/messages/{MESSAGE['id']}"):
        reply = kim.send("GET", path)
        assert as_lambda_returns(reply) < MAX_BODY_BYTES
        assert 0 < len(reply.json["decisions"]) == 100 - reply.json["more_decisions"]


def test_a_memory_too_long_for_a_reply_shows_its_newest_versions_and_is_exported_whole(deployment, kim):
    memory_id = kim.post("/memories", text="My note is empty.", source="app")["id"]
    for number in range(2, 141):
        shown = kim.call("PATCH", f"/memories/{memory_id}", {"text": f"{number} {'🙂' * 3_990}"})
    lee = deployment.user("lee")

    for page in [*kim.pages()] * 2:
        lee.call("POST", "/import", page)

    assert [each["version"] for each in shown["versions"]] == list(range(shown["more_versions"] + 1, 141))
    assert sorted(each["version"] for part in kim.memories() for each in part["versions"]) == list(range(1, 141))
    assert len(kim.memories()) > 1
    assert lee.versions() == kim.versions()


def test_any_other_reply_past_the_limit_is_a_refusal_that_says_so(kim, monkeypatch):
    kim.say("My fruit is quince.")
    monkeypatch.setattr("steadfact_core.http.guards.MAX_BODY_BYTES", 1_100)

    reply = kim.send("POST", "/search", {"query": "quince"})

    assert (reply.status, reply.json["detail"]) == (413, "the reply would be past 6 MB: ask for less at once")
