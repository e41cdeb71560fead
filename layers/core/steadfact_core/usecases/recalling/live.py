"""What a conversation has just said: words that wait to be refined, one-off instructions, and its last turns."""

from datetime import datetime
from itertools import islice

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.memories import Instruction
from steadfact_core.domain.records.messages import Message, in_order_said
from steadfact_core.recall.probes import Probe, Probes
from steadfact_core.recall.relevance import INSTRUCTION_CONCERNS_AT
from steadfact_core.recall.task import Task
from steadfact_core.schemas.replies import Hit
from steadfact_core.schemas.requests import AskContext
from steadfact_core.usecases.recalling.hits import instruction_hit, message_hit

_MAX_PENDING = 6
_MAX_INSTRUCTIONS = 20
_LAST_TURNS = 8


def last_turns(state: State, request: AskContext) -> list[Message]:
    latest = (
        state.messages[each] for each in state.conversations.get(request.conversation_id or "", ())[-_LAST_TURNS:]
    )
    return [
        message
        for message in in_order_said(latest)
        if message.role in ("user", "assistant") and message.content and message.labels.is_visible_to(request.agent_id)
    ]


def pending(state: State, request: AskContext, task: Task, where: Filter) -> list[Hit]:
    """Newest first, since the last word has precedence."""
    if not state.unjudged:
        return []
    waiting = state.unjudged.intersection(state.conversations.get(request.conversation_id or "", ()))
    # Those of a failed task would head the context for ever.
    waiting.intersection_update(each for task in state.open_tasks.values() for each in task.message_ids)

    def is_shown(message: Message) -> bool:
        may_repeat_a_deletion = state.withheld_from(message.revision, message.chat_time)
        is_news = message.has_words and not task.is_repeated_by(message)
        return is_news and where.admits_message(message) and not may_repeat_a_deletion

    shown = filter(is_shown, reversed(in_order_said(state.messages[each] for each in waiting)))
    return [message_hit(message, 1.0, "pending") for message in islice(shown, _MAX_PENDING)]


def instructions(state: State, request: AskContext, task: Task, where: Filter, now: datetime) -> list[Hit]:
    def applies(each: Instruction) -> bool:
        is_admitted = not where.kind and where.admits_said(
            each.labels, each.source.conversation_id, each.source.said_at
        )
        is_shown = each.source.message_id not in state.unscreened
        return is_admitted and is_shown and each.applies(request.conversation_id, request.scope_id, now)

    live = sorted(
        filter(applies, state.instructions.values()), key=lambda each: (bool(each.scope_id), each.source.said_at)
    )[::-1]
    if not (live := live[:_MAX_INSTRUCTIONS]):
        return []
    scores, *_ = Probes(Probe.of([each.text for each in live], task.encoder), task.encoder).compare(task.readings[0])
    return [
        instruction_hit(each, score)
        for each, score in zip(live, scores.tolist(), strict=True)
        # The application itself has said which task a scoped instruction concerns.
        if each.scope_id or score >= INSTRUCTION_CONCERNS_AT
    ]
