"""Writes the OpenAPI document that the portal serves: `python -m steadfact.local.openapi`."""

import json
import re
from collections.abc import Iterator
from importlib.metadata import version
from types import ModuleType
from typing import Any

from steadfact.local import bundle
from steadfact.local.functions import load

Json = dict[str, Any]

_SCHEMAS = "#/components/schemas/"
_ASKING = {"search", "get_context", "assess"}
"""They are posted, and write nothing."""
_ITSELF = {
    "operationId": "get_openapi",
    "description": "This document.",
    "security": [],
    "responses": {"200": {"description": "Done.", "content": {"application/json": {"schema": {"type": "object"}}}}},
}
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "For a day, the same request with the same key writes once. Another request with it is 409.",
    "schema": {"type": "string"},
}
_BEARER = {"type": "http", "scheme": "bearer", "description": "A project key, or an end user's JWT."}


def document() -> Json:
    paths: dict[str, Json] = {"/openapi.json": {"get": _ITSELF}}
    schemas: Json = {}
    refusals: Json = {}
    for name in dict.fromkeys(route.function.name for route in bundle.routes() if _is_ours(route)):
        function = load(name)
        part = json.loads(function.app.get_openapi_json_schema())
        for title, schema in part["components"]["schemas"].items():
            if schemas.setdefault(title, schema) != schema:
                raise ValueError(f"two different shapes are named {title}")
        for path, operations in part["paths"].items():
            for method, found in operations.items():
                paths.setdefault(path, {})[method] = _operation(function, path, method, found, refusals)
    used = set(_named([paths, refusals], schemas))
    return {
        "openapi": "3.1.0",
        "info": {"title": "Steadfact", "version": version("steadfact"), "summary": "Long-term memory for assistants."},
        # Relative to this document, so that it holds under any host and any stage.
        "servers": [{"url": "."}],
        "security": [{"bearer": []}],
        "paths": dict(sorted(paths.items())),
        "components": {
            "securitySchemes": {"bearer": _BEARER},
            "parameters": {"IdempotencyKey": _IDEMPOTENCY_KEY},
            "responses": dict(sorted(refusals.items())),
            "schemas": {title: schemas[title] for title in sorted(used)},
        },
    }


def _is_ours(route: bundle.Route) -> bool:
    """A route that takes any method speaks another product's protocol."""
    return route.method != "ANY"


def _operation(function: ModuleType, path: str, method: str, found: Json, refusals: Json) -> Json:
    """Powertools' operation, named and described as its Python function is, with its refusals shared."""
    name = found["operationId"].removesuffix(re.sub(r"\W", "_", f"{path}_{method}"))
    operation = {"operationId": name, "description": getattr(function, name).__doc__}
    if not path.startswith("/v1/"):
        return operation | {"security": [], "responses": {"200": found["responses"]["200"]}}
    operation["parameters"] = found["parameters"]
    if method != "get" and name not in _ASKING:
        operation["parameters"].append({"$ref": "#/components/parameters/IdempotencyKey"})
    if "requestBody" in found:
        operation["requestBody"] = found["requestBody"]
    # Powertools documents its own reply to a 500, which `Api` replaces with a problem document.
    responses = found["responses"] | {"500": found["responses"]["503"] | {"description": "A fault of the service."}}
    operation["responses"] = dict(sorted(responses.items()))
    for status, response in responses.items():
        if "application/json" not in response["content"]:
            refusals[status] = response
            operation["responses"][status] = {"$ref": f"#/components/responses/{status}"}
    return operation


def _named(part: object, schemas: Json) -> Iterator[str]:
    """The schemas to which this part refers, directly or not."""
    for title in set(re.findall(rf'"{_SCHEMAS}(\w+)"', json.dumps(part))):
        yield title
        yield from _named(schemas[title], schemas)


if __name__ == "__main__":
    target = bundle.functions()["Portal"].source.with_name("openapi.json")
    target.write_text(json.dumps(document(), indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
