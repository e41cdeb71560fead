"""The two clients: how each is opened and closed."""

import os
import re
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import httpx

from steadfact.client.drivers import Awaiting, Blocking
from steadfact.client.errors import BadInput
from steadfact.client.routes import Routes
from steadfact.client.steps import Caller
from steadfact.extras import require

Transport = TypeVar("Transport")

DATA_FOLDER = "~/.steadfact"


class _Client(Routes, Generic[Transport]):
    _http_type: type[Any]

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float | None = 35,
        retries: int = 3,
        transport: Transport | None = None,
    ) -> None:
        """`url` and `api_key` default to STEADFACT_URL and STEADFACT_API_KEY. The key may be an end user's JWT.

        `timeout` is in seconds for each attempt. The service answers within 29, even when it is asked to wait.
        """
        headers = {"Authorization": f"Bearer {_checked_key(api_key)}", "Content-Type": "application/json"}
        self._api = Caller(retries)
        self._http = self._http_type(base_url=_checked_url(url), headers=headers, timeout=timeout, transport=transport)

    @classmethod
    def local(cls, folder: str | os.PathLike[str] = DATA_FOLDER) -> Self:
        """Runs the service in this process, on a data folder. The first use on a machine downloads the models."""
        require("local")
        from steadfact.client.in_process import URL, open_folder

        transport: Any
        transport, key = open_folder(Path(folder).expanduser())
        return cls(URL, key, transport=transport)


class Steadfact(_Client[httpx.BaseTransport], Blocking):
    """A project's memories. One client serves all its users, from any number of threads."""

    _http_type = httpx.Client

    @cached_property
    def _closing(self) -> ExitStack:
        return ExitStack()

    def before_closing(self, callback: Callable[[], object]) -> None:
        self._closing.callback(callback)

    def close(self) -> None:
        with closing(self._http):
            self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncSteadfact(_Client[httpx.AsyncBaseTransport], Awaiting):
    """`Steadfact` for asyncio: await each method, and read each listing with `async for`."""

    _http_type = httpx.AsyncClient

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def _checked_url(given: str | None) -> httpx.URL:
    if not (text := (os.environ.get("STEADFACT_URL", "") if given is None else given).strip()):
        raise BadInput("there is no URL: give one, set STEADFACT_URL, or run in process with Steadfact.local()")
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL as error:
        raise BadInput(f"the URL is not valid: {error}") from None
    if url.scheme not in ("http", "https") or not url.host or url.query or url.fragment:
        raise BadInput("the URL must be http:// or https://, a host, and at most a path")
    return url


def _checked_key(given: str | None) -> str:
    # An empty token must not fall back on the environment's project key, which may act for every user.
    if not (key := (os.environ.get("STEADFACT_API_KEY", "") if given is None else given).strip()):
        raise BadInput("there is no API key: give one, or set STEADFACT_API_KEY")
    if not re.fullmatch(r"[ -~]+", key):
        raise BadInput("the API key must be printable ASCII, on one line")
    return key
