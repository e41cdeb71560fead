"""How long a one-off instruction lives."""

from datetime import datetime, timedelta

from steadfact_core.domain.records.events import Instructed
from steadfact_core.domain.records.memories import Instruction, Version
from steadfact_core.domain.records.messages import Message
from steadfact_core.domain.remembering.admission import Result

SCOPED_LIFETIME = timedelta(days=30)
UNSCOPED_LIFETIME = timedelta(days=1)
UNTIL_PAYDAY_LIFETIME = timedelta(days=31)
UNTIL_AN_EVENT_LIFETIME = timedelta(days=365)
"""The most that these two last, when nothing gives the event's day."""
ASK_AFTER = timedelta(days=31)
"""From then on, the assistant is told to ask whether the event has come."""


def instruct(
    instruction_id: str, message: Message, said: Version, *, period_end: datetime | None, scope_ended: int
) -> Result:
    if message.revision < scope_ended:
        return Result([], "history", "scope_ended")
    if message.scope_id is None:
        expires_at = period_end or message.chat_time + UNSCOPED_LIFETIME
    else:
        expires_at = min(filter(None, (period_end, message.chat_time + SCOPED_LIFETIME)))
    instruction = Instruction(
        instruction_id,
        said.text,
        said.sources[0],
        expires_at,
        scope_id=message.scope_id,
        everywhere=period_end is not None,
        labels=message.labels,
        speaker=message.name,
        quoted=said.quoted,
    )
    return Result([Instructed(instruction)], "instruction", "once")
