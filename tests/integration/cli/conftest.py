import json
import os

import pytest
from typer.testing import CliRunner

from steadfact.cli import app
from tests.support.clients import use_toy_models


class Shell:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *words, input=None):
        return CliRunner().invoke(app, [str(word) for word in words], input=input, catch_exceptions=False)

    def __call__(self, *words, input=None):
        """What a command on the data folder prints. It must succeed."""
        result = self.run(*words, "--data", self.folder, input=input)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def json(self, *words):
        return json.loads(self(*words, "--json"))

    def failure(self, *words):
        """The exit code, and the one line that explains it."""
        result = self.run(*words)
        [line] = result.stderr.splitlines()
        assert result.stdout == ""
        return result.exit_code, line


@pytest.fixture
def shell(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("STEADFACT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "160")
    return Shell(tmp_path / "data")


@pytest.fixture
def cli(shell, monkeypatch):
    use_toy_models(monkeypatch)
    return shell
