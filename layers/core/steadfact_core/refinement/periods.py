"""When an instruction such as "no takeaways until payday" ends: on the event's day, as soon as anything gives that."""

from datetime import date, datetime, time, timedelta

from msgspec.structs import replace

from steadfact_core.domain import policy
from steadfact_core.domain.records.events import Instructed
from steadfact_core.domain.records.memories import Instruction
from steadfact_core.domain.records.messages import Message
from steadfact_core.domain.remembering.instructions import UNTIL_AN_EVENT_LIFETIME, UNTIL_PAYDAY_LIFETIME
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.statements import CheckedStatement
from steadfact_core.text import dates
from steadfact_core.text.open_periods import Event, awaited


class OpenPeriods:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._may_have_any = True
        """Most users have none, and each look at the ledger saves the batch."""

    def end_of(self, statement: CheckedStatement) -> datetime | None:
        """None unless it lasts until an event. Its own message or a memory may say when that is."""
        if not (event := awaited(statement.text)):
            return None
        self._may_have_any, message = True, statement.turn.message
        today = message.local_time.date()
        known = [(message.content[: statement.span[0]], today), *self._memories(message)]
        days = (event.day_in(text, said_on, not_before=today + timedelta(1)) for text, said_on in known)
        if day := next(filter(None, days), None):
            return _end_of(day, message)
        return message.chat_time + (UNTIL_PAYDAY_LIFETIME if event.is_payday else UNTIL_AN_EVENT_LIFETIME)

    def settle(self, statement: CheckedStatement) -> None:
        """Ends those whose event the statement dates or announces, and those that a lasting change replaces."""
        if statement.voice != "own" or not self._may_have_any:
            return
        message = statement.turn.message
        with self._batch.look() as fold:
            live = [each for each in fold.state.instructions.values() if each.expires_at > message.chat_time]
        waiting = [(each, event) for each in live if (event := _awaited_by(each))]
        self._may_have_any = bool(waiting)
        for instruction, event in waiting:
            if _has_a_say(message, instruction) and (end := self._new_end(instruction, event, statement)):
                expires_at = min(end, instruction.expires_at) if instruction.scope_id else end
                self._batch.add([Instructed(replace(instruction, expires_at=expires_at))], alters_memories=True)

    def _new_end(self, instruction: Instruction, event: Event, statement: CheckedStatement) -> datetime | None:
        message = statement.turn.message
        if day := event.day_in(statement.text, today := message.local_time.date()):
            return _end_of(day, message) if day > today else message.chat_time
        if not statement.is_lasting:
            return None
        [odds] = self._batch.service.models.judge.relate([(instruction.text, statement.text)])
        return message.chat_time if odds["update"] >= policy.SURELY_CHANGES_AT else None

    def _memories(self, message: Message) -> list[tuple[str, date]]:
        """Those of its speaker that it may see, newest first, each with the day on which it was said."""
        with self._batch.look() as fold:
            return [
                (memory.active.text, memory.active.valid_from.astimezone(message.local_time.tzinfo).date())
                for memory in reversed(fold.state.memories.values())
                if memory.active and memory.profile.speaker == message.name and not memory.expired(message.chat_time)
                if memory.profile.labels.audience in (None, message.labels.audience)
            ]


def _awaited_by(instruction: Instruction) -> Event | None:
    if not instruction.everywhere or dates.resolve(instruction.text, instruction.source.said_at).period_end:
        return None
    return awaited(instruction.text)


def _has_a_say(message: Message, instruction: Instruction) -> bool:
    is_later = instruction.source.said_at <= message.chat_time
    is_seen = message.labels.audience in (None, instruction.labels.audience)
    return is_later and is_seen and instruction.speaker == message.name


def _end_of(day: date, message: Message) -> datetime:
    """As "until Friday" includes Friday."""
    return datetime.combine(day + timedelta(1), time(), message.local_time.tzinfo)
