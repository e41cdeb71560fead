"""The manual's set-ups for coding agents, as pasted, and the space that each project gets."""

import json
import os
import re
import subprocess
from pathlib import Path
from string import Template

import pytest
from mcp import Client, StdioServerParameters
from typer.testing import CliRunner

from steadfact.cli import app
from steadfact.mcp import space_of
from tests.support.serving import served

ROOT = Path(__file__).parents[3]
LESSON = "Run the migrations before the tests."


def git(folder, *arguments):
    identity = ["-c", "user.name=Kim", "-c", "user.email=kim@example.com"]
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


def repository(folder, remote=None):
    (folder / "src").mkdir(parents=True)
    git(folder, "init")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


def samples(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/mcp.md").read_text(), re.DOTALL)


@pytest.mark.anyio
async def test_a_lesson_saved_in_claude_code_is_recalled_in_cursor_and_only_in_that_project(deployment, tmp_path):
    shop = repository(tmp_path / "the shop", "git@example.com:acme/shop.git")
    clone = repository(tmp_path / "clone", "https://example.com/acme/shop")
    other = repository(tmp_path / "other", "https://example.com/acme/other")
    script = "\n".join(['claude() { printf "%s\\n" "$@"; }', *samples("sh")])
    home = os.environ | {"HOME": str(tmp_path)}
    added = subprocess.check_output(["bash", "-ec", script], cwd=ROOT, env=home, text=True).splitlines()
    [cursor] = json.loads(*samples("json"))["mcpServers"].values()

    with served(deployment.gateway) as url:

        async def call(command, tool, variables=(), **arguments):
            service = {"STEADFACT_URL": url, "STEADFACT_API_KEY": deployment.key, "OTEL_SDK_DISABLED": "true"}
            host = StdioServerParameters(command=command[0], args=command[1:], env=service | dict(variables), cwd=other)
            async with Client(host) as session:
                return (await session.call_tool(tool, arguments)).structured_content

        def in_cursor(folder):
            given = [cursor["command"], *cursor["args"]]
            return [Template(each).substitute(userHome=tmp_path, workspaceFolder=folder) for each in given]

        in_claude_code = added[added.index("--") + 1 :]
        await call(in_claude_code, "save", {"CLAUDE_PROJECT_DIR": str(shop)}, text=LESSON, space="project")
        assert LESSON in repr(await call(in_cursor(clone), "recall", query="Run the tests"))
        assert (await call(in_cursor(other), "list_memories", space="project"))["memories"] == []
    assert deployment.user("repo:example.com/acme/shop").versions() == [[(LESSON, "active")]]


@pytest.mark.parametrize(
    "remote",
    [
        "git@example.com:Acme/shop.git",
        "ssh://git@example.com:2222/acme/shop.git",
        "https://kim:token@example.com/acme/shop.git/",
        "example.com:acme/shop",
    ],
)
def test_every_clone_has_the_same_space_and_no_credentials_are_in_its_name(tmp_path, remote):
    assert space_of(repository(tmp_path, remote) / "src", "kim") == "repo:example.com/acme/shop"


@pytest.mark.parametrize("remote", [None, "../shop", "file:///srv/shop"])
def test_without_a_host_a_space_is_one_users_and_covers_subfolders_and_worktrees(tmp_path, remote):
    shop = repository(tmp_path / "shop", remote)
    git(shop, "commit", "--allow-empty", "-m", "Begin")
    git(shop, "worktree", "add", tmp_path / "branch")

    assert space_of(shop, "kim") == space_of(shop / "src", "kim") == space_of(tmp_path / "branch", "kim")
    assert len({space_of(shop, "kim"), space_of(shop, "lee"), space_of(tmp_path, "kim")}) == 3


def test_long_paths_stay_apart_within_the_limit_of_an_id(tmp_path):
    names = {space_of(repository(tmp_path / ("deep" * 40) / each), "kim") for each in "ab"}
    assert [len(name) for name in names] == [128, 128]


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--repo", "${workspaceFolder}"], "must be a folder"), (["--repo", ".", "--space", "team"], "not both")],
)
def test_a_space_that_cannot_be_named_is_refused(options, cause):
    assert cause in CliRunner().invoke(app, ["mcp", *options]).stderr
