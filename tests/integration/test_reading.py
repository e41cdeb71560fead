"""What core does with a reader's advice: it checks the spans, accounts for every word, and keeps subjects."""

from dataclasses import replace

import pytest

from steadfact_core.domain.records.memories import ANSWERS
from steadfact_judge import Kind, Reading, Statement
from tests.support.fakes import sure_of

FACT = Reading(sure_of("fact", Kind), categories={"health": 0.0})
CHANNEL = {"key": "channel", "choices": ["email", "Slack"], "source": "settings"}


def told(task):
    return [(decision["text"], decision["outcome"]) for decision in task["decisions"]]


def active(user):
    return [text for versions in user.versions() for text, status in versions if status == "active"]


@pytest.mark.parametrize("span", [(-3, 5), (5, 999), (9, 2), (4, 4), (0, 30), (16, 26)], ids=str)
def test_a_span_outside_the_users_prose_stores_nothing(deployment, kim, span):
    deployment.models.reader.read = lambda turns: [[Statement(span, FACT)] for _ in turns]
    task = kim.say("Look here.\n```\nI am a cat\n```\nThanks.")

    assert (task["status"], kim.memories()) == ("completed", [])
    assert told(task) == [("Look here.\n```\nI am a cat\n```\nThanks.", "history")]


def test_what_the_reader_passes_over_gets_a_decision_that_says_why(deployment, kim):
    deployment.models.reader.read = lambda turns: [[Statement((4, 15), FACT), Statement((6, 15), FACT)]]
    task = kim.say("Hi, I keep bees\n```\nx = 1\n```")

    assert told(task) == [("Hi,", "history"), ("I keep bees", "added"), ("```\nx = 1\n```", "history")]
    assert [each["reason"] for each in task["decisions"][::2]] == [
        "The reader found no statement in it.",
        "It is code, data or a marked quotation.",
    ]


@pytest.mark.parametrize("voice", ["quoted", "played", "supposed"])
@pytest.mark.parametrize("kind", ["fact", "once", "forget"])
def test_only_the_users_own_voice_does_anything(deployment, kim, voice, kind):
    kim.say("My city is Leeds.")
    deployment.models.reader.read = lambda turns: [[Statement((0, 15), Reading(sure_of(kind, Kind)), voice)]]

    assert told(kim.say("Forget my city.")) == [("Forget my city.", "history")]
    assert active(kim) == ["My city is Leeds."]


def test_the_reader_sees_the_turns_before_but_no_tool_and_nothing_private_to_another_agent(deployment, kim):
    kim.say("Which city?", role="assistant")
    kim.say("Leeds, says the tool.", role="tool")
    kim.say("Between us.", role="assistant", agent_id="clinic", visibility="agent")
    seen, read = [], deployment.models.reader.read
    deployment.models.reader.read = lambda turns: seen.extend(turns) or read(turns)
    kim.say("York")

    assert [(each.role, each.text) for each in seen[0].before] == [("assistant", "Which city?")]


def test_role_play_is_followed_through_one_request(kim):
    said = ["Let's role-play.", "My ship is the Osprey.", "My crew is ten.", "Stop. My city is Leeds."]
    kim.post("/messages", conversation_id="a", mode="sync", messages=[{"role": "user", "content": c} for c in said])
    assert active(kim) == ["My city is Leeds."]


def test_a_long_sentence_can_be_one_statement(deployment, kim):
    rule = "Always " + "check the figures and then " * 30 + "send it."
    deployment.models.reader.read = lambda turns: [[Statement((0, len(rule)), FACT)]]
    kim.say(rule)
    assert active(kim) == [rule]


def test_the_judge_is_told_who_said_each_statement_and_when(deployment, kim):
    kim.say("My city is Leeds.", name="Kim", at="2024-01-01T00:00:00Z")
    seen, relate = [], deployment.models.judge.relate
    deployment.models.judge.relate = lambda pairs: seen.extend(pairs) or relate(pairs)
    kim.say("My city is now York.", name="Kim", at="2025-01-01T00:00:00Z", conversation="b")

    occasions = [(text.occasion.speaker, text.occasion.said_at.year, text.occasion.conversation) for text in seen[0]]
    assert occasions == [("Kim", 2024, "a"), ("Kim", 2025, "b")]


def test_a_memory_keeps_its_subject_through_its_versions(deployment, kim):
    deployment.models.judge.relations = {
        ("Always send reports by email.", "Always use Slack."): "update",
        ("reports: Always use Slack.", "Always use fax."): "update",
    }
    for text in ("Always send reports by email.", "Always use Slack.", "Always use fax."):
        kim.say(text)

    [memory] = kim.memories()
    assert [(each["text"], each["subject"]) for each in memory["versions"]] == [
        ("Always send reports by email.", None),
        ("reports: Always use Slack.", "reports"),
        ("reports: Always use fax.", "reports"),
    ]


