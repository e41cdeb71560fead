import json
import re
from copy import deepcopy

import pytest

from steadfact_core.schemas import fields
from tests.support.routes import BODIES, ROUTES


def batch(*messages, **more):
    return {"conversation_id": "a", "messages": [{"role": "user", "content": "Hi."} | each for each in messages]} | more


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def objects(value, at=""):
    """Each object in a body that is ours to name the fields of, with its place."""
    if isinstance(value, list):
        for index, each in enumerate(value):
            yield from objects(each, f"{at}[{index}]")
    elif isinstance(value, dict):
        yield value, at
        for name in value.keys() - {"metadata", "call", "plans"}:
            inner = value[name].items() if name == "findings" else [("", value[name])]
            for key, each in inner:
                yield from objects(each, f"{at}.{name}.{key}".strip("."))


FAULTS = [
    ("/messages", [], "body: it must be a JSON object"),
    ("/messages", None, "body: this is required"),
    ("/messages", b"{", "not valid JSON"),
    ("/messages", b'"\xff"', "must be UTF-8"),
    ("/messages", b'{"conversation_id": "\\ud800"}', "not valid JSON"),
    ("/messages", b'{"metadata": {"a": NaN}}', "not valid JSON"),
    ("/messages", b'{"metadata": {"a": 1e999}}', "metadata: it holds a number too large for a double"),
    ("/messages", b"[" * 100_000, "nested at most 200 deep"),
    ("/messages", batch(), "messages: it must have at least 1 item"),
    ("/messages", batch({}, conversation_id=None), "conversation_id: this is required"),
    ("/messages", batch({}, {"role": "robot"}), "messages[1].role: it must be 'user', 'assistant', 'system' or 'tool'"),
    ("/messages", batch({"content": 7}), "messages[0].content: it must be text, or a list of parts"),
    ("/messages", batch({"content": [{"type": "thinking"}]}), "messages[0].content[0]: its type must be one of text"),
    ("/messages", batch({"content": None}), "messages[0]: content is required"),
    ("/messages", batch({"content": " \n"}), "must not be blank"),
    ("/messages", batch({"content": [{"text": "a" * 60_000}] * 2}), "content must have at most 100,000 characters"),
    ("/messages", batch({"chat_time": 1700000000}), "messages[0].chat_time: it must be an ISO 8601 time"),
    ("/messages", batch({"chat_time": "2025-02-30T00:00:00"}), "messages[0].chat_time"),
    ("/messages", batch({"chat_time": "1900-01-01T00:00:00+08:00"}), "from 1900 to 2999"),
    ("/messages", batch({"chat_time": "0001-01-01T00:00:00+08:00"}), "from 1900 to 2999"),
    ("/messages", batch({}, infer="no"), "infer: it must be a valid boolean"),
    ("/messages", batch({}, visibility="agent"), "needs an agent_id"),
    ("/memories", {"text": "My fruit is quince."}, "source: this is required"),
    ("/search", {"query": "tea", "filter": {"colour": "red"}}, "filter.colour: this field is not known"),
    ("/search", {"query": "tea", "filter": "red"}, "filter: it must be a JSON object"),
    ("/search", {"query": "tea", "limit": True}, "limit: it must be a valid integer"),
    ("/search", {"query": "tea", "types": ["plan"]}, "types[0]"),
    ("/forget", {}, "give either query, or"),
    ("/forget", {"memory_ids": [], "conversation_id": None}, "give either query, or"),
    ("/forget", {"conversation_id": ""}, "conversation_id: it must have at least 1 character"),
    ("/import", {"format": 3, "dreams": []}, "the formats of export that this release reads"),
]

LIMITS = [
    ("messages: it must have at most 500 items", fields.MAX_MESSAGES, lambda n: batch(*[{}] * n)),
    (
        "content: it must have at most 100000 characters",
        fields.MAX_MESSAGE_CHARS,
        lambda n: batch({"content": "好" * n}),
    ),
    (
        "content: it must have at most 256 items",
        fields.MAX_TEXT_PARTS,
        lambda n: batch({"content": [{"text": "a"}] * n}),
    ),
    ("id: it must have at most 256 characters", fields.MAX_NAME_CHARS, lambda n: batch({"id": "🙂" * n})),
    ("tags: it must have at most 32 items", fields.MAX_TAGS, lambda n: batch({}, tags=list(map(str, range(n))))),
    ("metadata: it must have at most 8,192 bytes", 8_192, lambda n: batch({}, metadata={"a": "b" * (n - 8)})),
    ("metadata: it must be nested at most 10 deep", fields.MAX_METADATA_DEPTH, lambda n: batch({}, metadata=nested(n))),
    (
        "tool_calls: it must have at most 300,000 bytes",
        300_000,
        lambda n: batch({"tool_calls": [{"a": "b" * (n - 10)}]}),
    ),
    ("tool_calls: it must be nested at most 100 deep", 100, lambda n: batch({"tool_calls": [nested(n - 1)]})),
    ("at most 6,291,456 bytes", fields.MAX_BODY_BYTES, lambda n: json.dumps(batch({})).encode().ljust(n)),
]


