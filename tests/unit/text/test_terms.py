import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadfact_core.text.terms import content_terms, is_pair, terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Tomatoes", "tomato"),
        ("bought", "buying"),
        ("children", "kid"),
        ("Café", "cafe"),
        ("Ｗｉｆｉ５", "wifi5"),
        ("Ann’s", "ann"),
        ("oboe\0\0case", "oboe case"),
    ],
)
def test_forms_of_a_word_give_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


def test_chinese_gives_each_character_and_each_pair():
    assert terms("练书法，用iPad") == ["练", "练书", "书", "书法", "法", "用", "ipad"]


def test_only_two_unspaced_characters_are_a_pair():
    assert [term for term in terms("书法 ok 42 да") if is_pair(term)] == ["书法"]


def test_content_terms_leave_out_function_words():
    assert content_terms("I don't think it's my oboe") == ["think", "obo"]
    assert content_terms("你的猫是什么") == ["的猫", "猫", "猫是"]


@settings(derandomize=True)
@given(st.text("abIs'_ -.9n't", max_size=200))
def test_plain_text_gives_the_same_terms_beside_other_scripts(text):
    assert content_terms(text + " 猫") == [*content_terms(text), "猫"]


def test_terms_do_not_load_numpy():
    code = "import sys, steadfact_core.text.terms; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
