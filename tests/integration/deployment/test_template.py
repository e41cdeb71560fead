"""What template.yaml promises, and where its numbers must agree with the code's."""

import re
from datetime import timedelta

import pytest

from scripts.stack import environment, layers
from steadfact.local import bundle
from steadfact.local.bundle import properties
from steadfact.local.functions import load
from steadfact.local.gateway import proxy_event
from steadfact.local.moto_aws import Stack
from steadfact_core.ledger.ledger import RECHECK_AFTER
from steadfact_core.plans.records import LIFETIME
from steadfact_core.settings import Settings

RESOURCES, GLOBALS = bundle.template()["Resources"], bundle.template()["Globals"]["Function"]
FUNCTIONS = bundle.functions()
ALARMS = [name for name, resource in RESOURCES.items() if resource["Type"] == "AWS::CloudWatch::Alarm"]
A_STACK = Stack("endpoint", "table", "bucket", "queue")


def test_everything_stored_is_encrypted():
    assert properties("Table")["SSESpecification"]["SSEEnabled"] is True
    assert properties("Bucket")["BucketEncryption"]["ServerSideEncryptionConfiguration"]
    assert properties("Queue")["SqsManagedSseEnabled"] is properties("DeadLetters")["SqsManagedSseEnabled"] is True


def test_the_bucket_is_private_and_keeps_what_is_deleted_as_long_as_the_table_s_backup_does():
    assert list(properties("Bucket")["PublicAccessBlockConfiguration"].values()) == [True] * 4
    rules = properties("Bucket")["LifecycleConfiguration"]["Rules"]
    kept = {
        rule.get("Prefix"): each["NoncurrentDays"]
        for rule in rules
        if (each := rule.get("NoncurrentVersionExpiration"))
    }
    assert kept == {None: {"Ref": "BackupDays"}, "snapshots/": 1}
    assert "StreamSpecification" not in properties("Table")


@pytest.mark.parametrize("name", ["Table", "Bucket"])
def test_the_data_outlives_the_stack(name):
    assert RESOURCES[name]["DeletionPolicy"].startswith("Retain")
    assert RESOURCES[name]["UpdateReplacePolicy"] == "Retain"


def test_backups_and_logs_are_kept_for_a_stated_time():
    recovery = properties("Table")["PointInTimeRecoverySpecification"]
    assert recovery == {"PointInTimeRecoveryEnabled": True, "RecoveryPeriodInDays": {"Ref": "BackupDays"}}
    assert properties("Logs")["RetentionInDays"] == {"Ref": "LogDays"}
    assert GLOBALS["LoggingConfig"]["LogGroup"] == {"Ref": "Logs"}
    assert not [name for name in FUNCTIONS if "LoggingConfig" in properties(name)]


def test_only_plans_expire_and_not_before_their_time():
    [rule] = [rule for rule in properties("Bucket")["LifecycleConfiguration"]["Rules"] if "ExpirationInDays" in rule]
    assert rule["Prefix"] == "plans/"
    assert timedelta(days=rule["ExpirationInDays"]) > LIFETIME


def test_every_route_is_throttled_and_neither_its_path_nor_its_body_is_traced():
    [settings] = properties("Api")["MethodSettings"]
    assert (settings["ResourcePath"], settings["HttpMethod"]) == ("/*", "*")
    assert settings["ThrottlingRateLimit"] == {"Ref": "RequestsPerSecond"}
    assert (properties("Api")["TracingEnabled"], settings["DataTraceEnabled"]) == (False, False)


def test_only_the_portal_answers_without_a_token_and_it_may_touch_nothing():
    assert {route.function.name for route in bundle.routes() if not route.needs_token} == {"Portal"}
    assert properties("Api")["Auth"]["DefaultAuthorizer"] in properties("Api")["Auth"]["Authorizers"]
    assert "Policies" not in properties("Portal")


