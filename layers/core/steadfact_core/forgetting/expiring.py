"""Removes what the policy has kept for long enough."""

from datetime import datetime, timedelta

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Accepted, Event, Forgotten
from steadfact_core.domain.records.tasks import Receipt
from steadfact_core.domain.records.tombstones import Tombstone
from steadfact_core.domain.retention import Retention
from steadfact_core.forgetting.periods import all_but_the_users_since
from steadfact_core.forgetting.reach import Selection, deletion_task, every_version, forget


def expire(state: State, retention: Retention, task_id: str, now: datetime, new_salt: bytes) -> list[Event]:
    """One tombstone: for the memories if any have expired, and otherwise for the messages."""
    if retention.memories and (memories := retention.expired_memories(state, now)):
        # Their sentences go too, or history would give as true what they had marked as outdated.
        cutoff = now - timedelta(days=retention.memories)
        selection = Selection(every_version(memories), echoes_among=all_but_the_users_since(state, cutoff))
        events = forget(state, selection, task_id, said_by=cutoff, new_salt=new_salt).events
    elif messages := retention.expired_messages(state, now):
        # Nothing is barred: that would grow with every message, and an import would take their memories for deleted.
        since = min(state.messages[each].revision for each in messages)
        events = [Forgotten(task_id, Tombstone(messages=messages, spares_memories=True), since, state.next_position)]
    else:
        return []
    return [Accepted(deletion_task(state, task_id, Receipt(), now)), *events]
