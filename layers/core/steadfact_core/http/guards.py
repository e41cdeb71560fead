"""What is checked around every route, beyond the shapes that it declares."""

import json
from typing import Any

from aws_lambda_powertools.event_handler import APIGatewayRestResolver, Response
from aws_lambda_powertools.event_handler.middlewares import NextMiddleware
from aws_lambda_powertools.event_handler.openapi.exceptions import RequestValidationError

from steadfact_core.domain.errors import BadInput
from steadfact_core.schemas.fields import FAULTS_SHOWN, MAX_BODY_BYTES

_FRAME_BYTES = 1_000
"""For the status and the headers."""


def refuse_unread_input(app: APIGatewayRestResolver, next_middleware: NextMiddleware) -> Response[Any]:
    """Otherwise `DELETE /v1/users/kim?conversation_id=a` would erase all of kim."""
    event, route = app.current_event, app.context["_route"]
    if route.path.startswith("/v1/"):
        known = {field.alias for field in route.dependant.query_params}
        if unknown := [name for name in event.query_string_parameters if name not in known][:FAULTS_SHOWN]:
            raise RequestValidationError([{"type": "extra_forbidden", "loc": ("query", n), "msg": ""} for n in unknown])
        if not route.dependant.body_params and event.json_body not in (None, {}):
            raise BadInput("this route takes no body")
    return next_middleware(app)


def fits_lambda(body: str) -> bool:
    """Lambda carries the body as a JSON string, in which one character may take twelve bytes."""
    room = MAX_BODY_BYTES - _FRAME_BYTES
    return 12 * len(body) <= room or len(json.dumps(body)) <= room
