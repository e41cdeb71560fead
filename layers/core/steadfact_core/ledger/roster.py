"""Keeps a project's listings in step with its ledgers, with no transaction between them.

An entry is made before the commit that calls for it, under that commit's number, and is removed only by someone who
has read that far. So a crash or a race can leave one too many, and never one too few.
"""

from collections.abc import Sequence
from typing import get_args

from steadfact_core.backends import Directory, Entry, Listing
from steadfact_core.domain.folding import listings
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Event, Listed
from steadfact_core.ledger.folds import Fold


class Roster:
    def __init__(self, directory: Directory) -> None:
        self._directory = directory

    def enter(self, owner: Owner, user_id: str | None, state: State, events: Sequence[Event]) -> tuple[Event, ...]:
        """Makes the entries that the next commit needs, and returns the events that it is to hold."""
        entry = Entry(owner.key, state.revision + 1)
        if any(map(listings.fails_a_task, events)):
            self._directory.put("failed", entry)
        if any(map(listings.holds_a_version, events)):
            self._directory.put("held", entry)
        if user_id and not state.is_listed and any(map(listings.stores_something, events)):
            self._directory.put("users", entry._replace(user_id=user_id))
            return (*events, Listed())
        return tuple(events)

    def learn(self, owner: Owner, user_id: str, fold: Fold) -> None:
        """Format 1 kept only a hash of the user's id. The first request that names them gives the id back."""
        if not fold.state.is_listed and not fold.is_named and listings.is_present(fold.state):
            self._directory.put("users", Entry(owner.key, fold.state.revision, user_id))
            fold.is_named = True

    def strike_if_erased(self, owner: Owner, state: State) -> None:
        if not listings.is_present(state):
            for listing in get_args(Listing):
                self._directory.remove(listing, owner.key, through=state.revision)
