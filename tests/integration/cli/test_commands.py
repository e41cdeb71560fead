import json
from pathlib import Path

import pytest

from steadfact import extras

SAMPLES = Path(__file__).parents[2] / "fixtures" / "imports"


def versions(cli, *more):
    return [[(each["text"], each["status"]) for each in memory["versions"]] for memory in cli.json("list", *more)]


def test_what_is_added_is_listed_found_and_put_in_context(cli):
    assert "added" in cli("add", "My city is Leeds.", "--at", "2025-03-14")
    assert "updated" in cli("add", "-", input="\ufeffMy city is now York.\r\n".encode())
    [row] = cli("list").splitlines()[2:]
    assert "York" in row
    assert "2025-03-14" in cli("history", row.split()[0])
    assert "(since changed) My city is Leeds." in cli("search", "city")
    assert [hit["text"] for hit in cli.json("search", "city", "--only", "memory", "--as-of", "2025-04-01")] == [
        "My city is Leeds."
    ]
    assert "York" in cli("context", "Which city?")
    assert cli("context", "Which city?", "--user", "lee") == ""


@pytest.mark.parametrize(("choice", "city"), [("--accept", "Hull"), ("--reject", "Leeds")])
def test_a_held_version_is_shown_beside_its_rival_and_settled(cli, choice, city):
    cli("add", "My city is Leeds.")
    cli("add", "My city is Hull.")
    [row] = cli("review").splitlines()[2:]
    assert row.index("Leeds") < row.index("Hull")
    cli("review", row.split()[0], choice)
    assert [text for text, status in versions(cli)[0] if status == "active"] == [f"My city is {city}."]
    assert cli.json("review") == []


def test_a_held_version_can_be_kept_beside_its_rival(cli):
    cli("add", "My dog is Rex.")
    cli("add", "My dog is Bo.")
    [memory] = cli.json("review")
    assert cli.failure("review", memory["id"], "--keep-both", "--reject", "--data", cli.folder)[0] == 2
    assert cli.json("review", memory["id"], "--keep-both")["id"] != memory["id"]
    active = [text for each in versions(cli) for text, status in each if status == "active"]
    assert active == ["My dog is Rex.", "My dog is Bo."]


@pytest.mark.parametrize("what", ["Forget my city.", "--everything"])
def test_forgetting_waits_for_a_yes(cli, what):
    cli("add", "My city is Leeds.")
    for answer in ("n\n", "\n", ""):
        assert cli.run("forget", what, "--data", cli.folder, input=answer).exit_code == 1
    assert len(versions(cli)) == 1
    assert "memories: 1" in cli("forget", what, input="y\n")
    assert versions(cli) == []


def test_forgetting_by_id_takes_only_that_memory(cli):
    city = cli.json("add", "My city is Leeds. My cat is Tom.")["decisions"][0]["memory_id"]
    assert cli.json("forget", "--memory", city[-8:])["memories"] == 1
    assert versions(cli) == [[("My cat is Tom.", "active")]]


def test_a_users_text_is_never_markup_or_an_escape(cli):
    text = "My sign is [/bold]:smile:\x1b[2J\x9b\u202e!"
    shown = [cli("add", text), cli("list"), cli("search", "sign"), cli("context", "my sign"), cli("export")]
    for output in [*shown, cli("list", "--json")]:
        assert "[/bold]:smile:" in output
        assert not set(output) & set("\x1b\x9b\u202e")
    assert json.loads(shown[-1])["messages"][0]["content"] == text


@pytest.mark.parametrize("sample", ["messages.jsonl", "chatgpt.json", "claude.json"])
def test_an_import_keeps_the_times_and_can_be_run_twice(cli, sample):
    assert cli.json("import", SAMPLES / sample)["messages"] == 3
    once = cli("export")
    cli("import", SAMPLES / sample)
    assert cli("export") == once
    [memory] = cli.json("list")
    assert [(each["valid_from"], each["status"]) for each in memory["versions"]] == [
        ("2025-03-14T09:00:00Z", "superseded"),
        ("2025-06-02T18:30:00Z", "active"),
    ]


