"""Memories as a LangGraph store: a namespace is a user, and an item is a memory."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from langgraph.store.base import BaseStore, GetOp, InvalidNamespaceError, Op, PutOp, Result, SearchItem, SearchOp

from steadfact.client import BadInput, Memory, NotFound, Steadfact
from steadfact.turns import blocking, is_in_use

_USER = "{user_id}"
_FORMAT = "langgraph_format"
"""Always in the metadata, since a write with none would leave the previous value's fields in place."""


class SteadfactStore(BaseStore):
    """`store.put(("memories", "kim"), "city", {"text": "I live in Leeds."})` writes kim's memory with that key."""

    def __init__(
        self, client: Steadfact, namespace: tuple[str, ...] = ("memories", _USER), *, text_field: str = "text"
    ) -> None:
        """`namespace` is the shape of every namespace. `text_field` is the field of a value that holds its words."""
        if isinstance(namespace, str) or namespace.count(_USER) != 1:
            raise InvalidNamespaceError(f'namespace must be a tuple in which one label is "{_USER}"')
        self._client, self._shape, self._text_field = blocking(client), tuple(namespace), text_field

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _run(self, op: Op) -> Result:
        match op:
            case GetOp():
                memory = self._find(self._user(op.namespace), op.key)
                return self._item(op.namespace, memory) if memory and is_in_use(memory) else None
            case SearchOp():
                return list(self._search(self._user(op.namespace_prefix), op))
            case PutOp(value=None):
                self._delete(self._user(op.namespace), op.key)
            case PutOp():
                self._put(self._user(op.namespace), op)
            case _:
                raise NotImplementedError("list_namespaces is not supported: the client has list_users")
        return None

    def _user(self, namespace: tuple[str, ...]) -> str:
        at = self._shape.index(_USER)
        if len(namespace) != len(self._shape) or (*namespace[:at], _USER, *namespace[at + 1 :]) != self._shape:
            raise InvalidNamespaceError(f"a namespace must have the shape {self._shape}: each user has exactly one")
        return namespace[at]

    def _find(self, user_id: str, key: str) -> Memory | None:
        """A memory that was learnt in conversation has no key, and goes by its id."""
        found = list(self._client.list_memories(user_id, key=key)) if key else []
        if not found and key.startswith("mem_"):
            with suppress(NotFound):
                found = [self._client.get_memory(user_id, key)]
        return next((memory for memory in found if memory.visibility == "user"), None)

    def _put(self, user_id: str, op: PutOp) -> None:
        fields = dict(op.value or {})
        if not isinstance(text := fields.pop(self._text_field, None), str):
            raise BadInput(f'a value must hold its words in "{self._text_field}", which is the store\'s text_field')
        if op.ttl is not None:
            raise NotImplementedError("ttl is not supported")
        if op.index not in (None, [self._text_field]):
            raise NotImplementedError(f'index is not supported: "{self._text_field}" alone is always searchable')
        if _FORMAT in fields:
            raise BadInput(f'a value must not have the field "{_FORMAT}"')
        named = self._find(user_id, op.key) if op.key.startswith("mem_") else None
        if named and named.key is None:
            if fields != _fields(named):
                raise NotImplementedError(f'only "{self._text_field}" can change in a memory that has no key')
            self._client.edit_memory(user_id, named.id, text=text)
        else:
            key = named.key if named else op.key
            self._client.add_memory(user_id, text, source="langgraph", key=key, metadata={**fields, _FORMAT: 1})

    def _delete(self, user_id: str, key: str) -> None:
        if memory := self._find(user_id, key):
            with suppress(NotFound):  # someone else was quicker
                self._client.delete_memory(user_id, memory.id)

    def _search(self, user_id: str, op: SearchOp) -> Iterator[SearchItem]:
        wanted, end = self._equalities(op.filter or {}), op.offset + op.limit
        if not (op.query and op.limit):
            shared = filter(is_in_use, self._client.list_memories(user_id, status="active"))
            fitting = (m for m in shared if _has(m, wanted))
            yield from (self._item(op.namespace_prefix, memory) for memory in islice(fitting, op.offset, end))
            return
        hits = self._client.search(user_id, op.query, limit=end, types=["memory"], filter={"metadata": wanted})
        for hit in hits[op.offset :]:
            with suppress(NotFound):  # deleted since the search
                if is_in_use(memory := self._client.get_memory(user_id, hit.id)):
                    yield self._item(op.namespace_prefix, memory, hit.score)

    def _equalities(self, conditions: Mapping[str, Any]) -> dict[str, Any]:
        if self._text_field in conditions:
            raise NotImplementedError(f'a filter on "{self._text_field}" is not supported: give a query')
        for condition in conditions.values():
            if isinstance(condition, dict) and list(condition) != ["$eq"]:
                operator = next((name for name in condition if name.startswith("$") and name != "$eq"), "nesting")
                raise NotImplementedError(f"a filter supports only equality, not {operator}")
        return {name: each["$eq"] if isinstance(each, dict) else each for name, each in conditions.items()}

    def _item(self, namespace: tuple[str, ...], memory: Memory, score: float | None = None) -> SearchItem:
        assert memory.active
        value = {**_fields(memory), self._text_field: memory.active.text}
        created_at = min(version.recorded_at for version in memory.versions)
        return SearchItem(namespace, memory.key or memory.id, value, created_at, memory.active.recorded_at, score)


def _fields(memory: Memory) -> dict[str, Any]:
    return {name: value for name, value in memory.metadata.items() if name != _FORMAT}


def _has(memory: Memory, wanted: Mapping[str, Any]) -> bool:
    return wanted.items() <= memory.metadata.items()
