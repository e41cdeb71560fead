"""An instruction that lasts until an event, whose day nobody has given."""

import pytest

from steadfact_judge import Kind, Reading
from tests.support.fakes import sure_of

UNTIL_PAYDAY = "Just this rule: no takeaways until payday."
UNTIL_TOLD = "Just this rule: send reports to Slack until further notice."


def holds(kim, at=None):
    return UNTIL_PAYDAY in kim.context("takeaways", conversation_id="b", chat_time=at)


def test_a_payday_that_nobody_names_has_come_in_a_month(deployment, kim):
    kim.say(UNTIL_PAYDAY)
    deployment.clock.advance(days=30)
    assert kim.context("takeaways", conversation_id="b") == [UNTIL_PAYDAY]
    deployment.clock.advance(days=2)
    assert (kim.context("takeaways", conversation_id="a"), kim.memories()) == ([], [])


def test_a_day_that_is_given_ends_it_sooner(deployment, kim):
    kim.say("Just this rule: no takeaways until payday on Friday.")
    assert len(kim.context("takeaways", conversation_id="b")) == 1
    deployment.clock.advance(days=9)
    assert kim.context("takeaways", conversation_id="a") == []


def test_it_keeps_to_its_scope(kim):
    kim.say(UNTIL_PAYDAY, scope_id="budget")
    assert (kim.context("takeaways", scope_id="budget"), kim.context("takeaways")) == ([UNTIL_PAYDAY], [])


def test_a_memory_gives_the_day(kim):
    kim.say("My payday is the 25th.", at="2024-11-02T09:00:00Z")
    kim.say(UNTIL_PAYDAY, at="2025-03-20T09:00:00+08:00")
    assert [holds(kim, f"2025-03-{at}+08:00") for at in ("25T23:00", "26T01:00")] == [True, False]


def test_the_day_may_be_given_later(kim):
    kim.say(UNTIL_PAYDAY, at="2025-03-04T09:00:00Z")
    kim.say("Payday is on Friday.", at="2025-03-05T09:00:00Z", conversation="c")
    assert [holds(kim, f"2025-03-0{day}T12:00Z") for day in (7, 8)] == [True, False]


def test_it_ends_when_its_own_speaker_says_that_the_event_has_come(kim):
    kim.say(UNTIL_PAYDAY)
    kim.say("It's payday!", name="Sam")
    kim.say("It's payday!", at="2025-01-01T00:00:00Z")
    kim.say("It's payday!", role="assistant")
    assert holds(kim)
    kim.say("It's payday!", conversation="c")
    assert not holds(kim)


def test_another_event_outlasts_a_month_and_is_then_asked_about(deployment, kim):
    def recalled():
        context = kim.post("/context", query="Send reports", conversation_id="b")
        return [each["text"] for each in context["items"] + context["notices"]]

    kim.say(UNTIL_TOLD)
    assert recalled() == [UNTIL_TOLD]
    deployment.clock.advance(days=90)
    assert recalled() == [UNTIL_TOLD, f'Ask whether this still holds: "{UNTIL_TOLD}"']


def test_a_lasting_change_ends_it(deployment, kim):
    change = "Always send reports by email."
    deployment.models.judge.relations[UNTIL_TOLD, change] = "update"
    kim.say(UNTIL_TOLD)
    kim.say("My city is Leeds.")
    assert kim.context("Send reports") == [UNTIL_TOLD]
    kim.say(change)
    assert kim.context("Send reports") == [change]


@pytest.mark.parametrize(
    ("said", "outcome"),
    [
        ("No takeaways until payday.", "instruction"),
        ("I never eat out until payday.", "added"),
        ("Don't merge until the tests finish.", "added"),
    ],
)
def test_a_preference_that_ends_on_payday_is_no_lasting_one(deployment, kim, said, outcome):
    deployment.models.judge.readings[said] = Reading(sure_of("preference", Kind))
    assert [each["outcome"] for each in kim.say(said)["decisions"]] == [outcome]
