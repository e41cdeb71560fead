"""What a model can do with the memory."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any, Literal
from uuid import uuid4

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field, StrictBool

from steadfact.client import Hit, Memory, Steadfact
from steadfact.turns import is_in_use

Reply = dict[str, Any]
Space = Annotated[Literal["user", "project"], Field(description="The user's own memory, or this project's.")]

_PAST_MESSAGES = 10
_HELD_SHOWN = 20
_LISTED = 50
_UNNAMED = "saved-"
"""Starts the key of what was saved without one. A write with a key is explicit, and the judge cannot turn it away."""


class Tools:
    """The model reads these docstrings."""

    def __init__(self, client: Steadfact, user_id: str, space: str | None) -> None:
        self._client, self._user_id, self._space = client, user_id, space
        self._conversation_id = f"mcp-{uuid4().hex}"

    def remember(
        self, text: Annotated[str, Field(description='The user\'s own words, in the first person: "I live in Leeds."')]
    ) -> Reply:
        """Store what the user said about themselves, and learn what became of each statement.

        A stated change replaces the old memory, which stays in its history. A contradiction or a doubtful statement
        is held: ask the user, then call review. A clear request to forget something is carried out.
        """
        task = self._client.add(self._user_id, text, conversation_id=self._conversation_id, wait=True)
        shown = {"text", "outcome", "reason", "memory_id", "version"}
        return {"decisions": [each.model_dump(include=shown, exclude_none=True) for each in task.decisions]}

    def save(
        self,
        text: Annotated[str, Field(description='One statement that stands alone: "Run the tests with make test."')],
        key: Annotated[str, Field(description='Its subject, as in "test-command". Reuse it to replace the text.')] = "",
        space: Space = "user",
    ) -> Reply:
        """Store a lesson or a convention as it is written, for later sessions.

        Give a key to whatever may change. The text that it replaces stays in the memory's history.
        """
        owner = self._owner(space)
        if not key and (same := next((each for each in self._active(owner) if _text(each) == text.strip()), None)):
            return _memory(same)
        return _memory(self._client.add_memory(owner, text, source="mcp", key=key or _UNNAMED + uuid4().hex[:8]))

    def recall(
        self,
        query: Annotated[str, Field(description="The task or question at hand.")],
        past_messages: Annotated[bool, Field(description="Also search all that was said, current or not.")] = False,
    ) -> Reply:
        """Find what is known about the user that applies to a task now, most important first.

        `always` holds preferences that apply to every task, `profile` what else matters about the user, such as their
        health, and `history` passages of past conversations. Act on any `notices`. If nothing applies, ask the user
        rather than guess.
        """
        also = [self._space] if self._space else None
        context = self._client.context(self._user_id, query, conversation_id=self._conversation_id, also=also)
        parts = {"applies": context.items, "always": context.standing, "profile": context.profile}
        found = {part: [hit for hit in hits if not hit.owner] for part, hits in parts.items()}
        found["history"] = context.history
        if self._space:
            found["project"] = [hit for hits in parts.values() for hit in hits if hit.owner]
        if past_messages:
            found["past_messages"] = self._client.search(self._user_id, query, types=["message"], limit=_PAST_MESSAGES)
        notices = [notice.model_dump(exclude_defaults=True) for notice in context.notices]
        return {part: list(map(_hit, hits)) for part, hits in found.items()} | {"notices": notices}

    def profile(self) -> Reply:
        """What is known of the user, and of this project, for no task in particular. The most important comes first."""
        owners = {"user": self._user_id, "project": self._space}
        return {name: list(map(_hit, self._client.profile(owner).profile)) for name, owner in owners.items() if owner}

    def list_memories(self, space: Space = "user", offset: Annotated[int, Field(ge=0)] = 0) -> Reply:
        """List the memories in use, oldest first, with their keys. Pass `next_offset` back for more."""
        found = list(islice(self._active(self._owner(space)), offset, offset + _LISTED + 1))
        next_offset = offset + _LISTED if len(found) > _LISTED else None
        return {"memories": list(map(_memory, found[:_LISTED])), "next_offset": next_offset}

    def correct(
        self,
        memory_id: Annotated[str, Field(description="From recall.")],
        text: Annotated[str, Field(description="The whole corrected statement, in the first person.")],
        space: Space = "user",
    ) -> Reply:
        """Replace a memory that the user says is wrong. The old text stays in its history."""
        return _memory(self._client.edit_memory(self._owner(space), memory_id, text=text))

    def forget(
        self,
        query: Annotated[str, Field(description='What the user asked, such as "Forget my address."')] = "",
        memory_ids: Annotated[tuple[str, ...], Field(description="From a preview, or from recall.")] = (),
        message_ids: Annotated[tuple[str, ...], Field(description="From recall's past_messages.")] = (),
        space: Space = "user",
    ) -> Reply:
        """Preview with a query, or delete for good by ids.

        A query deletes nothing: it lists the memories that it names. Once the user has agreed, call again with their
        ids. That removes every version, and the sentences that stated them, and cannot be undone.
        """
        if bool(query) == bool(memory_ids or message_ids):
            raise ToolError("give either query, to preview, or ids, to delete")
        if query:
            preview = self._client.preview_forget(self._owner(space), query)
            shared = [each for each in preview.memories if each.visibility == "user"]
            return {"deleted": None, "would_delete": list(map(_memory, shared))}
        receipt = self._client.forget(self._owner(space), memory_ids=memory_ids, message_ids=message_ids)
        return {"deleted": receipt.model_dump(include={"memories", "versions", "messages", "sentences"})}

    def review(
        self, memory_id: str = "", version: int | None = None, accept: StrictBool | None = None, space: Space = "user"
    ) -> Reply:
        """With no arguments, list the statements that are held because they are doubtful or contradict a memory.

        To settle one as the user decides, give its memory_id, its version and accept.
        """
        if memory_id and version is not None and accept is not None:
            return _memory(self._client.resolve(self._owner(space), memory_id, version, accept=accept))
        if memory_id or version is not None or accept is not None:
            raise ToolError("give all of memory_id, version and accept, or none of them")
        listed = self._client.list_memories(self._owner(space), status="held")
        held = [each for each in listed if each.visibility == "user"]
        return {"memories": list(map(_memory, held[:_HELD_SHOWN])), "more": len(held[_HELD_SHOWN:])}

    def _owner(self, space: Space) -> str:
        if space == "user":
            return self._user_id
        if self._space is None:
            raise ToolError("there is no project's space: the server was started without --space or --repo")
        return self._space

    def _active(self, owner: str) -> Iterator[Memory]:
        return (each for each in self._client.list_memories(owner, status="active") if is_in_use(each))


def _hit(hit: Hit) -> Reply:
    subject = {"about": hit.title} if hit.title else {"replaces_what_was_said_about": hit.about}
    notes = {**subject, "key": hit.key, "role": hit.role, "speaker": hit.speaker}
    notes["in_reply_to"] = hit.in_reply_to
    doubts = {"disputed": bool(hit.contested_by), "superseded": hit.superseded}
    shown = {"type": hit.type, "id": hit.id, "text": hit.text, "said_on": hit.said_at.date().isoformat()}
    return shown | {name: value for name, value in (notes | doubts).items() if value}


def _memory(memory: Memory) -> Reply:
    held = [each.model_dump(include={"version", "text", "reason"}) for each in memory.versions if each.status == "held"]
    return {"memory_id": memory.id, "key": memory.key, "text": _text(memory), "held": held}


def _text(memory: Memory) -> str | None:
    return memory.active.text if memory.active else None
