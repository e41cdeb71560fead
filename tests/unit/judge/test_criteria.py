import math

import numpy as np
import pytest

from steadfact_judge import Criterion, Finding
from steadfact_judge.criteria import overall


@pytest.mark.parametrize(
    ("probability", "expecting_yes", "expecting_no"),
    [
        (0.0, "FAIL", "PASS"),
        (0.2, "FAIL", "PASS"),
        (0.200001, "INCONCLUSIVE", "INCONCLUSIVE"),
        (0.799999, "INCONCLUSIVE", "INCONCLUSIVE"),
        (0.8, "PASS", "FAIL"),
        (1.0, "PASS", "FAIL"),
    ],
)
def test_a_threshold_includes_its_own_value(probability, expecting_yes, expecting_no):
    assert Criterion("a", "Is it?").finding(probability) == Finding(expecting_yes, probability)
    assert Criterion("a", "Is it?", expected=False).finding(probability) == Finding(expecting_no, probability)


def test_binary_fractions_never_move_a_value_off_a_threshold():
    for percent in range(1, 100):
        yes, no = percent / 100, (100 - percent) / 100
        assert Criterion("a", "Is it?", expected=False, pass_at=1, fail_at=no).finding(yes).status == "FAIL"
        assert Criterion("a", "Is it?", expected=False, pass_at=no, fail_at=0).finding(yes).status == "PASS"


@pytest.mark.parametrize(
    ("statuses", "verdict"),
    [
        (["PASS", "PASS"], "PASS"),
        (["PASS"] * 9 + ["INCONCLUSIVE"], "INCONCLUSIVE"),
        (["PASS", "INCONCLUSIVE", "FAIL"], "FAIL"),
        ([], "INCONCLUSIVE"),
    ],
)
def test_the_worst_finding_decides(statuses, verdict):
    assert overall(Finding(status, 0.5) for status in statuses) == verdict


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"id": " "}, "id must be text"),
        ({"id": 7}, "id must be text"),
        ({"id": "durable"}, "reserved"),
        ({"id": "conflict"}, "reserved"),
        ({"question": "\n"}, "question must be text"),
        ({"expected": "false"}, "expected must be true or false"),
        ({"expected": 1}, "expected must be true or false"),
        *[({"pass_at": value}, "pass_at must be a number") for value in (1.01, math.nan, math.inf, True, "0.9")],
        ({"fail_at": -0.01}, "fail_at must be a number"),
        ({"pass_at": 0.5, "fail_at": 0.5}, "fail_at must be below"),
    ],
)
def test_a_bad_criterion_is_refused_by_field(change, complaint):
    with pytest.raises(ValueError, match=complaint):
        Criterion(**{"id": "a", "question": "Is it?", **change})


def test_numpy_floats_are_numbers():
    assert Criterion("a", "Is it?", pass_at=np.float32(0.75)).finding(0.75).status == "PASS"
