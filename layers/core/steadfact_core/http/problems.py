"""The one map from what went wrong to a status and an RFC 9457 document."""

import re
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from aws_lambda_powertools.event_handler import Response

from steadfact_core.domain import errors
from steadfact_core.schemas.fields import FAULTS_SHOWN
from steadfact_core.schemas.replies import Problem

CONTENT_TYPE = "application/problem+json"
STATUSES: dict[type[errors.Refusal], HTTPStatus] = {
    errors.BadInput: HTTPStatus.BAD_REQUEST,
    errors.Unauthenticated: HTTPStatus.UNAUTHORIZED,
    errors.Forbidden: HTTPStatus.FORBIDDEN,
    errors.NotFound: HTTPStatus.NOT_FOUND,
    errors.Conflict: HTTPStatus.CONFLICT,
    errors.TooLarge: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    errors.TooMuchWaiting: HTTPStatus.TOO_MANY_REQUESTS,
    errors.Unavailable: HTTPStatus.SERVICE_UNAVAILABLE,
}
_EXTRA_HEADERS = {
    HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
    HTTPStatus.TOO_MANY_REQUESTS: {"Retry-After": "30"},
    HTTPStatus.SERVICE_UNAVAILABLE: {"Retry-After": "1"},
}
_NAME_SHOWN = 80
_REASONS = {
    "extra_forbidden": "this field is not known",
    "missing": "this is required",
    # pydantic's own words speak of dictionaries, and name our classes.
    **dict.fromkeys(("dict_type", "model_type", "model_attributes_type"), "it must be a JSON object"),
}


def problem(status: HTTPStatus, detail: str) -> Response[str]:
    body = Problem(title=status.phrase, status=status, detail=detail).model_dump_json()
    return Response(status.value, CONTENT_TYPE, body, headers=dict(_EXTRA_HEADERS.get(status, {})))


def status_of(refusal: errors.Refusal) -> HTTPStatus:
    return next(status for kind, status in STATUSES.items() if isinstance(refusal, kind))


def describe(faults: Sequence[Mapping[str, Any]]) -> str:
    """pydantic's errors as one line that names each field. The values that were sent are left out."""
    return "; ".join(f"{_field(fault['loc'])}: {_reason(fault)}" for fault in faults[:FAULTS_SHOWN])


def _field(location: Sequence[str | int]) -> str:
    place, *steps = location or ("body",)
    if place not in ("body", "query", "path", "header"):
        steps.insert(0, place)
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:_NAME_SHOWN]}" for step in steps)
    return path.removeprefix(".") or str(place)


def _reason(fault: Mapping[str, Any]) -> str:
    said = str(fault["msg"]).removeprefix("Value error, ").replace(" after validation", "")
    return _REASONS.get(fault["type"]) or re.sub(r"^(Input|String|List|Value) should", "it must", said)
