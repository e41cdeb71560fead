"""Refines one slice of a task's messages, and commits each decision with its progress."""

from bisect import bisect_left
from collections.abc import Sequence

from steadfact_core.domain.events import Decided, Event, Judged
from steadfact_core.domain.messages import Message, in_order_said
from steadfact_core.domain.state import State
from steadfact_core.domain.tasks import Decision, Task
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.deciding import Decider
from steadfact_core.refinement.embedding import embed_messages
from steadfact_core.refinement.statements import Statement, Turn, read_turns

# A slice takes about a second, which is the longest that a backlog keeps live conversation waiting.
_JUDGED_CHARS = 1_200
_EMBEDDED_CHARS = 12_000
_OVERHEAD_CHARS = 30
_TURNS_BEFORE = 20


def refine_slice(batch: Batch, task: Task) -> bool:
    """Adds the slice's events to the batch, and says whether they finish the task."""
    models = batch.service.models
    with batch.look() as fold:
        state = fold.state
        waiting = in_order_said(state.messages[each] for each in state.waiting(task))
        messages = take(waiting, _EMBEDDED_CHARS if state.unjudged.isdisjoint(task.message_ids) else _JUDGED_CHARS)
        unembedded = [message for message in messages if message.id in state.unembedded]
        turns = _turns(state, [message for message in messages if message.id in state.unjudged])

    batch.add(embed_messages(unembedded, models.encoder))
    decider = Decider(batch, task)
    for turn, statements in zip(turns, read_turns(turns, models.judge, models.encoder) if turns else (), strict=True):
        for statement in _corrections(turn, statements) if task.kind == "feedback" else statements:
            decider.decide(statement)
        if not turn.is_last:
            return False
        batch.add(_closing(turn))
    return len(messages) == len(waiting)


def take(messages: Sequence[Message], characters: int) -> list[Message]:
    """The first of them, and as many more as fit."""
    size = 0
    fitting = [each for each in messages if (size := size + len(each.content) + _OVERHEAD_CHARS) <= characters]
    return fitting or list(messages[:1])


def _turns(state: State, messages: Sequence[Message]) -> list[Turn]:
    conversations = {each: state.conversation(each) for each in {message.conversation_id for message in messages}}
    turns = []
    for message in messages:
        conversation = conversations[message.conversation_id]
        at = bisect_left(conversation, (message.chat_time, message.position), key=lambda m: (m.chat_time, m.position))
        decided_to = max((decision.end for decision in state.decisions.get(message.id, ())), default=0)
        turns.append(Turn.of(message, conversation[max(0, at - _TURNS_BEFORE) : at], decided_to))
    return turns


def _corrections(turn: Turn, statements: Sequence[Statement]) -> Sequence[Statement]:
    """ "That's wrong." is not the correction; the likeliest statement stands in when none is clearly lasting."""
    clear = [each for each in statements if each.is_lasting or each.reading.kind == "forget"]
    return clear if clear or turn.decided_to else sorted(statements, key=lambda each: each.reading.durable)[-1:]


def _closing(turn: Turn) -> list[Event]:
    message = turn.message
    if turn.sentences or turn.decided_to:
        return [Judged(message.id)]
    return [Decided(message.id, Decision(0, 0, "passing", "history", "not_own")), Judged(message.id)]
