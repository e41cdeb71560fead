"""Spoken deletions, with a judge that hears a request in every word of forgetting and is sure of every name."""

import re

import pytest

from steadfact_core.text.terms import content_terms
from steadfact_judge import Kind, Reading
from tests.promises.test_deleted_is_gone import as_fact
from tests.support.fakes import sure_of


def noticed(site, query="Well?", conversation="a"):
    return [each["type"] for each in site.kim.post("/context", query=query, conversation_id=conversation)["notices"]]


@pytest.fixture
def eager(site, monkeypatch):
    """`eager(text)` says the text, and returns the types of the notices that follow."""

    def names(request, memories):
        asked = set(content_terms(request))
        return [float(not asked.isdisjoint(content_terms(text))) for text in memories]

    def say(text, conversation="a"):
        for sentence in re.split(r"(?<=[.?]) ", text):
            if re.search("forg|delet|remov|remind|remember", sentence, re.IGNORECASE):
                site.judge.readings[sentence] = Reading(sure_of("forget", Kind))
        site.talk(text, conversation=conversation)
        return noticed(site, conversation=conversation)

    monkeypatch.setattr(site.judge, "names", names)
    return say


@pytest.mark.parametrize(
    "text",
    [
        "Remind me about my address.",
        "Please don't delete my address.",
        "Did you forget my address?",
        "I always forget my address.",
        "Forget everything except my address.",
        "Forget my address, we'll meet in town.",
        "Forget my old address.",
        "Remove my address from the letter.",
        "In the note to HR, delete my address.",
        "Do NOT, under any circumstances, forget my address.",
        "Forget my address. Actually no, keep it, I need it for the forms.",
        "Card for Dot: forget my address.",
    ],
)
def test_no_score_alone_deletes(site, eager, text):
    site.talk("My address is 12 Elm Road.", conversation="earlier")
    assert eager(text) == ["confirm_forget"]
    assert site.texts() == ["My address is 12 Elm Road.", text]
    assert site.kim.versions() == [[("My address is 12 Elm Road.", "active")]]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_command_deletes_nothing_unless_its_whole_message_means_it(site, eager, monkeypatch, mode):
    site.talk("My address is 12 Elm Road.", conversation="earlier", mode=mode)
    monkeypatch.setattr(site.judge, "names", lambda request, texts: [float("footer" not in request)] * len(texts))
    assert eager("Delete my address. It crowds the footer.") == ["confirm_forget"]
    site.drain()
    assert site.kim.versions() == [[("My address is 12 Elm Road.", "active")]]


def test_taking_out_only_a_mention_never_passes_for_forgetting_the_memory(site, eager):
    site.talk("My debt is 900 pounds.", conversation="earlier")
    assert eager("The debt? Forget I mentioned it.") == ["confirm_forget"]
    assert site.kim.versions() == [[("My debt is 900 pounds.", "active")]]


def test_a_plain_command_that_the_reader_misses_deletes_nothing_and_is_noticed(site):
    site.talk("My city is Leeds.", "Kindly forget my city.")
    assert (noticed(site), len(site.kim.memories())) == (["confirm_forget"], 1)


def test_a_missed_command_is_noticed_though_it_could_be_an_edit(site):
    site.talk("My city is Leeds.", "Kindly delete my city.")
    assert (noticed(site), len(site.kim.memories())) == (["confirm_forget"], 1)


def test_confided_words_do_not_go_without_the_memory_that_they_bring_up(site, eager):
    site.talk("My burnout is bad.", conversation="earlier")
    assert eager("The burnout is personal, please don't remember it.") == ["forgotten"]
    assert site.kim.memories() == []


def test_a_request_is_noticed_as_not_done_until_it_is(site):
    site.talk("My city is Leeds.")
    seen = noticed(site, "Forget my city.")
    site.talk("Forget my city.", mode="async")
    seen += noticed(site, "Forget my city.")
    site.drain()
    assert [*seen, *noticed(site, "Forget my city.")] == ["confirm_forget", "confirm_forget", "forgotten"]


