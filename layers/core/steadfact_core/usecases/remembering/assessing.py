"""`/assess`: asking the judge without writing anything."""

from steadfact_core.domain.errors import BadInput, Forbidden
from steadfact_core.recall.memories import Probe, memory_index
from steadfact_core.refinement.neighbours import Clues, neighbours
from steadfact_core.schemas import replies
from steadfact_core.schemas.requests import Assess, Statement
from steadfact_core.text.secrets import redact
from steadfact_core.usecases.call import Call
from steadfact_judge import Criterion, Fact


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


def _check_owners(call: Call, request: Assess) -> None:
    given: dict[str, Statement] = {"candidate": request.candidate}
    given |= {f"existing[{index}]": each for index, each in enumerate(request.existing or ())}
    for name, statement in given.items():
        if statement.owner not in (None, call.user_id):
            raise Forbidden(f"{name}.owner is not the user in the path")


def _stored(call: Call, text: str, agent_id: str | None) -> list[replies.Compared]:
    encoder = call.service.models.encoder
    [probe] = Probe.of([text], encoder)
    with call.service.ledger.open(call.owner) as ledger:  # `call.open` may write to the directory
        index = memory_index(ledger.fold, encoder)
    near = neighbours(index, Clues(probe), audiences=(None, agent_id), speaker=None, at=call.now)
    return [
        replies.Compared(text=version.text, source=version.origin, id=memory.id, version=version.number)
        for memory, *_ in near
        if (version := memory.active)
    ]
