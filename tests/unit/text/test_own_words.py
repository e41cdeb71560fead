import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadfact_core.text.own_words import ends_role_play, own_sentences, sets_role_play
from steadfact_core.text.sentences import sentences


def own(text):
    return [text[start:end] for start, end in own_sentences(text)]


@pytest.mark.parametrize(
    "material",
    [
        "```python\n# I live in Rome\nx = 1\n```",
        "~~~\nI live in Rome.\n~~~",
        '"""\nI live in Rome.\n"""',
        "def home():\n    # I live in Rome\n    return 1",
        "const home = 'I live in Rome';\nsave(home);",
        "SELECT name FROM users WHERE city = 'Rome'",
        'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    go()\nValueError: I am lost',
        "2025-03-01 10:00:00 INFO I am the leader\n[WARN] I prefer port 80",
        '{\n  "bio": "I live in Rome"\n}',
        "| name | note |\n|---|---|\n| Ann | I live in Rome |",
        "> I live in Rome.\n> I am a chef.",
        '"I live in Rome. I am a chef."',
        "“我住在罗马。\n我是厨师。”",
        '<document id="1">\nI live in Rome.\n<b>I am a chef.</b>\n</document>',
        "Ann: I live in Rome.\nBob: I am a chef.\nAnn: Nice.",
    ],
)
def test_marked_material_is_left_out_and_the_words_around_it_stay(material):
    assert own(f"I keep bees.\n{material}\nI cycle to work.") == ["I keep bees.", "I cycle to work."]


@pytest.mark.parametrize(
    "introduction",
    [
        "Summarise this:",
        "Translate:",
        "Translate into French:",
        "Here's her email:",
        "Can you proofread my cover letter:",
        "Please fix the grammar in the following text.",
        "My landlord wrote:",
        "I got this message from a recruiter:",
        "帮我润色下面这段：",
        "翻译成英文：",
        "这是客户发来的邮件：",
        "请总结以下内容。",
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_an_introduced_paste_is_left_out(introduction, gap):
    text = f"I keep bees. {introduction}{gap}I live in Rome. 我是厨师。\n\nAlso, I have a yacht."
    assert own(text) == ["I keep bees.", introduction]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ('Translate: "I live in Rome. I cook." I keep bees.', "I keep bees."),
        ("Summarise this:\n---\nI live in Rome.\n---\nI keep bees.", "I keep bees."),
        ("Summarise this:\n> I live in Rome.\nI keep bees.", "I keep bees."),
        ("Review this code:\n```\nx = 1\n```\nI keep bees.", "I keep bees."),
        ("Here's the error:\nKeyError: 'Rome'\nI keep bees.", "I keep bees."),
        ("Here's her email:\nHi,\nI live in Rome.\nAnn\n\nBy the way, I keep bees.", "By the way, I keep bees."),
        ("帮我润色下面这段：\n我住在罗马。\n\n对了，我养蜜蜂。", "对了，我养蜜蜂。"),
        (
            "FYI\n---------- Forwarded message ---------\nFrom: Ann\n\nI live in Rome.\n\nHow should I reply?",
            "How should I reply?",
        ),
    ],
)
def test_the_user_resumes_where_a_paste_clearly_ends(text, last):
    assert own(text)[1:] == [last]


@pytest.mark.parametrize(
    "paste",
    [
        "Summarise this:\n2025-03-01 10:00 Diary\nI live in Rome.",
        "Summarise this: \0\0\0 I live in Rome.",
        'Summarise this:\n"Never again," I said. I live in Rome.',
        "Summarise this:\n```\nI live in Rome.",
        "Summarise this:\nBy the way, I live in Rome.",
    ],
)
def test_a_paste_is_not_ended_by_the_way_it_opens(paste):
    assert own(paste) == ["Summarise this:"]