def detail(reply):
    assert reply.status in (400, 413, 422), reply.text
    assert (reply.headers["Content-Type"], reply.json["status"]) == ("application/problem+json", reply.status)
    return reply.json["detail"]


@pytest.mark.parametrize(("path", "body", "named"), FAULTS, ids=[named for *_, named in FAULTS])
def test_bad_input_is_refused_by_name_and_stores_nothing(kim, stored, path, body, named):
    assert named in detail(kim.send("POST", path, body))
    assert stored() == ([], {})


@pytest.mark.parametrize(("named", "limit", "body_of"), LIMITS, ids=[named for named, *_ in LIMITS])
def test_input_past_a_limit_is_refused_and_input_at_it_survives_an_export(
    deployment, kim, stored, named, limit, body_of
):
    assert named in detail(kim.send("POST", "/messages", body_of(limit + 1)))
    assert stored() == ([], {})

    kim.call("POST", "/messages", body_of(limit))
    (lee := deployment.user("lee")).call("POST", "/import", kim.get("/export"))
    assert lee.export() == kim.export()


@pytest.mark.parametrize("route", BODIES)
def test_an_unknown_field_is_refused_by_name_at_any_depth(kim, requests, stored, route):
    method, path, body = requests[route]
    body, before = kim.get("/export") if route == "POST /import" else deepcopy(body), stored()

    for each, at in objects(body):
        each["colour"] = "red"
        assert detail(kim.send(method, path, body)) == f"{at}.colour: this field is not known".lstrip(".")
        del each["colour"]
    assert stored() == before


def test_no_route_ignores_a_parameter_or_a_body_that_it_does_not_know(kim, requests, stored):
    before = stored()
    for route in ROUTES:
        method, path, body = requests[route]
        assert detail(kim.send(method, f"{path}?colour=red", body)) == "colour: this field is not known"
        if body is None:
            assert detail(kim.send(method, path, {"conversation_id": "a"})) == "this route takes no body"
    assert stored() == before


@pytest.mark.parametrize(
    "query", ["status=gone", "key=", "limit=0", "limit=1001", "limit=many", "cursor=é", "cursor=kA"]
)
def test_a_bad_parameter_is_refused_by_name(kim, query):
    assert detail(kim.send("GET", f"/memories?{query}")).startswith(query.partition("=")[0])


def test_an_id_in_the_path_has_a_limit(deployment, kim):
    assert "user_id must have 1 to 128" in detail(deployment.user("k" * 129).send("GET", "/memories"))
    for route in (route for route in ROUTES if "{" in route and "/plans" not in route):
        method, path = re.sub(r"{\w+}", "x" * 257, route).split(" ")
        assert "at most 256" in detail(kim.send(method, path, BODIES.get(route)))
        assert "UTF-8" in detail(kim.send(method, path.replace("x" * 257, "%ff"), BODIES.get(route)))


@pytest.mark.parametrize("route", BODIES)
def test_null_means_absent_for_every_optional_field(deployment, kim, requests, route):
    document = json.loads(deployment.gateway.send("GET", "/openapi.json", {}).body)
    method, path = route.split(" ")
    taken = document["paths"][f"/v1/users/{{user_id}}{path}"][method.lower()]["requestBody"]["content"]
    shape = document["components"]["schemas"][taken["application/json"]["schema"]["$ref"].rpartition("/")[2]]

    assert kim.send(method, requests[route].path, dict.fromkeys(shape["properties"]) | BODIES[route]).status < 300


def test_null_means_absent_inside_an_imported_record_and_stays_null_inside_metadata(kim):
    [message] = BODIES["POST /import"]["messages"]

    kim.post("/import", messages=[message | {"tags": None, "decisions": None, "metadata": {"a": None}}])

    assert kim.get(f"/messages/{message['id']}")["metadata"] == {"a": None}


@pytest.mark.parametrize("at", ["1900-01-01T00:00:00Z", "2999-12-31T23:59:59Z"])
def test_what_is_said_at_the_edge_of_time_can_be_read_back(deployment, kim, at):
    assert kim.say("Just this once, add quince. My fruit is quince.", at=at)["status"] == "completed"

    assert deployment.user("lee").call("POST", "/import", kim.get("/export"))["instructions"] == 1


def test_a_title_that_redaction_lengthens_can_be_read_back(kim):
    title = ("pwd=a1b2c3 " * 30)[:256]

    memory = kim.post("/memories", text="My fruit is quince.", source=title, title=title)

    assert len(memory["title"]) > 256
    assert kim.memories() == [memory]


def test_a_body_is_json_whatever_it_is_called_and_may_open_with_a_byte_order_mark(kim):
    body, form = json.dumps(batch({})).encode("utf-8-sig"), {"Content-Type": "application/x-www-form-urlencoded"}

    assert kim.send("POST", "/messages", body, form).status == 202


def test_an_unknown_route_or_method_gets_a_problem_document(kim):
    missing, wrong = kim.send("GET", "/dreams"), kim.send("PUT", "/memories")

    assert (missing.json["status"], wrong.json["status"], wrong.headers["Allow"]) == (404, 405, "GET, POST")
