"""Accepting messages into the ledger."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from steadfact_core.domain.errors import Conflict, TooMuchWaiting
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Accepted, Event, Said
from steadfact_core.domain.records.messages import Message
from steadfact_core.domain.records.tasks import Task, TaskKind
from steadfact_core.forgetting.fingerprints import Bars
from steadfact_core.forgetting.late_replies import hushed
from steadfact_core.usecases.cleaning import cleaned_again

MAX_WAITING = 100_000
_LIVE_MESSAGES = 20
_LIVE_AGE = timedelta(hours=24)


def unseen(state: State, messages: Sequence[Message], *, live: bool = False) -> list[Message]:
    """The messages to store, in their places: not those sent before, nor what replays something forgotten."""
    # An import that has filled the backlog must leave room for conversation.
    counted = (task for task in state.open_tasks.values() if task.live or not live)
    if sum(len(task.message_ids) for task in counted) + len(messages) > MAX_WAITING:
        raise TooMuchWaiting(f"at most {MAX_WAITING:,} of a user's messages may wait to be refined")
    bars = Bars(state.fingerprints)
    fresh: dict[str, Message] = {}
    for index, message in enumerate(messages):
        if stored := fresh.get(message.id) or state.messages.get(message.id):
            if not message.resends(stored) and not message.resends(cleaned_again(stored)):
                raise Conflict(f"messages[{index}].id is already used for other content")
        elif message.id not in state.barred_ids and (rest := bars.rest_of(message)):
            rest = rest if rest.role == "user" else hushed(state, rest, fresh.values())
            fresh[rest.id] = replace(rest, position=state.next_position + len(fresh), revision=state.revision + 1)
    return list(fresh.values())


def accept(
    state: State, task_id: str, kind: TaskKind, messages: Sequence[Message], *, infer: bool, now: datetime
) -> list[Event]:
    live = len(messages) <= _LIVE_MESSAGES and any(now - message.chat_time < _LIVE_AGE for message in messages)
    said = [Said(message, infer and message.role == "user") for message in unseen(state, messages, live=live)]
    task = Task(
        task_id,
        kind,
        state.revision + 1,
        now,
        message_ids=tuple(dict.fromkeys(message.id for message in messages)),
        live=live,
    )
    # A resend waits for the messages that its first sending left unfinished.
    return [*said, Accepted(task if said or state.waiting(task) else replace(task, status="completed"))]
