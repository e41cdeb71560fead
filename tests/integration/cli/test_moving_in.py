import json

import pytest

from steadfact import Steadfact
from tests.unit.imports.reading import SAMPLES


def said(cli):
    return sorted((each["conversation_id"], each["content"]) for each in json.loads(cli("export"))["messages"])


def log(path, *rows):
    keys = ("conversation_id", "id", "content")
    path.write_text(json.dumps([{"role": "user", **dict(zip(keys, row, strict=True))} for row in rows]))
    return path


def test_mem0s_records_become_their_users_memories_unjudged_and_once(cli):
    for _ in range(2):
        assert cli("import", SAMPLES / "mem0.json").splitlines() == [
            "Imported memories: 2 for the user kim.",
            "Imported memories: 1 for the user lee.",
        ]
    allergy, table = sorted(cli.json("list", "--user", "kim"), key=lambda memory: memory["kind"])
    [version] = allergy["versions"]
    assert (version["text"], version["status"]) == ("Is allergic to peanuts", "active")
    assert version["valid_from"] == "2024-07-20T08:30:36.275141Z"
    assert (allergy["tags"], allergy["metadata"], table["kind"]) == (["health"], {"app": "chef"}, "preference")
    assert [each["expires_at"] for each in cli.json("list", "--user", "lee")] == ["2099-01-01T00:00:00Z"]
    assert "Is allergic to peanuts" in cli("context", "Am I allergic to peanuts?", "--user", "kim")
    assert cli.json("list") == []


def test_a_deleted_mem0_record_does_not_come_back(cli):
    cli("import", SAMPLES / "mem0.json", "--person", "lee", "--user", "me")
    [memory] = cli.json("list")
    cli("forget", "--memory", memory["id"])
    cli("import", SAMPLES / "mem0.json", "--person", "lee", "--user", "me")
    assert cli.json("list") == []


def test_an_export_of_several_people_is_never_given_to_one(cli, monkeypatch):
    monkeypatch.setenv("STEADFACT_USER", "me")
    code, line = cli.failure("import", SAMPLES / "mem0.json", "--data", cli.folder)
    assert (code, "2 people (kim, lee)" in line) == (2, True)


def test_an_id_that_conversations_share_loses_nothing_in_one_import_or_several(cli, tmp_path):
    first = log(tmp_path / "first.json", ("a", "m1", "Yes"), ("b", "m1", "Yes"), ("c", "m1", "No"))
    second = log(tmp_path / "second.json", ("d", "m1", "Yes"), ("e", "m1", "Perhaps"))
    for files in ([first], [second], [second, first]):
        cli("import", *files)
    assert said(cli) == [("a", "Yes"), ("b", "Yes"), ("c", "No"), ("d", "Yes"), ("e", "Perhaps")]


def test_a_log_without_conversations_may_lose_its_beginning(cli, tmp_path):
    cli("import", log(tmp_path / "log.json", (None, "m1", "One"), (None, "m2", "Two")))
    cli("import", log(tmp_path / "log.json", (None, "m2", "Two"), (None, "m3", "Three")))
    assert sorted(text for _, text in said(cli)) == ["One", "Three", "Two"]


def test_what_could_not_be_read_is_named(cli, tmp_path):
    (bad := tmp_path / "bad.json").write_text('[{"id": "c", "mapping": null}]')
    result = cli.run("import", bad, SAMPLES / "claude.json", "--dry-run")
    assert (result.exit_code, result.stdout) == (0, "Would import conversations: 2, messages: 3.\n")
    assert f"Left out {bad}, line 1, item 1: mapping" in result.stderr


def test_a_request_to_a_model_is_planned_as_it_was_sent(cli, tmp_path):
    messages = [{"role": "user", "content": "Read it"}, {"role": "assistant", "content": "Done"}]
    (file := tmp_path / "request.json").write_text(json.dumps({"model": "m", "tools": [], "messages": messages}))
    assert cli.json("plan", file, "--format", "openai-chat")["messages"] == messages


@pytest.mark.parametrize("is_deleted", [False, True])
def test_what_the_first_release_misread_is_neither_doubled_nor_brought_back(cli, is_deleted):
    with Steadfact.local(cli.folder) as client:
        for request in json.loads((SAMPLES.parent / "format-1/misread.json").read_bytes()):  # as it sent them
            client.add("me", **request, wait=True)
            if is_deleted:
                client.forget("me", conversation_id=request["conversation_id"])
    before = said(cli)

    cli("import", SAMPLES / "misread.jsonl")

    assert (said(cli), len(before)) == (before, 0 if is_deleted else 5)


def test_what_has_no_time_can_be_dated_so_that_it_replaces_nothing_newer(cli, tmp_path):
    cli("add", "My city is York.")
    chat = log(tmp_path / "chat.json", ("a", "m1", "My city is now Leeds."))
    (records := tmp_path / "records.json").write_text('[{"id": "1", "memory": "Likes tea"}]')
    assert "--undated-at" in cli.failure("import", chat, "--undated-at", "last year")[1]

    assert cli.json("import", chat, records, "--undated-at", "2024-05-01")["undated"] == 0

    versions = [each for memory in cli.json("list") for each in memory["versions"]]
    assert sorted(each["text"] for each in versions if each["status"] == "active") == ["Likes tea", "My city is York."]
    assert [each["valid_from"][:10] for each in versions if "York" not in each["text"]] == ["2024-05-01"] * 2
