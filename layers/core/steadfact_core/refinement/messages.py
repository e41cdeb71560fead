"""Refines one slice of a task's messages, and commits each decision with its progress."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from steadfact_core.domain import policy
from steadfact_core.domain.records.events import Judged, Suspected
from steadfact_core.domain.records.messages import Message, in_order_said
from steadfact_core.domain.records.reasons import NEVER_STORE
from steadfact_core.domain.records.tasks import Task
from steadfact_core.domain.remembering.admission import Result
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.deciding import Decider
from steadfact_core.refinement.decisions import record
from steadfact_core.refinement.embedding import embed_messages
from steadfact_core.refinement.statements import CheckedStatement, read_turns
from steadfact_core.refinement.turns import Turn, turns_of
from steadfact_core.spans import BLANK

# A slice takes about a second, which is the longest that a backlog keeps live conversation waiting.
_JUDGED_CHARS = 1_200
_EMBEDDED_CHARS = 12_000
_OVERHEAD_CHARS = 30
_SLICE = timedelta(seconds=1)
_HOSTED_SLICE = timedelta(seconds=10)
"""Counted from when a hosted judge has read the turns, since a slice that is cut short pays for that again."""


def refine_slice(batch: Batch, task: Task) -> bool:
    """Adds the slice's events to the batch, and says whether they finish the task."""
    models, clock = batch.service.models, batch.service.clock
    ends_at = clock.now() + _SLICE
    with batch.look() as fold:
        state, never_store = fold.state, fold.state.never_store
        waiting = in_order_said(state.messages[each] for each in state.waiting(task))
        messages = take(waiting, _EMBEDDED_CHARS if state.unjudged.isdisjoint(task.message_ids) else _JUDGED_CHARS)
        unembedded = [message for message in messages if message.id in state.unembedded]
        turns = turns_of(state, [message for message in messages if message.id in state.unjudged])

    batch.add(embed_messages(unembedded, models.encoder))
    decider = Decider(batch, task)
    found = read_turns(turns, models.reader)
    if models.is_a_chat_model:
        decider.foresee([statement for statements in found for statement in statements])
    if models.is_hosted:
        ends_at = clock.now() + _HOSTED_SLICE
    # Only a turn's own slowness or a hosted judge's cuts it short, since the readings in hand are then thrown away.
    may_be_cut = len(turns) == 1 or models.is_hosted
    for turn, statements in zip(turns, found, strict=True):
        correction = _likeliest_correction(turn, statements) if task.kind == "feedback" else None
        for statement in statements:
            if _is_forbidden(statement, never_store):
                record(batch, statement, Result([Suspected((turn.message.id,))], "history", NEVER_STORE))
            else:
                decider.decide(statement, is_correction=statement is correction)
            is_last = turn is turns[-1] and statement is statements[-1]
            is_slow = may_be_cut and not is_last and clock.now() >= ends_at
            if batch.has_deleted or is_slow:
                return False
        if not turn.is_last:
            return False
        batch.add([Judged(turn.message.id)])
        if turn is not turns[-1] and statements and statements[-1].voice == "played":
            return False  # the next turn was read as if no role-play were going on
    return len(messages) == len(waiting)


def take(messages: Sequence[Message], characters: int) -> list[Message]:
    """The first of them, and as many more as fit."""
    size = 0
    fitting = [each for each in messages if (size := size + len(each.content) + _OVERHEAD_CHARS) <= characters]
    return fitting or list(messages[:1])


def _is_forbidden(statement: CheckedStatement, never_store: Collection[str]) -> bool:
    """Screening has not been through a message that asks to forget, and a hosted reader may see what it missed."""
    suspected = policy.suspected(statement.reading.durable, statement.reading.categories, {})
    return statement.is_lasting and not suspected.isdisjoint(never_store)


def _likeliest_correction(turn: Turn, statements: Sequence[CheckedStatement]) -> CheckedStatement | None:
    """ "That's wrong." is not the correction; the likeliest statement stands in when none is clearly lasting."""
    may_have_lost_it = BLANK in turn.message.content
    if turn.decided_to or may_have_lost_it or any(each.purpose in ("memory", "deletion") for each in statements):
        return None
    own = (each for each in statements if each.voice == "own")
    return max(own, key=lambda each: each.reading.durable, default=None)
