import hmac
import json
import time
from base64 import urlsafe_b64encode
from uuid import uuid4

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.api import Deployment
from tests.support.issuer import CURVE_KEY, KEY, OTHER_KEY, issuing, signed


@pytest.fixture(scope="module")
def issuer_host():
    with issuing() as url:
        yield url


@pytest.fixture
def deployment(local_store, issuer_host, monkeypatch, request):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    issuer = f"{issuer_host}/{getattr(request, 'param', uuid4().hex)}"
    return Deployment(local_store, jwt_issuer=issuer, jwt_audience="app")


@pytest.fixture
def claims(deployment):
    return {"iss": deployment.service.settings.jwt_issuer, "aud": "app", "sub": "kim", "exp": int(time.time()) + 600}


def encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def signed_with_the_public_key(claims):
    """PyJWT refuses to make this one."""
    secret = KEY.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    message = ".".join(encoded(json.dumps(part).encode()) for part in ({"alg": "HS256", "kid": "rsa"}, claims))
    return f"{message}.{encoded(hmac.digest(secret, message.encode(), 'sha256'))}"


def altered(claims):
    header, _, signature = signed(claims, sub="lee").split(".")
    return f"{header}.{encoded(json.dumps(claims).encode())}.{signature}"


BAD_TOKENS = {
    "expired": lambda claims: signed(claims, exp=int(time.time()) - 3600),
    "just expired": lambda claims: signed(claims, exp=int(time.time()) - 2),
    "never expiring": lambda claims: signed(claims, exp=None),
    "not valid yet": lambda claims: signed(claims, nbf=int(time.time()) + 300),
    "unsigned": lambda claims: signed(claims, None, "none"),
    "wrong audience": lambda claims: signed(claims, aud="another app"),
    "no audience": lambda claims: signed(claims, aud=None),
    "wrong issuer": lambda claims: signed(claims, iss=claims["iss"][:-1]),
    "no subject": lambda claims: signed(claims, sub=None),
    "empty subject": lambda claims: signed(claims, sub=""),
    "wrong key": lambda claims: signed(claims, OTHER_KEY),
    "unknown key": lambda claims: signed(claims, kid="new"),
    "wrong algorithm for its key": lambda claims: signed(claims, CURVE_KEY, "ES256"),
    "signed with the public key": signed_with_the_public_key,
    "altered": altered,
    "garbled": lambda _: "a.b.é",
    "nested deeply": lambda _: f"{encoded(b'[' * 5000)}.e30.e30",
}


@pytest.mark.parametrize("fault", BAD_TOKENS)
def test_a_bad_token_is_refused(deployment, claims, fault):
    assert deployment.user("kim", BAD_TOKENS[fault](claims)).send("GET", "/memories").status == 401


@pytest.mark.parametrize("path_user", ["kim", "me"])
@pytest.mark.parametrize("signing", [(KEY, "RS256", "rsa"), (CURVE_KEY, "ES256", "curve")], ids=["RSA", "curve"])
def test_a_token_acts_for_its_subject(deployment, kim, claims, path_user, signing):
    deployment.user(path_user, signed(claims, *signing)).say("My fruit is quince.")

    assert kim.versions() == [[("My fruit is quince.", "active")]]
    assert deployment.user("me").versions() == []


def test_an_issuers_clock_may_run_a_little_ahead(deployment, claims):
    assert deployment.user("me", signed(claims, iat=int(time.time()) + 10)).send("GET", "/memories").status == 200


@pytest.mark.parametrize("subject", ["lee", "Kim", "kim/", "me"])
def test_a_token_is_forbidden_every_route_of_another_user(deployment, claims, requests, stored, subject):
    intruder, before = deployment.user("kim", signed(claims, sub=subject)), stored()

    assert {intruder.send(*request).status for request in requests.values()} == {403}
    assert stored() == before


def test_a_token_cannot_choose_its_project(deployment, claims):
    deployment.user("kim", deployment.add_key("theirs", project="other")).say("My fruit is quince.")

    assert deployment.user("me", signed(claims, project="other")).memories() == []


def test_a_cached_verdict_serves_no_other_user_and_ends_with_its_token(deployment, claims, requests, monkeypatch):
    token, invoke = signed(claims), deployment.functions.invoke
    asked = {"authorizationToken": f"Bearer {token}", "methodArn": "arn:aws:execute-api:r:1:api/live/GET/v1/users/kim"}
    verdict = invoke("Authorize", asked)
    monkeypatch.setattr(
        deployment.functions, "invoke", lambda name, e: verdict if name == "Authorize" else invoke(name, e)
    )

    assert verdict["policyDocument"]["Statement"][0]["Resource"] == "arn:aws:execute-api:r:1:api/live/*"
    assert deployment.user("kim", token).send("GET", "/memories").status == 200
    assert deployment.user("lee", token).send("GET", "/memories").status == 403
    deployment.clock.advance(seconds=601)
    assert {deployment.user("kim", token).send(*request).status for request in requests.values()} == {401}


@pytest.mark.parametrize("deployment", ["down", "garbled"], indirect=True)
def test_an_issuer_that_cannot_be_read_is_a_reason_to_try_again(deployment, kim, claims):
    reply = deployment.user("kim", signed(claims)).send("GET", "/memories")

    assert (reply.status, reply.json["detail"]) == (503, "the issuer's keys could not be fetched")
    assert kim.send("GET", "/memories").status == 200


def test_without_an_issuer_no_token_is_good(local_store, claims):
    assert Deployment(local_store).user("kim", signed(claims)).send("GET", "/memories").status == 401


@pytest.mark.parametrize(
    "route", ["GET /users", "GET /tasks?status=failed", "GET /reviews", "POST /tasks/{task_id}/retry"]
)
def test_an_end_user_may_not_use_the_routes_that_span_the_project(deployment, claims, route):
    task = deployment.user("kim").say("My city is Leeds.")
    assert deployment.project(signed(claims)).send(*route.format(**task).split()).status == 403


@pytest.mark.parametrize("route", ["/context", "/search"])
def test_a_token_reads_only_the_spaces_that_it_claims(deployment, claims, route):
    key = deployment.add_key("backend", project=deployment.service.settings.jwt_project)
    for owner in ("team", "team2"):
        deployment.user(owner, key).say(f"My fruit is {owner}-quince.")
    kim = deployment.user("me", signed(claims, steadfact_spaces=["team"]))

    def read(user, *also):
        return user.send("POST", route, {"query": "fruit", "also": also})

    assert "team-quince" in read(kim, "team", "kim").text
    assert [read(kim, *also).status for also in (["team2"], ["team", "tea"])] == [403, 403]
    assert read(deployment.user("me", signed(claims)), "team").status == 403
    assert read(deployment.user("me", signed(claims, steadfact_spaces="team")), "team").status == 401
    assert deployment.user("team", kim.key).send("GET", "/memories").status == 403
