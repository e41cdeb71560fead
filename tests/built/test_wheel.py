"""What `make wheel` runs: the wheel in a new environment, in a folder that knows nothing of the checkout."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest

from steadfact.evaluation.histories import FOLDER
from steadfact.local.bundle import ROOT

[WHEEL] = (ROOT / "dist").glob("*.whl")
UV = Path(sys.executable).with_name("uv")
KEY = "sf_given"
REMEMBER = """
import sys
from steadfact import Steadfact
memory = Steadfact(*sys.argv[1:]) if sys.argv[1:] else Steadfact.local("data")
with memory:
    memory.add("kim", "I am allergic to peanuts.", conversation_id="a", wait=True)
    print(memory.context("kim", "What am I allergic to?").prompt)
"""


class Installation:
    def __init__(self, folder, extras=""):
        self.folder, self.bin = folder, folder / "venv" / "bin"
        subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, folder / "venv"], check=True)
        pinned = ["--constraints", "requirements/dev.txt", f"steadfact{extras} @ {WHEEL.as_uri()}"]
        subprocess.run([UV, "pip", "install", "--quiet", "--python", folder / "venv", *pinned], cwd=ROOT, check=True)

    def run(self, program, *arguments):
        return subprocess.run([self.bin / program, *arguments], cwd=self.folder, capture_output=True, text=True)

    def output(self, *command):
        ran = self.run(*command)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    @contextmanager
    def serving(self, *options):
        command = [self.bin / "steadfact", "serve", "--port", "0", *options]
        variables = os.environ | {"STEADFACT_API_KEY": KEY}
        with subprocess.Popen(command, cwd=self.folder, env=variables, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield next(line for line in server.stdout if line.startswith("Serving on")).split()[-1]
            finally:
                server.terminate()


@pytest.fixture(scope="module")
def client_alone(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("client"))


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("local"), "[local]")


def test_the_wheel_holds_every_file_of_the_packages_and_functions_and_the_histories():
    sources = [*ROOT.glob("layers/*/steadfact_*"), ROOT / "tools" / "steadfact"]
    places = {source: source.name for source in sources} | {ROOT / "functions": "steadfact/bundle/functions"}
    places[FOLDER] = f"steadfact/bundle/{FOLDER.relative_to(ROOT)}"
    expected = {
        f"{place}/{path.relative_to(source)}"
        for source, place in places.items()
        for path in source.rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }
    held = {name for name in ZipFile(WHEEL).namelist() if ".dist-info/" not in name}
    assert held == expected | {"steadfact/bundle/template.yaml"}


def test_the_client_alone_brings_no_model_or_aws_package(client_alone):
    listed = client_alone.output("python", "-c", "import pkgutil; print(*(m.name for m in pkgutil.iter_modules()))")
    assert "steadfact" in listed.split()
    assert not {"aws_lambda_powertools", "botocore", "moto", "numpy", "onnxruntime", "tokenizers"} & {*listed.split()}


@pytest.mark.parametrize("command", ["demo", "serve", "evaluate"])
def test_a_command_names_the_extra_that_it_lacks(client_alone, command):
    ran = client_alone.run("steadfact", command)
    assert ran.returncode
    assert "steadfact[local]" in ran.stderr
    assert "Traceback" not in ran.stderr


def test_the_demo_plays(local):
    assert "Slack" in local.output("steadfact", "demo")


def test_a_judge_is_scored_on_the_histories_that_the_wheel_brings(local):
    assert "| kept |" in local.output("steadfact", "evaluate", "--every", "1000")


def test_the_service_runs_in_process(local):
    assert "peanuts" in local.output("python", "-c", REMEMBER)


@pytest.mark.parametrize("storage", [["--data", "served"], ["--moto"]], ids=["folder", "moto"])
def test_the_client_alone_talks_to_a_server(client_alone, local, storage):
    with local.serving(*storage) as url:
        assert "peanuts" in client_alone.output("python", "-c", REMEMBER, url, KEY)
        assert httpx.get(f"{url}/console", trust_env=False).status_code == 200
