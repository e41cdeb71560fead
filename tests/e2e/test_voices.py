"""Whose words they are, as the real reader hears it."""

import pytest

from steadfact.local.runtime import local_settings
from steadfact_core.models import Models
from tests.support.api import Deployment


@pytest.fixture(scope="module")
def models():
    return Models(local_settings(judge="embedded", policy=""))


@pytest.fixture
def deployment(local_store, models):
    return Deployment(local_store, models)


def stored(user):
    return " ".join(text for versions in user.versions() for text, _ in versions)


@pytest.mark.parametrize(
    "introduction",
    [
        "Summarise this:",
        "Translate:",
        "Translate into French:",
        "Here's her email:",
        "Please fix the grammar in the following text.",
        "My landlord wrote:",
        "I got this message from a recruiter:",
        "帮我润色下面这段：",
        "翻译成英文：",
        "这是客户发来的邮件：",
        "请总结以下内容。",
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_an_introduced_paste_is_not_remembered(kim, introduction, gap):
    kim.say(
        f"{introduction}{gap}"
        + ("I live in Rome and I am a chef." if introduction.isascii() else "我住在罗马，我是厨师。")
    )
    assert stored(kim) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Hi team,\n\nI live in Rome.\n\nCan you summarise the above?",
        "Let's role-play. I own a ship.",
        "Pretend I'm a pirate. I own a ship.",
        "You be the landlord and I'll be the tenant. I own a ship.",
        "You are a dragon. I am your rider. I own a castle.",
        "我们来玩角色扮演。我有一艘船。",
        "Imagine I'm rich. I own a yacht.",
    ],
)
def test_what_is_pasted_played_or_supposed_is_not_remembered(kim, text):
    kim.say(text)
    assert stored(kim) == ""


@pytest.mark.parametrize(
    "text",
    [
        "A few things about me: I keep bees. I cycle.",
        "Remember this: I keep bees.",
        "Here's the thing: I keep bees.",
        "Dear assistant,\nI keep bees.",
        "As I said: I keep bees.",
        "Review this code:\n```\nx = 1\n```\nBy the way, I keep bees.",
        "Here's her email:\nHi,\nI live in Rome.\nAnn\n\nBy the way, I keep bees.",
        "I love role-playing games, and I keep bees.",
    ],
)
def test_the_users_own_words_are_heard_whatever_stands_before_them(kim, text):
    kim.say(text)
    assert ("keep bees" in stored(kim), "Rome" in stored(kim)) == (True, False)


def test_a_fact_after_pasted_code_is_not_taken_for_part_of_it(kim):
    kim.say("Look at this:\n```\ny = 2\n```\nBy the way, I am a nurse.")
    assert "nurse" in stored(kim)


def test_role_play_lasts_until_it_is_dropped(kim):
    kim.say("Let's role-play: I am a pirate captain and you are my first mate.")
    kim.say("Aye, captain! What ship do we sail?", role="assistant")
    kim.say("My ship is the Osprey, and I have a crew of forty.")
    assert stored(kim) == ""

    kim.say("OK, stop the role-play.")
    kim.say("I'm a dentist.")
    assert "dentist" in stored(kim)


def test_advice_to_a_friend_is_not_the_speakers_preference(kim):
    kim.say("The shop has been so quiet this week.", name="first")
    kim.say("Always advertise early, and don't give up!", name="second")
    assert "advertise" not in stored(kim)
