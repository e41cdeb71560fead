"""Looking things up by id, and listing them."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.memories import Memory, VersionStatus
from steadfact_core.domain.records.messages import Message, in_order_said
from steadfact_core.schemas import replies
from steadfact_core.usecases import paging, views
from steadfact_core.usecases.call import Call

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def get_memory(call: Call, memory_id: str) -> replies.Memory:
    with call.open() as ledger:
        return views.memory(ledger.state.shown_memory(memory_id), call.now)


def get_message(call: Call, message_id: str) -> replies.Message:
    with call.open() as ledger:
        return views.message(ledger.state, ledger.state.shown_message(message_id))


def get_task(call: Call, task_id: str) -> replies.Task:
    with call.open() as ledger:
        return views.task(ledger.state, ledger.state.task(task_id))


def list_memories(
    call: Call, *, status: VersionStatus | None, key: str | None, cursor: str | None, limit: int
) -> replies.MemoryPage:
    """In the order first stored. `status` picks the memories that have such a version."""
    after = paging.position(call.owner, "memories", cursor)
    with call.open() as ledger:
        listed = (
            (at, views.memory(memory, call.now))
            for at, memory in memories_in_order(ledger.state)
            if at > after and key in (None, memory.profile.key) and _has(memory, status, call.now)
        )
        memories, cursor = paging.page(call.owner, "memories", listed, limit)
    return replies.MemoryPage(memories=memories, cursor=cursor)


def list_messages(call: Call, *, conversation_id: str | None, cursor: str | None, limit: int) -> replies.MessagePage:
    after = paging.position(call.owner, "messages", cursor)
    with call.open() as ledger:
        state = ledger.state
        said = state.conversation(conversation_id) if conversation_id else in_order_said(state.messages.values())
        listed = ((at, views.message(state, m)) for m in filter(state.is_shown, said) if (at := _when(m)) > after)
        messages, cursor = paging.page(call.owner, "messages", listed, limit)
    return replies.MessagePage(messages=messages, cursor=cursor)


def memories_in_order(state: State) -> Iterator[tuple[paging.Position, Memory]]:
    positions = sorted((0, memory.revision, memory.id) for memory in state.shown_memories.values())
    return ((at, state.memories[at[2]]) for at in positions)


def _has(memory: Memory, status: VersionStatus | None, now: datetime) -> bool:
    if status == "active" and memory.expired(now):
        return False
    return status is None or any(version.status == status for version in memory.versions)


def _when(message: Message) -> paging.Position:
    return (message.chat_time - _EPOCH) // timedelta(microseconds=1), message.position, ""
