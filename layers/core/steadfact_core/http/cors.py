"""Lets pages from the origins that the operator lists call the API. Tokens are never cookies, so none are allowed."""

from collections.abc import Collection, Mapping
from http import HTTPStatus

from aws_lambda_powertools.event_handler import Response

from steadfact_core.http.problems import problem

_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PATCH, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Idempotency-Key",
    "Access-Control-Max-Age": "7200",
}


def is_preflight(method: str, headers: Mapping[str, str]) -> bool:
    """Here and below, the names of a request's headers are in lower case."""
    return method == "OPTIONS" and {"origin", "access-control-request-method"} <= headers.keys()


def preflight(headers: Mapping[str, str], allowed: Collection[str]) -> Response[str]:
    if headers["origin"] not in allowed:
        return problem(HTTPStatus.FORBIDDEN, "this origin is not one that the operator has listed")
    return Response(HTTPStatus.NO_CONTENT.value, None, "", headers=dict(_PREFLIGHT))


def reply_headers(headers: Mapping[str, str], allowed: Collection[str]) -> dict[str, str]:
    """What any reply needs, an error too, for the page to read it."""
    if (origin := headers.get("origin", "")) not in allowed:
        return {"Vary": "Origin"} if allowed else {}
    return {"Access-Control-Allow-Origin": origin, "Access-Control-Expose-Headers": "Retry-After", "Vary": "Origin"}
