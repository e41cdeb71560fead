"""Asking the judge without writing anything: `/assess`, and the preview of `/forget`."""

from steadfact_core.domain.errors import BadInput, Forbidden, Unavailable
from steadfact_core.recall.memories import MemoryIndex, Probe, memory_index
from steadfact_core.recall.relevance import CONCERNS_AT
from steadfact_core.refinement.naming import MAY_NAME_AT, name_memories
from steadfact_core.refinement.neighbours import neighbours
from steadfact_core.schemas import replies
from steadfact_core.schemas.requests import Assess, Statement
from steadfact_core.text.secrets import redact
from steadfact_core.usecases import views
from steadfact_core.usecases.call import Call
from steadfact_judge import Criterion, Fact, JudgeError


def assess(call: Call, request: Assess) -> replies.Assessment:
    _check_owners(call, request)
    candidate = Fact(redact(request.candidate.text), request.candidate.source)
    if request.existing is None:
        existing = _stored(call, candidate.text, request.agent_id)
    else:
        existing = [replies.Compared(text=each.text, source=each.source) for each in request.existing]
    facts = [Fact(redact(each.text), each.source) for each in existing]
    gate = call.service.models.gate
    try:
        found = gate.assess(call.owner.key, candidate, facts, [Criterion(**dict(each)) for each in request.criteria])
    except ValueError as error:
        raise BadInput(str(error)) from None
    if found.error and found.error != "UNSUPPORTED_CRITERION":
        call.service.count("JudgeErrors")
    return replies.Assessment(
        status=found.status,
        findings={name: replies.Finding(**vars(each)) for name, each in found.findings.items()},
        kind=found.kind,
        supersedes=list(found.supersedes),
        duplicates=list(found.duplicates),
        disputes=list(found.disputes),
        existing=existing,
        error=found.error,
        judge=found.judge,
    )


def preview_forgetting(call: Call, query: str) -> replies.Preview:
    """Someone confirms this list, so it also holds what a spoken request would leave in doubt."""
    index, probe = _index_and_probe(call, query)
    try:
        named = name_memories(call.service.models.judge, redact(query), index, probe, lambda _: True)
    except JudgeError as error:
        raise Unavailable(f"the judge failed: {error.cause}") from None
    memories = [each.memory for each in named if each.probability >= MAY_NAME_AT] or [
        each.memory for each in named if each.relevance >= CONCERNS_AT
    ]
    return replies.Preview(
        memory_ids=[memory.id for memory in memories],
        message_ids=list(dict.fromkeys(each for m in memories for v in m.versions for each in v.message_ids)),
        memories=[views.memory(memory) for memory in memories],
    )


def _check_owners(call: Call, request: Assess) -> None:
    given: dict[str, Statement] = {"candidate": request.candidate}
    given |= {f"existing[{index}]": each for index, each in enumerate(request.existing or ())}
    for name, statement in given.items():
        if statement.owner not in (None, call.user_id):
            raise Forbidden(f"{name}.owner is not the user in the path")


def _stored(call: Call, text: str, agent_id: str | None) -> list[replies.Compared]:
    index, probe = _index_and_probe(call, text)
    near = neighbours(index, probe, audiences=(None, agent_id), speaker=None, at=call.now)
    return [
        replies.Compared(text=version.text, source=version.origin, id=memory.id, version=version.number)
        for memory, *_ in near
        if (version := memory.active)
    ]


def _index_and_probe(call: Call, text: str) -> tuple[MemoryIndex, Probe]:
    encoder = call.service.models.encoder
    [probe] = Probe.of([text], encoder)
    with call.open() as book:
        return memory_index(book.fold, encoder), probe
