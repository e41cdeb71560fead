"""Deletions: a tombstone first, which every reader obeys, and then the purge of what earlier commits hold."""

from collections.abc import Callable
from secrets import token_bytes

from steadfact_core.domain.errors import NotFound, Unavailable
from steadfact_core.domain.events import Accepted, Event, ScopeEnded
from steadfact_core.domain.forgetting import Selection, deletion_task, erase, every_version, forget
from steadfact_core.domain.state import State
from steadfact_core.domain.tasks import Receipt
from steadfact_core.ledger.purge import purge_all
from steadfact_core.observability import log_failure
from steadfact_core.plans.stored import erase_plans
from steadfact_core.schemas import replies
from steadfact_core.schemas.requests import Forget
from steadfact_core.usecases import views
from steadfact_core.usecases.adding import report
from steadfact_core.usecases.call import Call

Deleted = replies.Receipt | replies.Task


def delete_memory(call: Call, memory_id: str) -> Deleted:
    return delete_selection(call, Forget(memory_ids=[memory_id]))


def delete_selection(call: Call, request: Forget) -> Deleted:
    def decide(state: State, task_id: str) -> list[Event]:
        deletion = forget(state, _select(state, request), task_id, said_by=call.now, new_salt=token_bytes(16))
        return [Accepted(deletion_task(state, task_id, deletion.receipt, call.now)), *deletion.events]

    return _delete(call, decide)


def erase_user(call: Call) -> Deleted:
    with call.open() as book:
        is_repeat = call.answered(book.state)
    # Plans go before the tombstone, so that one made after the erasure is acknowledged is never caught by it.
    plans = 0 if is_repeat else erase_plans(call)
    return _delete(call, lambda state, task_id: erase(state, task_id, plans=plans, now=call.now))


def end_scope(call: Call, scope_id: str) -> replies.Receipt:
    ended = 0

    def decide(state: State) -> tuple[str, list[Event]]:
        nonlocal ended
        ended = sum(each.scope_id == scope_id for each in state.instructions.values())
        return "scope", [ScopeEnded(scope_id)]

    call.write(decide)
    return views.receipt(Receipt(instructions=ended))


def _select(state: State, request: Forget) -> Selection:
    memories = [state.memory(memory_id) for memory_id in dict.fromkeys(request.memory_ids)]
    messages = {state.message(message_id).id for message_id in request.message_ids}
    if request.conversation_id:
        if request.conversation_id not in state.conversations:
            raise NotFound("this user has no conversation with that conversation_id")
        messages.update(state.conversations[request.conversation_id])
    return Selection(every_version(memories), messages=frozenset(messages))


def _delete(call: Call, decide: Callable[[State, str], list[Event]]) -> Deleted:
    new_id = call.new_id("task")
    task_id = call.write(lambda state: (new_id, decide(state, new_id)))
    try:
        purge_all(call.service.ledger, call.owner, call.deadline)
    except Unavailable as error:  # the tombstone stands, so the reply is 202 and refinement does the rest
        log_failure("a purge was interrupted", error, owner=call.owner.key, task=task_id)
    task = report(call, task_id)
    return task.receipt if task.receipt and task.status == "completed" else task
