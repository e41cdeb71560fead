"""One user's memory as a store of Strands' `MemoryManager`."""

import asyncio
from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from strands.memory import AddMessagesContext, ExtractionConfig, MemoryEntry, MemoryStore, SearchOptions
from strands.types.content import Message

from steadfact.client import Hit, Memory, Steadfact
from steadfact.strands.content import text_of
from steadfact.turns import blocking, chat_message, checked_user
from steadfact_core.schemas.fields import MAX_MESSAGES


class SteadfactStore(MemoryStore):
    """`Agent(memory_manager=MemoryManager([SteadfactStore(client, "kim")]))`."""

    def __init__(
        self,
        client: Steadfact,
        user_id: str,
        *,
        agent_id: str | None = None,
        conversation_id: str | None = None,
        name: str = "steadfact",
        description: str | None = "The user's lasting facts and preferences, and their earlier conversations.",
        max_search_results: int | None = 10,
        writable: bool = True,
        extraction: ExtractionConfig | bool | None = None,
    ) -> None:
        """The arguments from `name` on are Strands' own. With `extraction`, messages go to `conversation_id`."""
        self._client, self._user_id, self._agent_id = blocking(client), checked_user(user_id), agent_id
        self._run_id = uuid4().hex
        self._conversation_id = conversation_id or self._run_id
        self.name, self.description, self.max_search_results = name, description, max_search_results
        self.writable, self.extraction = writable, extraction

    async def search(self, query: str, options: SearchOptions | None = None) -> list[MemoryEntry]:
        limit = (options or {}).get("max_search_results", self.max_search_results)
        hits = await asyncio.to_thread(self._client.search, self._user_id, query, limit=limit, agent_id=self._agent_id)
        return [MemoryEntry(_worded(hit), metadata=hit.model_dump(include={"type", "id", "score"})) for hit in hits]

    async def add(self, content: str, metadata: dict[str, Any] | None = None) -> Memory:
        """Raises `NotAdmitted` for what is not lasting, or contradicts a memory without saying that it has changed."""
        return await asyncio.to_thread(
            self._client.add_memory,
            self._user_id,
            content,
            source="strands",
            agent_id=self._agent_id,
            metadata=metadata,
        )

    async def add_messages(self, messages: list[Message], context: AddMessagesContext | None = None) -> None:
        numbers: Sequence[object] = (context and context.sequence_numbers) or [uuid4().hex for _ in messages]
        said = [
            chat_message(self._conversation_id, [self._run_id, number], message["role"], text)
            for number, message in zip(numbers, messages, strict=True)
            if (text := text_of(message)).strip()
        ]
        for start in range(0, len(said), MAX_MESSAGES):
            await asyncio.to_thread(
                self._client.add,
                self._user_id,
                said[start : start + MAX_MESSAGES],
                conversation_id=self._conversation_id,
                agent_id=self._agent_id,
            )


def _worded(hit: Hit) -> str:
    """The manager injects an entry's content alone, so that must say how far it can be trusted."""
    if hit.type == "memory":
        return f"{hit.text} (Since disputed, so confirm it.)" if hit.contested_by else hit.text
    said = f"On {hit.said_at.date()}, the {hit.role} said: {hit.text}"
    return f"{said} (This has since changed.)" if hit.superseded else said
