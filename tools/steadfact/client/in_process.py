"""The service inside the caller's process: httpx hands each request straight to the local gateway."""

import asyncio
import atexit
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from sqlite3 import DatabaseError

import httpx

from steadfact.client.errors import BadInput, Unavailable
from steadfact.local.gateway import Gateway
from steadfact.local.runtime import Runtime, local_settings
from steadfact.local.stores import folder_store
from steadfact_core.backends import StoredKey
from steadfact_core.domain import errors
from steadfact_core.models import Models
from steadfact_core.observability import logger
from steadfact_core.service import Service
from steadfact_models import ModelUnavailable
from steadfact_models.catalog import MODELS
from steadfact_models.integrity import is_damaged

URL = "http://in-process.invalid"


class InProcess(httpx.BaseTransport, httpx.AsyncBaseTransport):
    def __init__(self, gateway: Gateway, on_close: Callable[[], object] = lambda: None) -> None:
        self._gateway, self._on_close = gateway, on_close

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        reply = self._gateway.send(request.method, request.url.raw_path.decode(), request.headers, request.content)
        return httpx.Response(reply.status, headers=reply.headers, content=reply.body)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        return await asyncio.to_thread(self.handle_request, request)

    def close(self) -> None:
        self._on_close()

    async def aclose(self) -> None:
        await asyncio.to_thread(self._on_close)


class _PassingKeys:
    """Keys that end with the process, so that not even a crash leaves one in the folder."""

    def __init__(self) -> None:
        self._keys: dict[str, StoredKey] = {}

    def put(self, key: StoredKey) -> None:
        self._keys[key.digest] = key

    def get(self, digest: str) -> StoredKey | None:
        return self._keys.get(digest)

    def all(self) -> list[StoredKey]:
        return list(self._keys.values())

    def delete(self, digest: str) -> None:
        del self._keys[digest]


def open_folder(folder: Path) -> tuple[InProcess, str]:
    """A transport whose closing stops the service, and a key to it."""
    try:
        settings = local_settings()
    except (errors.BadInput, ValueError) as error:
        raise BadInput(str(error)) from None
    with ExitStack() as opening:
        try:
            store = opening.enter_context(folder_store(folder))
        except (errors.Unavailable, DatabaseError) as error:
            raise Unavailable(f"{folder} cannot be opened: {error}") from error
        runtime = Runtime(store._replace(backend=replace(store.backend, keys=_PassingKeys())), settings)
        make_ready(runtime.service)
        opening.enter_context(runtime.working())
        running = opening.pop_all()
    # A worker that is still inside a model when the interpreter ends would abort the process.
    atexit.register(stop := running.close)
    running.callback(atexit.unregister, stop)
    return InProcess(runtime.gateway, stop), runtime.add_key("in process")


def make_ready(service: Service) -> None:
    """Refuses a judge that cannot work, before any time is spent on the models."""
    try:
        _ = service.models.gate
    except ValueError as error:
        raise BadInput(str(error)) from None
    prepare_models(service.models)


def prepare_models(models: Models) -> None:
    """Whichever are missing or damaged."""
    for model in filter(models.store.holds, MODELS.values()):
        if is_damaged(models.store, model):
            logger.warning(f"the files of the {model.name} model are damaged, so it is prepared again")
            models.store.discard(model)
    if missing := [name for name in MODELS if not models.store.holds(MODELS[name])]:
        from steadfact_models.prepare import prepare  # slow to import

        try:
            prepare(models.store, missing)
        except ModelUnavailable as error:
            raise Unavailable(str(error)) from error
