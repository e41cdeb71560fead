"""Invokes the functions as Lambda does: each copy of a handler serves one event at a time, and is kept warm."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import module_from_spec, spec_from_file_location
from threading import Lock
from types import ModuleType
from typing import Any
from uuid import uuid4

from steadfact.local import bundle
from steadfact_core.service import Service

_warm: defaultdict[str, list[ModuleType]] = defaultdict(list)
_loading = Lock()


@dataclass(frozen=True)
class Context:
    """Lambda's context, with the service that the handler is to use."""

    service: Service
    function_name: str
    ends_at: float
    aws_request_id: str = field(default_factory=lambda: str(uuid4()))

    def get_remaining_time_in_millis(self) -> int:
        return int(1000 * (self.ends_at - time.monotonic()))


class Functions:
    def __init__(self, service_of: Callable[[str], Service]) -> None:
        self._service_of = service_of

    def invoke(self, name: str, event: dict[str, Any]) -> Any:
        try:
            container = _warm[name].pop()
        except IndexError:
            container = load(name)
        try:
            ends_at = time.monotonic() + bundle.functions()[name].timeout
            return container.handler(event, Context(self._service_of(name), name, ends_at))
        finally:
            _warm[name].append(container)


def load(name: str) -> ModuleType:
    """A fresh copy of a function's module."""
    spec = spec_from_file_location(f"steadfact_function_{name.lower()}", bundle.functions()[name].source)
    assert spec and spec.loader  # noqa: PT018
    module = module_from_spec(spec)
    with _loading:
        spec.loader.exec_module(module)
    return module
