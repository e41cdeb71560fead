"""Finishes deletions: what was stranded behind one goes too, and then plans and the ledger are scrubbed."""

from datetime import datetime
from secrets import token_bytes

from steadfact_core.domain.owners import Owner
from steadfact_core.forgetting.plans import scrub_plans
from steadfact_core.forgetting.reach import forget_stranded
from steadfact_core.ledger.ledger import Ledger
from steadfact_core.ledger.purge import scrub


def purge_all(ledger: Ledger, owner: Owner, deadline: datetime) -> None:
    """Oldest first, since each waits for those before it."""
    with ledger.open(owner, latest=False) as opened:
        task_ids = list(opened.state.purges)
    for task_id in task_ids:
        purge(ledger, owner, task_id, deadline)
        if ledger.clock.now() >= deadline:
            return


def purge(ledger: Ledger, owner: Owner, task_id: str, deadline: datetime) -> None:
    with ledger.open(owner, latest=False) as opened:
        ledger.roster.strike_if_erased(owner, opened.state)
        opened.commit(lambda state: forget_stranded(state, task_id, token_bytes(16)))
    if last := scrub_plans(ledger, owner, task_id, deadline):
        scrub(ledger, owner, task_id, last, deadline)
