"""serve, commands against it, and keys."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import boto3
import pytest

from steadfact_core.usecases.access.keys import digest

ON_TOY_MODELS = """
import pytest, steadfact.cli, tests.support.clients
tests.support.clients.use_toy_models(pytest.MonkeyPatch())
steadfact.cli.main()
"""


def test_a_server_answers_commands_obeys_keys_and_stops_cleanly(shell, monkeypatch):
    command = [sys.executable, "-c", ON_TOY_MODELS, "serve", "--port", "0", "--data", shell.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[3]) as server:
        try:
            key, url, console = (server.stdout.readline().split()[-1] for _ in range(3))
            assert console == f"{url}/console"
            monkeypatch.setenv(*key.split("="))
            monkeypatch.setenv("STEADFACT_URL", url)
            monkeypatch.setenv("NO_PROXY", "127.0.0.1")
            assert "added" in shell.run("add", "My city is Leeds.", "--user", "..").stdout

            monkeypatch.setenv("STEADFACT_API_KEY", shell("keys", "create", "laptop").strip())
            assert "Leeds" in shell.run("list", "--user", "..").stdout
            shell("keys", "revoke", os.environ["STEADFACT_API_KEY"])
            assert shell.failure("list")[0] == 1
        finally:
            server.terminate()
    assert server.returncode == 0


def test_a_pipe_that_cannot_carry_a_character_gets_its_escape(shell):
    shell("keys", "create", "张三")
    command = [
        sys.executable,
        "-c",
        "import steadfact.cli; steadfact.cli.main()",
        "keys",
        "list",
        "--data",
        shell.folder,
    ]
    assert rb"\u5f20\u4e09" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})


def test_a_damaged_folder_is_named(cli):
    cli.folder.mkdir()
    (cli.folder / "steadfact.sqlite").write_text("This is not SQLite's own format.")
    assert f"{cli.folder} cannot be opened" in cli.failure("list", "--data", cli.folder)[1]
    assert "not a database" in cli.failure("keys", "list", "--data", cli.folder)[1]


def test_a_busy_port_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        code, line = cli.failure("serve", "--port", port, "--data", cli.folder)
    assert code == 2
    assert f"port {port}" in line


@pytest.mark.parametrize(
    ("judge", "policy", "cause"),
    [
        ("oracle", "[]", "no judge named 'oracle'"),
        ("bedrock", "[]", "model"),
        ("embedded", " \n", "is empty"),
        ("embedded", "never_keep: [health]", "never_keep"),
        ("embedded", "[{", "the policy is not JSON"),
        ("embedded", '\ufeff[{"id": "work", "question": "Is it about work?"}]', "cannot answer"),
    ],
)
def test_settings_that_cannot_work_stop_the_start(shell, tmp_path, judge, policy, cause):
    (file := tmp_path / "policy.json").write_text(policy, encoding="utf-8")
    code, line = shell.failure("serve", "--port", 0, "--data", shell.folder, "--judge", judge, "--policy", file)
    assert code == 2
    assert cause in line


def test_keys_are_listed_without_their_secrets(shell):
    made = shell.json("keys", "create", "backend", "--project", "shop")
    assert made["key"] not in shell("keys", "list") + shell("keys", "list", "--json")
    assert shell("keys", "list").splitlines()[2].split()[:3] == [made["id"], "backend", "shop"]
    shell("keys", "revoke", made["id"])
    assert shell.json("keys", "list") == []
    assert shell.failure("keys", "revoke", made["id"], "--data", shell.folder) == (1, "error: there is no such key")


def test_keys_reach_a_stacks_table(shell, moto_stack, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", moto_stack.endpoint)
    template = {"Resources": {"Q": {"Type": "AWS::SQS::Queue"}}, "Outputs": {"Table": {"Value": moto_stack.table}}}
    boto3.Session().client("cloudformation").create_stack(StackName="memory", TemplateBody=json.dumps(template))
    key = shell.run("keys", "create", "--stack", "memory").stdout.strip()
    assert moto_stack.store().backend.keys.get(digest(key)).project == "default"
    assert shell.run("keys", "revoke", key, "--table", moto_stack.table).exit_code == 0
    assert moto_stack.store().backend.keys.all() == []
    assert "does not exist" in shell.failure("keys", "list", "--stack", "other")[1]
    assert "not found" in shell.failure("keys", "list", "--table", "other")[1]
