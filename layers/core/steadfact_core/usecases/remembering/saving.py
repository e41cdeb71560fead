"""Memories written through the API."""

from steadfact_core.domain.errors import Unavailable
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Accepted, Event
from steadfact_core.domain.records.memories import Profile
from steadfact_core.domain.records.messages import FORGOTTEN
from steadfact_core.domain.records.reasons import NEVER_STORE, explain
from steadfact_core.domain.records.tasks import Draft, Ruling, Task
from steadfact_core.domain.remembering import editing
from steadfact_core.schemas import replies
from steadfact_core.schemas.requests import AddMemory
from steadfact_core.usecases import views
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.cleaning import clean, labels, memory_text, utc
from steadfact_core.usecases.replying import report, report_memory


def add_memory(call: Call, request: AddMemory) -> replies.Memory | replies.NotAdmitted | replies.Task:
    draft, task_id = _draft(call, request), call.new_id("task")

    def decide(state: State) -> tuple[str, list[Event]]:
        if request.key and (memory := state.keyed(request.key, draft.profile.labels.audience)):
            events = editing.overwrite(memory, draft, call.now)  # it refuses a bad value
            if not call.service.settings.never_store:
                return memory.id, events
        else:
            editing.check_value(draft.profile, draft.value)
        return task_id, [Accepted(Task(task_id, "memory", state.revision + 1, call.now, draft=draft))]

    subject_id = call.write(decide)
    if subject_id.startswith("mem_"):
        return report_memory(call, subject_id)
    call.wait_for(subject_id)
    task = report(call, subject_id)
    if task.status == "failed":
        raise Unavailable(f"The memory was not stored. {task.error}")
    if task.status != "completed":
        return task
    if memory_id := task.decisions[0].memory_id:
        return report_memory(call, memory_id)
    with call.open(latest=False) as ledger:
        ruling = ledger.state.task(subject_id).ruling
        assert ruling
        return _refusal(ledger.state, ruling)


def _draft(call: Call, request: AddMemory) -> Draft:
    profile = Profile(
        call.new_id("mem"),
        request.kind or "fact",
        labels(request),
        key=request.key,
        title=request.title and clean(request.title),
        choices=tuple(dict.fromkeys(request.choices)),
        expires_at=utc(request.expires_at),
        pinned=bool(request.pinned),
    )
    origin = clean(request.source).strip() or "api"
    valid_from = request.valid_from and min(utc(request.valid_from), call.now)
    return Draft(profile, memory_text(request.text), origin, request.kind, request.value, valid_from, request.pinned)


def _refusal(state: State, ruling: Ruling) -> replies.NotAdmitted:
    findings = views.findings(ruling.decision)
    is_unsure = ruling.decision.reason != NEVER_STORE and all(finding.status != "FAIL" for finding in findings.values())
    return replies.NotAdmitted(
        detail=f"The memory was not stored. {explain(ruling.decision.reason)}",
        status="INCONCLUSIVE" if is_unsure else "FAIL",
        findings=findings,
        kind=ruling.decision.kind,
        supersedes=list(ruling.supersedes),
        duplicates=list(ruling.duplicates),
        disputes=list(ruling.disputes),
        existing=[_compared(state, *each) for each in ruling.compared],
        error=None,
        judge=ruling.judge,
    )


def _compared(state: State, memory_id: str, number: int) -> replies.Compared:
    version = state.memories[memory_id].version(number) if memory_id in state.memories else None
    text, source = (version.text, version.origin) if version else (FORGOTTEN, FORGOTTEN)
    return replies.Compared(text=text, source=source, id=memory_id, version=number)
