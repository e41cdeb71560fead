"""What an agent's hook does in any framework: recall for a turn, shorten its tool history, and record it."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, Literal

from pydantic import BaseModel

from steadfact.client import BadInput, Memory, Steadfact, SteadfactError
from steadfact.outbox import Turn, outbox_of
from steadfact_core.schemas.fields import MAX_MESSAGE_CHARS
from steadfact_core.schemas.requests import Part
from steadfact_judge.planner import BadHistory, Format, Plan, Planner, fetch_tool
from steadfact_judge.planner.thinking import Thinking

FETCH_DESCRIPTION: str = fetch_tool("anthropic")["description"]
NO_SUCH_EXCHANGE = "The history holds no exchange with that exchange_id."

_OTHERS_AT_A_TIME = 5
"""How many other users' waiting turns follow a turn that was recorded. Each delays its reply a little."""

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


def is_in_use(memory: Memory) -> bool:
    """Whether any agent may recall it now."""
    has_expired = memory.expires_at is not None and memory.expires_at <= datetime.now(UTC)
    return memory.active is not None and memory.visibility == "user" and not has_expired


def chat_message(conversation_id: str, own_id: object, role: str, text: str) -> dict[str, str]:
    """Its id makes a resend harmless. A framework's own may recur in another conversation, or with edited text."""
    digest = sha256(json.dumps([conversation_id, own_id, role, text]).encode()).hexdigest()
    return {"id": digest[:32], "role": role, "content": text, "chat_time": datetime.now().astimezone().isoformat()}


class Notes(BaseModel):
    """What a hook keeps in the agent's saved state. It never holds what was recalled."""

    format: Literal[1] = 1
    exchanges: list[str] = []
    archived: list[str] = []
    unrecorded: list[Turn] = []
    bindings: list[str] = []
    """Digests of the last request, which tell whose thinking the model will still accept."""
    block: tuple[str, int] | None = None
    """The digest of what was last recalled, and the position of the message that carried it."""

    def hear(self, user_id: str, conversation_id: str, own_id: object, role: str, text: str) -> None:
        """An answer joins its question, so that a request to forget also reaches an answer that repeats the fact."""
        messages = [
            chat_message(conversation_id, [own_id, number] if number else own_id, role, piece)
            for number, piece in enumerate(_pieces(text))
            if piece.strip()
        ]
        last = self.unrecorded[-1] if self.unrecorded else None
        if role == "assistant" and last and (last.user_id, last.conversation_id) == (user_id, conversation_id):
            last.messages += messages
        elif messages:
            self.unrecorded.append(Turn(user_id=user_id, conversation_id=conversation_id, messages=messages))

    def place(self, prompt: str, questions: Sequence[int]) -> int | None:
        """Which of the questions, given by position, is to carry what was recalled.

        A block that has not changed stays where it is, so that the request only adds to the last. Any other goes in
        the latest question, and the old one is dropped: it may quote what has since been changed or forgotten.
        """
        if not (prompt and questions):
            self.block = None
            return None
        digest = sha256(prompt.encode()).hexdigest()[:16]
        if not (self.block and self.block[0] == digest and self.block[1] in questions):
            self.block = digest, questions[-1]
        return self.block[1]

    def sendable(self, messages: Sequence[Mapping[str, Any]], thinking: Thinking) -> list[Mapping[str, Any]]:
        """A request's messages, without the thinking that followed anything that has changed."""
        request = thinking.sendable(messages, self.bindings)
        self.bindings = list(request.bindings)
        return request.messages


def _pieces(text: str) -> Iterator[str]:
    """Text that is too long for one message is cut at a paragraph, or else a line, or else a word."""
    while len(text) > MAX_MESSAGE_CHARS:
        gaps = (text.rfind(gap, MAX_MESSAGE_CHARS // 2, MAX_MESSAGE_CHARS) for gap in ("\n\n", "\n", " "))
        end = next((at for at in gaps if at > 0), MAX_MESSAGE_CHARS)
        yield text[:end]
        text = text[end:]
    yield text


@dataclass(frozen=True)
class Hook:
    """Each method blocks, and updates the notes that it is given."""

    client: Steadfact
    agent_id: str | None
    shortens: bool
    max_tool_chars: int | None
    strict: bool
    also: Sequence[str] | None = None
    include: Sequence[Part] | None = None
    max_chars: int | None = None

    def __post_init__(self) -> None:
        blocking(self.client)
        if self.max_tool_chars is not None and (self.max_tool_chars < 0 or not self.shortens):
            raise BadInput("max_tool_chars must be zero or more, and does not go with shorten=False")

    def recall(self, user_id: str, conversation_id: str, question: str) -> str:
        query = question.strip()[:MAX_MESSAGE_CHARS] or "?"  # standing preferences apply to a bare picture too
        try:
            return self.client.context(
                user_id,
                query,
                conversation_id=conversation_id,
                agent_id=self.agent_id,
                also=self.also,
                include=self.include,
                max_chars=self.max_chars,
            ).prompt
        except SteadfactError as error:
            self._fail("nothing was recalled", error)
            return ""

    def record(self, notes: Notes) -> None:
        """What the service does not take waits in the notes, which a session may save, and in the client's outbox."""
        outbox = outbox_of(self.client)
        own = [turn.model_copy(update={"agent_id": self.agent_id}) for turn in notes.unrecorded]
        outbox.put(own)
        for user_id in dict.fromkeys(turn.user_id for turn in own):
            left, error = outbox.deliver(user_id)
            settled = {turn.key for turn in own if turn.user_id == user_id} - {turn.key for turn in left}
            notes.unrecorded = [turn for turn in notes.unrecorded if turn.key not in settled]
            if error:
                self._fail("a turn will be recorded later" if left else "a turn was refused", error)
                return
        for _ in range(_OTHERS_AT_A_TIME):
            if (other := outbox.longest_waiting()) is None:
                return
            if error := outbox.deliver(other)[1]:
                _log.warning("another user's turn was not recorded: %s", str(error))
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
        _log.warning("%s: %s", consequence, str(error))
