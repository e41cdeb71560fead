"""Adding and deleting."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import timedelta

from steadfact_core.domain.errors import NotFound
from steadfact_core.domain.messages import Message
from steadfact_core.domain.owners import Owner
from steadfact_core.memos.requests import AddFeedback, AddMessage, Write
from steadfact_core.memos.times import said_at
from steadfact_core.schemas.fields import canonical_json
from steadfact_core.schemas.replies import Task
from steadfact_core.schemas.requests import AddMessages, Forget, Mode, NewMessage
from steadfact_core.usecases import adding, deleting
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.cleaning import clean, clean_json, labels

_RETRIES_END = timedelta(seconds=100)
"""The official client tries three times, for 30 seconds each."""


def add_message(call: Call, request: AddMessage) -> Task:
    messages: list[NewMessage] = [
        each.model_copy(update={"chat_time": said_at(each.written_time, call.now)}) for each in request.messages
    ]
    added = _as_ours(request, messages, "async" if request.async_mode else "sync")
    return adding.add_messages(call, _with_earlier_ids(call, added))


def add_feedback(call: Call, request: AddFeedback) -> Task:
    said = NewMessage(role="user", content=request.feedback_content, chat_time=said_at(request.feedback_time, call.now))
    return adding.add_messages(call, _as_ours(request, [said], "async"), "feedback")


def delete_memories(calls: Mapping[str, Call], owners: Collection[Owner]) -> None:
    """`calls` has each memory's own. If one is missing, or belongs to none of the `owners` given, none is deleted."""
    by_owner: defaultdict[Owner, list[str]] = defaultdict(list)
    for memory_id, call in calls.items():
        by_owner[call.owner].append(memory_id)
    for owner, memory_ids in by_owner.items():
        with calls[memory_ids[0]].open() as book:
            if (owners and owner not in owners) or not book.state.memories.keys() >= set(memory_ids):
                raise NotFound("nothing was deleted: one of memory_ids names no memory of this user")
    for memory_ids in by_owner.values():
        deleting.delete_selection(calls[memory_ids[0]], Forget(memory_ids=memory_ids))


def _as_ours(request: Write, messages: list[NewMessage], mode: Mode) -> AddMessages:
    return AddMessages(
        conversation_id=request.conversation_id,
        messages=messages,
        agent_id=request.agent_id,
        mode=mode,
        tags=request.tags,
        metadata=request.info,
    )


def _with_earlier_ids(call: Call, request: AddMessages) -> AddMessages:
    """A retry carries no key. It is known by repeating the end of its conversation, and those ids make it a resend."""
    with call.open() as book:
        last_ids = book.state.conversations.get(request.conversation_id, [])[-len(request.messages) :]
        last = [book.state.message(each) for each in last_ids]
    recent = [each for each in last if call.now - each.recorded_at < _RETRIES_END and each.labels == labels(request)]
    if len(recent) < len(request.messages) or not all(map(_repeats, request.messages, recent)):
        return request
    resent = [given.model_copy(update={"id": first.id}) for given, first in zip(request.messages, recent, strict=True)]
    return request.model_copy(update={"messages": resent})


def _repeats(given: NewMessage, stored: Message) -> bool:
    tool_calls = canonical_json(clean_json(given.tool_calls)) if given.tool_calls else None
    return (
        (given.role, given.name, clean(given.text)) == (stored.role, stored.name, stored.content)
        and (given.tool_call_id, tool_calls) == (stored.tool_call_id, stored.tool_calls)
        and given.chat_time in (None, stored.chat_time)
    )
