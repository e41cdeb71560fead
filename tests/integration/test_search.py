"""Filters, times and explanations in `/search`, and the routes that ask without writing."""

import pytest


def texts(hits):
    return [hit["text"] for hit in hits]


def import_memories(user, count, **fields):
    version = {"version": 1, "status": "active", "reason": "new", "source": "form"}
    times = {"valid_from": "2020-01-01T00:00:00Z", "recorded_at": "2020-01-01T00:00:00Z"}
    memories = [
        {"id": f"m{n}", "kind": "fact", "versions": [{"text": f"Tea {n}.", **version, **times}], **fields}
        for n in range(count)
    ]
    user.post("/import", memories=memories)


def test_a_filter_applies_before_the_limit(kim):
    import_memories(kim, 80, tags=["home"])
    kim.post("/memories", text="My office drink is black coffee, rarely tea.", source="form", tags=["work"])
    assert texts(kim.search("tea", filter={"tags": ["work"]}, limit=1)) == [
        "My office drink is black coffee, rarely tea."
    ]


def test_expired_memories_do_not_use_up_the_limit(kim):
    import_memories(kim, 80, expires_at="2021-01-01T00:00:00Z")
    kim.post("/memories", text="My office drink is black coffee, rarely tea.", source="form")
    assert texts(kim.search("tea", limit=1)) == ["My office drink is black coffee, rarely tea."]


@pytest.mark.parametrize(
    "where",
    [
        {"agent_id": "chef"},
        {"conversation_id": "b"},
        {"tags": ["x", "y"]},
        {"metadata": {"n": 1}},
        {"since": "2024-01-01T00:00:00Z"},
    ],
)
def test_each_filter_holds_for_memories_and_messages(kim, where):
    kim.say("My tea is green.", at="2020-01-01T00:00:00Z", tags=["x"], metadata={"n": True})
    kim.say("My tea cup is blue.", conversation="b", agent_id="chef", tags=["x", "y"], metadata={"n": 1})

    hits = kim.search("tea", filter=where)
    assert sorted((hit["type"], hit["text"]) for hit in hits) == [
        ("memory", "My tea cup is blue."),
        ("message", "My tea cup is blue."),
    ]


def test_a_kind_picks_memories_of_that_kind_alone(kim):
    kim.say("My tea is green. Always brew tea strong.")
    assert texts(kim.search("tea", filter={"kind": "preference"})) == ["Always brew tea strong."]


def test_the_conversation_boosts_and_never_filters(kim):
    for each in "ab":
        kim.say("My kite is big.", conversation=each, name=f"speaker-{each * 2}")
    for here, there in ("ab", "ba"):
        hits = kim.search("kite", types=["memory"], conversation_id=here)
        assert [hit["conversation_id"] for hit in hits] == [here, there]


def test_as_of_answers_with_what_had_been_said_and_held_then(kim):
    kim.say("My city is Leeds.", at="2018-01-01T00:00:00Z")
    kim.say("My city is now York.", at="2022-01-01T00:00:00Z")

    then = kim.search("city", as_of="2020-01-01T00:00:00Z")
    assert [(hit["text"], hit["superseded"]) for hit in then] == [("My city is Leeds.", False)] * 2
    assert kim.search("city", as_of="2017-01-01T00:00:00Z") == []
    now = {hit["text"]: hit["superseded"] for hit in kim.search("city", types=["message"])}
    assert now == {"My city is Leeds.": True, "My city is now York.": False}


def test_hits_are_explained_only_on_request(kim):
    kim.say("My city is Leeds.")
    assert [hit["explanation"] for hit in kim.search("city")] == [None, None]
    assert [bool(hit["explanation"]) for hit in kim.search("city", explain=True)] == [True, True]


def test_assess_compares_with_stored_memories_and_writes_nothing(kim):
    kim.say("My city is Leeds.")
    revision = kim.post("/context", query="city")["revision"]
    assessment = kim.post("/assess", candidate={"text": "My city is now York.", "source": "chat"})

    assert (assessment["status"], assessment["supersedes"]) == ("PASS", [0])
    assert assessment["existing"][0]["id"] == kim.memories()[0]["id"]
    assert kim.post("/context", query="city")["revision"] == revision


def test_assess_refuses_another_owners_fact_before_the_judge_runs(deployment, kim):
    deployment.models.judge.error = AssertionError("the judge was asked")
    fact = {"text": "My city is Leeds.", "source": "chat"}
    assert kim.send("POST", "/assess", {"candidate": fact, "existing": [{**fact, "owner": "lee"}]}).status == 403
    assert kim.post("/assess", candidate={**fact, "owner": "kim"})["status"] == "ERROR"


def test_a_judge_that_cannot_answer_a_criterion_says_so(kim):
    candidate = {"text": "My city is Leeds.", "source": "chat"}
    assessment = kim.post("/assess", candidate=candidate, criteria=[{"id": "work", "question": "Is it about work?"}])
    assert (assessment["status"], assessment["error"]) == ("ERROR", "UNSUPPORTED_CRITERION")


def test_a_query_to_forget_lists_what_would_go_and_deletes_nothing(kim):
    kim.say("My city is Leeds.", id="m1")
    kim.say("My dog is Rex.")
    preview = kim.post("/forget", query="Forget my city.")

    assert (preview["memory_ids"], preview["message_ids"]) == ([kim.memories()[0]["id"]], ["m1"])
    assert len(kim.memories()) == 2


def test_a_sweeping_request_to_forget_deletes_nothing_and_lists_the_candidates(kim):
    kim.say("My city is Leeds. My dog is Rex.")
    [decision] = kim.say("Forget everything.")["decisions"]
    assert sorted(decision["candidates"]) == sorted(memory["id"] for memory in kim.memories()) != []
