"""The commands that a test cannot run, each with its reason and with what can be checked all the same."""

import re
import tomllib
from collections.abc import Callable
from importlib.util import find_spec
from typing import NamedTuple

from cfnlint.decode import cfn_yaml
from typer.main import get_command

from steadfact.cli import app
from steadfact.local.bundle import ROOT


def names_targets_and_parameters(words, _folder=None):
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    for word in words:
        variable, _, value = word.partition("=")
        assert word in targets or f"$({variable})" in (ROOT / "Makefile").read_text(), f"make knows no {word}"
        if variable == "PARAMETERS":
            assert set(re.findall(r"(\w+)=", value)) <= template()["Parameters"].keys()


def names_extras(words, _folder=None):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    [(_, asked)] = [re.fullmatch(r"(\.)(?:\[(.*)\])?", word).groups("") for word in words[1:]]
    assert set(filter(None, asked.split(","))) <= extras.keys()


def names_a_module_and_its_options(words, _folder=None):
    module, *options = words
    found = find_spec(module)
    assert found, f"there is no module {module}"
    if found.submodule_search_locations:
        found = find_spec(f"{module}.__main__")
    source = found.loader.get_source(found.name)
    assert [each for each in re.findall(r"--[a-z-]+", " ".join(options)) if each[2:] not in source] == []


def names_functions_and_events(words, _folder=None):
    if words[:2] == ["local", "invoke"]:
        assert template()["Resources"][words[2]]["Type"] == "AWS::Serverless::Function"
        assert (ROOT / words[words.index("--event") + 1]).is_file()


def has_its_variables(_words, folder):
    needed = set(re.findall(r"\$\{(\w+):\?", (ROOT / "compose.yaml").read_text()))
    assert needed == set(re.findall(r"^(\w+)=\w{32,}$", (folder / ".env").read_text(), re.MULTILINE))


def names_the_package(words, _folder=None):
    [version] = re.findall(r'"version": "(.*)"', (ROOT / "tools/typescript/package.json").read_text())
    assert words in (["install"], ["start"]) or words[1].endswith(f"/dist/steadfact-{version}.tgz")


def names_tests(words, _folder=None):
    assert all(any(ROOT.glob(word)) for word in words)


def adds_a_server(words, _folder=None):
    assert (words[:2], words[words.index("--") + 2]) == (["mcp", "add"], "mcp")


def names_the_database(words, folder):
    assert words[0] == "recovered.sqlite" or (folder / ".steadfact" / words[0]).is_file()


def is_a_command(words, _folder=None):
    command = get_command(app)
    while words and hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    assert {word for word in words if word.startswith("--")} <= known | {"--help"}


def template():
    return cfn_yaml.load(ROOT / "template.yaml")


class StandIn(NamedTuple):
    reason: str
    check: Callable


STAND_INS = {
    "make": StandIn("its targets need AWS or Docker, or are what runs this test", names_targets_and_parameters),
    "steadfact evaluate": StandIn("it needs a hosted model, and takes minutes", is_a_command),
    "pip": StandIn("it would alter this environment; tests/built/test_wheel.py installs the package", names_extras),
    "python -m": StandIn("a benchmark takes minutes, and the restore needs AWS", names_a_module_and_its_options),
    "sam": StandIn("it needs Docker; tests/built/test_functions.py plays the events", names_functions_and_events),
    "docker": StandIn("it needs Docker; tests/built/test_image.py follows the Dockerfile", has_its_variables),
    "npm": StandIn("it needs Node 22; tests/built/test_package.py installs and starts these", names_the_package),
    "pytest": StandIn("those tests are part of this suite", names_tests),
    "sqlite3": StandIn("the common builds lack what .recover needs", names_the_database),
    "claude": StandIn("it needs an account; test_mcp_setups.py starts the server that it adds", adds_a_server),
}