def test_a_subject_goes_with_the_message_that_it_came_from(deployment, kim):
    deployment.models.judge.relations["Always send prescriptions by post.", "Always use fax."] = "update"
    kim.say("Always send prescriptions by post.", id="m1")
    kim.say("Always use fax.")
    kim.post("/forget", message_ids=["m1"])

    assert (active(kim), "prescriptions" in str(kim.export())) == (["Always use fax."], False)


def test_a_correction_does_not_quote_the_value_that_it_corrects(deployment, kim):
    judge = deployment.models.judge
    judge.readings["Sorry, 6."] = replace(FACT, dependent=1.0)
    judge.relations["My floor is 3.", "Sorry, 6."] = "update"
    kim.say("My floor is 3.")
    kim.say("Sorry, 6.")
    assert active(kim) == ["My floor: Sorry, 6."]


@pytest.mark.parametrize(("meant", "value"), [("reports: Slack", "Slack"), ("neither", None)])
def test_a_settings_value_is_the_choice_meant_and_not_one_that_is_merely_named(deployment, kim, meant, value):
    said = "Always ping me, email gets lost."
    deployment.models.judge.relations = {("Always send reports by email.", said): "update", (meant, said): "same"}
    deployment.models.judge.relations["reports: email", said] = "update"
    kim.post("/memories", text="Always send reports by email.", **CHANNEL)
    kim.say(said)
    lee = deployment.user("lee")
    for page in kim.pages():
        lee.call("POST", "/import", page)

    assert [[v["value"] for v in user.memories()[0]["versions"]] for user in (kim, lee)] == [["email", value]] * 2


def test_a_setting_is_left_alone_by_a_statement_that_only_may_be_about_it(deployment, kim):
    kim.post("/memories", text="Always send reports by email.", **CHANNEL)
    unsure = {"same": 0.0, "update": 0.7, "conflict": 0.0, "compatible": 0.3}
    deployment.models.judge.relate = lambda pairs: [unsure] * len(pairs)
    kim.say("Always walk to school.")
    assert active(kim) == ["Always send reports by email.", "Always walk to school."]


def test_a_memory_has_categories_and_one_that_lacks_them_gets_them_unjudged(deployment, kim):
    kim.say("My city is Leeds.")
    [page] = kim.pages()
    assert page["memories"][0]["categories"] == ["location"]

    page["memories"][0]["categories"] = []
    deployment.models.judge.readings["My city is Leeds."] = Reading(sure_of("passing", Kind))
    lee = deployment.user("lee")
    lee.call("POST", "/import", page)
    deployment.drain()
    assert (lee.memories()[0]["categories"], active(lee)) == (["location"], ["My city is Leeds."])


def test_keeping_both_makes_the_held_version_a_memory_of_its_own(deployment, kim):
    kim.say("My city is Leeds.")
    kim.say("My city is York.", id="m2")
    path = f"/memories/{kim.memories()[0]['id']}/resolve"
    assert kim.send("POST", path, {"version": 2, "accept": False, "keep_both": True}).status == 400

    own = kim.post(path, version=2, accept=True, keep_both=True)
    assert [(v["text"], v["status"], v["message_ids"]) for v in own["versions"]] == [
        ("My city is York.", "active", ["m2"])
    ]
    assert sorted(kim.context("city")) == ["My city is Leeds.", "My city is York."]

    kim.delete(f"/memories/{own['id']}")
    assert (active(kim), "York" in str(kim.export())) == (["My city is Leeds."], False)


def test_a_command_that_the_reader_takes_for_talk_deletes_nothing_and_gives_a_notice(deployment, kim):
    kim.say("My city is Leeds.")
    deployment.models.judge.readings["Forget my city."] = Reading(sure_of("passing", Kind))
    kim.say("Forget my city.")

    notices = kim.post("/context", query="Done?", conversation_id="a")["notices"]
    assert (active(kim), [each["type"] for each in notices]) == (["My city is Leeds."], ["confirm_forget"])


@pytest.mark.parametrize("fillers", [0, 31], ids=["in one turn", "across two turns"])
def test_a_dependent_statement_quotes_the_sentence_before_it(deployment, kim, fillers):
    deployment.models.judge.readings["We spoke of bees."] = Reading(sure_of("passing", Kind))
    deployment.models.judge.readings["Well then."] = Reading(sure_of("passing", Kind))
    deployment.models.judge.readings["I keep them."] = replace(FACT, dependent=1.0)
    kim.say("Well then. " * fillers + "We spoke of bees. I keep them.")
    assert active(kim) == [f"We spoke of bees.{ANSWERS}I keep them."]
