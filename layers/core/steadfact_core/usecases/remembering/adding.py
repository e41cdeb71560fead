"""Messages and feedback: stored and acknowledged now, refined in the background."""

from datetime import timedelta
from secrets import token_hex

from steadfact_core.domain.errors import Conflict
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Event, Retried
from steadfact_core.domain.records.messages import Message, Visibility
from steadfact_core.domain.records.tasks import TaskKind
from steadfact_core.schemas.replies import Task
from steadfact_core.schemas.requests import AddMessages, Feedback, NewMessage
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.cleaning import clean, labels, stored_calls, utc
from steadfact_core.usecases.remembering.intake import accept
from steadfact_core.usecases.replying import report


def add_messages(call: Call, request: AddMessages, kind: TaskKind = "messages") -> Task:
    messages = [_message(call, request, each) for each in request.messages]
    new_id = call.new_id("task")
    task_id = call.write(
        lambda state: (new_id, accept(state, new_id, kind, messages, infer=request.infer, now=call.now))
    )
    if request.mode == "sync":
        call.wait_for(task_id)
    return report(call, task_id)


def add_feedback(call: Call, request: Feedback) -> Task:
    said = NewMessage(
        role="user", content=request.content, id=request.id, name=request.name, chat_time=request.chat_time
    )
    as_message = AddMessages(
        conversation_id=request.conversation_id,
        messages=[said],
        mode=request.mode,
        agent_id=request.agent_id,
        visibility=request.visibility or _visibility_of_the_talk(call, request),
    )
    return add_messages(call, as_message, "feedback")


def _visibility_of_the_talk(call: Call, request: Feedback) -> Visibility:
    """A correction is as private as the conversation that it corrects."""
    if request.agent_id is None:
        return "user"
    with call.open() as ledger:
        last = ledger.state.conversation(request.conversation_id)[-1:]
    return "agent" if last and last[0].labels.audience == request.agent_id else "user"


def retry(call: Call, task_id: str) -> Task:
    def decide(state: State) -> tuple[str, list[Event]]:
        task = state.task(task_id)
        if task.status != "failed":
            raise Conflict(f"only a failed task can be retried, and this one is {task.status}")
        if task.kind == "memory":
            raise Conflict("the text of a memory that was not admitted is not kept: send it again")
        return task_id, [Retried(task_id)]

    return report(call, call.write(decide))


def _message(call: Call, request: AddMessages, given: NewMessage) -> Message:
    said_at = given.chat_time or call.now
    return Message(
        id=given.id or f"msg_{token_hex(10)}",
        position=0,
        conversation_id=request.conversation_id,
        role=given.role,
        content=clean(given.text),
        chat_time=min(utc(said_at), call.now),
        recorded_at=call.now,
        name=given.name,
        scope_id=request.scope_id,
        labels=labels(request),
        utc_offset=(said_at.utcoffset() or timedelta()) // timedelta(minutes=1),
        tool_call_id=given.tool_call_id,
        tool_calls=stored_calls(given.tool_calls),
    )
