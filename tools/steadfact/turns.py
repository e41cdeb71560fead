"""What an agent's hook does in any framework: recall for a turn, shorten its tool history, and record it."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal

from pydantic import BaseModel

from steadfact.client import BadInput, Conflict, Steadfact, SteadfactError
from steadfact_core.schemas.fields import MAX_MESSAGE_CHARS
from steadfact_judge.planner import BadHistory, Format, Plan, Planner, fetch_tool

FETCH_DESCRIPTION: str = fetch_tool("anthropic")["description"]
NO_SUCH_EXCHANGE = "The history holds no exchange with that exchange_id."

_log = logging.getLogger("steadfact")


def blocking(client: Steadfact) -> Steadfact:
    """An `AsyncSteadfact` belongs to one event loop, and a framework may start a new one for each call."""
    if not isinstance(client, Steadfact):
        raise TypeError(f"client must be a Steadfact, which serves async code too, not {type(client).__name__}")
    return client


def checked_user(user_id: object) -> str:
    if not isinstance(user_id, str) or not user_id:
        raise BadInput("user_id must be text that is not empty")
    return user_id


def chat_message(conversation_id: str, own_id: object, role: str, text: str) -> dict[str, str]:
    """Its id makes a resend harmless. A framework's own may recur in another conversation, or with edited text."""
    digest = sha256(json.dumps([conversation_id, own_id, role, text]).encode()).hexdigest()
    return {"id": digest[:32], "role": role, "content": text, "chat_time": datetime.now().astimezone().isoformat()}


class Turn(BaseModel):
    user_id: str
    conversation_id: str
    messages: list[dict[str, str]]


class Notes(BaseModel):
    """What a hook keeps in the agent's saved state. It never holds what was recalled."""

    format: Literal[1] = 1
    exchanges: list[str] = []
    archived: list[str] = []
    unrecorded: list[Turn] = []

    def hear(self, user_id: str, conversation_id: str, own_id: object, role: str, text: str) -> None:
        """An answer joins its question, so that a request to forget also reaches an answer that repeats the fact."""
        if not text.strip():
            return
        message = chat_message(conversation_id, own_id, role, text)
        last = self.unrecorded[-1] if self.unrecorded else None
        if role == "assistant" and last and (last.user_id, last.conversation_id) == (user_id, conversation_id):
            last.messages.append(message)
        else:
            self.unrecorded.append(Turn(user_id=user_id, conversation_id=conversation_id, messages=[message]))


@dataclass(frozen=True)
class Hook:
    """Each method blocks, and updates the notes that it is given."""

    client: Steadfact
    agent_id: str | None
    shortens: bool
    max_tool_chars: int | None
    strict: bool

    def __post_init__(self) -> None:
        blocking(self.client)
        if self.max_tool_chars is not None and (self.max_tool_chars < 0 or not self.shortens):
            raise BadInput("max_tool_chars must be zero or more, and does not go with shorten=False")

    def recall(self, user_id: str, conversation_id: str, question: str) -> str:
        query = question.strip()[:MAX_MESSAGE_CHARS] or "?"  # standing preferences apply to a bare picture too
        try:
            return self.client.context(user_id, query, conversation_id=conversation_id, agent_id=self.agent_id).prompt
        except SteadfactError as error:
            self._fail("nothing was recalled", error)
            return ""

    def record(self, notes: Notes) -> None:
        while notes.unrecorded:
            turn = notes.unrecorded.pop(0)
            try:
                self.client.add(
                    turn.user_id, turn.messages, conversation_id=turn.conversation_id, agent_id=self.agent_id
                )
            except (BadInput, Conflict) as error:  # it would be refused for ever, and hold up the turns behind it
                self._fail("a turn was refused", error)
            except SteadfactError as error:
                notes.unrecorded.insert(0, turn)
                self._fail("a turn will be recorded with the next", error)
                return

    def shorten(
        self, notes: Notes, messages: Sequence[Mapping[str, Any]], format: Format
    ) -> Sequence[Mapping[str, Any]]:
        """As many messages, with placeholders for archived results. The agent's own history is the archive."""
        if not self.shortens:
            return messages
        previous = Plan(tuple(notes.exchanges), dict.fromkeys(notes.archived, "It was archived before."))
        try:
            short = Planner().shorten(
                messages, format, budget=self.max_tool_chars, placeholders=True, previous=previous
            )
        except BadHistory as error:
            self._fail("the tool history was sent whole", error)
            return messages
        present = {entry.exchange_id for entry in short.history}  # the framework may have trimmed the rest
        notes.exchanges = [each for each in short.plan.ids if each in present]
        notes.archived = [each for each in short.plan.archived if each in present]
        return short.messages

    def _fail(self, consequence: str, error: Exception) -> None:
        if self.strict:
            raise error
        _log.warning("%s: %s", consequence, error)
