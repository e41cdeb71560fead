"""Nothing is said in the future. Format 1 and its exports took a caller's word for it, and are put right when read."""

from datetime import datetime

from msgspec.structs import replace

from steadfact_core.domain.records import events as e
from steadfact_core.domain.records.memories import Version
from steadfact_core.domain.records.messages import Message, Source


def no_later_than(at: datetime, event: e.Event) -> e.Event:
    """The event, with `at` in place of each time of saying that is later."""
    match event:
        case e.Said(message):
            return replace(event, message=on_arrival(at, message))
        case e.Stated(_, version):
            return replace(event, version=_version(at, version))
        case e.Repeated(source=source):
            return replace(event, source=_source(at, source))
        case e.Moved(valid_from=start, valid_to=end):
            return replace(event, valid_from=min(at, start), valid_to=end and min(at, end))
        case e.Instructed(instruction):
            return e.Instructed(replace(instruction, source=_source(at, instruction.source)))
        case e.Forgotten(said_by=said_by) if said_by:
            return replace(event, said_by=min(at, said_by))
        case e.Barred(fingerprints=fingerprints):
            capped = {salt: {d: min(at, until) for d, until in each.items()} for salt, each in fingerprints.items()}
            return replace(event, fingerprints=capped)
    return event


def on_arrival(at: datetime, message: Message) -> Message:
    return replace(message, chat_time=min(at, message.chat_time, message.recorded_at))


def _version(at: datetime, version: Version) -> Version:
    return replace(
        version,
        valid_from=min(at, version.valid_from),
        valid_to=version.valid_to and min(at, version.valid_to),
        sources=tuple(_source(at, source) for source in version.sources),
        quoted=version.quoted and _source(at, version.quoted),
    )


def _source(at: datetime, source: Source) -> Source:
    return replace(source, said_at=min(at, source.said_at))
