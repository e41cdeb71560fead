"""What is checked around every route, beyond the shapes that it declares."""

import json
from collections.abc import Callable
from inspect import signature
from typing import Any

from aws_lambda_powertools.event_handler import APIGatewayRestResolver, Response
from aws_lambda_powertools.event_handler.middlewares import NextMiddleware
from aws_lambda_powertools.event_handler.openapi.exceptions import RequestValidationError

from steadfact_core.domain.errors import BadInput
from steadfact_core.schemas.fields import FAULTS_SHOWN, MAX_BODY_BYTES

_FRAME_BYTES = 1_000
"""For the status and the headers."""


class UnreadInputGuard:
    """Refuses input that a route would ignore. Otherwise `DELETE /v1/users/kim?conversation_id=a` would erase kim."""

    def __init__(self) -> None:
        self._read: dict[tuple[str, str], set[str]] = {}

    def learn(self, method: str, rule: str, handler: Callable[..., Any]) -> None:
        """A handler's parameters are those of its path, those of its query, and `body`."""
        path = rule.replace("<", "{").replace(">", "}")
        self._read[method, path] = {name for name in signature(handler).parameters if f"<{name}>" not in rule}

    def check(self, app: APIGatewayRestResolver, next_middleware: NextMiddleware) -> Response[Any]:
        request = app.request
        if request.route.startswith("/v1/") and (read := self._read.get((request.method, request.route))) is not None:
            if unknown := [name for name in request.query_parameters or () if name not in read - {"body"}]:
                faults = [{"type": "extra_forbidden", "loc": ("query", name), "msg": ""} for name in unknown]
                raise RequestValidationError(faults[:FAULTS_SHOWN])
            if "body" not in read and request.json_body not in (None, {}):
                raise BadInput("this route takes no body")
        return next_middleware(app)


def fits_lambda(body: str) -> bool:
    """Lambda carries the body as a JSON string, in which one character may take twelve bytes."""
    room = MAX_BODY_BYTES - _FRAME_BYTES
    return 12 * len(body) <= room or len(json.dumps(body)) <= room
