import json
from copy import deepcopy
from pathlib import Path

import pytest
from openapi_spec_validator import validate

from steadfact.local import bundle, openapi

RELEASED = Path(__file__).parents[2] / "fixtures" / "openapi-released.json"


@pytest.fixture(scope="module")
def document():
    return openapi.document()


def operations(document):
    return {f"{method.upper()} {path}": each for path, at in document["paths"].items() for method, each in at.items()}


def fields(document, schema, at):
    """Every field under a schema, by its path, and whether it is required."""
    if reference := schema.get("$ref"):
        schema = document["components"]["schemas"][reference.rpartition("/")[2]]
    for option in schema.get("anyOf", ()):
        yield from fields(document, option, at)
    for inner in filter(lambda each: isinstance(each, dict), map(schema.get, ("items", "additionalProperties"))):
        yield from fields(document, inner, f"{at}[]")
    for name, inner in schema.get("properties", {}).items():
        yield f"{at}.{name}", name in schema.get("required", ())
        yield from fields(document, inner, f"{at}.{name}")


def surface(document):
    found = {}
    for route, operation in operations(document).items():
        found[f"{route} {operation['operationId']}"] = False
        for each in operation.get("parameters", ()):
            found[f"{route} parameters.{each.get('name') or each['$ref']}"] = each.get("required", False)
        for side, body in {"request": operation.get("requestBody", {}), **operation["responses"]}.items():
            for content in body.get("content", {}).values():
                under = fields(document, content["schema"], f"{route} {side} body")
                found |= {name: required and side == "request" for name, required in under}
    return found


def breaks(released, current):
    before, after = surface(released), surface(current)
    gone = [f"{name} is gone" for name in before if name not in after]
    # A required field of a new, optional object or of a new route troubles no earlier caller.
    parents = {name.rpartition(".")[0] for name in before}
    demanded = [name for name in after if after[name] and not before.get(name) and name.rpartition(".")[0] in parents]
    return gone + [f"{name} is now required" for name in demanded]


def test_the_served_document_is_the_one_that_the_handlers_describe(document, deployment):
    served = deployment.gateway.send("GET", "/openapi.json", {})

    assert json.loads(served.body) == document, "run `make openapi`"


def test_the_document_is_valid_openapi(document):
    validate(document)


def test_it_lists_exactly_the_routes_of_the_template(document):
    ours = [route for route in bundle.routes() if route.function.name != "Memos" and "/console" not in route.path]

    listed = {route: each.get("security") != [] for route, each in operations(document).items()}

    assert listed == {f"{route.method} {route.path}": route.needs_token for route in ours}


def test_each_operation_has_a_plain_name_and_a_description(document):
    names = [each["operationId"] for each in operations(document).values()]

    assert len(set(names)) == len(names)
    assert all(name.replace("_", "").isalpha() for name in names)
    assert all(each["description"] for each in operations(document).values())


def test_nothing_that_was_released_has_gone_or_become_required(document):
    assert breaks(json.loads(RELEASED.read_bytes()), document) == []


def test_the_comparison_notices_each_kind_of_break(document):
    changed = deepcopy(document)
    del changed["paths"]["/health"]
    del changed["components"]["schemas"]["Context"]["properties"]["prompt"]
    changed["components"]["schemas"]["Search"]["required"].append("limit")
    changed["components"]["schemas"]["Filter"] |= {"required": ["colour"]}
    changed["components"]["schemas"]["Filter"]["properties"]["colour"] = {}

    assert sorted(breaks(document, changed)) == [
        "GET /health health is gone",
        "POST /v1/users/{user_id}/context 200 body.prompt is gone",
        "POST /v1/users/{user_id}/context request body.filter.colour is now required",
        "POST /v1/users/{user_id}/search request body.filter.colour is now required",
        "POST /v1/users/{user_id}/search request body.limit is now required",
    ]
