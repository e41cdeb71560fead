import json
from datetime import UTC, datetime, timedelta

import pytest

from steadfact.local.stores import folder_store
from tests.support.api import Deployment
from tests.support.fakes import ToyModels

POLICY = "never_store: [health]\nretain_messages: 30\n"


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "policy.yaml").write_text(POLICY)
    return path


@pytest.fixture
def filled(cli, monkeypatch):
    monkeypatch.setattr("steadfact_core.models.Models", ToyModels)
    monkeypatch.setattr("steadfact.client.in_process.prepare_models", lambda _: None)
    with folder_store(cli.folder) as store:
        deployment = Deployment(store)
        kim = deployment.user("kim")
        kim.say("Lovely drizzle.", at=(datetime.now(UTC) - timedelta(days=40)).isoformat())
        kim.say("My allergy is sesame. My city is Leeds. Is an allergy for life?")
        kim.say("Hello.", tags=["allergy clinic"], conversation="b")
        deployment.user("lee").say("My city is York.")
    return cli


def test_a_check_changes_nothing_and_shows_what_the_policy_then_removes(filled, file):
    before = filled("export", "-u", "kim")
    [kim] = filled.json("policy", "check", file)["users"]
    assert {name: kim[name] for name in ("user_id", "messages", "versions", "words", "labels")} == {
        "user_id": "kim",
        "messages": 1,
        "versions": ["My allergy is sesame."],
        "words": ["My allergy is sesame.", "Is an allergy for life"],
        "labels": ["allergy clinic"],
    }
    assert "kim would lose messages: 1, versions: 1" in filled("policy", "check", file)
    assert filled.json("policy", "check", file, "--user", "lee")["users"] == []
    assert filled("export", "-u", "kim") == before

    with folder_store(filled.folder) as store:
        deployment = Deployment(store, policy=POLICY)
        deployment.sweep()
        deployment.drain()
        left = deployment.user("kim").export()["messages"]
    assert [(each["content"].strip("█ ?"), each["tags"]) for each in left] == [
        ("My city is Leeds.", []),
        ("Hello.", []),
    ]


def test_without_a_store_the_file_alone_is_checked(shell, file):
    result = shell.run("policy", "check", file)
    assert (result.exit_code, result.stdout) == (0, "never_store: health\nretain_messages: 30\n")
    file.write_text(json.dumps([{"id": "work", "question": "Is it about work?"}]))
    assert shell.failure("policy", "check", file)[0] == 2
    assert shell.run("policy", "check", file, "--judge", "bedrock").stdout == "criteria: work\n"


def test_a_command_on_a_folder_obeys_the_policy_of_the_environment(cli, monkeypatch):
    monkeypatch.setenv("STEADFACT_POLICY", POLICY)
    cli("add", "My allergy is sesame. My city is Leeds.")
    assert "Leeds" in (export := cli("export"))
    assert "sesame" not in export
    monkeypatch.setenv("STEADFACT_POLICY", "never_keep: [health]")
    code, line = cli.failure("list", "--data", cli.folder)
    assert (code, "never_keep" in line) == (2, True)


def test_forgetting_before_a_time_asks_first(filled):
    asked = ["forget", "-u", "kim", "--before", (datetime.now(UTC) - timedelta(days=9)).isoformat()]
    assert filled.run(*asked, "--data", filled.folder, input="n\n").exit_code == 1
    assert filled(*asked, "--yes") == "Deleted messages: 1.\n"
