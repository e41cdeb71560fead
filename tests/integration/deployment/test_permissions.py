"""The calls that each function really makes, held against its policies in template.yaml."""

import pytest

from scripts.sam_local import aws_variables
from steadfact.local import bundle
from steadfact.local.functions import load
from steadfact.local.moto_aws import create_stack
from tests.support import iam
from tests.support.recording import RecordingDeployment, small_models
from tests.support.tour import EXCHANGES, tour

FUNCTIONS = sorted(bundle.functions())
READS = {"dynamodb:GetItem", "dynamodb:Query", "s3:GetObject", "s3:ListBucket"}
HOSTED = {"bedrock": "UsesBedrock", "systemone": "UsesAKey", "openai": "UsesAKey"}
# The recording refuses the secret, so nothing is ever sent to this URL.
HOSTING = {"JudgeModel": "a-model", "JudgeUrl": "https://127.0.0.1:9/v1", "JudgeSecretArn": "${JudgeSecretArn}"}


@pytest.fixture(scope="module")
def deploy(moto_endpoint, tmp_path_factory):
    def new(**parameters):
        stack, folder = create_stack(moto_endpoint), tmp_path_factory.mktemp("functions")
        small_models(folder / "prepared").upload(stack.bucket)
        return RecordingDeployment(stack, folder, **parameters)

    with pytest.MonkeyPatch.context() as patch:
        for name, value in {**aws_variables(moto_endpoint), "POWERTOOLS_METRICS_NAMESPACE": "test"}.items():
            patch.setenv(name, value)
        yield new


@pytest.fixture(scope="module")
def toured(deploy):
    deployment = deploy(MemosErase="true", RetainMessages="30")
    tour(deployment)
    return deployment


def denied(needs, grants):
    return {need for need in needs if not any(grant.allows(need) for grant in grants)}


def used(deployment, function, conditions=()):
    return {grant for grant in iam.grants(function, conditions) if any(map(grant.allows, deployment.needs[function]))}


def test_the_tour_takes_every_route(toured):
    taken = {(method, resource) for method, resource, _ in toured.requests}
    assert {(route.method, route.path) for route in bundle.routes() if route.method != "ANY"} <= taken

    behind_the_proxy = load("Memos").app.get_openapi_schema().paths
    assert all(
        any(path.startswith(each.partition("{")[0]) for *_, path in toured.requests) for each in behind_the_proxy
    )


@pytest.mark.parametrize("function", FUNCTIONS)
def test_no_call_would_be_denied(toured, function):
    assert denied(toured.needs[function], iam.grants(function)) == set()


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_function_needs_each_of_its_policies(toured, function):
    assert {grant.policy for grant in used(toured, function)} == {grant.policy for grant in iam.grants(function)}


def test_no_policy_grants_what_none_of_its_functions_uses(toured):
    granted = set().union(*map(iam.grants, FUNCTIONS))
    assert granted - set().union(*(used(toured, function) for function in FUNCTIONS)) == set()


@pytest.mark.parametrize("judge", HOSTED)
def test_those_who_ask_a_hosted_judge_may_and_no_others(deploy, judge):
    deployment, conditions = deploy(Judge=judge, **HOSTING), {"HasHostedJudge", HOSTED[judge]}
    kim = deployment.user()
    kim.post("/import", **_a_page_with_one_memory(deploy()))
    kim.say("My city is now York.")
    kim.send("POST", "/assess", {"candidate": {"text": "My city is Hull.", "source": "note"}})
    kim.send("POST", "/forget", {"query": "Forget my city."})
    kim.post("/plans", task="Fix billing.py", exchanges=EXCHANGES, max_chars=60)

    for function in FUNCTIONS:
        grants = iam.grants(function, conditions)
        assert denied(deployment.needs[function], grants) == set()
        asks = any(grant.policy == "AskHostedJudge" for grant in used(deployment, function, conditions))
        assert asks == any(grant.policy == "AskHostedJudge" for grant in grants), function


def test_never_store_and_retention_need_no_other_permission(deploy):
    deployment = deploy(NeverStore="health", RetainMessages="1", RetainMemories="2")
    kim = deployment.user()
    kim.say("My allergy is nuts. My city is Leeds.")
    [memory] = kim.memories()
    assert kim.send("PATCH", f"/memories/{memory['id']}", {"text": "My allergy is eggs."}).status == 409
    deployment.clock.advance(days=4)
    deployment.sweep()
    deployment.drain()
    assert not kim.memories()
    assert all(denied(deployment.needs[function], iam.grants(function)) == set() for function in FUNCTIONS)


def test_assess_has_no_permission_to_write():
    actions = {grant.action for grant in iam.grants("Assess", {"HasHostedJudge", *HOSTED.values()})}
    assert actions <= READS | {"bedrock:InvokeModel", "secretsmanager:GetSecretValue"}


@pytest.mark.parametrize("action", ["GetItem", "Query", "PutItem", "UpdateItem", "DeleteItem"])
def test_only_the_authorizer_reaches_the_keys_and_only_to_read_one(action):
    need = iam.Need(f"dynamodb:{action}", "${Table.Arn}", "keys")
    allowed = [function for function in FUNCTIONS if not denied([need], iam.grants(function))]
    assert allowed == (["Authorize"] if action == "GetItem" else [])


def test_no_function_can_replace_a_model():
    need = iam.Need("s3:PutObject", "${Bucket.Arn}/models/judge/stage-0.onnx")
    assert all(denied([need], iam.grants(function)) for function in FUNCTIONS)


def _a_page_with_one_memory(deployment):
    deployment.user().say("My city is Leeds.")
    return deployment.user().get("/export")
