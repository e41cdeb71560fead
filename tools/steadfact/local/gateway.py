"""Does what the REST API does: finds the route, asks the authorizer, and turns HTTP into an event and back."""

from base64 import b64decode, b64encode
from collections.abc import Collection, Mapping
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import parse_qs, quote
from uuid import uuid4

from steadfact.local import bundle
from steadfact.local.functions import Functions
from steadfact_core.domain.errors import Unavailable
from steadfact_core.http import cors
from steadfact_core.http.problems import problem
from steadfact_core.observability import log_failure
from steadfact_core.schemas.fields import MAX_BODY_BYTES

_METHOD_ARN = "arn:aws:execute-api:us-east-1:123456789012:local/live"
_PATH_CHARACTERS = "/%!$&'()*+,;=:@"


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


class Gateway:
    def __init__(self, functions: Functions, allowed_origins: Collection[str] = ()) -> None:
        self._functions, self._allowed_origins = functions, allowed_origins

    def send(self, method: str, target: str, headers: Mapping[str, str], body: bytes = b"") -> Reply:
        """`target` is the path and the query, still encoded."""
        lowered = {name.lower(): value for name, value in headers.items()}
        routes = bundle.preflights() if cors.is_preflight(method, lowered) else bundle.routes()
        reply = self._route(routes, method, target, headers, body)
        # A function has set these already, and the gateway's own refusals need them too.
        lacking = cors.reply_headers(lowered, self._allowed_origins).items() - reply.headers
        return reply._replace(headers=[*reply.headers, *sorted(lacking)])

    def _route(
        self, routes: list[bundle.Route], method: str, target: str, headers: Mapping[str, str], body: bytes
    ) -> Reply:
        path, _, query = target.partition("?")
        path = quote(path, safe=_PATH_CHARACTERS)
        at_path = [route for route in routes if route.pattern.fullmatch(path)]
        if not (route := next((each for each in at_path if each.method in (method, "ANY")), None)):
            return _no_route(at_path)
        if len(body) > MAX_BODY_BYTES:
            return _too_large()
        event = proxy_event(route, method, path, query, headers, body)
        try:
            return self._serve(route, event)
        except Exception as error:  # noqa: BLE001 - the HTTP server would log its message, and the path
            log_failure("a function failed", error, function=route.function.name)
            detail = str(error) if isinstance(error, Unavailable) else "a function failed; the log says where"
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, detail)

    def _serve(self, route: bundle.Route, event: dict[str, Any]) -> Reply:
        if route.needs_token:
            try:
                event["requestContext"]["authorizer"] = self._authorize(event)
            except PermissionError:
                return refusal(HTTPStatus.UNAUTHORIZED, "the Authorization header must hold a valid bearer token")
        return _reply(self._functions.invoke(route.function.name, event))

    def _authorize(self, event: dict[str, Any]) -> dict[str, str]:
        token = next((value for name, value in event["headers"].items() if name.lower() == "authorization"), "")
        asked = {"type": "TOKEN", "authorizationToken": token, "methodArn": f"{_METHOD_ARN}/{event['httpMethod']}"}
        verdict = self._functions.invoke("Authorize", asked)
        return {name: str(value) for name, value in verdict["context"].items()}


def proxy_event(
    route: bundle.Route, method: str, path: str, query: str, headers: Mapping[str, str], body: bytes
) -> dict[str, Any]:
    parameters = parse_qs(query, keep_blank_values=True)
    found = route.pattern.fullmatch(path)
    return {
        "resource": route.path,
        "path": path,
        "httpMethod": method,
        "headers": dict(headers),
        "multiValueHeaders": {name: [value] for name, value in headers.items()},
        "queryStringParameters": {name: values[-1] for name, values in parameters.items()} or None,
        "multiValueQueryStringParameters": parameters or None,
        "pathParameters": (found and found.groupdict()) or None,
        "requestContext": {"requestId": str(uuid4()), "stage": "live", "path": f"/live{path}", "httpMethod": method},
        "body": b64encode(body).decode() if body else None,
        "isBase64Encoded": bool(body),
    }


def refusal(status: HTTPStatus, detail: str) -> Reply:
    response = problem(status, detail)
    return Reply(status, [(name, str(value)) for name, value in response.headers.items()], str(response.body).encode())


def _too_large() -> Reply:
    return refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the body must have at most {MAX_BODY_BYTES:,} bytes (6 MB)")


def _no_route(at_path: list[bundle.Route]) -> Reply:
    if not at_path:
        return refusal(HTTPStatus.NOT_FOUND, "there is no such route")
    allowed = ", ".join(sorted({route.method for route in at_path}))
    reply = refusal(HTTPStatus.METHOD_NOT_ALLOWED, f"this route takes {allowed}")
    return reply._replace(headers=[*reply.headers, ("Allow", allowed)])


def _reply(result: dict[str, Any]) -> Reply:
    headers = [(name, value) for name, values in result["multiValueHeaders"].items() for value in values]
    body = result["body"] or ""
    return Reply(result["statusCode"], headers, b64decode(body) if result["isBase64Encoded"] else body.encode())
