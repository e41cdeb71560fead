"""Overwrites what tombstones name in earlier commits, blobs and snapshots. Any step may be repeated, by anyone."""

from datetime import datetime

from steadfact_core.domain.errors import Damaged
from steadfact_core.domain.folding.scrubbing import scrubbed
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Event, Scrubbed
from steadfact_core.ledger.ledger import Ledger


def scrub(ledger: Ledger, owner: Owner, task_id: str, last: int, deadline: datetime) -> None:
    """Goes as far as it can by the deadline, and records how far that was. `last` is its latest tombstone's."""
    with ledger.open(owner, latest=False) as opened:
        if not (due := opened.state.purges.get(task_id)) or due.last != last or not opened.state.may_scrub(task_id):
            return
        tombstones, after = list(due.tombstones), due.scrubbed

    rewritten = ledger.commits.rewrite(owner, after, lambda commit: scrubbed(commit, tombstones))
    try:
        through = next(number for number in rewritten if number == last or ledger.clock.now() >= deadline)
    except Damaged:
        if not tombstones[-1][1].everything:
            raise
        ledger.commits.blank(owner, ledger.clock.now(), before=last)
        through = last
    if through == last:
        ledger.commits.tidy(owner, last)
        if not due.is_of_a_draft:
            ledger.snapshots.discard(owner)
        ledger.log.shred()

    def record(state: State) -> list[Event]:
        # A tombstone added meanwhile has sent the purge back to its start.
        current = state.purges.get(task_id)
        return [Scrubbed(task_id, through)] if current and current.last == last and current.scrubbed < through else []

    with ledger.open(owner, latest=False) as opened:
        opened.commit(record)


def recheck(ledger: Ledger, owner: Owner, last_deletion: int) -> None:
    """Removes what a slow writer, who had not heard of the deletion, stored after the purge."""
    ledger.commits.tidy(owner, last_deletion)
    ledger.snapshots.discard_older(owner, last_deletion)