def test_importing_again_does_not_bring_back_what_was_forgotten(cli):
    cli("import", SAMPLES / "chatgpt.json")
    cli("forget", "Forget my city.", "--yes")
    cli("import", SAMPLES / "chatgpt.json")
    assert "York" not in cli("export")


def test_an_import_of_many_conversations_stores_them_all(cli, tmp_path):
    rows = [{"conversation_id": f"c{n}", "role": "user", "content": f"Hello {n}"} for n in range(45)]
    (tmp_path / "many.json").write_text(json.dumps(rows))
    cli("import", tmp_path / "many.json")
    assert [each["refined"] for each in json.loads(cli("export"))["messages"]] == [True] * 45


def test_nothing_is_stored_by_a_dry_run_or_from_a_file_with_a_fault(cli, tmp_path):
    cli("import", SAMPLES / "messages.jsonl", "--dry-run")
    (bad := tmp_path / "bad.jsonl").write_bytes((SAMPLES / "messages.jsonl").read_bytes() + b'{"role": "user"}')
    code, line = cli.failure("import", bad, "--data", cli.folder)
    assert (code, "bad.jsonl, line 4" in line) == (2, True)
    assert json.loads(cli("export"))["messages"] == []


def test_an_export_is_private_and_moves_to_another_user(cli, tmp_path):
    cli("import", SAMPLES / "claude.json")
    cli("export", "-o", file := tmp_path / "me.jsonl")
    assert file.stat().st_mode & 0o077 == 0
    cli("import", file, "--user", "lee")
    assert versions(cli, "--user", "lee") == versions(cli) != []


def test_a_failed_export_leaves_the_last_one(cli, tmp_path):
    (file := tmp_path / "me.jsonl").write_text("the last one")
    assert cli.failure("export", "-o", file, "--user", "x" * 200, "--data", cli.folder)[0] == 2
    assert file.read_text() == "the last one"


def test_a_plan_is_made_from_a_file_and_restored(cli, tmp_path):
    exchanges = [{"id": f"e{n}", "call": "read", "result": f"page {n} " * 100} for n in range(3)]
    (file := tmp_path / "history.jsonl").write_text("\n".join(map(json.dumps, exchanges)))
    summary = cli("plan", file, "--task", "Read", "--max-chars", 800).splitlines()[-1]
    assert summary.startswith("Retained 1, archived 2.")
    assert json.loads(cli("plan", "--restore", summary.split()[-1])) == exchanges


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        (["forget"], 2, "give one of"),
        (["forget", "my city", "--everything"], 2, "give one of"),
        (["forget", "--memory", ""], 2, "last 8 characters"),
        (["forget", "Forget my boat.", "--yes"], 1, "nothing was deleted"),
        (["history", "12345678"], 1, "no memory with that id"),
        (["review", "--accept"], 2, "which memory"),
        (["search", "city", "--limit", "0"], 2, "limit"),
        (["add", "Hello", "--at", "soon"], 2, "chat_time"),
        (["list", "--url", "https://memory.test"], 2, "not both"),
        (["import", "no-such-file.json"], 1, "no-such-file.json: No such file"),
        (["plan", SAMPLES / "messages.jsonl"], 2, "format is required"),
    ],
)
def test_a_failure_is_one_line_and_an_exit_code(cli, words, code, cause):
    found, line = cli.failure(*words, "--data", cli.folder)
    assert found == code
    assert cause in line


@pytest.mark.parametrize(
    ("words", "extra"),
    [(["serve"], "local"), (["demo"], "local"), (["list"], "local"), (["keys", "list"], "local"), (["mcp"], "mcp")],
)
def test_a_missing_extra_is_named(cli, monkeypatch, words, extra):
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    code, line = cli.failure(*words)
    assert code == 1
    assert f"pip install '.[{extra}]'" in line


def test_a_pinned_memory_leads_the_profile_and_another_owners_can_be_read(cli):
    cli("add", "My badge is 7.")
    cli("add", "My city is Leeds.")
    assert "pinned" in cli("pin", cli.json("list")[0]["id"])
    assert [hit["text"] for hit in cli.json("profile")["profile"]] == ["My badge is 7.", "My city is Leeds."]

    shared = cli("context", "Which city?", "--user", "lee", "--also", "me", "--include", "items")
    assert ("Leeds" in shared, "badge" in shared) == (True, False)
