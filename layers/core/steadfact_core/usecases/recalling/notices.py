"""What the assistant should say or ask, so that it claims no deletion and trusts no statement that it should not."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from heapq import nlargest

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.memories import Memory, Version
from steadfact_core.domain.remembering.instructions import ASK_AFTER, UNTIL_AN_EVENT_LIFETIME
from steadfact_core.forgetting.requests import latest_answer
from steadfact_core.schemas.replies import Hit, Notice
from steadfact_core.schemas.requests import AskContext
from steadfact_core.text.prompt_block import quoted

_MAX_HELD = 3
_LONGEST_QUOTE = 300
_FORGOTTEN = "What the user asked you to forget has been deleted. You may say so, without repeating it."
_NOT_YET = "The user asks you to forget something, and it has not been deleted yet. Do not say that it has."
_NOT_FORGOTTEN = (
    "The user may have asked you to forget something, and it has not been deleted. Do not say that it has. "
    'If they do want that, ask them to name it in a plain command, such as "Forget my address."'
)


def notices(
    state: State, doubted: Iterable[Memory], request: AskContext, shown: Collection[str], now: datetime
) -> list[Notice]:
    """Those of the request's conversation, and those about the memories that are `shown`."""
    return [*_about_forgetting(state, request), *_about_held(doubted, request, shown, now)]


def about_open_periods(instructions: Iterable[Hit], now: datetime) -> Iterator[Notice]:
    for hit in instructions:
        if hit.expires_at == hit.said_at + UNTIL_AN_EVENT_LIFETIME and now - hit.said_at >= ASK_AFTER:
            yield Notice(type="confirm_memory", text=f"Ask whether this still holds: {_quote(hit)}")


def _about_forgetting(state: State, request: AskContext) -> Iterator[Notice]:
    answer = latest_answer(state, request.conversation_id or "", request.agent_id, request.query)
    if answer and answer.outcome == "declined":
        visible = [id for id in answer.candidates if state.memories[id].profile.labels.is_visible_to(request.agent_id)]
        yield Notice(type="confirm_forget", text=_NOT_FORGOTTEN, memory_ids=visible)
    elif answer and answer.outcome == "waiting":
        yield Notice(type="confirm_forget", text=_NOT_YET)
    elif answer:
        yield Notice(type="forgotten", text=_FORGOTTEN)


def _about_held(
    doubted: Iterable[Memory], request: AskContext, shown: Collection[str], now: datetime
) -> Iterator[Notice]:
    held = [
        (memory, version)
        for memory in doubted
        for version in memory.held[-1:]
        if memory.id in shown or any(each.conversation_id == request.conversation_id for each in version.sources)
        if memory.profile.labels.is_visible_to(request.agent_id) and not memory.expired(now)
        # Only the project can say whether a statement meets its policy.
        if version.reason != "policy_unsure"
    ]
    for memory, version in nlargest(_MAX_HELD, held, key=lambda each: each[1].last_said):
        yield Notice(type="confirm_memory", text=_question(memory, version), memory_ids=[memory.id])


def _question(memory: Memory, held: Version) -> str:
    if memory.active:
        return f"Ask which holds, if it matters now: {_quote(memory.active)} or {_quote(held)}"
    return f"Ask whether this is meant to last, if it matters now: {_quote(held)}"


def _quote(version: Version | Hit) -> str:
    return quoted(version.text if len(version.text) <= _LONGEST_QUOTE else f"{version.text[:_LONGEST_QUOTE]}…")
