"""What a route may answer, for the OpenAPI document."""

from typing import Any

from pydantic import BaseModel

from steadfact_core.http.problems import CONTENT_TYPE
from steadfact_core.schemas.replies import Problem

_REFUSALS = {
    400: "The request cannot be read.",
    401: "The token is missing, unknown, revoked or expired.",
    403: "The token may not act for this user.",
    404: "This user has nothing with this id.",
    409: "It conflicts with what is stored.",
    413: "The body, or the reply, is past 6 MB.",
    422: "A field is unknown, missing, of the wrong kind or past its limit.",
    429: "Too many requests, or too many of this user's messages waiting.",
    503: "Trying again later may work.",
}
_SUCCESSES = {200: "Done.", 201: "Stored.", 202: "Accepted. The task goes on."}


def replies(models: dict[int, Any]) -> dict[int, Any]:
    """A route's own replies by status, and the problem documents that any route may give."""
    documented = {status: _reply(status, {CONTENT_TYPE: Problem}) for status in _REFUSALS}
    for status, model in models.items():
        also = {CONTENT_TYPE: Problem} if status in documented else {}
        documented[status] = _reply(status, {"application/json": model, **also})
    return dict(sorted(documented.items()))


def _reply(status: int, models: dict[str, type[BaseModel]]) -> dict[str, Any]:
    return {
        "description": (_REFUSALS | _SUCCESSES)[status],
        "content": {kind: {"model": model} for kind, model in models.items()},
    }
