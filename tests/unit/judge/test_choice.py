import subprocess
import sys

import pytest

from steadfact_judge import Criterion
from steadfact_judge.choice import choose_exchange_judge, choose_judge, parse_policy


def test_an_unknown_judge_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="'jev'; choose one of embedded, systemone, bedrock, openai"):
        choose_judge("jev", store=None)


def test_the_embedded_judge_leaves_tool_histories_to_the_planner():
    assert choose_exchange_judge("embedded", model="", secret_arn="") is None


def test_no_judges_libraries_are_imported_before_it_is_chosen():
    script = "import sys, steadfact_judge.choice; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "steadfact_judge.gate" in loaded
    assert not {"boto3", "typesafe_sdk", "openai", "pydantic", "numpy", "onnxruntime"} & set(loaded)


@pytest.mark.parametrize("text", ["", " \n", "[]"])
def test_a_policy_may_be_empty(text):
    assert parse_policy(text) == ()


def test_a_policy_keeps_its_order_and_fills_in_defaults():
    text = """[{"id": "health", "question": "涉及健康吗？", "expected": false, "pass_at": 0.9, "fail_at": 0},
               {"id": "work", "question": "Is it work?", "pass_at": null}]"""
    assert parse_policy(text) == (Criterion("health", "涉及健康吗？", False, 0.9, 0), Criterion("work", "Is it work?"))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[{id}]", "not JSON: .* line 1 column 3"),
        ('{"id": "a", "question": "Q?"}', "policy: .* valid array"),
        ('["Is it work?"]', r"policy\[0\]: .* an object"),
        ('[{"id": "a", "question": "Q?"}, {"id": "b"}]', r"policy\[1\]\.question: Field required"),
        ('[{"question": "Q?"}]', r"policy\[0\]\.id: Field required"),
        ('[{"id": "a", "question": "Q?", "expect": false}]', r"policy\[0\]\.expect: Extra inputs are not permitted"),
        ('[{"id": "a", "question": "Q?", "expected": "no"}]', r"policy\[0\]\.expected: .* boolean"),
        ('[{"id": "a", "question": "Q?", "pass_at": NaN}]', "pass_at must be a number"),
        ('[{"id": "a", "question": "Q?"}, {"id": "a", "question": "R?"}]', "'a' is used more than once"),
    ],
)
def test_a_bad_policy_is_refused_with_the_place_and_the_reason(text, complaint):
    with pytest.raises(ValueError, match=complaint):
        parse_policy(text)
