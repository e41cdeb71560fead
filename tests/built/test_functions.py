"""What `make smoke` runs: the built functions under Lambda's emulator, with the real models, against moto."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from scripts.build_layer import AWS_SERVICES
from scripts.check_sizes import MEGABYTE
from scripts.parameters import policy_parameters
from scripts.sam_local import SAMPLE_KEY, furnish
from steadfact.local import bundle
from steadfact.local.gateway import Gateway
from steadfact.local.moto_aws import connect
from steadfact_models import ModelStore
from tests.built.emulator import PYTHON, EmulatedFunctions, search_path
from tests.support.api import User
from tests.support.samples import play_samples, sample
from tests.support.tour import EXCHANGES

ISSUER, AUDIENCE = "https://issuer.example", "steadfact"
SIGNING_KEY = ec.generate_private_key(ec.SECP256R1())
IMPORT_EVERYTHING = f"""
import boto3, importlib, pkgutil, steadfact_core, steadfact_judge, steadfact_models
for package in steadfact_core, steadfact_judge, steadfact_models:
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        if ".postgres" not in module.name:  # its driver is an extra, which Lambda has no use for
            importlib.import_module(module.name)
for service in {sorted(AWS_SERVICES)}:
    boto3.Session("testing", "testing", region_name="us-east-1").client(service)
"""
READ_AS_SAM_DOES = """
import json, sys
from samcli.cli.types import CfnParameterOverridesType
print(json.dumps(CfnParameterOverridesType().convert(sys.argv[1:], None, None)))
"""


@pytest.fixture(scope="module")
def stack(moto_endpoint):
    return furnish(moto_endpoint, ModelStore())


@pytest.fixture(scope="module")
def functions(stack, tmp_path_factory):
    public_key = jwt.algorithms.ECAlgorithm.to_jwk(SIGNING_KEY.public_key(), as_dict=True) | {"kid": "1"}
    keys = json.dumps({"keys": [public_key]}).encode()
    connect(stack.endpoint).s3.put_object(Bucket=stack.bucket, Key="jwks.json", Body=keys, ACL="public-read")
    issuer = {"JwtIssuer": ISSUER, "JwtAudience": AUDIENCE, "JwtKeysUrl": f"{stack.endpoint}/{stack.bucket}/jwks.json"}
    with EmulatedFunctions(stack, tmp_path_factory.mktemp("lambda"), **issuer) as emulated:
        yield emulated


@pytest.fixture
def user(functions):
    return lambda user_id, key=SAMPLE_KEY: User(Gateway(functions), key, user_id)


@pytest.fixture
def refining(stack, functions):
    """Does what Lambda's event source does, while a request waits for it."""
    inbox, [record] = stack.store().inbox, sample("Refine")["Records"]

    def during(request):
        with ThreadPoolExecutor(1) as pool:
            reply = pool.submit(request)
            while (received := inbox.receive(1)) or not reply.done():
                if received:
                    event = {"Records": [record | {"body": received[1]}]}
                    assert functions.invoke("Refine", event) == {"batchItemFailures": []}
                    inbox.acknowledge(received[0])
        return reply.result()

    return during


def test_every_function_answers_its_sample(functions):
    assert play_samples(functions) == set(bundle.functions())


def test_every_module_imports_from_the_layers_alone():
    variables = {"PYTHONPATH": search_path("Refine"), "AWS_EC2_METADATA_DISABLED": "true"}
    ran = subprocess.run([*PYTHON, "-P", "-c", IMPORT_EVERYTHING], env=variables, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


def test_messages_go_through_the_queue_to_memories_that_are_found_and_forgotten(user, refining, functions):
    mei, secret = user("梅/1"), "ghp_" + "a1B2" * 9
    refining(lambda: mei.say("我对花生过敏。", id="allergy"))
    refining(lambda: mei.say(f"I moved to Leeds on 3 May 2025. My token is {secret}", id="move"))
    refining(lambda: mei.say("我下周三去上海出差。"))

    assert mei.search("花生", types=["memory"])[0]["text"] == "我对花生过敏。"
    assert mei.search("When did I move?", types=["message"], rerank=True)[0]["id"] == "move"
    assert secret not in mei.get("/messages/move")["content"]

    memory_ids = mei.post("/forget", query="忘掉我对花生过敏的事。")["memory_ids"]
    assert mei.post("/forget", memory_ids=memory_ids)["memories"] == 1
    assert "花生" not in json.dumps(mei.export(), ensure_ascii=False)
    assert not [name for name in ("Add", "Refine", "Search", "Delete") if "Leeds" in functions.log(name)]


def test_an_export_with_a_plan_is_imported(user, refining):
    ana, ben = user("ana"), user("ben")
    refining(lambda: ana.say("I am allergic to peanuts."))
    plan_id = ana.post("/plans", task="Fix billing.py", exchanges=EXCHANGES, max_chars=60)["plan_id"]

    refining(lambda: [ben.post("/import", **page) for page in ana.pages()])

    assert ben.context("Is there anything that I am allergic to?") == ["I am allergic to peanuts."]
    assert ben.get(f"/plans/{plan_id}")["exchanges"] == EXCHANGES


def test_an_end_user_s_token_opens_only_that_user(user):
    claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": "eve", "exp": int(time.time()) + 600}
    token = jwt.encode(claims, SIGNING_KEY, "ES256", {"kid": "1"})

    assert user("me", token).send("GET", "/memories").status == 200
    assert user("ana", token).send("GET", "/memories").status == 403
    assert user("ana", "sf_unknown").send("GET", "/memories").status == 401


@pytest.mark.parametrize("path", [route.path for route in bundle.routes() if not route.needs_token])
def test_the_portal_s_files_are_packaged(functions, path):
    assert Gateway(functions).send("GET", path, {}).status == 200


def test_the_models_that_a_function_fetched_fit_its_disk(functions):
    play_samples(functions)
    for name in bundle.functions():
        fetched = sum(path.stat().st_size for path in (functions.folder / name).rglob("*"))
        assert fetched < bundle.properties(name).get("EphemeralStorage", {"Size": 512})["Size"] * MEGABYTE, name


def test_a_policy_comes_through_sam_unchanged(tmp_path):
    criteria = [{"id": "健康", "question": """Is it "private", the user's, or in C:\\ or D:\\"""}]
    (file := tmp_path / "policy.json").write_text(json.dumps({"never_store": ["health", "diet"], "criteria": criteria}))
    with policy_parameters(file) as given:
        read = json.loads(subprocess.check_output([".venv-sam/bin/python", "-c", READ_AS_SAM_DOES, *given]))
    assert json.loads(read.pop("AdmissionPolicy")) == criteria
    assert read == {"NeverStore": "health,diet", "RetainMessages": "", "RetainMemories": ""}
