"""What `make deploy` finds out before it builds, and what it says when an account's limits stop it."""

import subprocess
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta

import pytest
from botocore.client import BaseClient
from botocore.exceptions import ClientError

from scripts import preflight
from scripts.deploy import deploy, with_defaults
from scripts.preflight import Stop
from scripts.sam_local import aws_variables
from steadfact.local import bundle
from steadfact_core.domain.errors import BadInput

CAPPED = (
    "Resource handler returned message: \"'MemorySize' value failed to satisfy constraint: "
    'Member must have value less than or equal to 512 (Service: Lambda, Status Code: 400)"'
)


def refusal(code):
    return ClientError({"Error": {"Code": code, "Message": code}}, "operation")


def may_run(functions):
    return {"AccountLimit": {"UnreservedConcurrentExecutions": functions}}


def stack_in(status):
    return {"Stacks": [{"StackStatus": status}]}


@pytest.fixture
def account(moto_endpoint, monkeypatch, tmp_path):
    """Replies by operation, for what moto cannot imitate. The rest goes to moto."""
    replies, make_call = {"GetAccountSettings": may_run(10)}, BaseClient._make_api_call

    def answer(client, operation, request):
        if isinstance(reply := replies.get(operation), Exception):
            raise reply
        return reply or make_call(client, operation, request)

    for name, value in (aws_variables(moto_endpoint) | {"AWS_CONFIG_FILE": str(tmp_path / "none")}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(BaseClient, "_make_api_call", answer)
    return replies


@pytest.mark.parametrize("settings", [may_run(10), refusal("AccessDeniedException")])
def test_a_new_account_passes_and_is_named(account, settings, capsys):
    account["GetAccountSettings"] = settings
    preflight.check("shop")
    assert "123456789012, in us-east-1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("operation", "reply", "advice"),
    [
        ("GetCallerIdentity", refusal("ExpiredToken"), "ExpiredToken.*aws login"),
        ("GetAccountSettings", may_run(3), "may run 3 .* Service Quotas"),
        ("DescribeStacks", stack_in("ROLLBACK_COMPLETE"), "delete-stack --stack-name shop"),
    ],
)
def test_what_would_fail_later_is_said_first(account, operation, reply, advice):
    account[operation] = reply
    with pytest.raises(Stop, match=advice):
        preflight.check("shop")


def test_a_missing_region_is_named(account, monkeypatch):
    monkeypatch.delenv("AWS_DEFAULT_REGION")
    with pytest.raises(Stop, match="AWS_DEFAULT_REGION"):
        preflight.check("shop")


@pytest.mark.parametrize(
    ("text", "said"), [("retain_mesages: 30", "retain_mesages"), (None, "policy.yaml cannot be read")]
)
def test_make_deploy_refuses_a_bad_policy_by_name_and_builds_nothing(tmp_path, monkeypatch, moto_endpoint, text, said):
    for name, value in aws_variables(moto_endpoint).items():
        monkeypatch.setenv(name, value)
    if text:
        (tmp_path / "policy.yaml").write_text(text)
    command = ["make", "--old-file=setup", "deploy", f"POLICY={tmp_path / 'policy.yaml'}", "SAM=false"]
    ran = subprocess.run(command, cwd=bundle.ROOT, capture_output=True, text=True, check=False)

    assert said in ran.stderr.splitlines()[0]
    assert "preflight] Error" in ran.stderr


CRITERIA = '[{"id": "fair", "question": "Is it fair?"}]'


@pytest.mark.parametrize(
    ("kept", "parameters", "policy", "is_refused"),
    [
        ({}, [], CRITERIA, True),
        ({}, ["LogDays=7"], "never_store: [health]", False),
        ({}, ["Judge=bedrock"], CRITERIA, False),
        ({}, ["ParameterKey=Judge,ParameterValue=bedrock"], CRITERIA, False),
        ({}, ["file://hosted.yaml"], CRITERIA, False),
        ({}, ["file://hosted.yaml", "Judge='embedded'"], CRITERIA, True),
        ({}, ["file://criteria.yaml"], None, True),
        ({}, ["file://included.yaml"], CRITERIA, False),
        ({"Judge": "bedrock"}, [], CRITERIA, False),
        ({"Judge": "bedrock", "AdmissionPolicy": CRITERIA}, ["Judge=embedded"], None, True),
        ({"Judge": "bedrock", "AdmissionPolicy": CRITERIA}, ["Judge=embedded"], "[]", False),
    ],
)
def test_criteria_are_refused_if_the_stack_would_have_the_embedded_judge(
    account, tmp_path, monkeypatch, kept, parameters, policy, is_refused
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hosted.yaml").write_text("Judge: bedrock")
    (tmp_path / "criteria.yaml").write_text(f"AdmissionPolicy: '{CRITERIA}'")
    (tmp_path / "included.yaml").write_text("$include: file://hosted.yaml")
    (file := tmp_path / "policy.yaml").write_text(policy or "")
    if kept:
        listed = [{"ParameterKey": name, "ParameterValue": value} for name, value in kept.items()]
        account["DescribeStacks"] = {"Stacks": [{"StackStatus": "UPDATE_COMPLETE", "Parameters": listed}]}

    with pytest.raises(BadInput, match=r"embedded judge .* criteria") if is_refused else nullcontext():
        preflight.check("shop", parameters, policy and file)


def test_make_deploy_checks_before_it_builds():
    steps = subprocess.check_output(["make", "--dry-run", "deploy"], cwd=bundle.ROOT, text=True)
    assert steps.index("scripts.preflight") < steps.index("sam build") < steps.index("scripts.deploy")


@pytest.mark.parametrize(("functions", "refines"), [(5, 2), (10, 4), (1_000, 200)])
def test_a_first_deployment_leaves_most_of_the_account_to_the_api(account, functions, refines):
    account["GetAccountSettings"] = may_run(functions)
    assert with_defaults("shop", ["LogDays=7"]) == [f"RefineConcurrency={refines}", "LogDays=7"]
    account["DescribeStacks"] = {
        "Stacks": [{"StackStatus": "CREATE_COMPLETE", "Outputs": [{"OutputKey": "Url", "OutputValue": "the-url"}]}]
    }
    assert with_defaults("shop", []) == []


@pytest.mark.parametrize(
    ("reason", "age", "error", "said"),
    [
        (CAPPED, timedelta(), Stop, "to 512 MB.*AWS Support.*at least 3,008 MB in us-east-1"),
        (CAPPED, timedelta(days=1), subprocess.CalledProcessError, "sam"),
        ("Access denied", timedelta(), subprocess.CalledProcessError, "sam"),
    ],
)
def test_a_cap_on_memory_is_explained_and_no_other_failure_is_taken_for_one(account, reason, age, error, said):
    def fail():
        event = {"Timestamp": datetime.now(UTC) - age, "ResourceStatusReason": reason}
        account.update(DescribeStacks=stack_in("ROLLBACK_COMPLETE"), DescribeStackEvents={"StackEvents": [event]})
        raise subprocess.CalledProcessError(1, "sam")

    with pytest.raises(error, match=said):
        deploy("shop", fail)
