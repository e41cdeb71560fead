"""Pages from other origins: through the local gateway, and as the functions answer behind API Gateway."""

import re

import httpx
import pytest
from pydantic import ValidationError
from typer.testing import CliRunner

from steadfact.cli import app
from steadfact.local import bundle
from steadfact.local.gateway import proxy_event
from steadfact_core.schemas.fields import MAX_BODY_BYTES
from steadfact_core.settings import Settings
from tests.support.api import Deployment, Reply
from tests.support.serving import served

APP, DEV = "https://app.example.com", "http://localhost:3000"
STRANGERS = ["https://app.example.com.evil.example", "http://app.example.com", "https://app.example", "null", ""]
ALLOW = "Access-Control-Allow-Origin"


@pytest.fixture
def deployment(local_store):
    return Deployment(local_store, allowed_origins=f"{APP}, {DEV}")


def asking(origin):
    return {"Origin": origin, "Access-Control-Request-Method": "POST"}


@pytest.mark.parametrize("path", sorted({route.path for route in bundle.routes() if route.path.startswith("/v1/")}))
def test_every_path_answers_a_preflight_without_a_token(deployment, path):
    """API Gateway needs an OPTIONS event in the template for each."""
    assert path in {route.path for route in bundle.preflights() if not route.needs_token}
    reply = Reply(deployment.gateway.send("OPTIONS", re.sub(r"\{\w+\}", "a%2Fb", path) + "?cursor=1", asking(DEV)))

    assert (reply.status, reply.headers[ALLOW]) == (204, DEV)
    assert all(
        each.method in reply.headers["Access-Control-Allow-Methods"] for each in bundle.routes() if each.path == path
    )
    assert reply.headers["Access-Control-Allow-Headers"] == "Authorization, Content-Type, Idempotency-Key"


def test_a_listed_origin_can_read_every_reply_and_each_error(deployment, kim):
    with served(deployment.gateway) as url, httpx.Client(base_url=url, headers={"Origin": APP}) as page:
        signed = {"Authorization": f"Bearer {deployment.key}"}
        replies = [
            page.get("/v1/users/kim/memories", headers=signed),
            page.get("/v1/users/kim/memories"),
            page.get("/v1/nothing", headers=signed),
            page.put("/v1/users/kim/memories", headers=signed),
            page.post("/v1/users/kim/messages", headers=signed, content=b" " * (MAX_BODY_BYTES + 1)),
            page.post("/v1/users/kim/messages", headers=signed, json={}),
        ]
    assert [reply.status_code for reply in replies] == [200, 401, 404, 405, 413, 422]
    assert all((reply.headers.get_list(ALLOW), reply.headers["Vary"]) == ([APP], "Origin") for reply in replies)


def test_a_function_sets_the_headers_itself_since_api_gateway_adds_none(deployment):
    [route] = [each for each in bundle.routes() if each.path.endswith("/context")]
    event = proxy_event(route, "POST", "/v1/users/kim/context", "", {"origin": APP}, b"{}")
    assert deployment.functions.invoke(route.function.name, event)["multiValueHeaders"][ALLOW] == [APP]


@pytest.mark.parametrize("origin", STRANGERS)
def test_any_other_origin_is_allowed_nothing(deployment, kim, origin):
    preflight = kim.send("OPTIONS", "/messages", headers=asking(origin))
    replies = [
        preflight,
        *(user.send("GET", "/memories", headers={"Origin": origin}) for user in (kim, deployment.user(key="x"))),
    ]

    assert [reply.status for reply in replies] == [403, 200, 401]
    assert [name for reply in replies for name in reply.headers if name.startswith("Access-Control")] == []


def test_none_is_allowed_by_default(local_store):
    kim = Deployment(local_store).user()
    assert kim.send("OPTIONS", "/messages", headers=asking(DEV)).status == 403
    assert ALLOW not in kim.send("GET", "/memories", headers={"Origin": DEV}).headers
    assert bundle.template()["Parameters"]["AllowedOrigins"]["Default"] == ""


def test_the_command_names_an_origin_that_it_cannot_take(tmp_path):
    options = ["--data", str(tmp_path), "--allow-origin", APP, "--allow-origin", f"{DEV}/"]
    result = CliRunner().invoke(app, ["serve", *options])
    assert (result.exit_code, f"{DEV}/ is not an origin" in result.stderr) == (2, True)


def test_api_gateways_own_errors_can_be_read_once_any_origin_is_listed():
    for response in bundle.properties("Api")["GatewayResponses"].values():
        header = response["ResponseParameters"]["Headers"][ALLOW]
        assert header == {"Fn::If": ["AllowsOrigins", "'*'", {"Ref": "AWS::NoValue"}]}
        assert "$context.authorizer" not in str(response)


@pytest.mark.parametrize(
    ("given", "is_valid"),
    [(each, True) for each in (APP, f"{APP},{DEV}", f"{APP}, http://[::1]:80", "capacitor://localhost")]
    + [(each, False) for each in ("*", "null", "app.example.com", f"{APP}/", "https://*.example.com", APP.upper())],
)
def test_the_template_and_the_settings_take_only_origins_that_a_browser_could_send(given, is_valid):
    assert bool(re.fullmatch(bundle.template()["Parameters"]["AllowedOrigins"]["AllowedPattern"], given)) == is_valid
    if is_valid:
        assert ",".join(Settings(allowed_origins=given).allowed_origins) == given.replace(" ", "")
    else:
        with pytest.raises(ValidationError, match="is not an origin"):
            Settings(allowed_origins=given)
