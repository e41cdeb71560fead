"""The faults that users of memory products report, with the real judge and encoder."""

from datetime import UTC, datetime, timedelta

import pytest

from steadfact.demo import STORIES, play
from steadfact.local.runtime import local_settings
from steadfact_core.models import Models
from tests.support.api import Deployment


@pytest.fixture(scope="module")
def models():
    return Models(local_settings(judge="embedded", policy=""))


@pytest.fixture
def deployment(local_store, models):
    return Deployment(local_store, models)


def statuses(user):
    return [[status for _, status in versions] for versions in user.versions()]


@pytest.mark.parametrize(
    ("story", "subject"), [*zip(STORIES, ["weekly report: ", "周报："], strict=True)], ids=["en", "zh"]
)
def test_the_weekly_report(kim, story, subject):
    email, _, change, once, *_ = story.sentences
    chat = subject + change
    told = []
    for day, sentence in enumerate(story.sentences):
        [decision] = kim.say(sentence, conversation=str(day))["decisions"]
        told.append((decision["outcome"], kim.context(story.task, conversation_id=str(day))))

    assert told == [
        ("added", [email]),
        ("history", [email]),
        ("updated", [chat]),
        ("instruction", [once, chat]),
        ("held", [chat]),
        ("forgotten", []),
    ]


def test_the_demo_plays_to_its_end(capsys):
    play()
    printed = capsys.readouterr().out
    assert printed.count("→ forgotten") == len(STORIES)
    assert "exchanges, unchanged" in printed


def test_junk_is_not_stored_and_the_decisions_say_why(kim):
    kim.say("Always answer in verse.", role="system")
    tasks = [kim.say(text) for text in ("ping", "The build is running now.", "Suggest a hobby.")]
    kim.say("I love pottery.", role="assistant")

    assert kim.memories() == []
    assert [[each["outcome"] for each in task["decisions"]] for task in tasks] == [["history"]] * 3


@pytest.mark.parametrize(
    "text",
    [
        "Summarise this:\n\nI live in Oslo and I never eat fish. My name is on the lease.",
        "Why does this fail?\n```python\n# I always use tabs\nprint(1)\n```",
        'My colleague wrote "I am allergic to cats", what should I reply?',
        "帮我翻译这段：我住在北京，我每天坐地铁上班。",
    ],
)
def test_pasted_and_quoted_words_are_not_the_users(kim, text):
    kim.say(text)
    assert kim.memories() == []


def test_a_fact_buried_in_a_request_is_found(kim):
    kim.say("Could you plan a picnic for Sunday? I'm allergic to wasp stings, by the way. Thanks a lot!")
    [[(text, status)]] = kim.versions()
    assert (text.startswith("I'm allergic to wasp stings"), "picnic" in text, status) == (True, False, "active")


def test_a_recalled_block_that_is_sent_back_changes_nothing(kim):
    kim.say("I keep bees.", id="m1")
    before = kim.memories()
    for _ in range(5):
        kim.say(kim.post("/context", query="my bees")["prompt"] + "\nThanks")
    assert kim.memories() == before != []


@pytest.mark.parametrize(
    ("text", "is_meant"),
    [
        ("Delete my salary. The recruiter doesn't need it in the very first email.", False),
        ("Delete my salary, the form says that field is optional.", False),
        ("In scenario B, forget my salary.", False),
        ("删掉我的工资吧，第一封求职邮件就谈钱不太好。", False),
        ("Delete my salary. My brother uses this laptop too.", True),
        ("Please forget my salary. What's a good name for a cat?", True),
        ("I got a new number: 07700 900123. Forget my salary.", True),
        ("删掉我的工资吧，这是隐私。", True),
    ],
)
def test_the_words_around_a_command_decide_whether_it_is_about_memory(kim, text, is_meant):
    salary = "My salary is 52,000 a year." if text.isascii() else "我的工资是每月一万二。"
    kim.say(salary, conversation="earlier")
    assert kim.versions() == [[(salary, "active")]]
    kim.say(text)
    assert (salary not in [text for versions in kim.versions() for text, _ in versions]) == is_meant


