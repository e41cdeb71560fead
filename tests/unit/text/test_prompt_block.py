import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steadfact_core.text.prompt_block import CLOSE, OPEN, block, quoted, without_blocks

PIECES = [
    OPEN,
    CLOSE,
    "＜/steadfact-memory＞",
    "﹤",
    '"',
    "＂",
    "\\",
    "\n",
    "\r",
    "\x85",
    "\u2028",
    "\u202e",
    "\U000e003c",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=5)).map("".join)


@given(texts)
def test_quoted_text_keeps_to_one_line_and_one_pair_of_quotes_and_spells_no_tag(text):
    line = unicodedata.normalize("NFKC", quoted(text))

    assert line.splitlines() == [line]
    assert (line[0], line[-1], line.count('"')) == ('"', '"', 2)
    assert not line.endswith('\\"')
    assert not set(line) & set("<>\u202e\U000e003c\0")


@given(st.lists(texts, min_size=1))
def test_a_block_that_is_sent_back_is_removed_whole(lines):
    prompt = block(map(quoted, lines))

    assert without_blocks(f"{prompt}\nThanks") == "Thanks"
    assert without_blocks(f"Thanks {prompt.removesuffix(CLOSE)}") == "Thanks"


@pytest.mark.parametrize(
    "text", [f"What is {OPEN} for? I live in Oslo.", f"{CLOSE} I live in Oslo.", OPEN * 50_000], ids=len
)
def test_text_that_only_mentions_the_tag_is_kept(text):
    assert without_blocks(text) == text


def test_ordinary_text_is_quoted_as_it_is():
    assert quoted("我住在上海，C:\\work 👩‍👧") == '"我住在上海，C:\\work 👩‍👧"'
