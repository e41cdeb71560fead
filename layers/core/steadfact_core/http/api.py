"""Powertools' REST resolver, with this service's identity, limits and errors."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import timedelta
from hashlib import blake2b
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import unquote

from aws_lambda_powertools.event_handler import APIGatewayRestResolver, Response
from aws_lambda_powertools.event_handler.openapi.exceptions import RequestValidationError
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEvent
from aws_lambda_powertools.utilities.typing import LambdaContext
from pydantic import BaseModel
from pydantic_core import from_json, to_json

from steadfact_core.domain.errors import BadInput, Forbidden, NotFound, Refusal, TooLarge, Unauthenticated, Unavailable
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.tasks import Ticket
from steadfact_core.http import cors
from steadfact_core.http.guards import UnreadInputGuard, fits_lambda
from steadfact_core.http.problems import describe, problem, status_of
from steadfact_core.observability import log_failure
from steadfact_core.schemas.events import Identity
from steadfact_core.schemas.fields import MAX_NAME_CHARS
from steadfact_core.schemas.replies import Task
from steadfact_core.service import service_for, settings_for
from steadfact_core.usecases.call import Call, Project

Event = Mapping[str, Any]
Handler = TypeVar("Handler", bound=Callable[..., Any])

USER = "/v1/users/<user_id>"
_TIME_LIMIT = timedelta(seconds=25)
"""API Gateway gives up after 29 seconds."""
_TIME_TO_REPLY = timedelta(seconds=2)
_MAX_NESTING = 200
"""Where the JSON parser stops."""


class Api(APIGatewayRestResolver):
    """Like the Lambda container that it is made for, it serves one request at a time."""

    def __init__(self) -> None:
        super().__init__(
            enable_validation=True,
            response_validation_error_http_code=HTTPStatus.INTERNAL_SERVER_ERROR,
            serializer=lambda reply: to_json(reply).decode(),
            json_body_deserializer=_parse_json,
        )
        self._guard = UnreadInputGuard()
        self.use([self._guard.check])
        self.exception_handler(Exception)(self._on_error)
        self.not_found(lambda _: self._on_error(NotFound("there is no such route")))

    def route(self, rule: str, method: Any, *args: Any, **options: Any) -> Callable[[Handler], Handler]:
        register = super().route(rule, method, *args, **options)

        def guarded(handler: Handler) -> Handler:
            self._guard.learn(method, rule, handler)
            return register(handler)

        return guarded

    def resolve(self, event: Event, context: LambdaContext) -> dict[str, Any]:
        # Every body is JSON, whatever it is called: `curl -d` calls it a form.
        headers = {name.lower(): value for name, value in (event.get("headers") or {}).items()}
        event = {**event, "headers": headers | {"content-type": "application/json"}, "multiValueHeaders": None}
        # Unless a resolver has these two public attributes of its own, it shares them with all in the process.
        self.current_event = APIGatewayProxyEvent(event, _parse_json)
        self.lambda_context = context
        origins = settings_for(context).allowed_origins
        if cors.is_preflight(event["httpMethod"], headers):
            result = _proxy_result(cors.preflight(headers, origins))
        else:
            result = super().resolve(event, context)
        if not fits_lambda(result["body"] or ""):
            result = _proxy_result(self._on_error(TooLarge("the reply would be past 6 MB: ask for less at once")))
        result["multiValueHeaders"] |= {name: [value] for name, value in cors.reply_headers(headers, origins).items()}
        return result

    def call(self, user_id: str) -> Call:
        """The request, on behalf of the user in its path."""
        return self.call_for(unquote(user_id, errors="strict"))

    def call_for(self, user_id: str) -> Call:
        identity = self._identity()
        if identity.subject and user_id not in ("me", identity.subject):
            raise Forbidden("this token may act only for its own user")
        user_id = identity.subject or user_id
        spaces = frozenset(json.loads(identity.spaces)) if identity.subject else None
        return replace(self._call(Owner.of(identity.project, user_id), user_id), spaces=spaces)

    def call_about(self, item_id: str) -> Call:
        """The request, on behalf of the user to whom a memory's or a task's id points."""
        identity = self._identity()
        owner = Owner.holding(identity.project, item_id)
        if identity.subject and owner != Owner.of(identity.project, identity.subject):
            raise NotFound("there is nothing with this id")
        return self._call(owner, identity.subject or None)

    def project(self) -> Project:
        """The request, on behalf of a whole project."""
        if (identity := self._identity()).subject:
            raise Forbidden("this route takes a project key, and this token may act only for its own user")
        return Project(service_for(self.lambda_context), identity.project)

    def reply(self, model: BaseModel, status: int = HTTPStatus.OK) -> Response[Any]:
        return Response(int(status), "application/json", model)

    def task_reply(self, task: Task, *, waited: bool) -> Response[Task]:
        has_ended = task.status in ("completed", "failed")
        return self.reply(task, HTTPStatus.OK if waited and has_ended else HTTPStatus.ACCEPTED)

    def refuse(self, status: HTTPStatus, detail: str) -> Response[Any]:
        return problem(status, detail)

    def _identity(self) -> Identity:
        found = self.current_event.request_context.get("authorizer") or {}
        if "project" not in found:
            raise Unauthenticated("the request did not pass through the authorizer")
        identity = Identity.model_validate(found)
        if identity.subject and identity.expires <= service_for(self.lambda_context).clock.now().timestamp():
            raise Unauthenticated("the token has expired")
        return identity

    def _call(self, owner: Owner, user_id: str | None) -> Call:
        service = service_for(self.lambda_context)
        now = service.clock.now()
        left = timedelta(milliseconds=self.lambda_context.get_remaining_time_in_millis()) - _TIME_TO_REPLY
        return Call(service, owner, now, now + min(left, _TIME_LIMIT), self._ticket(), user_id)

    def _ticket(self) -> Ticket | None:
        event = self.current_event
        if not (key := event.headers.get("idempotency-key")):
            return None
        # The same request, however another try spaces its JSON, orders its fields or encodes its path.
        path = [unquote(each) for each in event.path.rstrip("/").split("/")]
        request = json.dumps([event.http_method, path, event.query_string_parameters, event.json_body], sort_keys=True)
        # The request's digest is keyed by what only the caller keeps, so it cannot confirm a guess at deleted text.
        secret = blake2b(key.encode()).digest()
        digest = blake2b(request.encode(), key=secret, digest_size=16).digest()
        return Ticket(blake2b(secret, digest_size=16).digest(), digest)

    def _on_error(self, error: Exception) -> Response[Any]:
        if isinstance(error, RequestValidationError):
            return self.refuse(HTTPStatus.UNPROCESSABLE_ENTITY, describe(error.errors()))
        if isinstance(error, UnicodeDecodeError):
            return self.refuse(HTTPStatus.BAD_REQUEST, "the body and the path must be UTF-8")
        if isinstance(error, Unavailable) or not isinstance(error, Refusal):
            log_failure("a request failed", error, request_id=self.lambda_context.aws_request_id)
        if isinstance(error, Refusal):
            return self.refuse(status_of(error), str(error))
        detail = f"something went wrong; the log has it under {self.lambda_context.aws_request_id}"
        return self.refuse(HTTPStatus.INTERNAL_SERVER_ERROR, detail)


def segment(encoded: str) -> str:
    """A REST API leaves the path encoded, so that `a%2Fb` is one segment. It is decoded once, here."""
    decoded = unquote(encoded, errors="strict")
    if len(decoded) > MAX_NAME_CHARS:
        raise BadInput(f"an id in the path must have at most {MAX_NAME_CHARS} characters")
    return decoded


def _proxy_result(response: Response[Any]) -> dict[str, Any]:
    body = response.body if isinstance(response.body, str) else to_json(response.body).decode()
    headers = {name: [value] for name, value in response.headers.items()}
    return {"statusCode": response.status_code, "multiValueHeaders": headers, "body": body, "isBase64Encoded": False}


def _parse_json(body: str) -> Any:
    try:
        return from_json(body.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}"), allow_inf_nan=False)
    except ValueError as error:
        cause = str(error).replace("recursion limit exceeded", f"it must be nested at most {_MAX_NESTING} deep")
        raise BadInput(f"the body is not valid JSON: {cause}") from None
