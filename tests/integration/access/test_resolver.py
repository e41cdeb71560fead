"""What the resolver relies on in Powertools."""

import re

import pytest

from steadfact.local import bundle
from steadfact.local.functions import Context, load
from steadfact.local.gateway import proxy_event
from steadfact_core.http import Api


def test_a_request_that_arrives_during_another_leaves_it_its_own_event_and_context(deployment):
    first, second = Api(), Api()

    def ask(app, name):
        event = proxy_event(bundle.routes()[0], "GET", "/who", "", {"name": name}, b"")
        return app.resolve(event, Context(deployment.service, name, 0))["body"]

    @first.get("/who")
    def interrupted() -> list[str]:
        ask(second, "lee")
        return [first.current_event.headers["name"], first.lambda_context.function_name]

    assert ask(first, "kim") == '["kim","kim"]'


@pytest.mark.parametrize(
    "name", sorted({route.function.name for route in bundle.routes() if "/v1/users" in route.path})
)
def test_the_guard_allows_what_the_openapi_document_says_and_no_more(deployment, name):
    paths = load(name).app.get_openapi_schema().model_dump(exclude_none=True, by_alias=True)["paths"]
    for path, operations in paths.items():
        for method, operation in operations.items():
            if "requestBody" not in operation and path.startswith("/v1/"):
                target, headers = re.sub(r"\{\w+\}", "x", path), {"Authorization": f"Bearer {deployment.key}"}
                known = [each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"]
                for query in (*known, "stray"):
                    reply = deployment.gateway.send(method.upper(), f"{target}?{query}=1", headers)
                    is_unknown = f"{query}: this field is not known".encode() in reply.body
                    assert not is_unknown if query in known else reply.status == 422
