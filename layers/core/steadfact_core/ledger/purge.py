"""Overwrites what tombstones name in earlier commits, blobs and snapshots. Any step may be repeated, by anyone."""

from datetime import datetime
from secrets import token_bytes

from steadfact_core.domain.events import Event, Scrubbed
from steadfact_core.domain.forgetting import forget_stranded
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.scrubbing import scrubbed
from steadfact_core.domain.state import State
from steadfact_core.ledger.ledger import Ledger


def purge_all(ledger: Ledger, owner: Owner, deadline: datetime) -> None:
    """Oldest first, since each waits for those before it."""
    with ledger.open(owner, latest=False) as book:
        task_ids = list(book.state.purges)
    for task_id in task_ids:
        purge(ledger, owner, task_id, deadline)
        if ledger.clock.now() >= deadline:
            return


def purge(ledger: Ledger, owner: Owner, task_id: str, deadline: datetime) -> None:
    """Goes as far as it can by the deadline, and records how far that was."""
    with ledger.open(owner, latest=False) as book:
        book.commit(lambda state: forget_stranded(state, task_id, token_bytes(16)))
        if task_id not in book.state.purges or not book.state.may_scrub(task_id):
            return
        opened = book.state.purges[task_id]
        tombstones, after, last = list(opened.tombstones), opened.scrubbed, opened.last

    rewritten = ledger.commits.rewrite(owner, after, lambda commit: scrubbed(commit, tombstones))
    through = next(number for number in rewritten if number == last or ledger.clock.now() >= deadline)
    if through == last:
        ledger.commits.tidy(owner, last)
        if not opened.is_of_a_draft:
            ledger.snapshots.discard(owner)
        ledger.log.shred()

    def record(state: State) -> list[Event]:
        # A tombstone added meanwhile has sent the purge back to its start.
        current = state.purges.get(task_id)
        return [Scrubbed(task_id, through)] if current and current.last == last and current.scrubbed < through else []

    with ledger.open(owner, latest=False) as book:
        book.commit(record)


def recheck(ledger: Ledger, owner: Owner, last_deletion: int) -> None:
    """Removes what a slow writer, who had not heard of the deletion, stored after the purge."""
    ledger.commits.tidy(owner, last_deletion)
    ledger.snapshots.discard_older(owner, last_deletion)
