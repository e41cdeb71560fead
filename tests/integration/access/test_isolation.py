import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from steadfact.local import bundle
from steadfact.local.gateway import proxy_event
from steadfact_core.usecases.access.keys import key_id, revoke_key
from tests.support.routes import ROUTES

LOOK_ALIKES = [
    *("kim", "kim2", "k_m", "k%m", "kim#2", "kim/2", "kim/", "/kim", "kim?", "kim/memories", "Kim", "kim ", "ｋｉｍ"),
    *(
        "k%69m",
        "k%2569m",
        "a+b",
        "a b",
        "team1",
        "team10",
        "张三",
        "é",
        "e\u0301",
        ".",
        "..",
        "*",
        "me",
        "kim\0",
        "kim\n",
    ),
    *("default/kim", "🙂" * 128),
]


@pytest.fixture(params=["another user", "the same name in another project"])
def stranger(request, deployment):
    if request.param == "another user":
        return deployment.user("lee")
    return deployment.user("kim", deployment.add_key("theirs", project="other"))


@pytest.mark.parametrize("route", ROUTES)
def test_each_sample_request_succeeds_for_its_owner(kim, requests, route):
    assert kim.send(*requests[route]).status < 300


def test_no_route_shows_or_changes_what_is_anothers(deployment, requests, stored, stranger):
    before = stored()
    # The reads go first, while any "quince" could only be kim's.
    for route in sorted(ROUTES, key=lambda route: not route.startswith(("GET", "POST /search", "POST /context"))):
        reply = stranger.send(*requests[route])

        names_an_id = route == "POST /forget" or ("{" in route and "scope" not in route)
        assert reply.status == 404 if names_an_id else reply.status < 300, route
        if route.startswith(("GET", "POST /search", "POST /context")):
            assert "quince" not in reply.text, route
    deployment.drain()

    assert stored() == before


def test_the_judge_is_shown_no_memory_of_anothers(requests, stranger):
    assert stranger.call(*requests["POST /assess"])["existing"] == []
    assert stranger.post("/forget", query="Forget my fruit.")["memories"] == []


def test_a_strangers_ids_in_a_body_reach_nothing(kim, requests, stored, stranger):
    before, memory_id = stored(), kim.memories()[0]["id"]
    plan_id = requests["GET /plans/{plan_id}"].path.rpartition("/")[2]

    assert stranger.send("POST", "/forget", {"memory_ids": [memory_id]}).status == 404
    assert stranger.send("POST", "/forget", {"conversation_id": "a"}).status == 404
    assert stranger.send("POST", "/plans", requests["POST /plans"].body | {"previous_plan_id": plan_id}).status == 404
    stranger.call("POST", "/import", kim.get("/export"))
    assert memory_id not in [memory["id"] for memory in stranger.memories()]
    stranger.delete()
    assert stored() == before


@pytest.mark.parametrize("listing", ["/memories?limit=1&", "/messages?limit=1&", "/export?"])
def test_a_cursor_serves_only_the_user_and_listing_that_it_came_from(kim, stranger, listing, monkeypatch):
    monkeypatch.setattr("steadfact_core.usecases.moving.exporting.PAGE_ITEMS", 1)
    kim.say("My fruit is quince.")
    kim.say("My city is Leeds.")
    cursor = kim.get(listing)["cursor"]

    assert kim.send("GET", f"{listing}cursor={cursor}").status == 200
    assert stranger.send("GET", f"{listing}cursor={cursor}").status == 400
    for other in {"/memories", "/messages", "/export"} - {listing.partition("?")[0]}:
        assert kim.send("GET", f"{other}?cursor={cursor}").status == 400


def test_look_alike_ids_are_unrelated_users(either_deployment):
    users = [either_deployment.user(each) for each in LOOK_ALIKES]
    for number, user in enumerate(users):
        user.say(f"My number is n{number}.", id="m1")

    users[0].delete()

    assert [user.versions() for user in users[1:]] == [
        [[(f"My number is n{number}.", "active")]] for number in range(1, len(users))
    ]
    assert users[0].versions() == []


def test_requests_served_at_once_never_trade_their_users(deployment):
    """Powertools keeps the current event on a class, which all the local server's threads share."""
    keys = [deployment.add_key("theirs", project=f"project{number}") for number in range(8)]

    def talk(key):
        kim, tag = deployment.user("kim", key), str(keys.index(key))
        for _ in range(15):
            kim.say("Hello.", conversation=tag, mode="async")
        return [message["conversation_id"] for message in kim.get("/messages")["messages"]]

    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(keys)) as pool:
            heard = list(pool.map(talk, keys))
    finally:
        sys.setswitchinterval(usual)

    assert heard == [[str(number)] * 15 for number in range(len(keys))]


def test_erasing_a_user_whose_id_ends_in_a_slash_spares_the_one_without(deployment, kim):
    kim.say("My fruit is quince.")

    assert deployment.user("kim/").delete("/")["memories"] == 0
    assert kim.delete("/")["memories"] == 1


def test_metadata_cannot_choose_the_owner(deployment, kim):
    memory = kim.post("/memories", text="My fruit is quince.", source="app", metadata={"user_id": "lee"})

    assert kim.get(f"/memories/{memory['id']}")["metadata"] == {"user_id": "lee"}
    assert deployment.user("lee").send("GET", f"/memories/{memory['id']}").status == 404


@pytest.mark.parametrize("field", ["candidate", "existing[0]"])
def test_assessing_anothers_statement_is_forbidden_before_any_model_runs(deployment, kim, field):
    deployment.models.judge.error = AssertionError("the judge ran")
    ours = {"text": "My fruit is quince.", "source": "chat", "owner": "kim"}
    theirs = ours | {"owner": "lee"}
    candidate, existing = (theirs, ours) if field == "candidate" else (ours, theirs)

    reply = kim.send("POST", "/assess", {"candidate": candidate, "existing": [existing]})

    assert (reply.status, reply.json["detail"].startswith(f"{field}.owner")) == (403, True)


@pytest.mark.parametrize("authorization", ["", "Bearer", "Bearer nonsense", "Basic {key}", "{key}", "Bearer {digest}"])
def test_every_route_needs_a_known_key(deployment, kim, requests, stored, authorization):
    [key] = deployment.store.backend.keys.all()
    header, before = {"Authorization": authorization.format(key=deployment.key, digest=key.digest)}, stored()

    for request in requests.values():
        reply = kim.send(*request, header)
        assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert stored() == before


def test_a_revoked_key_stops_working_and_the_projects_others_go_on(either_deployment):
    keys, second = either_deployment.store.backend.keys, either_deployment.add_key("second")
    first = next(key for key in keys.all() if key.name == "test")

    revoke_key(keys, key_id(first))

    assert either_deployment.user("kim").send("GET", "/memories").status == 401
    assert either_deployment.user("kim", second).send("GET", "/memories").status == 200


def test_only_a_keys_hash_is_stored(deployment, tmp_path):
    held = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())

    assert deployment.store.backend.keys.all()[0].digest.encode() in held
    assert deployment.key.encode() not in held


def test_a_handler_serves_nobody_whom_the_authorizer_did_not_name(deployment, requests):
    for route in bundle.routes():
        if request := requests.get(f"{route.method} {route.path.removeprefix('/v1/users/{user_id}')}"):
            headers, body = {"project": "default"}, json.dumps(request.body).encode()
            event = proxy_event(route, route.method, f"/v1/users/kim{request.path}", "", headers, body)

            assert deployment.functions.invoke(route.function.name, event)["statusCode"] == 401
