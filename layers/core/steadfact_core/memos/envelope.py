"""MemOS wraps every reply, good or bad, as `{code, message, data}`."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.exceptions import RequestValidationError

from steadfact_core.domain.errors import BadInput
from steadfact_core.http import Api
from steadfact_core.http.problems import describe

BASE = "/api/openmem/v1"

_BAD_FIELD, _EMPTY_FIELD, _UNSUPPORTED = 40000, 40002, 40006
_CODES = {
    HTTPStatus.UNAUTHORIZED: 40132,
    HTTPStatus.FORBIDDEN: 40306,
    HTTPStatus.NOT_FOUND: 40001,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: 40305,
    HTTPStatus.TOO_MANY_REQUESTS: 40309,
    HTTPStatus.INTERNAL_SERVER_ERROR: 50000,
    HTTPStatus.SERVICE_UNAVAILABLE: 50004,
}
_NOT_FOUND_CODES = {"update/memory": 40307, "delete/memory": 40307, "get/status": 50131}
_NAME_SHOWN = 80


class Unsupported(BadInput):
    def __init__(self, feature: str) -> None:
        super().__init__(f"not supported: {feature[:_NAME_SHOWN]}")


class Empty(BadInput):
    pass


class MemosApi(Api):
    def __init__(self) -> None:
        super().__init__()
        self.exception_handler(RequestValidationError)(_invalid)
        self.exception_handler(Empty)(lambda error: _bad_request(_EMPTY_FIELD, error))
        self.exception_handler(Unsupported)(lambda error: _bad_request(_UNSUPPORTED, error))
        self.not_found(
            lambda _: _bad_request(_UNSUPPORTED, Unsupported(f"{self.current_event.http_method} {self._operation}"))
        )

    @property
    def _operation(self) -> str:
        return self.current_event.path.removeprefix(BASE).strip("/")

    def refuse(self, status: HTTPStatus, detail: str) -> Response[Any]:
        code = _CODES.get(status, _BAD_FIELD)
        if status == HTTPStatus.NOT_FOUND:
            code = _NOT_FOUND_CODES.get(self._operation, code)
        return _envelope(status, code, detail)


def ok(data: Mapping[str, Any]) -> Response[Any]:
    """Always 200, even for work that goes on: MemOS's clients take a 202 for a failure."""
    return _envelope(HTTPStatus.OK, 0, "ok", data)


def _invalid(error: RequestValidationError) -> Response[Any]:
    faults = error.errors()
    return _bad_request(_EMPTY_FIELD if faults[0]["type"] in ("missing", "too_short") else _BAD_FIELD, describe(faults))


def _bad_request(code: int, cause: BadInput | str) -> Response[Any]:
    return _envelope(HTTPStatus.BAD_REQUEST, code, str(cause))


def _envelope(status: HTTPStatus, code: int, message: str, data: Mapping[str, Any] | None = None) -> Response[Any]:
    return Response(status.value, "application/json", {"code": code, "message": message, "data": data})
