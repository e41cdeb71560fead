"""The classifier's early exit, and the way from odds at tokens to statements."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from steadfact_judge import Turn
from steadfact_judge.embedded import spans
from steadfact_judge.embedded.classifier import Classifier, pooling, softmax
from steadfact_judge.embedded.tasks import FORGETTING, TURNS
from steadfact_models.network import Batch
from steadfact_models.tokens import Piece


class NumberNetwork:
    """Each input is a number, which every stage passes on unchanged."""

    def __init__(self):
        self.deepest = {}

    def embed(self, numbers):
        mask = np.ones((len(numbers), 1), np.float32)
        yield Batch(list(range(len(numbers))), np.array(numbers, np.float32)[:, None, None], mask, 0 * mask)

    def run(self, batch, stage, adapters=None):
        self.deepest |= dict.fromkeys(batch.rows, stage)
        return batch.hidden


def test_only_a_text_that_is_surely_ordinary_leaves_early():
    weights = {}
    for count, stage in enumerate(FORGETTING.heads, 1):
        weights[f"head.{stage}.weight"] = np.tile(np.float32([0, count]), (3, 1))
        weights[f"head.{stage}.bias"] = np.zeros(2, np.float32)
        weights[f"head.{stage}.sure_at"] = 0.95
    network = NumberNetwork()

    odds = Classifier(FORGETTING, weights).predict(network, [9, -9, -0.1, -2])

    assert network.deepest == {0: 5, 1: 2, 2: 5, 3: 3}
    assert [each[0, 1] for each in odds] == pytest.approx(1 / (1 + np.exp([-36, 9, 0.4, 4])), rel=1e-4)


def test_pooling_keeps_the_two_sides_apart_and_ignores_padding():
    batch = Batch([0], None, np.float32([[1, 1, 1, 1, 0]]), np.float32([[0, 0, 0, 1, 0]]))

    assert pooling(batch)[0].tolist() == [[1, 0, 0, 0, 0], [0, 0.5, 0.5, 0, 0], [0, 0, 0, 1, 0]]


def divided(tagged, sentences=None):
    """Tokens stand between bars. F marks a fact's token, B the first of a statement, and S one of a subject."""
    tokens = [re.fullmatch(r"([FBS]*)(.*)", each, re.DOTALL).groups() for each in tagged.split("|")]
    text, pieces, logits = "", [], np.zeros((len(tokens), len(TURNS.outputs)), np.float32)
    for row, (tags, word) in enumerate(tokens):
        pieces.append(Piece(0, len(text) + len(word) - len(word.lstrip()), len(text + word)))
        text += word
        kind = "fact" if "F" in tags else "passing"
        for output in (("kind", kind), ("begins", "B" in tags), ("subject", "S" in tags)):
            logits[row, TURNS.column(*output)] = 4
    found = spans.statements(Turn(text, sentences or [(0, len(text))]), pieces, softmax(TURNS, logits))
    return [(text[slice(*s.span)], s.reading.kind, s.subject and text[slice(*s.subject)]) for s in found]


def test_facts_are_cut_from_talk_and_from_each_other():
    assert divided("hi|,|FB my|FS rent|F is|F 9|F,|FB i|F row|B.") == [
        ("hi", "passing", None),
        ("my rent is 9", "fact", "rent"),
        ("i row.", "fact", None),
    ]


def test_one_odd_token_does_not_break_a_statement():
    assert divided("Fi|F keep| two|F bees") == [("i keep two bees", "fact", None)]


def test_a_word_is_never_cut_but_chinese_is_cut_anywhere():
    assert divided("Fi|F like|FS bad|FBmin|Fton") == [("i like badminton", "fact", "badminton")]
    assert divided("对了|FB我|F养猫") == [("对了", "passing", None), ("我养猫", "fact", None)]


def test_talk_is_cut_at_sentences_and_a_fact_is_not():
    assert [text for text, *_ in divided("a.| b.|FB c.|F d.", [(0, 2), (3, 5), (6, 8), (9, 11)])] == [
        "a.",
        "b.",
        "c. d.",
    ]


@given(
    st.lists(
        st.tuples(st.sampled_from(["", "F", "FB", "B", "FS"]), st.sampled_from([" a", "b", ",", "猫", "."])), min_size=1
    )
)
def test_statements_hold_every_letter_once(tokens):
    found = divided("|".join(map("".join, tokens)))
    assert [c for text, *_ in found for c in text if c.isalpha()] == [
        word[-1] for _, word in tokens if word[-1].isalpha()
    ]
