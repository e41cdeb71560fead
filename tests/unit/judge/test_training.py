"""The training data, and the training code that needs no PyTorch."""

from collections import Counter
from random import Random
from unittest.mock import Mock

import numpy as np
import pytest

from steadfact.local.runtime import local_settings
from steadfact_judge.embedded.tasks import PAIRS, TURNS
from steadfact_models.tokens import Encoded, Piece
from tests.support.fakes import ToyModels
from training import tagging, tastes
from training.calibration import fit_temperatures
from training.examples import rows
from training.histories import faults, read_file, read_histories
from training.mining import mine

PARTS = ("taught", "tuning", "test")
HISTORY = """=== one en
--- 2026-01-05
U: hi, [[f home/rent finance|my {rent} is 900]]
U: [[f cat/name people|my {cat} is Mo]]
--- 2026-02-05
U: [[f home/rent finance changes|{rent} went up to 950]]\\nso budget please
Q direct: what is my rent => 950 @home/rent
"""


@pytest.fixture
def history(tmp_path):
    (file := tmp_path / "one.txt").write_text(HISTORY)
    return read_file(file)[0]


def test_marks_are_taken_out_of_the_text_and_point_into_it(history):
    first, _, last = history.messages

    assert (first.text, last.text) == ("hi, my rent is 900", "rent went up to 950\nso budget please")
    assert [first.text[slice(*span)] for span in (first.marks[0].span, first.marks[0].subject)] == [
        "my rent is 900",
        "rent",
    ]
    assert (last.marks[0].ends, list(faults(history))) == ({"home/rent"}, [])


def test_a_number_is_taught_as_part_of_its_statement_though_its_token_holds_the_stop(tmp_path):
    (file := tmp_path / "one.txt").write_text("=== one en\n--- 2026-01-05\nU: [[f me/age|I am 52]]. Why?")
    [lesson] = tagging.of_history(read_file(file)[0])
    pieces = {"I am 52.": [Piece(1, 0, 1), Piece(2, 2, 4), Piece(3, 5, 8)], "Why?": [Piece(4, 0, 4)]}
    vocabulary = Mock(pieces=pieces.get, ids=lambda _: [], encode=lambda _: Encoded([0, 0], [0, 0]))

    [example] = tagging.examples(lesson, vocabulary)

    assert [bool(bits >> TURNS.column("kind", "fact") & 1) for bits in example.allowed] == [True, True, True, False]


def test_a_turn_round_of_taste_is_taught_as_one_statement_with_its_subject():
    for turn, [stretch] in tastes.lessons(Random(0)):
        assert 0 <= stretch.span[0] <= stretch.subject[0] < stretch.subject[1] <= stretch.span[1] < len(turn.text)


def test_mining_labels_the_pairs_that_the_pipeline_asks_about(history):
    assert {(row["old"], row["new"], row["relation"]) for row in mine(history, ToyModels(local_settings()))} == {
        ("* my rent is 900", "my cat is Mo", "compatible"),
        ("my rent is 900", "rent went up to 950", "update"),
        ("my cat is Mo", "rent went up to 950", "compatible"),
    }


def test_the_histories_are_well_formed_and_mixed_as_the_model_card_says():
    histories = [history for part in PARTS for history in read_histories(part)]
    turns = Counter(history.language for history in histories for each in history.messages if each.role == "user")

    assert [fault for history in histories for fault in faults(history)] == []
    assert len({history.id for history in histories}) == len(histories)
    assert turns.total() >= 12_000
    assert turns["zh"] >= turns.total() / 3
    assert turns.total() - turns["zh"] - turns["en"] >= turns.total() / 10


def test_pairs_with_one_older_statement_are_in_one_part():
    taught, tuning, test = ({row["old"] for row in rows("pairs", part)} for part in PARTS)

    assert min(map(len, (taught, tuning, test))) > 100
    assert len(taught | tuning | test) == len(taught) + len(tuning) + len(test)


def test_calibration_cools_only_the_question_that_is_overconfident():
    logits = np.zeros((10, len(PAIRS.outputs)), np.float32)
    allowed = np.zeros(logits.shape, bool)
    for question, likely, other, margin in (
        ("same_subject", True, False, 4 * np.log(4)),
        ("relation", "same", "update", np.log(12)),
    ):
        logits[:, PAIRS.column(question, likely)] = margin
        allowed[:8, PAIRS.column(question, likely)] = allowed[8:, PAIRS.column(question, other)] = True

    temperatures = fit_temperatures(PAIRS, logits, allowed)

    assert temperatures[PAIRS.columns("same_subject")] == pytest.approx(4, rel=0.04)
    assert temperatures[PAIRS.columns("relation")] == pytest.approx(1, rel=0.04)
