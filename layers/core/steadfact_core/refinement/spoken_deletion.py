""" "Forget…" deletes what it clearly names, and only what was said before it."""

from dataclasses import dataclass

from steadfact_core.domain.admission import Place
from steadfact_core.domain.forgetting import Selection
from steadfact_core.domain.memories import Memory
from steadfact_core.domain.messages import Message
from steadfact_core.recall.memories import Probe, memory_index
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.naming import MAY_NAME_AT, NAMES_AT, name_memories
from steadfact_core.refinement.neighbours import shares_voice
from steadfact_core.refinement.statements import Statement

_ASKS_AT = 0.6
_INSTRUCTIONS_READ = 16


@dataclass(frozen=True)
class Named:
    selection: Selection | None
    """None when nothing is to be deleted."""
    candidates: tuple[str, ...]


def named_by(batch: Batch, statement: Statement, task_id: str) -> Named:
    message, models = statement.turn.message, batch.service.models
    audiences = (None, message.labels.agent_id)
    with batch.look() as fold:
        state, index = fold.state, memory_index(fold, models.encoder)
        instructions = [
            each
            for each in state.instructions.values()
            if each.source.said_at <= message.chat_time < each.expires_at and each.labels.audience in audiences
        ][-_INSTRUCTIONS_READ:]
        # What the request names may still be in a backlog that it has overtaken.
        overtook = state.has_unjudged_before(message.revision, sparing=task_id)

    def is_in_reach(memory: Memory) -> bool:
        return shares_voice(memory, audiences, message.name) and bool(_said_before(memory, message))

    [probe] = Probe.of([statement.text], models.encoder)
    named = name_memories(models.judge, statement.text, index, probe, is_in_reach)
    doubted = tuple(each.memory.id for each in [each for each in named if each.probability >= MAY_NAME_AT] or named)
    if statement.reading.kinds["forget"] < _ASKS_AT:
        return Named(None, doubted)
    memories = [each.memory for each in named if each.probability >= NAMES_AT]
    odds = models.judge.names(statement.text, [each.text for each in instructions]) if instructions else []
    sentences = [each.source for each, p in zip(instructions, odds, strict=True) if p >= NAMES_AT]
    if not (memories or sentences or overtook):
        return Named(None, doubted)
    versions = [place for memory in memories for place in _said_before(memory, message)]
    selection = Selection(versions, sentences, request=message.source(statement.span))
    return Named(selection, tuple(memory.id for memory in memories) or doubted)


def _said_before(memory: Memory, request: Message) -> list[Place]:
    return [Place(memory, version) for version in memory.versions if version.last_said <= request.chat_time]
