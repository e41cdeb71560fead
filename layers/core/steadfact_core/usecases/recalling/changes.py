"""What has happened to a user's memories, read from the commits themselves, so that nothing more is stored."""

from collections.abc import Iterator, Mapping
from datetime import timedelta

from steadfact_core.domain.errors import BadInput
from steadfact_core.domain.folding.listings import holds_a_version
from steadfact_core.domain.records import events as e
from steadfact_core.schemas.operating import Change, ChangePage, ChangeType
from steadfact_core.usecases import paging
from steadfact_core.usecases.call import Call

_TIME_FOR_A_PAGE = timedelta(seconds=5)


def list_changes(call: Call, after: str | None, limit: int) -> ChangePage:
    """A page ends with a whole commit, so it may pass the limit."""
    seen = paging.position(call.owner, "changes", after)[0] if after else 0
    with call.open() as ledger:
        latest = ledger.state.revision
        born = {memory.id: memory.revision for memory in ledger.state.memories.values()}
    if not 0 <= seen <= latest:
        raise BadInput("after is past this user's latest change: read again from the start")
    changes: list[Change] = []
    for commit in call.service.ledger.commits.read(call.owner, seen) if seen < latest else ():
        seen = commit.number
        changes += [Change(type=kind, memory_id=each, at=commit.at, revision=seen) for each, kind in _in(commit, born)]
        if seen == latest or len(changes) >= limit or call.service.clock.now() >= call.now + _TIME_FOR_A_PAGE:
            break
    return ChangePage(
        changes=changes, cursor=paging.cursor_at(call.owner, "changes", (seen, 0, "")), more=seen < latest
    )


def _in(commit: e.Commit, born: Mapping[str, int]) -> Iterator[tuple[str | None, ChangeType]]:
    """Of a memory that is gone it tells only the deletion, whether or not the purge has reached its commits."""
    held, changed = set[str](), dict[str, None]()
    for event in commit.events:
        match event:
            case e.Erased():
                yield None, "erased"
            case e.Forgotten(tombstone=tombstone):
                yield from ((each, "deleted") for each in sorted(tombstone.memories))
                changed |= dict.fromkeys(sorted(tombstone.versions.keys() | tombstone.labels.keys()))
            case e.Stated(memory_id) | e.Moved(memory_id) if holds_a_version(event):
                held.add(memory_id)
            case e.Stated(memory_id) | e.Moved(memory_id) | e.MemoryScreened(memory_id):
                changed[memory_id] = None
            case e.Described(profile) if born.get(profile.id) != commit.number:
                changed[profile.id] = None
    here = {each for each in changed.keys() | held if born.get(each, commit.number + 1) <= commit.number}
    yield from ((each, "added" if born[each] == commit.number else "updated") for each in changed if each in here)
    yield from ((each, "held") for each in sorted(held & here))
