"""What a route may answer, for the OpenAPI document."""

from http import HTTPStatus
from typing import Any

from pydantic import BaseModel

from steadfact_core.http.problems import CONTENT_TYPE, STATUSES
from steadfact_core.schemas.replies import Problem

_REFUSALS = (*STATUSES.values(), HTTPStatus.UNPROCESSABLE_ENTITY)


def replies(models: dict[int, Any]) -> dict[int, Any]:
    """A route's own replies by status, and the problem documents that any route may give."""
    documented = {int(status): _reply(status, {CONTENT_TYPE: Problem}) for status in _REFUSALS}
    for status, model in models.items():
        also = {CONTENT_TYPE: Problem} if status in documented else {}
        documented[status] = _reply(HTTPStatus(status), {"application/json": model, **also})
    return dict(sorted(documented.items()))


def _reply(status: HTTPStatus, models: dict[str, type[BaseModel]]) -> dict[str, Any]:
    return {
        "description": status.name.replace("_", " ").capitalize(),
        "content": {kind: {"model": model} for kind, model in models.items()},
    }
