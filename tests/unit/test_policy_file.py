import json
from typing import get_args

import pytest

import steadfact_judge
from steadfact.local.policy_file import policy_text, read_policy
from steadfact.local.runtime import local_settings
from steadfact_core import settings
from steadfact_core.domain.errors import BadInput

PLAIN = "never_store: [health, finance]\nretain_messages: 30\n"
RULES = {"never_store": ["health", "finance"], "retain_messages": 30, "retain_memories": None, "policy": ""}


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(" ", "\N{NO-BREAK SPACE}"),
        "---\n# ours\nnever_store:\n\t- health\n\t- 'finance'\nretain_messages: 030  # days",
        json.dumps({"never_store": ["health", "finance"], "retain_messages": 30}, indent="\t"),
        '{"never_store":["health","finance"],"retain_messages":30}',
    ],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, text):
    (file := tmp_path / "policy.yaml").write_bytes(text.encode())
    assert read_policy(policy_text(file)) == RULES


def test_criteria_may_stand_alone_as_a_json_list_or_beside_other_rules():
    alone = '[\n\t{"id": "work", "question": "Is it work?", "fail_at": 1e-1}\n]'
    beside = PLAIN + "criteria:\n  - {id: work, question: 'Is it work?', fail_at: 0.1}"
    for text in (alone, beside):
        assert json.loads(read_policy(text)["policy"]) == [{"id": "work", "question": "Is it work?", "fail_at": 0.1}]
    assert read_policy("[]") == RULES | {"never_store": [], "retain_messages": None}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing yet", "no rule"),
        ("{}", "no rule"),
        ("never_store [health]", "no rule"),
        ("never_store: [health", "not YAML, at line 1"),
        ("never_keep: [health]", "unknown key 'never_keep'"),
        ("never_store: [health]\nnever_store: [diet]", "never_store more than once"),
        ("never_store:\nretain_messages: 3", "never_store has no value"),
        ("never_store: [helth]", "never_store must be a list .* health, .* 'helth'"),
        ("never_store: health", "square brackets"),
        *[(f"retain_memories: {days}", "retain_memories must be a whole") for days in ("0", "-1", "1.5", "30d", "yes")],
        ("retain_messages: 1:30", "retain_messages must be a whole"),
        ("criteria: [{id: a}]", r"\[0\].question"),
        ("never_store: !!python/name:os.system", "not YAML"),
    ],
)
def test_a_bad_policy_is_refused_by_name(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_policy(text)


def test_only_criteria_need_a_hosted_judge(monkeypatch):
    monkeypatch.setenv("STEADFACT_POLICY", PLAIN)
    assert local_settings().never_store == ("health", "finance")
    with pytest.raises(BadInput, match=r"embedded judge .* criteria"):
        local_settings(policy=PLAIN + "criteria: [{id: a, question: 'Is it?'}]")


def test_the_categories_are_the_judges():
    assert get_args(settings.Category) == get_args(steadfact_judge.Category)
