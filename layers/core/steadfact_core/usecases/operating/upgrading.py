"""Brings a store of the first release up to date: lists its users, and seals its plans. It only reads ledgers."""

import zlib
from collections.abc import Iterable

from steadfact_core.backends import Backend, Entry, Listing
from steadfact_core.clock import Clock
from steadfact_core.domain.errors import Damaged
from steadfact_core.domain.folding import listings
from steadfact_core.domain.owners import Owner
from steadfact_core.ledger.commits import UnknownFormat
from steadfact_core.ledger.ledger import Ledger
from steadfact_core.observability import log_failure
from steadfact_core.plans.archive import ROOT as PLANS
from steadfact_core.plans.archive import Archive
from steadfact_core.plans.resealing import reseal
from steadfact_core.usecases.operating.rounds import restart_round


def complete_directory(backend: Backend) -> int:
    """Returns how many users it entered. It may be interrupted, repeated, and run while requests are served."""
    return 0 if backend.directory.is_complete() else upgrade(backend)


def upgrade(backend: Backend) -> int:
    entered = enter_users(backend, backend.log.owners())
    seal_plans(backend)
    restart_round(backend.blobs)
    backend.directory.set_complete()
    return entered


def seal_plans(backend: Backend) -> None:
    for owner_key in {key.split("/")[1] for key in backend.blobs.keys(PLANS)}:
        try:
            reseal(Archive(backend.blobs, Owner.from_key(owner_key), Clock().now()))
        except (zlib.error, ValueError) as error:  # one damaged plan must not keep the server from starting
            log_failure("a user's plans could not be sealed", error, owner=owner_key)


def enter_users(backend: Backend, owner_keys: Iterable[str]) -> int:
    ledger, entered = Ledger(backend, Clock(), cache_bytes=0, load_follower=None), 0
    for owner in map(Owner.from_key, owner_keys):
        try:
            entered += _enter(backend, ledger, owner)
        except (Damaged, UnknownFormat) as error:  # one user must not keep the server from starting
            log_failure("a user was listed unread", error, owner=owner.key)
            backend.directory.put("users", Entry(owner.key, 0))
            entered += 1
    return entered


def _enter(backend: Backend, ledger: Ledger, owner: Owner) -> bool:
    with ledger.open(owner) as opened:
        state = opened.state
        belongs: dict[Listing, object] = {
            "users": listings.is_present(state),
            "failed": listings.failed_tasks(state),
            "held": listings.under_review(state),
        }
        for listing in filter(belongs.get, belongs):
            backend.directory.put(listing, Entry(owner.key, state.revision))
        opened.catch_up()  # they may have been erased meanwhile
        ledger.roster.strike_if_erased(owner, opened.state)
    return bool(belongs["users"])
