"""Runs every block of code in the manual. A new Python or shell sample is run as it is; any other needs a check here.

Hosted models are played by a loopback server, AWS by moto, and `stand_ins` names the commands that cannot be run.
"""

import json
import re
from zipfile import ZipFile

import boto3
import pytest

from steadfact.imports.reading import read_files
from steadfact.local.bundle import ROOT
from steadfact.local.policy_file import read_policy
from steadfact.local.stores import folder_store
from steadfact_core.clock import Clock
from steadfact_core.observability import log_failure, logger
from steadfact_core.usecases.access.keys import create_key, key_id
from steadfact_judge.choice import parse_policy
from steadfact_judge.planner import Planner
from tests.integration.hosted.conftest import service  # noqa: F401 - it is used automatically
from tests.manual import shell
from tests.manual.pages import samples
from tests.support.agents import LangChainModel, Script, StrandsModel, recorded
from tests.support.api import Deployment
from tests.support.clients import connect
from tests.support.serving import served

KEY = "dev-key"
PRINTED = {
    'chat(memory, "kim"': '"I\'m allergic to peanuts."\n</steadfact-memory>\n\nWhich snacks',
    'print(memory.context("kim"': "allergic to peanuts",
    "memory.active.text": "My city is Leeds.",
    "EmbeddedReader(": "(0, 9)",
    "/context -H": '"prompt"',
    "steadfact import chatgpt": "Imported conversations",
    "steadfact migrate": "Users copied: 1.",
}
"""What the samples that hold these words must print."""


def each(language):
    return pytest.mark.parametrize("sample", samples(language), ids=str)


def on(server, sample):
    """Whatever else listens on the ports that the manual names is left alone."""
    return re.sub(r"(?:localhost|127\.0\.0\.1):\d+", server.removeprefix("http://"), sample.text)


def unprinted(sample, printed):
    return [expected for words, expected in PRINTED.items() if words in sample.text and expected not in printed]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with folder_store(tmp_path_factory.mktemp("served")) as store:
        deployment = Deployment(store, clock=Clock())
        deployment.add_key("reader", KEY)
        for number in range(41):  # one sample asks about revision 41
            deployment.user().say(f"Hello {number}.", mode="async")
        with deployment.working(), served(deployment.gateway) as url:
            yield url


def a_turn(number):
    use = {"type": "tool_use", "id": f"toolu_{number}", "name": "read", "input": {"path": f"{number}.txt"}}
    result = {"type": "tool_result", "tool_use_id": use["id"], "content": "word " * 3_000}
    return [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]


