"""The record of what became of a statement."""

from steadfact_core.domain.records.events import Decided
from steadfact_core.domain.records.tasks import Decision, Finding
from steadfact_core.domain.remembering.admission import Result
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.statements import CheckedStatement
from steadfact_judge import Reading
from steadfact_judge.gate import durability


def record(
    batch: Batch,
    statement: CheckedStatement,
    result: Result,
    findings: tuple[Finding, ...] = (),
    candidates: tuple[str, ...] = (),
) -> None:
    events = [*result.events, decided(statement, result, findings, candidates)]
    batch.add(events, alters_memories=bool(result.events))


def decided(
    statement: CheckedStatement, result: Result, findings: tuple[Finding, ...] = (), candidates: tuple[str, ...] = ()
) -> Decided:
    decision = Decision(
        *statement.span,
        statement.reading.kind,
        result.outcome,
        result.reason,
        findings or uncompared(statement.reading),
        result.memory_id,
        result.version,
        candidates,
    )
    return Decided(statement.turn.message.id, decision)


def uncompared(reading: Reading) -> tuple[Finding, ...]:
    """Of a statement that was compared with nothing, only the durability is in question."""
    durable = durability(reading)
    return Finding("durable", durable.status, round(durable.probability, 4)), Finding("conflict", "PASS", 0)
