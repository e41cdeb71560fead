"""A ledger takes on the policy's `never_store`, so that whoever reads it or works on it obeys the same rule."""

from collections.abc import Collection

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Event, Restricted


def adoption(state: State, never_store: Collection[str]) -> list[Event]:
    """For a write. No category is lifted while something waits that was accepted under it."""
    owed = state.never_store if state.has_unscreened else ()
    categories = tuple(sorted({*never_store, *owed}))
    return [] if categories == state.never_store else [Restricted(categories)]


def tightening(state: State, never_store: Collection[str]) -> list[Event]:
    """For what was stored before a category was named."""
    is_behind = (state.messages or state.memories) and not set(never_store).issubset(state.never_store)
    return adoption(state, never_store) if is_behind else []
