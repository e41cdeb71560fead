"""Under `never_store` an edit's words go to the worker first, since this function has no model to read them."""

from dataclasses import replace

from steadfact_core.domain.errors import Conflict, Unavailable
from steadfact_core.domain.records.events import Accepted
from steadfact_core.domain.records.memories import Profile
from steadfact_core.domain.records.reasons import explain
from steadfact_core.domain.records.tasks import Draft, Task
from steadfact_core.usecases.call import Call


def vet(call: Call, memory_id: str, text: str | None, title: str | None) -> None:
    """Raises unless they may be stored."""
    if not call.service.settings.never_store or not (text or title):
        return
    with call.open() as ledger:
        if call.answered(ledger.state):
            return
        profile = Profile(memory_id, ledger.state.memory(memory_id).profile.kind, title=title)
    task_id, draft = call.new_id("task"), Draft(profile, text or "", "edit", is_a_trial=True)
    replace(call, ticket=None).write(
        lambda state: (task_id, [Accepted(Task(task_id, "memory", state.revision + 1, call.now, draft=draft))])
    )
    call.wait_for(task_id)
    with call.open(latest=False) as ledger:
        task = ledger.state.ended_tasks.get(task_id)
    if not task or not task.ruling:
        raise Unavailable("The memory was not changed, because its new words could not be read in time.")
    if task.ruling.decision.outcome == "refused":
        raise Conflict(f"The memory was not changed. {explain(task.ruling.decision.reason)}")