def test_an_unknown_route_is_a_404_whatever_its_token(deployment):
    caught = properties("Portal")["Events"]["Unknown"]["Properties"]
    assert (caught["Path"], caught["Method"], caught["Auth"]) == ("/{proxy+}", "any", {"Authorizer": "NONE"})
    event = proxy_event(
        bundle.routes()[0], "POST", "/v1/user/kim", "a=b", {"Authorization": "Bearer key"}, b"{not json"
    )
    reply = deployment.functions.invoke("Portal", event)
    assert (reply["statusCode"], "no such route" in reply["body"]) == (404, True)


def test_refinement_leaves_the_api_room_in_an_account_that_may_run_ten_functions():
    scaling = properties("Refine")["Events"]["Work"]["Properties"]["ScalingConfig"]
    assert bundle.template()["Parameters"][scaling["MaximumConcurrency"]["Ref"]]["Default"] < 10 / 2


def test_no_function_outlasts_the_recheck_of_a_deletion():
    assert timedelta(seconds=max(function.timeout for function in FUNCTIONS.values())) < RECHECK_AFTER


def test_no_route_s_function_outlasts_the_gateway():
    assert max(route.function.timeout for route in bundle.routes()) <= 29


def test_the_queue_gives_refinement_the_time_and_the_tries_that_aws_advises():
    queue = properties("Queue")
    assert queue["VisibilityTimeout"] >= 6 * FUNCTIONS["Refine"].timeout
    assert queue["RedrivePolicy"]["maxReceiveCount"] >= 5
    assert queue["FifoQueue"] is properties("DeadLetters")["FifoQueue"] is True
    assert properties("Refine")["Events"]["Work"]["Properties"]["FunctionResponseTypes"] == ["ReportBatchItemFailures"]
    assert properties("Refine")["RecursiveLoop"] == "Allow"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_is_within_the_limits_on_layers_and_on_a_role_s_policies(name):
    reads_a_queue = any(event["Type"] == "SQS" for event in properties(name).get("Events", {}).values())
    added_by_sam = 2 + reads_a_queue  # for logs and for traces
    assert len(properties(name).get("Policies", [])) + added_by_sam <= 10
    assert len(layers(name)) <= 5


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_s_variables_are_settings_that_exist_and_none_logs_events(name):
    variables = environment(name, A_STACK)
    ours = {each.removeprefix("STEADFACT_").lower() for each in variables if each.startswith("STEADFACT_")}
    assert ours <= {*Settings.model_fields, "models", "threads"}
    assert not {"POWERTOOLS_DEV", "POWERTOOLS_LOGGER_LOG_EVENT"} & set(variables)


@pytest.mark.parametrize("name", sorted({route.function.name for route in bundle.routes() if route.method != "ANY"}))
def test_the_gateway_sends_a_function_every_route_that_it_documents(name):
    paths = load(name).app.get_openapi_schema().model_dump(exclude_none=True)["paths"]
    sent = {(route.path, route.method.lower()) for route in bundle.routes() if route.function.name == name}
    assert {(path, method) for path, methods in paths.items() for method in methods} <= sent


def test_the_alarms_cover_dead_letters_queue_age_judge_errors_and_server_errors():
    assert {properties(name)["MetricName"] for name in ALARMS} >= {
        "ApproximateNumberOfMessagesVisible",
        "ApproximateAgeOfOldestMessage",
        "JudgeErrors",
        "5XXError",
    }


@pytest.mark.parametrize("name", ALARMS)
def test_an_alarm_tells_someone_and_has_a_runbook(name):
    assert properties(name)["AlarmActions"] == [{"Ref": "Alarms"}]
    assert f"### {name}" in (bundle.ROOT / "docs" / "operations.md").read_text(encoding="utf-8")


def test_every_parameter_is_documented():
    page = (bundle.ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    assert set(bundle.template()["Parameters"]) <= set(re.findall(r"`(\w+)`", page))
