"""Deletions: a tombstone first, which every reader obeys, and then the purge of what earlier commits hold."""

from collections.abc import Callable
from secrets import token_bytes

from steadfact_core.domain.errors import Damaged, NotFound, Unavailable
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Accepted, Event, ScopeEnded
from steadfact_core.domain.records.tasks import Receipt
from steadfact_core.forgetting.periods import all_said
from steadfact_core.forgetting.purging import purge_all
from steadfact_core.forgetting.reach import Selection, deletion_task, erase, every_version, forget
from steadfact_core.observability import log_failure
from steadfact_core.schemas import replies
from steadfact_core.schemas.requests import Forget
from steadfact_core.usecases import views
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.cleaning import utc
from steadfact_core.usecases.planning.stored import erase_plans
from steadfact_core.usecases.replying import report

Deleted = replies.Receipt | replies.Task


def delete_memory(call: Call, memory_id: str) -> Deleted:
    return delete_selection(call, Forget(memory_ids=[memory_id]))


def delete_selection(call: Call, request: Forget) -> Deleted:
    # What was said after `before` may repeat what goes, and is welcome.
    said_by = call.now if request.memory_ids or request.message_ids else min(call.now, utc(request.before) or call.now)

    def decide(state: State, task_id: str) -> list[Event]:
        deletion = forget(state, _select(state, request), task_id, said_by=said_by, new_salt=token_bytes(16))
        return [Accepted(deletion_task(state, task_id, deletion.receipt, call.now)), *deletion.events]

    return _delete(call, decide)


def erase_user(call: Call) -> Deleted:
    try:
        return _erase(call)
    except Damaged as error:
        log_failure("a damaged ledger is erased unread", error, owner=call.owner.key)
        call.service.ledger.commits.blank(call.owner, call.now)
        return _erase(call)


def _erase(call: Call) -> Deleted:
    with call.open() as ledger:
        is_repeat = call.answered(ledger.state)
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
    conversation_id = request.conversation_id
    said = all_said(state, conversation_id, utc(request.before)) if conversation_id or request.before else Selection()
    if conversation_id and conversation_id not in state.conversations and not said.versions:
        raise NotFound("this user has no conversation with that conversation_id")
    if not memories and not messages:
        return said
    return Selection([*every_version(memories), *said.versions], messages=said.messages | messages)


def _delete(call: Call, decide: Callable[[State, str], list[Event]]) -> Deleted:
    new_id = call.new_id("task")
    task_id = call.write(lambda state: (new_id, decide(state, new_id)))
    try:
        purge_all(call.service.ledger, call.owner, call.deadline)
    except Unavailable as error:  # the tombstone stands, so the reply is 202 and refinement does the rest
        log_failure("a purge was interrupted", error, owner=call.owner.key, task=task_id)
    task = report(call, task_id)
    return task.receipt if task.receipt and task.status == "completed" else task