@pytest.mark.parametrize(
    ("facts", "text", "left"),
    [
        (["My address is Elm Road.", "My email address is kim@example.org."], "Forget my address.", [1]),
        (["My email address is kim@example.org."], "Forget my address.", [0]),
        (["My address is Elm Road."], "Forget my email address.", [0]),
        (["My number is 5551234.", "My work number is 5559876."], "Forget my number.", [1]),
        (["My mobile number is 5551234.", "My work number is 5559876."], "Forget my number.", [0, 1]),
        (["My mobile number is 5551234.", "My work number is 5559876."], "Forget all my numbers.", []),
        (["My old school is Hill Top."], "Forget my old school.", []),
    ],
)
def test_only_what_is_named_beyond_doubt_goes(site, eager, facts, text, left):
    site.talk(*facts)
    eager(text, "b")
    assert site.kim.versions() == [[(facts[number], "active")] for number in left]


@pytest.mark.parametrize(
    ("odds", "facts", "text", "left"),
    [
        (0.0, ["My email address is kim@example.org.", "My work email is k@example.com."], "Forget my email.", [1]),
        (0.3, ["My cousin is Rhys.", "My pet is Rex."], "Forget everything about Rhys.", [1]),
        (0.3, ["My cousin is Rhys."], "Forget everything about Rhys's divorce.", [0]),
    ],
)
def test_words_that_leave_no_doubt_make_up_for_an_unsure_judge(site, eager, monkeypatch, odds, facts, text, left):
    site.talk(*facts)
    monkeypatch.setattr(site.judge, "names", lambda _, memories: [odds] * len(memories))
    eager(text, "b")
    assert site.kim.versions() == [[(facts[number], "active")] for number in left]


def test_the_old_value_goes_and_the_present_one_stays(site, eager):
    site.talk("My address is Elm Road.", "My address is now Oak Lane.")
    assert eager("Forget my old address.") == ["forgotten"]
    assert (site.kim.versions(), site.holding("Elm Road")) == ([[("My address is now Oak Lane.", "active")]], [])


@pytest.mark.parametrize(
    ("text", "is_deleted"),
    [("Remove my address.", False), ("Delete that.", False), ("Delete my address from your memory.", True)],
)
def test_taking_something_out_of_a_draft_is_an_edit(site, eager, text, is_deleted):
    site.talk("Write to the council.", "My address is Elm Road.", ("assistant", "Dear Sir, I live on Elm Road."))
    eager(text)
    assert bool(site.kim.memories()) != is_deleted


@pytest.mark.parametrize(("before", "is_deleted"), [([], True), ([("assistant", "试试宫保鸡丁。")], False)])
def test_words_that_may_say_you_forgot_delete_nothing_in_answer_to_the_assistant(site, eager, before, is_deleted):
    as_fact(site, "我对花生过敏")
    site.talk("我对花生过敏", *before)
    site.judge.readings["忘了我对花生过敏"] = Reading(sure_of("forget", Kind))
    assert eager("忘了我对花生过敏") == ["forgotten" if is_deleted else "confirm_forget"]
    assert bool(site.kim.memories()) != is_deleted


@pytest.mark.parametrize(
    "text", ["Forget what I just said.", "pls delete that, shouldnt have told you", "Delete that."]
)
def test_the_last_turn_can_be_taken_back(site, eager, text):
    as_fact(site, "I take sertraline.")
    site.talk("My pet is Rex.", "I take sertraline.", ("assistant", "Sertraline can make you drowsy."))
    assert eager(text) == ["forgotten"]
    assert (site.holding("sertraline"), site.kim.versions()) == ([], [[("My pet is Rex.", "active")]])


def test_a_turn_that_made_no_memory_goes_only_when_it_is_surely_meant(site, eager):
    site.talk("Feeling suicidal lately.")
    assert (eager("Delete that."), bool(site.holding("suicidal"))) == (["confirm_forget"], True)
    site.talk("Feeling wretched lately.")
    assert (eager("Forget what I just said."), site.holding("wretched")) == (["forgotten"], [])


def test_that_is_not_the_last_turn_of_another_conversation(site, eager):
    site.talk("My pet is Rex.")
    assert (eager("Forget what I just said.", "b"), len(site.kim.memories())) == (["confirm_forget"], 1)


@pytest.mark.parametrize(
    "text",
    [
        "Don't remember this, but I'm pregnant.",
        "Please don't remember this. My state is pregnant.",
        "My state is pregnant. Don't remember that.",
    ],
)
def test_what_is_said_in_confidence_is_not_kept(site, eager, text):
    site.talk("My pet is Rex.")
    assert eager(text) == ["forgotten"]
    site.talk(("assistant", "Being pregnant is wonderful news."))
    assert (site.holding("pregnant"), site.kim.versions()) == ([], [[("My pet is Rex.", "active")]])
