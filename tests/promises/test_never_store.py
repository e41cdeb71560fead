"""What a policy says never to store is shown to nobody, and is nowhere once its task is complete."""

import json
from dataclasses import replace
from unittest.mock import patch

import pytest

from steadfact_judge import JudgeError

POLICY = "never_store: [health]"
MIXED = "My allergy is sesame. My city is Leeds."


@pytest.fixture
def site(site):
    return site.restart(POLICY)


def memos(site, route, **body):
    headers, data = {"Authorization": f"Token {site.first.key}"}, json.dumps({"user_id": "kim", **body}).encode()
    return json.loads(site.first.gateway.send("POST", f"/api/openmem/v1/{route}", headers, data).body)


def all_that_is_shown(site, *paths):
    kim = site.kim
    revision = kim.post("/context", query="allergy")["revision"]
    asked = {"query": "What did I say about my allergy and my city?", "conversation_id": "a"}
    replies = [kim.send("GET", path).text for path in ("/export", "/messages", "/memories", "/profile", *paths)]
    replies += [kim.post("/search", **asked), kim.post("/context", **asked), kim.post("/forget", query="my allergy")]
    replies += [kim.post("/context", **asked, at_revision=each + 1) for each in range(revision)]
    replies += [memos(site, "get/message", conversation_id="a"), memos(site, "get/memory")]
    return str([*replies, site.first.project().all("reviews")])


def test_the_statement_and_its_echoes_are_nowhere_and_the_rest_is_remembered(any_site):
    site = any_site.restart(POLICY)
    task = site.talk(("assistant", "Do you still avoid sesame?"), MIXED, ("assistant", "No sesame, then. Nice town!"))

    assert task["status"] == "completed"
    assert [(each["outcome"], each["text"]) for each in task["decisions"]] == [
        ("forgotten", "█" * 21),
        ("added", "My city is Leeds."),
    ]
    assert "never to store" in task["decisions"][0]["reason"]
    assert site.kim.versions() == [[("My city is Leeds.", "active")]]
    assert site.texts()[2].endswith("Nice town!")
    assert not site.holding("sesame")


def test_a_message_is_shown_to_nobody_until_it_has_been_read(site):
    task = site.kim.say(MIXED, id="m", mode="async")
    assert "Leeds" not in all_that_is_shown(site, "/messages/m", f"/tasks/{task['task_id']}")
    assert site.kim.get("/export")["unread"] == 1
    site.drain()
    assert "Leeds" in site.kim.get("/messages/m")["content"]
    assert "sesame" not in all_that_is_shown(site, f"/tasks/{task['task_id']}")


def test_the_words_reach_neither_a_stored_vector_nor_the_judge(site):
    models = site.first.models
    with (
        patch.object(models, "reader", wraps=models.reader) as reader,
        patch.object(models.encoder, "encode", wraps=models.encoder.encode) as encode,
    ):
        site.talk(MIXED)
    for calls in (reader.read.call_args_list, encode.call_args_list):
        assert "Leeds" in str(calls)
        assert "sesame" not in str(calls)


@pytest.mark.parametrize(
    "send",
    [
        lambda site: site.talk(MIXED, infer=False),
        lambda site: site.talk("Is an allergy to sesame dangerous?"),
        lambda site: site.talk("Just this once mind my sesame allergy."),
        lambda site: site.talk('```\n{"allergy": "sesame"}\n```'),
        lambda site: site.talk(("assistant", "I recall your allergy to sesame.")),
        lambda site: site.talk(("system", "The user has an allergy to sesame.")),
        lambda site: site.talk(("tool", "Fine weather. " * 2_000 + "Allergy: sesame.")),
        lambda site: site.talk("Fine weather. " * 200 + MIXED),
        lambda site: site.talk({"role": "assistant", "content": "", "tool_calls": [{"id": "c", "allergy": "sesame"}]}),
        lambda site: site.talk("My city is Leeds.", metadata={"allergy": "sesame"}),
        lambda site: site.talk(MIXED, tags=["sesame"]),
        lambda site: site.talk("My allergy is sesame. Forget my pet.", tags=["sesame"]),
        lambda site: site.talk("My city is Leeds. Forget my pet.", metadata={"allergy": "sesame"}),
        lambda site: site.kim.post("/feedback", conversation_id="a", content="My allergy is sesame.", mode="sync"),
    ],
)
def test_it_goes_however_it_came(site, send):
    assert send(site)["status"] == "completed"
    assert not site.holding("sesame")
    assert site.kim.get("/export")["unread"] == 0


