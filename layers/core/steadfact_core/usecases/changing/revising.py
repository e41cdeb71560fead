"""Memories edited and reviewed through the API."""

from msgspec.structs import replace

from steadfact_core.domain.errors import BadInput
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Event
from steadfact_core.domain.remembering import editing
from steadfact_core.schemas import replies
from steadfact_core.schemas.requests import EditMemory, ResolveVersion
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.changing.vetting import vet
from steadfact_core.usecases.cleaning import clean, memory_text, utc
from steadfact_core.usecases.replying import report_memory


def edit_memory(call: Call, memory_id: str, request: EditMemory) -> replies.Memory:
    text = request.text and memory_text(request.text)
    title = request.title and clean(request.title)
    vet(call, memory_id, text, title)

    def decide(state: State) -> tuple[str, list[Event]]:
        memory = state.memory(memory_id)
        editing.expect(memory, request.expected_version)
        old = memory.profile
        profile = replace(
            old,
            title=title or old.title,
            pinned=old.pinned if request.pinned is None else request.pinned,
            expires_at=None if request.never_expires else utc(request.expires_at) or old.expires_at,
        )
        return memory_id, editing.edit(memory, profile, text, value=request.value, origin="edit", now=call.now)

    return report_memory(call, call.write(decide))


def resolve_version(call: Call, memory_id: str, request: ResolveVersion) -> replies.Memory:
    if request.keep_both and not request.accept:
        raise BadInput("keep_both keeps the held version, so accept must be true")
    new_id = call.new_id("mem")

    def decide(state: State) -> tuple[str, list[Event]]:
        memory = state.memory(memory_id)
        editing.expect(memory, request.expected_version)
        if request.keep_both and memory.active:
            return new_id, editing.keep_apart(memory, request.version, new_id)
        return memory_id, editing.resolve(memory, request.version, accept=request.accept, now=call.now)

    return report_memory(call, call.write(decide))