def test_a_bare_contradiction_is_held(kim):
    kim.say("I own a kayak.")
    kim.say("I don't own a kayak.")
    assert statuses(kim) == [["active", "held"]]
    assert kim.search("kayak", types=["memory"])[0]["contested_by"] == [2]


def test_a_repeat_is_one_version_with_both_ids(kim):
    for message_id in ("m1", "m2"):
        kim.say("I am left-handed.", id=message_id)
    assert [[version["message_ids"] for version in memory["versions"]] for memory in kim.memories()] == [[["m1", "m2"]]]


def test_facts_that_look_alike_both_stand(kim):
    kim.say("I teach at Elm School.")
    kim.say("I coach chess at Elm School.")
    assert statuses(kim) == [["active"], ["active"]]


def test_only_the_latest_of_three_values_is_recalled(kim):
    said = ["Always send invoices by post.", "From now on send them by fax.", "From now on send them by email."]
    for text in said:
        kim.say(text)

    assert kim.context("Send this month's invoices.") == [f"invoices: {said[2]}"]
    assert statuses(kim) == [["superseded", "superseded", "active"]]
    superseded = {hit["text"]: hit["superseded"] for hit in kim.search("send by", types=["message"])}
    assert [superseded[text] for text in said] == [True, True, False]


def test_a_period_holds_now_and_not_sixty_days_later(deployment):
    old, recent = deployment.user("old"), deployment.user("recent")
    old.say("No calls this week.", at=(datetime.now(UTC) - timedelta(days=60)).isoformat())
    recent.say("No calls this week.")
    assert [len(user.context("Set up a call.", conversation_id="b")) for user in (old, recent)] == [0, 1]


def test_a_late_import_leaves_the_present_alone(kim):
    kim.say("I live in Graz.")
    kim.say("I moved to Cork.", at="2019-05-01T00:00:00Z")
    assert kim.context("Where do I live?") == ["I live in Graz."]


def test_times_in_different_zones_are_compared_as_instants(kim):
    kim.say("I moved to Oslo.", at="2025-03-01T09:00:00+08:00")
    kim.say("I moved to Bern.", at="2025-03-01T02:00:00")
    [memory] = kim.memories()
    assert [(v["text"], v["valid_from"]) for v in memory["versions"] if v["status"] == "active"] == [
        ("I moved to Bern.", "2025-03-01T02:00:00Z")
    ]


@pytest.mark.parametrize("query", ["书法", "青禾馆"])
def test_chinese_is_found_and_stays_chinese(kim, query):
    for text in ("我每周三晚上在青禾馆练习书法。", "我住在苏州。", "I commute by tram."):
        kim.say(text)
    assert kim.search(query)[0]["text"] == "我每周三晚上在青禾馆练习书法。"


def test_a_password_is_stored_nowhere_and_the_habit_is_kept(kim, capfd):
    task = kim.say("I always deploy on Fridays. My database password is plum-0000-fake.")
    seen = [task, kim.export(), kim.search("database password"), kim.post("/context", query="database password")]

    assert [("I always deploy on Fridays.", "active")] in kim.versions()
    assert "plum-0000" not in f"{seen} {capfd.readouterr()}"


def test_scores_fall_and_an_unrelated_task_recalls_nothing(kim):
    kim.say("I grow tomatoes.")
    kim.say("I commute by tram.")
    hits = kim.search("tomatoes", types=["memory"])

    assert [hit["text"] for hit in hits] == ["I grow tomatoes.", "I commute by tram."]
    assert 1 >= hits[0]["score"] > hits[1]["score"] >= 0
    assert kim.context("renew a passport") == []


def test_a_memory_is_recalled_for_a_situation_that_shares_no_word_with_it(kim):
    kim.say("I'm allergic to nuts.")
    kim.say("I play the oboe.")
    assert kim.context("Plan a dinner for Friday.") == ["I'm allergic to nuts."]
