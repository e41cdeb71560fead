from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import RootModel

from steadfact.client.drivers import listing, operation
from steadfact.client.steps import Caller, Pages, Steps, at, read
from steadfact_core.schemas.replies import (
    Assessment,
    Context,
    Hit,
    Memory,
    MemoryPage,
    Message,
    MessagePage,
    Results,
    UserProfile,
)
from steadfact_core.schemas.requests import Part


class Recalling:
    _api: Caller

    @operation
    def context(
        self,
        user_id: str,
        query: str,
        *,
        conversation_id: str | None = None,
        scope_id: str | None = None,
        agent_id: str | None = None,
        max_chars: int | None = None,
        chat_time: datetime | str | None = None,
        include: Sequence[Part] | None = None,
        filter: Mapping[str, Any] | None = None,
        also: Sequence[str] | None = None,
        at_revision: int | None = None,
    ) -> Steps[Context]:
        """What applies to this task, now. Its `prompt` goes before a model call."""
        where = {"conversation_id": conversation_id, "scope_id": scope_id, "agent_id": agent_id}
        what = {"max_chars": max_chars, "include": include, "filter": filter, "also": also}
        body = {"query": query, **where, **what, "chat_time": chat_time, "at_revision": at_revision}
        return self._api.fetch(Context, read(at(user_id, "context"), body))

    @operation
    def profile(self, user_id: str, *, agent_id: str | None = None, max_chars: int | None = None) -> Steps[UserProfile]:
        """What is known of the user, by category, for no task in particular."""
        return self._api.fetch(UserProfile, read(at(user_id, "profile", agent_id=agent_id, max_chars=max_chars)))

    @operation
    def search(
        self,
        user_id: str,
        query: str,
        *,
        limit: int | None = None,
        types: Sequence[Literal["memory", "message"]] | None = None,
        filter: Mapping[str, Any] | None = None,
        as_of: datetime | str | None = None,
        conversation_id: str | None = None,
        agent_id: str | None = None,
        also: Sequence[str] | None = None,
        rerank: bool = False,
        explain: bool = False,
    ) -> Steps[list[Hit]]:
        """Finds memories and messages, best first."""
        body = {
            "query": query,
            "limit": limit,
            "types": types,
            "filter": filter,
            "as_of": as_of,
            "conversation_id": conversation_id,
            "agent_id": agent_id,
            "also": also,
            "rerank": rerank,
            "explain": explain,
        }
        return (yield from self._api.fetch(Results, read(at(user_id, "search"), body))).results

    @operation
    def get_memory(self, user_id: str, memory_id: str) -> Steps[Memory]:
        """A memory with all its versions."""
        return self._api.fetch(Memory, read(at(user_id, "memories", memory_id)))

    @operation
    def get_message(self, user_id: str, message_id: str) -> Steps[Message]:
        """A message, with what became of each of its statements."""
        return self._api.fetch(Message, read(at(user_id, "messages", message_id)))

    @listing
    def list_memories(
        self,
        user_id: str,
        *,
        status: Literal["active", "superseded", "held", "rejected"] | None = None,
        key: str | None = None,
    ) -> Pages[Memory]:
        """In the order first stored. `status` picks the memories that have such a version."""

        def page(cursor: str | None) -> Steps[tuple[list[Memory], str | None]]:
            target = at(user_id, "memories", status=status, key=key, cursor=cursor)
            found = yield from self._api.fetch(MemoryPage, read(target))
            return found.memories, found.cursor

        return page

    @listing
    def list_messages(self, user_id: str, *, conversation_id: str | None = None) -> Pages[Message]:
        """In the order said."""

        def page(cursor: str | None) -> Steps[tuple[list[Message], str | None]]:
            target = at(user_id, "messages", conversation_id=conversation_id, cursor=cursor)
            found = yield from self._api.fetch(MessagePage, read(target))
            return found.messages, found.cursor

        return page

    @listing
    def export(self, user_id: str) -> Pages[dict[str, Any]]:
        """Everything that is stored about the user, in pages. They stay plain JSON, so that nothing is lost."""

        def page(cursor: str | None) -> Steps[tuple[list[dict[str, Any]], str | None]]:
            found = yield from self._api.fetch(RootModel[dict[str, Any]], read(at(user_id, "export", cursor=cursor)))
            return [found.root], found.root.get("cursor")

        return page

    @operation
    def assess(
        self,
        user_id: str,
        text: str,
        *,
        source: str = "api",
        existing: Sequence[Mapping[str, Any]] | None = None,
        criteria: Sequence[Mapping[str, Any]] | None = None,
        agent_id: str | None = None,
    ) -> Steps[Assessment]:
        """Whether a statement would be admitted beside `existing`, or the user's memories. It stores nothing."""
        candidate = {"text": text, "source": source}
        body = {"candidate": candidate, "existing": existing, "criteria": criteria, "agent_id": agent_id}
        return self._api.fetch(Assessment, read(at(user_id, "assess"), body))

    @operation
    def ping(self) -> Steps[None]:
        """Raises unless the service is up. It does not check the key."""
        yield from self._api.send(read("health"))