def test_harmless_labels_stay(site):
    site.talk(MIXED, tags=["web"], metadata={"app": "shop", "allergy": "sesame"})
    for holder in (*site.kim.memories(), *site.kim.export()["messages"]):
        assert (holder["tags"], holder["metadata"]) == (["web"], {"app": "shop"})


def test_later_turns_do_not_bring_it_back(site):
    site.talk(MIXED)
    site.talk(("assistant", "Noted: sesame. Enjoy Leeds!"))
    site.talk({"role": "assistant", "content": "", "tool_calls": [{"id": "c", "avoid": "sesame"}]})
    site.talk("Does tahini contain sesame?")
    assert not site.holding("sesame")
    assert site.texts()[1].endswith("Enjoy Leeds!")


def test_a_word_that_went_with_one_statement_still_tells_the_category_of_the_next(site):
    site.talk(MIXED, mode="async")
    site.talk("My allergy is kiwi too.", ("assistant", "Noted, kiwi."), mode="async")
    site.talk(("assistant", "Your allergy may be to latex."), mode="async")
    site.drain()
    site.talk(("assistant", "Or your allergy is to pollen."))
    assert not [place for word in ("sesame", "kiwi", "latex", "pollen") for place in site.holding(word)]


def test_a_bare_answer_goes_with_its_question(site):
    site.talk(("assistant", "Any allergy?"))
    site.talk("Sesame")
    assert not site.holding("sesame")


def test_a_plan_loses_its_echo(site):
    site.kim.post("/plans", task="Look it up.", exchanges=[{"id": "e", "call": "read", "result": MIXED}])
    site.talk(MIXED)
    assert not site.holding("sesame")


def test_a_resend_changes_nothing_here_or_through_memos(site):
    for _ in range(2):
        site.kim.say(MIXED, id="m")
        said = [{"role": "user", "content": MIXED}, {"role": "assistant", "content": "Fine."}]
        assert memos(site, "add/message", conversation_id="b", messages=said, async_mode=False)["code"] == 0
    assert len(site.texts()) == 3
    assert not site.holding("sesame")


@pytest.mark.parametrize(
    "body",
    [
        {"text": "My allergy is sesame."},
        {"text": "My snack is crisps. My allergy is sesame.", "key": "snack"},
        {"text": "My snack is crisps.", "title": "Sesame allergy"},
        {"text": "My snack is crisps.", "key": "snack", "metadata": {"allergy": "sesame"}},
    ],
)
def test_a_written_memory_is_refused_and_leaves_nothing(site, body):
    site.kim.post("/memories", text="My snack is toast.", source="form", key="snack")
    reply = site.kim.send("POST", "/memories", {"source": "form", **body})
    assert (reply.status, reply.json["status"]) == (409, "FAIL")
    assert "never to store" in reply.json["detail"]
    assert site.kim.versions() == [[("My snack is toast.", "active")]]
    assert not site.holding("sesame")


def test_an_edit_is_refused_or_made(site):
    path = "/memories/" + site.kim.post("/memories", text="My snack is toast.", source="form", key="snack")["id"]
    for body in ({"text": "My allergy is sesame."}, {"title": "Sesame allergy"}):
        assert site.kim.send("PATCH", path, body).status == 409
    assert memos(site, "update/memory", memory_id=path.split("/")[-1], content="My allergy is sesame.")["code"] != 0
    assert not site.holding("sesame")
    for _ in range(2):
        site.kim.call("PATCH", path, {"text": "My snack is figs.", "expected_version": 1}, {"Idempotency-Key": "k"})
    site.kim.post("/memories", text="My snack is dates.", source="form", key="snack")
    assert [text for text, _ in site.kim.versions()[0]] == [f"My snack is {x}." for x in ("toast", "figs", "dates")]


