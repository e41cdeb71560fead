"""Requests, retries and waiting, with no I/O: each is a generator of steps, which either kind of client carries out."""

import json
import random
import time
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import quote, urlencode
from uuid import uuid4

import httpx
from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from steadfact.client import errors
from steadfact_core.schemas.fields import MAX_BODY_BYTES
from steadfact_core.schemas.replies import Task

Result = TypeVar("Result")
Model = TypeVar("Model", bound=BaseModel)

WAIT_SECONDS = 300.0
_WORTH_RETRYING = (429, 502, 503, 504)
_LONGEST_RETRY_AFTER = 60
_FIRST_BACKOFF, _LONGEST_BACKOFF = 0.25, 8.0
_FIRST_POLL, _LONGEST_POLL = 0.05, 1.0


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    body: bytes | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict)


Outcome = httpx.Response | httpx.RequestError
Steps = Generator[Request | float, Any, Result]
"""Yields a request and gets its outcome, or yields the seconds to pause."""
Pages = Callable[[str | None], Steps[tuple[list[Result], str | None]]]
"""From a cursor to a page's items and the next cursor."""


def at(user_id: str, *segments: str, **query: object) -> str:
    """A route's path. Whatever the ids hold, they cannot turn it into another route."""
    if not user_id or {"", ".", ".."}.intersection(segments):
        # A proxy may read `/scopes/%2E%2E` as the user's own path, where DELETE erases everything.
        raise errors.BadInput('an id must not be empty, and only a user id may be "." or ".."')
    try:
        user = quote(user_id, safe="").replace(".", "%2E")
        path = "/".join(["v1/users", user, *(quote(segment, safe="") for segment in segments)])
        return f"{path}?{urlencode(_given(query))}".removesuffix("?")
    except UnicodeEncodeError:
        raise errors.BadInput("an id holds a lone surrogate, which UTF-8 cannot carry") from None


def read(target: str, body: Mapping[str, object] | None = None) -> Request:
    return Request("GET", target) if body is None else Request("POST", target, _encode(body))


def write(method: str, target: str, body: Mapping[str, object] | None = None) -> Request:
    """Its key is the same in every attempt, so the service carries it out once."""
    return Request(method, target, None if body is None else _encode(body), {"Idempotency-Key": uuid4().hex})


def parse(response: httpx.Response, model: type[Model]) -> Model:
    """Fields that a newer service has added are passed over."""
    try:
        return model.model_validate_json(response.content, extra="ignore")
    except ValidationError:  # its message would quote the reply
        raise errors.SteadfactError(
            "the reply is not one that this client can read: check the URL, or upgrade steadfact"
        ) from None


def as_json(value: object, indent: int | None = None) -> str:
    def plain(other: object) -> object:
        return dict(other) if isinstance(other, Mapping) else to_jsonable_python(other)

    separators = None if indent else (",", ":")
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=plain, indent=indent, separators=separators)


@dataclass(frozen=True)
class Caller:
    """The ways in which a route calls the service."""

    retries: int

    def send(self, request: Request) -> Steps[httpx.Response]:
        outcome: Outcome = yield request
        for attempt in range(self.retries):
            if (pause := _pause_before_retry(outcome, attempt)) is None:
                break
            yield pause
            outcome = yield request
        if isinstance(outcome, httpx.RequestError):
            origin = outcome.request.url.netloc.decode()
            raise errors.Unavailable(f"no reply from {origin}: {str(outcome) or type(outcome).__name__}") from outcome
        if not outcome.is_success:
            raise errors.refusal(outcome)
        return outcome

    def fetch(self, model: type[Model], request: Request) -> Steps[Model]:
        return parse((yield from self.send(request)), model)

    def finish(self, user_id: str, task: Task, timeout: float | None = WAIT_SECONDS) -> Steps[Task]:
        left, pause = _countdown(timeout), _FIRST_POLL
        while task.status in ("queued", "running") and (seconds := left()) > 0:
            yield min(pause, seconds)
            pause = min(_LONGEST_POLL, 1.5 * pause)
            task = yield from self.fetch(Task, read(at(user_id, "tasks", task.task_id)))
        if task.status != "completed":
            raise errors.unfinished(task)
        return task

    def settle(self, user_id: str, model: type[Model], request: Request) -> Steps[Model]:
        """A write that outlasts its request answers with a task. Once that ends, the same write gives its result."""
        response = yield from self.send(request)
        if response.status_code == HTTPStatus.ACCEPTED:
            yield from self.finish(user_id, parse(response, Task))
            response = yield from self.send(request)
        return parse(response, model)


def _given(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _encode(body: Mapping[str, object]) -> bytes:
    try:
        encoded = as_json(_given(body)).encode()
    except ValueError as error:
        raise errors.BadInput(f"the request cannot be written as JSON: {error}") from None
    if len(encoded) > MAX_BODY_BYTES:
        raise errors.BadInput(f"a request must have at most {MAX_BODY_BYTES:,} bytes, and this has {len(encoded):,}")
    return encoded


def _pause_before_retry(outcome: Outcome, attempt: int) -> float | None:
    backoff = min(_LONGEST_BACKOFF, _FIRST_BACKOFF * 2.0**attempt) * random.uniform(0.5, 1)
    if isinstance(outcome, httpx.RequestError):
        return backoff
    asked = outcome.headers.get("Retry-After", "")
    seconds = float(asked) if asked.isdecimal() else 0
    return seconds + backoff if outcome.status_code in _WORTH_RETRYING and seconds <= _LONGEST_RETRY_AFTER else None


def _countdown(seconds: float | None) -> Callable[[], float]:
    deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
    return lambda: deadline - time.monotonic()
