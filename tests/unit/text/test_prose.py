import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadfact_core.text.prose import prose
from steadfact_core.text.sentences import sentences


def own(text):
    return [text[start:end] for start, end in prose(text)]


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
    assert prose(text) == sentences(text)


PIECES = [*'\0\n\r "“”>', "Translate:", "```", "<a>", "</a>", "---", "I cycle. ", "我。", "By the way"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=15).map("".join))
def test_spans_are_ordered_and_hold_no_forgotten_text(text):
    edges = [edge for span in prose(text) for edge in span]
    assert edges == sorted(edges)
    assert all(part and part == part.strip() and "\0" not in part for part in own(text))
