"""`steadfact evaluate` tells a good judge from a bad one. A script plays each, from the labels."""

import json
from functools import partial

import pytest
from typer.testing import CliRunner

from steadfact.cli import app
from steadfact.evaluation import histories
from steadfact_core.models import Models
from steadfact_judge import Kind, Reading, Statement
from tests.support import chat
from tests.support.fakes import WordEncoder, sure_of

HISTORY = """=== {name} en
--- 2026-01-12
U: [[f home/city location|I live in Leeds]]
U: what is the time
--- 2026-02-12
U: [[f home/city location changes|I live in York now]]
"""


class Unsure:
    def read(self, turns):
        return [[Statement(span, Reading(sure_of("fact", Kind, 0.5))) for span in turn.sentences] for turn in turns]


@pytest.fixture
def evaluate(service, monkeypatch, tmp_path):
    name = next(f"h{number}" for number in range(100) if histories.part_of(f"h{number}") == "test")
    (tmp_path / "one.txt").write_text(HISTORY.format(name=name))
    monkeypatch.setattr(histories, "FOLDER", tmp_path)
    monkeypatch.setattr(Models, "encoder", WordEncoder())
    monkeypatch.setattr(Models, "tagger", Unsure())
    monkeypatch.setattr("steadfact.client.in_process.MODELS", {})
    monkeypatch.setattr("steadfact_core.refinement.attempts.MAX_ATTEMPTS", 1)
    options = ["--judge", "openai", "--judge-model", "a-model", "--judge-url", f"{service.url}/v1"]
    return lambda *more: CliRunner().invoke(app, ["evaluate", *options, *more], catch_exceptions=False)


def model(data, *, keeps, relation):
    if "conversations" in data:
        kept = [turn for turn in chat.turns_of(data) if keeps in turn["text"]]
        return {"statements": [chat.found(turn["turn"], turn["text"], "fact") for turn in kept]}
    return {"links": [{"old": old, "new": new, "relation": relation} for old, new in chat.pairs_of(data)]}


def test_a_model_that_agrees_with_the_labels_scores_best(evaluate, service, monkeypatch):
    monkeypatch.setenv("STEADFACT_POLICY", "never_store: [location]")  # a server's policy has no say here
    service.report = partial(model, keeps="live", relation="update")
    report = json.loads(evaluate("--json").stdout)
    figures = {name: row["all"] for name, row in report.pop("figures").items()}
    assert figures == {"kept": 1, "retired": 1, "junk": 0, "crossed": 0, "held": 0, "erased": 0}
    spent = {"turns": 3, "turns_sent": 3, "input_tokens": 300, "output_tokens": 30}
    assert report == {"judge": "openai:a-model", "tasks": 2, "failed_tasks": 0, **spent}


def test_a_poor_model_has_its_misses_printed(evaluate, service):
    service.report = partial(model, keeps="time", relation="same")
    printed = evaluate("--misses").stdout
    for line in ("kept: 'I live in Leeds'", "| junk | 1 | 1.000 | 1.000 |  |  |", "sent to be read: 3 of 3 (100%)"):
        assert line in printed


def test_a_model_that_answers_badly_is_scored_with_its_failed_tasks(evaluate, service):
    service.report = lambda data: "Hello!"
    assert "Tasks that failed: 2 of 2" in evaluate().stdout


def test_a_server_that_refuses_stops_it_at_once(evaluate, service):
    service.scripted = [(401, {})]
    result = evaluate()
    assert (result.exit_code, len(service.requests)) == (3, 1)
    assert "check its server, model and key" in result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--judge-url", "localhost"], "needs its server's URL"),
        (["--judge", "embedded"], "--judge-url needs --judge openai"),
        (["--judge-seconds", "0"], "positive number of seconds"),
        (["--judge-seconds", "soon"], "judge_seconds"),
    ],
)
def test_options_that_cannot_work_are_named(evaluate, options, cause):
    result = evaluate(*options)
    assert (result.exit_code, cause in result.stderr) == (2, True)
