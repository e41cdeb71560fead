"""What applies to a task, now."""

from datetime import timedelta

import pytest

ONCE = "Just this once send the report by post."


def test_nothing_applies_to_an_unrelated_task(kim):
    kim.say("My crop is tomatoes.")
    context = kim.post("/context", query="renew a passport", include=["items", "standing", "notices", "history"])
    assert (context["items"], context["standing"], context["prompt"]) == ([], [], "")


def test_a_standing_preference_needs_no_matching_word_and_is_listed_once(kim):
    kim.say("Always answer briefly.")
    unrelated, related = (kim.post("/context", query=query) for query in ("renew a passport", "answer briefly"))

    assert ([hit["text"] for hit in unrelated["standing"]], unrelated["items"]) == (["Always answer briefly."], [])
    assert "Always answer briefly." in unrelated["prompt"]
    assert (len(related["items"]), related["standing"]) == (1, [])


def test_pending_words_come_before_instructions_and_those_before_memories(kim):
    kim.say("My report format is PDF.")
    kim.say(ONCE)
    kim.say("Hold on.", mode="async")
    items = kim.post("/context", query="send the report", conversation_id="a")["items"]
    assert [hit["type"] for hit in items] == ["pending", "instruction", "memory"]


def test_an_instruction_lives_in_its_conversation_for_a_day(deployment, kim):
    kim.say(ONCE)
    assert kim.context("send the report", conversation_id="a") == [ONCE]
    assert kim.context("send the report", conversation_id="b") == []
    deployment.clock.advance(days=1)
    assert kim.context("send the report", conversation_id="a") == []


def test_a_scoped_instruction_follows_its_scope_until_that_ends(kim):
    kim.say(ONCE, scope_id="q3/report")
    assert kim.context("carry on", conversation_id="b", scope_id="q3/report") == [ONCE]
    assert kim.context("send the report", conversation_id="a") == []

    assert kim.delete("/scopes/q3%2Freport")["instructions"] == 1
    assert kim.context("send the report", scope_id="q3/report") == []


def test_a_scoped_instruction_lapses_after_thirty_days(deployment, kim):
    kim.say(ONCE, scope_id="q3")
    deployment.clock.advance(days=29)
    assert kim.context("report", scope_id="q3") == [ONCE]
    deployment.clock.advance(days=1)
    assert kim.context("report", scope_id="q3") == []


def test_an_instruction_still_queued_when_its_scope_ends_never_applies(deployment, kim):
    kim.say(ONCE, scope_id="q3", mode="async")
    kim.delete("/scopes/q3")
    deployment.drain()
    assert kim.context("report", scope_id="q3") == []


@pytest.mark.parametrize("text", ["Just this week, no meetings.", "Always decline meetings this week."])
def test_a_period_holds_in_every_conversation_until_it_ends(deployment, kim, text):
    kim.say(text)
    assert len(kim.context("meetings", conversation_id="b")) == 1
    deployment.clock.advance(days=7)
    assert (kim.context("meetings", conversation_id="a"), kim.memories()) == ([], [])


def test_an_expired_memory_is_not_recalled(deployment, kim):
    ends = (deployment.clock.now() + timedelta(hours=1)).isoformat()
    kim.post("/memories", text="My locker is 12.", source="form", expires_at=ends)
    assert kim.context("locker") == ["My locker is 12."]
    deployment.clock.advance(hours=1)
    assert (kim.context("locker"), kim.search("locker")) == ([], [])


def test_the_prompt_keeps_to_max_chars_by_leaving_out_whole_items(kim):
    kim.say("My tea is green. My tea cup is blue. Always answer briefly.")
    whole = kim.post("/context", query="tea")
    for limit in range(0, len(whole["prompt"]) + 20, 13):
        context = kim.post("/context", query="tea", max_chars=limit)
        assert len(context["prompt"]) <= limit
        assert all(hit["text"] in context["prompt"] for hit in context["items"] + context["standing"])
    assert kim.post("/context", query="tea", max_chars=len(whole["prompt"])) == whole


@pytest.mark.parametrize(
    ("old", "new", "query", "about"),
    [
        (
            "Always send my weekly report by email.",
            "Always use Slack.",
            "Where does the Weekly Report go?",
            "Weekly Report",
        ),
        ("Always 用邮件发周报。", "Always 改用飞书。", "这周的周报写好了", "周报"),
    ],
)
def test_an_elliptical_version_takes_its_subject_from_the_query(deployment, kim, old, new, query, about):
    deployment.models.judge.relations[old, new] = "update"
    kim.say(old)
    kim.say(new)
    context = kim.post("/context", query=query)

    assert [(hit["text"], hit["about"]) for hit in context["items"]] == [(new, about)]
    assert f'replaces what was said about "{about}"' in context["prompt"]
    assert "email" not in context["prompt"]
    assert "邮件" not in context["prompt"]


def test_a_past_answer_can_be_given_again_less_what_was_deleted(kim):
    kim.say("My city is Leeds. My city bus is 49.")
    then = kim.post("/context", query="city")
    kim.say("My city is now York.")
    assert kim.post("/context", query="city", at_revision=then["revision"]) == then

    kim.say("Forget my city bus.")
    assert kim.context("city", at_revision=then["revision"]) == ["My city is Leeds."]
    kim.delete()
    assert kim.context("city", at_revision=then["revision"]) == []
    assert kim.send("POST", "/context", {"query": "city", "at_revision": 999}).status == 400


def test_a_prompt_that_is_sent_back_is_not_remembered_again(kim):
    kim.say("My hobby is bees.", id="m1")
    before = kim.memories()
    for _ in range(5):
        kim.say(kim.post("/context", query="hobby")["prompt"] + "\nThanks")

    assert kim.memories() == before
    assert [message["content"] for message in kim.export()["messages"][1:]] == ["Thanks"] * 5


def test_the_words_of_a_failed_task_do_not_head_the_context(deployment, kim):
    deployment.models.judge.error = RuntimeError()
    assert kim.say("My city is York.")["status"] == "failed"
    assert kim.context("city", conversation_id="a") == []


def test_waiting_words_that_may_repeat_a_deletion_are_not_shown(kim):
    kim.say("My city is Leeds.")
    kim.say("My city is now York.", mode="async")
    kim.delete(f"/memories/{kim.memories()[0]['id']}")
    assert kim.context("city", conversation_id="a") == []


def test_newer_instructions_do_not_crowd_out_a_scoped_one(kim):
    kim.say(ONCE, scope_id="q3")
    kim.say(" ".join(f"Just this once skip step {number}." for number in range(25)))
    assert kim.context("report", conversation_id="a", scope_id="q3")[0] == ONCE


def test_a_change_can_make_a_preference_a_standing_one(deployment, kim):
    deployment.models.judge.relations["Always write at length.", "Always answer briefly."] = "update"
    kim.say("Always write at length.")
    kim.say("Always answer briefly.")
    assert [hit["version"] for hit in kim.post("/context", query="passport")["standing"]] == [2]


def test_one_sentence_of_a_long_request_is_enough_to_recall_a_memory(kim):
    kim.say("My printer is upstairs, beside the window, behind a filing cabinet.")
    request = (
        "Draft the agenda, list every attendee, check last quarter's budget figures and book lunch. Which printer?"
    )
    assert len(kim.context(request)) == 1
