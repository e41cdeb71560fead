"""The classifier's early exit, and the training code that needs no PyTorch."""

from random import Random

import numpy as np
import pytest

from steadfact_judge.embedded import TASKS
from steadfact_judge.embedded.classifier import Classifier, pooling
from steadfact_judge.embedded.tasks import FORGETTING, STATEMENTS
from steadfact_models.network import Batch
from training import lessons
from training.calibration import fit_temperatures
from training.examples import Example, read, split


class NumberNetwork:
    """Each text is a number, which every stage passes on unchanged."""

    def __init__(self):
        self.deepest = {}

    def batches(self, texts):
        mask = np.ones((len(texts), 1), np.float32)
        yield Batch(list(range(len(texts))), np.array(texts, np.float32)[:, None, None], mask, 0 * mask)

    def run(self, batch, stage, adapters=None):
        self.deepest |= dict.fromkeys(batch.rows, stage)
        return batch.hidden


def test_only_a_text_that_is_surely_ordinary_leaves_early():
    weights = {}
    for count, stage in enumerate(FORGETTING.stages, 1):
        weights[f"head.{stage}.weight"] = np.tile(np.float32([0, 1]), (3 * count, 1))
        weights[f"head.{stage}.bias"] = np.zeros(2, np.float32)
        weights[f"head.{stage}.sure_at"] = 0.95
    network = NumberNetwork()

    odds = Classifier(FORGETTING, weights).predict(network, ["9", "-9", "-0.1", "-2"])

    assert network.deepest == {0: 5, 1: 2, 2: 5, 3: 3}
    assert odds[:, 1] == pytest.approx(1 / (1 + np.exp([-36, 9, 0.4, 4])), rel=1e-4)


def test_pooling_keeps_the_two_sides_apart_and_ignores_padding():
    batch = Batch([0], None, np.float32([[1, 1, 1, 1, 0]]), np.float32([[0, 0, 0, 1, 0]]))

    assert pooling(batch)[0].tolist() == [[1, 0, 0, 0, 0], [0, 0.5, 0.5, 0, 0], [0, 0, 0, 1, 0]]


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_every_training_row_has_text_a_language_and_known_labels(task):
    examples = read(task)

    assert len(examples) > 1000
    for example in examples:
        assert all(text.strip() for text in example.texts)
        assert example.lang in ("en", "zh")
        assert task.ordinary[0] in example.answers
        assert all((question, label) in task.outputs for question, [label] in example.answers.items())


def test_near_duplicates_are_held_out_together():
    class ByNumber:
        def encode(self, texts):
            return np.eye(200)[[int(text.split()[0]) for text in texts]]

    examples = [Example(("",), {}, anchor=f"{number} {wording}") for number in range(200) for wording in "abc"]
    sides = split(examples, ByNumber())
    taught, held_out = ({example.anchor.split()[0] for example in side} for side in (sides.taught, sides.held_out))

    assert 10 < len(held_out) < 30
    assert not taught & held_out


def test_an_update_read_backwards_is_taught_as_a_conflict():
    update = Example(("i row", "i quit rowing"), {"relation": ("update",)})
    taught = {"pairs": [update] * 100, "statements": [Example(("i knit",), {"kind": ("fact",)})]}

    epoch = {(e.texts[0].rstrip("."), e.answers["relation"][0]) for e in lessons.pairs(taught, Random(0))[:100]}

    assert epoch == {("i row", "update"), ("i quit rowing", "conflict")}


def test_calibration_cools_only_the_question_that_is_overconfident():
    logits = np.zeros((10, len(STATEMENTS.outputs)), np.float32)
    allowed = np.ones(logits.shape, bool)
    for question, margin in (("standing", 3 * np.log(4)), ("dependent", np.log(4))):
        no, yes = STATEMENTS.columns(question)
        logits[:, yes] = margin
        allowed[:8, no] = allowed[8:, yes] = False

    temperatures = fit_temperatures(STATEMENTS, logits, allowed)

    assert temperatures[STATEMENTS.columns("standing")] == pytest.approx(3, rel=0.03)
    assert temperatures[STATEMENTS.columns("dependent")] == pytest.approx(1, rel=0.03)
