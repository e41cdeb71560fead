"""Adding and deleting."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from steadfact_core.domain.errors import Forbidden, NotFound
from steadfact_core.domain.owners import Owner
from steadfact_core.memos.requests import AddFeedback, AddMessage, Write
from steadfact_core.memos.retries import new_id, with_earlier_ids
from steadfact_core.memos.times import said_at
from steadfact_core.schemas.replies import Task
from steadfact_core.schemas.requests import AddMessages, Forget, Mode, NewMessage
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.forgetting import deleting
from steadfact_core.usecases.remembering import adding


def add_message(call: Call, request: AddMessage) -> Task:
    messages: list[NewMessage] = []
    for index, each in enumerate(request.messages):
        time = said_at(f"messages[{index}].chat_time", each.written_time, call.now)
        messages.append(each.model_copy(update={"id": new_id(each), "chat_time": time}))
    added = _as_ours(request, messages, "async" if request.async_mode else "sync")
    return adding.add_messages(call, with_earlier_ids(call, request.messages, added))


def add_feedback(call: Call, request: AddFeedback) -> Task:
    time = said_at("feedback_time", request.feedback_time, call.now)
    said = NewMessage(role="user", content=request.feedback_content, chat_time=time)
    return adding.add_messages(call, _as_ours(request, [said], "async"), "feedback")


def delete_memories(calls: Mapping[str, Call], owners: Collection[Owner]) -> None:
    """`calls` has each memory's own. If one is missing, or belongs to none of the `owners` given, none is deleted."""
    by_owner: defaultdict[Owner, list[str]] = defaultdict(list)
    for memory_id, call in calls.items():
        by_owner[call.owner].append(memory_id)
    for owner, memory_ids in by_owner.items():
        with calls[memory_ids[0]].open() as ledger:
            if (owners and owner not in owners) or not ledger.state.memories.keys() >= set(memory_ids):
                raise NotFound("nothing was deleted: one of memory_ids names no memory of this user")
    for memory_ids in by_owner.values():
        deleting.delete_selection(calls[memory_ids[0]], Forget(memory_ids=memory_ids))


def erase_user(call: Call) -> None:
    if not call.service.settings.memos_erase:
        raise Forbidden(
            "nothing was deleted: MemOS's client also sends user_id alone when memory_ids is empty. "
            "To erase this user, send DELETE /v1/users/{user_id}, "
            "or allow it here with STEADFACT_MEMOS_ERASE=1 (on AWS, MemosErase=true)"
        )
    deleting.erase_user(call)


def _as_ours(request: Write, messages: list[NewMessage], mode: Mode) -> AddMessages:
    return AddMessages(
        conversation_id=request.conversation_id,
        messages=messages,
        agent_id=request.agent_id,
        mode=mode,
        tags=request.tags,
        metadata=request.info,
    )
