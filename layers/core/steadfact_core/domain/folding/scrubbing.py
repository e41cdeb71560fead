"""What is left of an earlier commit once a tombstone has been through it."""

from collections.abc import Iterable

from msgspec.structs import replace

from steadfact_core.domain.records import events as e
from steadfact_core.domain.records.tombstones import Tombstone


def scrubbed(commit: e.Commit, tombstones: Iterable[tuple[int, Tombstone]]) -> e.Commit:
    events = commit.events
    for number, tombstone in tombstones:
        if commit.number < number:
            events = () if tombstone.everything else tuple(filter(None, (_rest(each, tombstone) for each in events)))
    return replace(commit, events=events)


def _rest(event: e.Event, tombstone: Tombstone) -> e.Event | None:
    match event:
        case e.Said(message):
            rest = tombstone.rest_of_message(message)
            return replace(event, message=rest) if rest else None
        case e.Stated(memory_id, version):
            left = tombstone.rest_of_version(memory_id, version)
            return replace(event, version=left) if left else None
        case e.Described(profile):
            return None if profile.id in tombstone.memories else e.Described(tombstone.relabelled(profile))
        case e.Instructed(instruction):
            return None if tombstone.ends(instruction) else e.Instructed(tombstone.relabelled(instruction))
        case e.Accepted(task) if task.id == tombstone.draft:
            return e.Accepted(replace(task, draft=None))
    return None if _goes_whole(event, tombstone) else event


def _goes_whole(event: e.Event, tombstone: Tombstone) -> bool:
    match event:
        case e.Embedded(message_id):
            return tombstone.touches(message_id)
        case e.Decided(message_id, decision):
            return tombstone.hides(message_id, decision)
        case e.Repeated(memory_id, number, source):
            return tombstone.drops(memory_id, number) or tombstone.unsays(source)
        case e.Moved(memory_id, number) | e.VersionEmbedded(memory_id, number):
            return tombstone.drops(memory_id, number)
    return False