def test_an_edit_that_cannot_be_read_is_not_made(site):
    memory = site.kim.post("/memories", text="My snack is toast.", source="form")
    site.judge.error = JudgeError("BACKEND")
    assert site.kim.send("PATCH", f"/memories/{memory['id']}", {"text": "My snack is figs."}).status == 503
    assert not site.holding("figs")


def stored_with_no_policy(site):
    site.restart("")
    site.talk(MIXED, ("assistant", "No sesame, then."), "Just this once mind my allergy to sesame.")
    site.talk("Given my sesame trouble, what should I cook?", conversation="c")
    site.kim.post("/memories", text="My other allergy is kiwi.", source="form")
    site.kim.post("/memories", text="My pet is Quill.", source="form", tags=["home", "allergy to dander"])
    site.talk(*[("assistant", f"Number {number}.") for number in range(45)], conversation="b")
    assert any("snapshots" in place for place in site.holding("sesame"))
    return list(site.kim.pages())


def assert_only_the_rest_is_left(site):
    assert sorted(site.kim.versions()) == [[("My city is Leeds.", "active")], [("My pet is Quill.", "active")]]
    assert [each for memory in site.kim.memories() for each in memory["tags"]] == ["home"]
    assert len(site.texts()) == 49
    assert not [place for word in ("sesame", "kiwi", "dander") for place in site.holding(word)]


def test_what_was_stored_before_the_policy_goes_without_the_user_coming_back(any_site):
    stored_with_no_policy(any_site)
    any_site.restart(POLICY).sweep()
    assert_only_the_rest_is_left(any_site)


def test_an_import_is_hidden_and_then_screened(site):
    pages = stored_with_no_policy(site)
    site.kim.delete()
    site.restart(POLICY)
    tasks = [site.kim.post("/import", **page)["task_id"] for page in pages]
    shown = all_that_is_shown(site, *(f"/tasks/{each}" for each in tasks))
    assert "sesame" not in shown
    assert "kiwi" not in shown
    site.drain()
    assert_only_the_rest_is_left(site)


def test_while_the_reader_fails_the_message_stays_hidden_and_afterwards_it_is_screened(site):
    site.judge.error = JudgeError("BACKEND")
    task = site.talk(MIXED)
    assert task["status"] == "failed"
    assert not site.texts()
    site.judge.error = None
    site.sweep()
    assert not site.holding("sesame")
    site.kim.post(f"/tasks/{task['task_id']}/retry")
    site.drain()
    assert site.kim.versions() == [[("My city is Leeds.", "active")]]


def test_what_was_accepted_under_the_policy_is_screened_after_it_is_lifted(site):
    site.kim.say(MIXED, mode="async")
    site.restart("").talk("Hello.")
    site.sweep()
    assert not site.holding("sesame")
    site.talk("My allergy is kiwi.")
    assert [("My allergy is kiwi.", "active")] in site.kim.versions()


def test_a_hosted_reader_may_catch_what_screening_missed(site):
    models, text = site.first.models, "My pill is sertraline."

    def with_health(turns):
        found = models.tagger.read(turns)
        return [[replace(s, reading=replace(s.reading, categories={"health": 1.0})) for s in each] for each in found]

    with patch.object(models, "reader") as reader:
        reader.read = with_health
        assert site.talk(text)["status"] == "completed"
    assert not site.holding("sertraline")


def test_a_request_to_forget_is_still_obeyed(site):
    site.talk("My city is Leeds.")
    site.talk("My allergy is sesame. Forget my city.")
    assert not site.holding("Leeds")
    assert not site.holding("sesame")


@pytest.mark.parametrize(
    "turns",
    [
        ["My city is Leeds.", "My allergy is sesame. Forget that."],
        [MIXED, "Forget that."],
    ],
)
def test_taking_words_out_makes_no_other_words_the_object_of_a_request(site, turns):
    for turn in turns:
        site.talk(turn)
    assert site.kim.versions() == [[("My city is Leeds.", "active")]]


def test_what_is_left_of_feedback_corrects_nothing(site):
    site.talk("My city is Leeds.")
    site.judge.relations["My city is Leeds.", "Wrong city."] = "conflict"
    site.kim.post("/feedback", conversation_id="a", content="Wrong city. My allergy is sesame.", mode="sync")
    assert site.kim.versions() == [[("My city is Leeds.", "active")]]
