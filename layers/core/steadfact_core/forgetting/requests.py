"""What became of the latest request to forget in a conversation."""

from collections.abc import Sequence
from itertools import islice
from typing import Literal, NamedTuple

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.messages import Message
from steadfact_core.domain.records.tasks import Decision
from steadfact_core.spans import BLANK
from steadfact_core.text.commands import commands

_TURNS_REMEMBERED = 3
"""A request is worth a mention for this many of the user's turns, its own included."""
_CHARS_CHECKED = 2_000


class Answer(NamedTuple):
    outcome: Literal["deleted", "declined", "waiting"]
    candidates: tuple[str, ...] = ()
    """The memories that a declined request may mean."""


def latest_answer(state: State, conversation_id: str, agent_id: str | None, query: str) -> Answer | None:
    """The query counts as the latest turn, since most applications ask for context before they send it."""
    newest_first = map(state.messages.__getitem__, reversed(state.conversations.get(conversation_id, ())))
    own = (each for each in newest_first if each.role == "user" and each.labels.is_visible_to(agent_id))
    turns = list(islice(own, _TURNS_REMEMBERED))
    if not (turns and _is_stored_as(query, turns[0])) and _commands(query):
        return Answer("waiting")
    for message in turns:
        if decisions := [each for each in state.decisions.get(message.id, ()) if each.kind == "forget"]:
            return _answer(state, decisions)
        is_doubted = any(each.reason == "forget_unsure" for each in state.decisions.get(message.id, ()))
        if _commands(message.content, is_doubted=is_doubted):
            return Answer("waiting" if message.id in state.unjudged else "declined")
    return None


def _answer(state: State, decisions: Sequence[Decision]) -> Answer:
    declined = [each for each in decisions if each.reason != "forget"]
    candidates = tuple(dict.fromkeys(memory_id for each in declined for memory_id in each.candidates))
    is_confirmed = not all(map(state.memories.__contains__, candidates))  # through the API
    return Answer("declined", candidates) if declined and not is_confirmed else Answer("deleted")


def _commands(text: str, *, is_doubted: bool = False) -> bool:
    """With no reader to agree, "delete that" is more likely an edit. A doubted command counts if it names something."""
    found = commands(text[:_CHARS_CHECKED])
    return any(not each.may_be_an_edit or each.is_literal or (is_doubted and each.naming) for each in found)


def _is_stored_as(query: str, message: Message) -> bool:
    asked, stored = query.strip(), message.content.strip()
    return len(asked) == len(stored) and all(kept in (said, BLANK) for kept, said in zip(stored, asked, strict=True))
