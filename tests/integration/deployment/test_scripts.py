"""The steps around `sam`, as far as moto can take them."""

import json
import os
import re
import shlex
from pathlib import Path
from typing import get_args
from unittest.mock import patch

import boto3
import pytest
import yaml

from scripts import check_sizes, sam_local
from scripts.deploy import deploy
from scripts.parameters import policy_parameters
from scripts.stack import environment
from steadfact.local import bundle
from steadfact.local.runtime import local_settings
from steadfact_core.backends.aws import aws_backend
from steadfact_core.service import Service
from steadfact_core.settings import Category, Settings
from steadfact_core.usecases.access.identifying import identify
from steadfact_models import ModelStore, catalog
from tests.support.recording import small_models


@pytest.fixture
def prepared(tmp_path, monkeypatch, moto_stack):
    for name, value in sam_local.aws_variables(moto_stack.endpoint).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("STEADFACT_MODELS", str(tmp_path / "prepared"))
    return small_models(tmp_path / "prepared")


def create_storage():
    """A CloudFormation stack with the template's own table and bucket. moto cannot run SAM's transform."""
    whole = bundle.template()
    storage = {
        "Parameters": whole["Parameters"],
        "Resources": {name: whole["Resources"][name] for name in ("Table", "Bucket")},
        "Outputs": {name: whole["Outputs"][name] for name in ("Table", "Bucket")} | {"Url": {"Value": "the-url"}},
    }
    boto3.Session().client("cloudformation").create_stack(StackName="shop", TemplateBody=json.dumps(storage))


def output(name):
    [stack] = boto3.Session().client("cloudformation").describe_stacks(StackName="shop")["Stacks"]
    return next(each["OutputValue"] for each in stack["Outputs"] if each["OutputKey"] == name)


def exported(capsys):
    return dict(shlex.split(line)[1].split("=") for line in capsys.readouterr().out.splitlines())


def assert_is_ready(table, bucket, key, folder):
    assert identify(Service(aws_backend(table, bucket, ""), Settings()), f"Bearer {key}").project == "default"
    for model in catalog.MODELS.values():
        assert {path.name for path in ModelStore(folder, bucket).locate(model).iterdir()} == set(model.files)


def test_a_deployment_ends_with_the_models_in_its_bucket_and_a_key_that_works(prepared, capsys, tmp_path):
    deploy("shop", create_storage)

    shown = exported(capsys)
    assert shown["STEADFACT_URL"] == "the-url"
    assert_is_ready(output("Table"), output("Bucket"), shown["STEADFACT_API_KEY"], tmp_path / "fetched")
    assert aws_backend(output("Table"), output("Bucket"), "").directory.is_complete()


def test_an_update_has_its_models_before_its_functions_and_makes_no_second_key(prepared, capsys, tmp_path):
    create_storage()
    bucket = ModelStore(tmp_path / "fetched", output("Bucket"))

    deploy("shop", lambda: bucket.locate(catalog.JUDGE))
    assert bucket.holds(catalog.JUDGE)
    assert set(exported(capsys)) == {"STEADFACT_URL", "STEADFACT_API_KEY"}

    deploy("shop", lambda: None)
    assert set(exported(capsys)) == {"STEADFACT_URL"}


def test_sam_local_gets_the_models_the_samples_key_and_variables_that_it_will_pass_on(prepared, moto_stack, tmp_path):
    stack = sam_local.furnish(moto_stack.endpoint, prepared)

    given = sam_local.env_vars(stack)["Parameters"]
    assert_is_ready(given["STEADFACT_TABLE"], given["STEADFACT_BUCKET"], sam_local.SAMPLE_KEY, tmp_path / "fetched")
    assert all(set(given) <= set(environment(name, stack)) for name in bundle.functions())
    assert "127.0.0.1" not in json.dumps(given)


def test_the_template_s_empty_endpoint_means_aws(moto_stack, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", environment("Add", moto_stack)["AWS_ENDPOINT_URL"])
    assert boto3.Session().client("dynamodb").meta.endpoint_url == "https://dynamodb.us-east-1.amazonaws.com"


def test_a_build_fails_when_a_function_with_its_layers_passes_the_limit(tmp_path):
    for name in (*bundle.functions(), "CoreLayer", "JudgeLayer", "ModelsLayer"):
        (tmp_path / name).mkdir()
    for layer in ("CoreLayer", "ModelsLayer"):
        with (tmp_path / layer / "library.so").open("wb") as sparse:
            sparse.truncate(125 * 2**20)
    check_sizes.check(tmp_path)

    (tmp_path / "Search" / "app.py").write_text("#")

    with pytest.raises(SystemExit, match=r"250 MB: Search$"):
        check_sizes.check(tmp_path)


def is_allowed(name, value):
    return bool(re.fullmatch(bundle.template()["Parameters"][name]["AllowedPattern"], value))


def test_a_policy_file_gives_the_functions_the_settings_that_it_gives_a_server(tmp_path, moto_stack):
    text = """
        never_store: [health, finance]
        retain_messages: 30
        criteria: [{id: 健康, question: 'Is it "private"?'}]
    """
    (file := tmp_path / "policy.yaml").write_text(text, "utf-8")
    with policy_parameters(file) as [given]:
        parameters = yaml.safe_load(Path(given.removeprefix("file://")).read_bytes())
    assert all(is_allowed(*each) for each in parameters.items())
    with patch.dict(os.environ, environment("Refine", moto_stack, parameters)):
        deployed = Settings.from_environment()
    served = local_settings(policy=text, judge="bedrock")
    assert (deployed.never_store, deployed.retain_messages) == (("health", "finance"), 30)
    assert (deployed.rules, json.loads(deployed.policy)) == (served.rules, json.loads(served.policy))


def test_the_template_refuses_what_the_functions_could_not_enforce():
    assert is_allowed("NeverStore", ", ".join(get_args(Category)))
    assert not is_allowed("NeverStore", "health,religion")
    assert not is_allowed("AdmissionPolicy", "never_store: [health]")
    for name in ("RetainMessages", "RetainMemories"):
        assert [days for days in range(-1, 40_000) if is_allowed(name, str(days))] == list(range(1, 36_501))
    rule = bundle.template()["Rules"]["CriteriaNeedAHostedJudge"]
    assert rule["RuleCondition"] == {"Fn::Equals": [{"Ref": "Judge"}, "embedded"]}
    assert rule["Assertions"][0]["Assert"] == {"Fn::Contains": [["", "[]"], {"Ref": "AdmissionPolicy"}]}
