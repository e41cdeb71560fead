"""What a worker sees to before it leaves a user."""

from steadfact_core.backends import Mark
from steadfact_core.domain.owners import Owner
from steadfact_core.ledger.folds import Fold
from steadfact_core.ledger.ledger import Ledger
from steadfact_core.ledger.purge import recheck
from steadfact_core.ledger.snapshots import pack

_LEAST_TAIL = 40
_TAIL_PER_MESSAGE = 0.02
_BUSY_TAIL = 4_000


def take_snapshot(ledger: Ledger, owner: Owner) -> None:
    with ledger.open(owner, latest=False) as opened:
        if not _is_worth_a_snapshot(opened.fold):
            return
        revision, packed = opened.state.revision, pack(opened.fold)
    ledger.snapshots.save(owner, packed)
    with ledger.open(owner) as opened:
        opened.fold.behind, opened.fold.snapshot_revision = 0, revision
        is_outdated = opened.state.last_deletion > revision
    if is_outdated:  # and its purge may be over already
        ledger.snapshots.discard(owner)


def release_marks(ledger: Ledger, owner: Owner, due_mark: int | None) -> None:
    """While there is work, the latest mark stays. A deletion's stays until it is due, and has been rechecked."""
    with ledger.open(owner, latest=False) as opened:
        has_work, last_mark, last_deletion = opened.state.has_work, opened.state.last_mark, opened.state.last_deletion
        if due_mark and due_mark <= last_deletion:  # a slow request may have entered them again
            ledger.roster.strike_if_erased(owner, opened.state)
    if due_mark:
        if due_mark <= last_deletion:
            recheck(ledger, owner, last_deletion)
        if due_mark < last_mark or not has_work:
            ledger.log.unmark(Mark(owner.key, due_mark))
    elif not has_work and last_mark > last_deletion:
        ledger.log.unmark(Mark(owner.key, last_mark))


def _is_worth_a_snapshot(fold: Fold) -> bool:
    state = fold.state
    # Withheld words, drafts and what is unscreened are in no snapshot, so that none has to be hunted down later.
    if state.purges or state.has_unscreened or any(task.draft for task in state.open_tasks.values()):
        return False
    # Whoever loads it takes its vectors for those of the encoder that the state names.
    if not fold.follower or not fold.follower.is_fit_to_save(state):
        return False
    if state.has_work:
        return fold.behind >= max(_BUSY_TAIL, len(state.messages))
    was_discarded = fold.snapshot_revision < state.last_deletion and len(state.messages) >= _LEAST_TAIL
    return was_discarded or fold.behind >= max(_LEAST_TAIL, _TAIL_PER_MESSAGE * len(state.messages))
