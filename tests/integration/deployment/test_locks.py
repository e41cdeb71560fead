"""What is deployed is what is tested, and what `steadfact serve` runs."""

import tomllib
from itertools import chain

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from steadfact.local.bundle import ROOT

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT, EXTRAS = PYPROJECT["project"], PYPROJECT["project"]["optional-dependencies"]
LAYERS = sorted(path.parent for path in ROOT.glob("layers/*/requirements.in"))


def read(path):
    lines = (line.partition("#")[0].strip() for line in path.read_text(encoding="utf-8").splitlines())
    return [Requirement(line) for line in lines if line]


def names(requirements):
    return {canonicalize_name(Requirement(str(each)).name) for each in requirements}


def pins(path):
    return {(each.name, specifier.version) for each in read(path) for specifier in each.specifier}


def test_the_lock_meets_every_requirement():
    locked = dict(pins(ROOT / "requirements" / "dev.txt"))
    wanted = [*PROJECT["dependencies"], *PYPROJECT["dependency-groups"]["dev"], *chain(*EXTRAS.values())]
    for each in map(Requirement, wanted):
        assert locked[canonicalize_name(each.name)] in each.specifier, "run `make lock`"


@pytest.mark.parametrize("layer", LAYERS, ids=lambda layer: layer.name)
def test_a_layer_holds_the_versions_that_the_tests_run_on(layer):
    assert names(read(layer / "requirements.in")) <= names(read(layer / "requirements.txt"))
    assert pins(layer / "requirements.txt") <= pins(ROOT / "requirements" / "dev.txt")


@pytest.mark.parametrize("layer", LAYERS, ids=lambda layer: layer.name)
def test_the_local_extra_has_all_that_a_layer_needs(layer):
    assert names(read(layer / "requirements.in")) <= names(PROJECT["dependencies"] + EXTRAS["local"])


def test_credentials_from_aws_login_can_be_read_where_people_run_commands_and_cost_the_layers_nothing():
    assert "awscrt" in names(read(ROOT / "requirements" / "dev.txt"))
    assert not any("awscrt" in names(read(layer / "requirements.txt")) for layer in LAYERS)


def test_no_lock_ties_an_installation_to_one_registry():
    locks = [*ROOT.glob("requirements/*.txt"), *ROOT.glob("layers/**/requirements.txt")]
    assert [each.name for each in locks if "://" in each.read_text(encoding="utf-8")] == []
    assert '"resolved"' not in (ROOT / "tools/typescript/package-lock.json").read_text(encoding="utf-8")
