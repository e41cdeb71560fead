"""Carries out steps, blocking or awaiting, and types each route's method to suit. So no route is written twice."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, overload

import httpx

from steadfact.client.steps import Outcome, Pages, Request, Result, Steps

Arguments = ParamSpec("Arguments")


class Blocking:
    _http: httpx.Client

    def _run(self, steps: Steps[Result]) -> Result:
        outcome = None
        while True:
            try:
                step = steps.send(outcome)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            outcome = self._take(step)

    def _take(self, step: Request | float) -> Outcome | None:
        if not isinstance(step, Request):
            time.sleep(step)
            return None
        try:
            return self._http.request(step.method, step.target, content=step.body, headers=step.headers)
        except httpx.RequestError as error:
            return error

    def _iterate(self, pages: Pages[Result]) -> Iterator[Result]:
        cursor = None
        while True:
            items, cursor = self._run(pages(cursor))
            yield from items
            if not cursor:
                return


class Awaiting:
    _http: httpx.AsyncClient

    async def _run(self, steps: Steps[Result]) -> Result:
        outcome = None
        while True:
            try:
                step = steps.send(outcome)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            outcome = await self._take(step)

    async def _take(self, step: Request | float) -> Outcome | None:
        if not isinstance(step, Request):
            await asyncio.sleep(step)
            return None
        try:
            return await self._http.request(step.method, step.target, content=step.body, headers=step.headers)
        except httpx.RequestError as error:
            return error

    async def _iterate(self, pages: Pages[Result]) -> AsyncIterator[Result]:
        cursor = None
        while True:
            items, cursor = await self._run(pages(cursor))
            for item in items:
                yield item
            if not cursor:
                return


class operation(Generic[Arguments, Result]):  # noqa: N801 - a decorator, like `property`
    """Makes steps into a plain method of a blocking client, and a coroutine method of an awaiting one."""

    def __init__(self, steps: Callable[Concatenate[Any, Arguments], Steps[Result]]) -> None:
        @wraps(steps)
        def blocking(client: Blocking, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            return client._run(steps(client, *args, **kwargs))

        @wraps(steps)
        async def awaiting(client: Awaiting, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            return await client._run(steps(client, *args, **kwargs))

        self._blocking, self._awaiting = blocking, awaiting

    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[Arguments, Result]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[Arguments, Coroutine[Any, Any, Result]]: ...
    def __get__(self, client: object, owner: type) -> Callable[..., Any]:
        return _bind(self._awaiting if issubclass(owner, Awaiting) else self._blocking, client)


class listing(Generic[Arguments, Result]):  # noqa: N801
    """Makes pages into a method that iterates over their items, and fetches each page when it is reached."""

    def __init__(self, pages: Callable[Concatenate[Any, Arguments], Pages[Result]]) -> None:
        @wraps(pages)
        def iterate(client: Blocking | Awaiting, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> object:
            return client._iterate(pages(client, *args, **kwargs))

        self._iterate = iterate

    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[Arguments, Iterator[Result]]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[Arguments, AsyncIterator[Result]]: ...
    def __get__(self, client: object, owner: type) -> Callable[..., Any]:
        return _bind(self._iterate, client)


def _bind(function: Callable[..., Any], client: object) -> Callable[..., Any]:
    return function if client is None else MethodType(function, client)
