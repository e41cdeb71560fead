"""What can go wrong, as seen by a caller."""

from contextlib import suppress

import httpx
from pydantic import ValidationError

from steadfact_core.schemas import replies


class SteadfactError(Exception):
    """Its message names the cause. `status` is the reply's HTTP status, if there was a reply."""

    status: int | None = None


class BadInput(SteadfactError, ValueError):
    """400, 413 or 422, or something that could not be sent at all."""


class Unauthenticated(SteadfactError):
    """401."""


class Forbidden(SteadfactError):
    """403."""


class NotFound(SteadfactError):
    """404."""


class Conflict(SteadfactError):
    """409."""


class NotAdmitted(Conflict):
    """The gate turned a memory away."""

    assessment: replies.Assessment


class Unavailable(SteadfactError):
    """429, 5xx or no reply, after any retries. A write may have landed all the same."""


class TaskFailed(SteadfactError):
    task: replies.Task


class StillRunning(SteadfactError, TimeoutError):
    """The wait is over, and the task goes on."""

    task: replies.Task


_BY_STATUS = {
    400: BadInput,
    401: Unauthenticated,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    413: BadInput,
    422: BadInput,
    429: Unavailable,
}


def refusal(response: httpx.Response) -> SteadfactError:
    error = _not_admitted(response)
    if error is None:
        kind = _BY_STATUS.get(response.status_code, Unavailable if response.is_server_error else SteadfactError)
        error = kind(_detail(response))
    error.status = response.status_code
    return error


def unfinished(task: replies.Task) -> SteadfactError:
    error: TaskFailed | StillRunning
    if task.status == "failed":
        error = TaskFailed(f"task {task.task_id} failed: {task.error}")
    else:
        error = StillRunning(f"task {task.task_id} is still {task.status}")
    error.task = task
    return error


def _not_admitted(response: httpx.Response) -> SteadfactError | None:
    with suppress(ValidationError):
        assessment = replies.NotAdmitted.model_validate_json(response.content)
        error = NotAdmitted(assessment.detail)
        error.assessment = assessment
        return error
    return None


def _detail(response: httpx.Response) -> str:
    try:
        return replies.Problem.model_validate_json(response.content).detail
    except ValidationError:  # a proxy answered, or some other server
        return f"{response.url.host} answered {response.status_code} {response.reason_phrase}"
