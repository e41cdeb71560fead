"""Forgetting. Only the preview of `/forget` loads the models."""

from http import HTTPStatus
from typing import Any

from aws_lambda_powertools.event_handler import Response

from steadfact_core.http import USER, Api, replies, segment
from steadfact_core.schemas.replies import Preview, Receipt, Task
from steadfact_core.schemas.requests import Forget
from steadfact_core.usecases.forgetting import deleting

app = Api()
handler = app.resolve


@app.delete(f"{USER}/memories/<memory_id>", responses=replies({200: Receipt, 202: Task}))
def delete_memory(user_id: str, memory_id: str) -> Response[Receipt | Task]:
    """Deletes every version of a memory, the sentences that stated it, and their echoes."""
    return _reply(deleting.delete_memory(app.call(user_id), segment(memory_id)))


@app.delete(USER, responses=replies({200: Receipt, 202: Task}))
def erase_user(user_id: str) -> Response[Receipt | Task]:
    """Erases everything about the user."""
    return _reply(deleting.erase_user(app.call(user_id)))


@app.post(f"{USER}/forget", responses=replies({200: Receipt | Preview, 202: Task}))
def forget(user_id: str, body: Forget) -> Response[Receipt | Preview | Task]:
    """Deletes memories, messages, a conversation or all before a time; or, given a query, lists what would go."""
    if body.query is None:
        return _reply(deleting.delete_selection(app.call(user_id), body))
    from steadfact_core.usecases.forgetting.previewing import preview_forgetting  # with NumPy, which no deletion needs

    return app.reply(preview_forgetting(app.call(user_id), body.query))


@app.delete(f"{USER}/scopes/<scope_id>", responses=replies({200: Receipt}))
def end_scope(user_id: str, scope_id: str) -> Receipt:
    """Ends a piece of work, and its one-off instructions with it."""
    return deleting.end_scope(app.call(user_id), segment(scope_id))


def _reply(deleted: Receipt | Task) -> Response[Any]:
    return app.reply(deleted, HTTPStatus.ACCEPTED if isinstance(deleted, Task) else HTTPStatus.OK)