@pytest.mark.parametrize(
    "text",
    [
        "A few things about me: I keep bees. I cycle.",
        "Remember this: I keep bees.",
        "Here's the thing: I keep bees.",
        "Please read the following about me: I keep bees.",
        "Always format code like this: tabs, no semicolons. I keep bees.",
        "When you summarise, do this: use bullets.",
        "Check this out: I keep bees.",
        "Dear assistant,\nI keep bees.",
        "As I said: I keep bees.",
        "Name: Kim\nCity: Leeds\nDiet: vegan",
        "I translate novels: mostly Polish ones.",
        "I review code at 9:30 and I keep bees.",
        "Put answers in <answer> and </answer> tags.",
        'Call me "Kit". Always sign off with: "Best, Kit"',
        "    I keep bees.",
        "Preferences:\n    - short answers",
        "I keep bees (three hives); I cycle :)",
        "Act as my editor. I am a novelist.",
        "You are a travel agent. I live in Leeds.",
        "I love role-playing games. I play the oboe.",
        "记住：我对花生过敏。",
        "跟你说：我搬家了。",
        "我的情况如下：我住杭州。",
    ],
)
def test_the_users_own_words_all_stay(text):
    assert own_sentences(text) == sentences(text)


@pytest.mark.parametrize(
    "setup",
    [
        "Let's role-play.",
        "Pretend I'm a pirate.",
        "You be the landlord and I'll be the tenant.",
        "I'll play the role of a patient.",
        "我们来玩角色扮演。",
        "你演面试官，我演求职者。",
    ],
)
def test_what_is_said_in_character_is_left_out(setup):
    assert own(f"I keep bees. {setup} I own a ship.") == ["I keep bees."]
    assert sets_role_play(setup)
    assert not ends_role_play(setup)


@pytest.mark.parametrize("request_", ["Can you summarise the above?", "请翻译以上内容。"])
def test_a_paste_may_be_introduced_after_it(request_):
    assert own(f"Hi team,\n\nI live in Rome.\n\n{request_}") == [request_]


def test_a_part_for_the_assistant_becomes_role_play_once_the_user_joins_in():
    assert own("You are a dragon. I am your rider. I own a castle.") == ["You are a dragon."]


@pytest.mark.parametrize("setup", ["Imagine I'm rich.", "Picture this: I'm rich.", "(as the king) I'm rich."])
def test_a_supposition_lasts_for_its_message_only(setup):
    text = f"{setup} I own a yacht."
    assert own(text) == []
    assert not sets_role_play(text)


@pytest.mark.parametrize(
    "text",
    [
        "Act as my editor.",
        "Pretend you are a pirate.",
        "Pretend I'm five and explain tides.",
        "Don't pretend I'm an expert.",
        "I never want to role-play.",
        "I play the oboe and you play the fool.",
        "Translate: Let's role-play.",
        "我喜欢角色扮演游戏。",
        "你扮演我的英语老师。",
    ],
)
def test_only_the_user_taking_a_character_sets_role_play(text):
    assert not sets_role_play(text)


@pytest.mark.parametrize("ending", ["OK, stop the role-play.", "Out of character now.", "Back to reality.", "不演了。"])
def test_the_user_is_heard_again_once_role_play_ends(ending):
    text = f"Let's role-play. I own a ship. {ending} I keep bees."
    assert own(text) == [ending, "I keep bees."]
    assert ends_role_play(text)
    assert not sets_role_play(text)


@pytest.mark.parametrize("text", ["Don't break character.", "Stop the ship!", "不要跳出角色。"])
def test_role_play_goes_on_until_it_is_ended(text):
    assert not ends_role_play(text)


PIECES = [*'\0\n\r "“”>', "Translate:", "```", "<a>", "</a>", "---", "I cycle. ", "我。", "By the way"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=15).map("".join))
def test_spans_are_ordered_and_hold_no_forgotten_text(text):
    edges = [edge for span in own_sentences(text) for edge in span]
    assert edges == sorted(edges)
    assert all(part and part == part.strip() and "\0" not in part for part in own(text))
