"""The reply to a write, as this container last saw the ledger."""

from steadfact_core.schemas.replies import Memory, Task
from steadfact_core.usecases import views
from steadfact_core.usecases.call import Call


def report(call: Call, task_id: str) -> Task:
    with call.open(latest=False) as ledger:
        state = ledger.state
        if task_id in state.open_tasks or task_id in state.ended_tasks:
            return views.task(state, state.task(task_id))
    return Task(task_id=task_id, status="failed", error="The user was erased before it ended.", created_at=call.now)


def report_memory(call: Call, memory_id: str) -> Memory:
    with call.open(latest=False) as ledger:
        return views.memory(ledger.state.memory(memory_id), call.now)
