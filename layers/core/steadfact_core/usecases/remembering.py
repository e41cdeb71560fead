"""Memories written, edited and reviewed through the API."""

from msgspec.structs import replace

from steadfact_core.domain import editing
from steadfact_core.domain.errors import BadInput, Unavailable
from steadfact_core.domain.events import Accepted, Event
from steadfact_core.domain.memories import Profile
from steadfact_core.domain.reasons import explain
from steadfact_core.domain.state import State
from steadfact_core.domain.tasks import Draft, Ruling, Task
from steadfact_core.schemas import replies
from steadfact_core.schemas.requests import AddMemory, EditMemory, ResolveVersion
from steadfact_core.usecases import views
from steadfact_core.usecases.adding import report
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.cleaning import clean, labels, utc


def add_memory(call: Call, request: AddMemory) -> replies.Memory | replies.NotAdmitted | replies.Task:
    draft, task_id = _draft(call, request), call.new_id("task")

    def decide(state: State) -> tuple[str, list[Event]]:
        if request.key and (memory := state.keyed(request.key, draft.profile.labels.audience)):
            return memory.id, editing.overwrite(memory, draft, call.now)
        editing.check_value(draft.profile, draft.value)
        return task_id, [Accepted(Task(task_id, "memory", state.revision + 1, call.now, draft=draft))]

    subject_id = call.write(decide)
    if subject_id.startswith("mem_"):
        return _show(call, subject_id)
    call.wait_for(subject_id)
    task = report(call, subject_id)
    if task.status == "failed":
        raise Unavailable(f"The memory was not stored. {task.error}")
    if task.status != "completed":
        return task
    if memory_id := task.decisions[0].memory_id:
        return _show(call, memory_id)
    with call.open(latest=False) as book:
        ruling = book.state.task(subject_id).ruling
        assert ruling
        return _refusal(book.state, ruling)


def edit_memory(call: Call, memory_id: str, request: EditMemory) -> replies.Memory:
    text = request.text and _words(request.text)

    def decide(state: State) -> tuple[str, list[Event]]:
        memory = state.memory(memory_id)
        editing.expect(memory, request.expected_version)
        profile = replace(memory.profile, title=clean(request.title) if request.title else memory.profile.title)
        return memory_id, editing.edit(memory, profile, text, value=request.value, origin="edit", now=call.now)

    return _show(call, call.write(decide))


def resolve_version(call: Call, memory_id: str, request: ResolveVersion) -> replies.Memory:
    def decide(state: State) -> tuple[str, list[Event]]:
        memory = state.memory(memory_id)
        editing.expect(memory, request.expected_version)
        return memory_id, editing.resolve(memory, request.version, accept=request.accept, now=call.now)

    return _show(call, call.write(decide))


def _draft(call: Call, request: AddMemory) -> Draft:
    profile = Profile(
        call.new_id("mem"),
        request.kind or "fact",
        labels(request),
        key=request.key,
        title=request.title and clean(request.title),
        choices=tuple(dict.fromkeys(request.choices)),
        expires_at=utc(request.expires_at),
    )
    return Draft(profile, _words(request.text), clean(request.source).strip() or "api", request.kind, request.value)


def _words(text: str) -> str:
    if not (cleaned := clean(text).strip()):
        raise BadInput("text holds nothing but a block of recalled memories")
    return cleaned


def _show(call: Call, memory_id: str) -> replies.Memory:
    with call.open(latest=False) as book:
        return views.memory(book.state.memory(memory_id))


def _refusal(state: State, ruling: Ruling) -> replies.NotAdmitted:
    findings = views.findings(ruling.decision)
    is_unsure = all(finding.status != "FAIL" for finding in findings.values())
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
    text, source = (version.text, version.origin) if version else ("[forgotten]", "[forgotten]")
    return replies.Compared(text=text, source=source, id=memory_id, version=number)