@each("python")
def test_python_runs(sample, deployment, server, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("STEADFACT_URL", server)
    monkeypatch.setenv("STEADFACT_API_KEY", KEY)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OTEL_SDK_DISABLED", "true")
    script, turns = Script(), iter(range(1, 6))
    script.steps = ["Dal."]
    given = {
        "docs/integrations.md": {
            "client": connect(deployment),
            "model": StrandsModel(script) if "strands" in sample.text else LangChainModel(script=script),
            "tools": [],
        },
        "docs/planner.md": {
            "Planner": Planner,
            "messages": [{"role": "user", "content": "Read the files."}],
            "run_one_turn": lambda _: a_turn(number) if (number := next(turns, None)) else [],
        },
    }

    exec(compile(on(server, sample), str(sample), "exec"), {"__name__": __name__, **given.get(sample.page, {})})

    assert unprinted(sample, capsys.readouterr().out) == []
    if "What should I cook" in sample.text:
        assert recorded(deployment.user()) == [("user", "What should I cook tonight?"), ("assistant", "Dal.")]


def a_stack(request):
    """Returns the id of a key in it."""
    stack = request.getfixturevalue("moto_stack")
    request.getfixturevalue("monkeypatch").setenv("AWS_ENDPOINT_URL", stack.endpoint)
    outputs = {"Table": {"Value": stack.table}, "Bucket": {"Value": stack.bucket}}
    template = {"Resources": {"Q": {"Type": "AWS::SQS::Queue"}}, "Outputs": outputs}
    boto3.Session().client("cloudformation").create_stack(StackName="steadfact", TemplateBody=json.dumps(template))
    keys = stack.store().backend.keys
    create_key(keys, "shop", "old", Clock().now())
    return key_id(*keys.all())


@each("sh")
def test_shell_runs(sample, server, tmp_path, request):
    script = on(server, sample).replace("/your/project", ".").replace("--region eu-west-1", "--region us-east-1")
    if "db.internal" in script:
        script = re.sub(r"postgresql://\S+", request.getfixturevalue("database_url"), script)
    if re.search("aws:|--stack", script):
        script = script.replace("KEY_ID", a_stack(request))
    (tmp_path / "examples/typescript").mkdir(parents=True)
    with folder_store(tmp_path / ".steadfact") as store:
        Deployment(store).user().say("My city is Leeds.")
    (tmp_path / "policy.yaml").write_text(samples("yaml")[0].text)
    with ZipFile(tmp_path / "chatgpt-export.zip", "w") as export:
        export.write(ROOT / "tests/fixtures/imports/chatgpt.json", "conversations.json")

    printed = shell.run(script, tmp_path, server, STEADFACT_URL=server, STEADFACT_API_KEY=KEY)

    assert unprinted(sample, printed) == []


def is_a_setting(text, kim, **_):
    assert kim.call("POST", "/memories", json.loads(text))["versions"][0]["value"] == "email"


def is_importable(text, tmp_path, **_):
    (file := tmp_path / "chat.json").write_text(text)
    assert len(read_files([file]).turns) == 1


def is_a_policy(text, **_):
    assert len(parse_policy(text)) == len(json.loads(text))


def is_a_policy_file(text, **_):
    assert all(read_policy(text)[name] for name in re.findall(r"^(\w+):", text, re.MULTILINE))


def starts_the_mcp_server(text, **_):
    """test_mcp_setups.py starts it."""
    assert json.loads(text)["mcpServers"]["steadfact"]["args"][0] == "mcp"


def is_shaped_like_a_prompt(text, kim, **_):
    kim.say("Always answer briefly.")
    shown, real = text.splitlines(), kim.post("/context", query="Hello.")["prompt"].splitlines()
    assert shown[:2] + shown[-1:] == real[:2] + real[-1:]
    assert shown[2].partition(";")[0] == real[2].partition(";")[0]
    assert all(re.fullmatch(r'- \(.+; \d{4}-\d\d-\d\d.*\) ".+"', line) for line in [*shown[2:-1], real[2]])


def is_a_placeholder(text, **_):
    messages = [{"role": "user", "content": "Read."}, *a_turn(7), *a_turn(8), *a_turn(9)]
    short = Planner().shorten(messages, "anthropic", budget=0, placeholders=True)
    assert json.dumps(text.strip().replace("call_7", "toolu_7")) in json.dumps(short.messages)


def names_fields_of_the_log(text, caplog, **_):
    """Only CloudWatch can run it."""
    log_failure("a request failed", ValueError())
    line = json.loads(logger.registered_formatter.format(caplog.records[-1]))
    assert (line["level"] in text, set(text.partition(" by ")[2].strip().split(", ")) <= line.keys()) == (True, True)


CHECKS = {
    '"choices"': is_a_setting,
    '"role": "user", "content"': is_importable,
    '"question"': is_a_policy,
    "never_store:": is_a_policy_file,
    '"mcpServers"': starts_the_mcp_server,
    "<steadfact-memory>": is_shaped_like_a_prompt,
    "[Archived.": is_a_placeholder,
    "stats count()": names_fields_of_the_log,
}
"""For the samples that are no programs, by some words in each."""
NOT_HERE = {"ts": "tests/built/test_package.py runs every one", "mermaid": "it is a diagram"}
OTHERS = [sample for sample in samples() if sample.language not in ("python", "sh", *NOT_HERE)]


@pytest.mark.parametrize("sample", OTHERS, ids=str)
def test_any_other_sample_is_checked(sample, kim, tmp_path, caplog):
    checks = [check for words, check in CHECKS.items() if words in sample.text]
    assert checks, "say in CHECKS how to check this sample"
    for check in checks:
        check(sample.text, kim=kim, tmp_path=tmp_path, caplog=caplog)


def test_no_expectation_has_outlived_its_sample():
    assert [words for words in (*PRINTED, *CHECKS) if not any(words in each.text for each in samples())] == []


@pytest.mark.parametrize(
    "script", ["steadfact lsit", "steadfact serve --prot 1", "make dmeo", "wget", "curl $URL", "curl $STEADFACT_URL/v2"]
)
def test_a_sample_that_is_wrong_fails(script, server, tmp_path):
    with pytest.raises(AssertionError):
        shell.run(script, tmp_path, server, STEADFACT_URL=server)
