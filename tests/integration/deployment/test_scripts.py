"""The steps around `sam`, as far as moto can take them."""

import json
import shlex

import boto3
import pytest

from scripts import check_sizes, sam_local
from scripts.deploy import deploy
from scripts.stack import environment
from steadfact.local import bundle
from steadfact_core.backends.aws import aws_backend
from steadfact_core.service import Service
from steadfact_core.settings import Settings
from steadfact_core.usecases.identifying import identify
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
