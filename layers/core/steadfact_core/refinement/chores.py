"""What no task covers: vectors and categories for what was edited, imported, cut, or stored with other models."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import EncoderChosen, Event
from steadfact_core.observability import log_failure
from steadfact_core.recall.vectors import Encoder
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.categorising import categorise
from steadfact_core.refinement.embedding import embed_further, embed_memories, embed_messages, is_long
from steadfact_core.refinement.messages import take
from steadfact_core.service import Service

_MAX_FAILED = 3
_ITEMS, _CHARS = 64, 12_000
_ITEMS_READ = 16


class Chores:
    def __init__(self, service: Service, owner: Owner) -> None:
        self._service, self._owner = service, owner
        self._items = _ITEMS
        self._passed_over: set[str] = set()

    def are_due(self, state: State) -> bool:
        if len(self._passed_over) >= _MAX_FAILED:
            return False
        is_outdated = (state.messages or state.memories) and encoder_choice(state, self._service.models.encoder)
        waiting = (state.unembedded, state.unembedded_memories, state.uncategorised)
        return bool(is_outdated) or any(map(self._next, waiting))

    def do_some(self) -> None:
        batch = Batch(self._service, self._owner)
        with batch.look() as fold:
            ids, chore = self._choose(fold.state)
        try:
            batch.add(chore())
        except Exception as error:  # noqa: BLE001 - they are found by their words, and the sweeper asks again
            log_failure("a chore failed", error, owner=self._owner.key)
            if self._items == 1:
                self._passed_over.update(ids)
            self._items = 1  # to find the one at fault
        batch.save()

    def _choose(self, state: State) -> tuple[list[str], Callable[[], list[Event]]]:
        """Memories first, since they are few and matter most."""
        models = self._service.models
        if choice := encoder_choice(state, models.encoder):
            return [], lambda: choice
        if ids := self._next(state.unembedded_memories):
            return ids, partial(embed_memories, [state.memories[each] for each in ids], models.encoder)
        if ids := self._next(state.uncategorised)[:_ITEMS_READ]:
            return ids, partial(categorise, [state.memories[each] for each in ids], models.tagger)
        ids = self._next(state.unembedded)
        messages = take([state.messages[each] for each in ids], _CHARS)
        if messages and is_long(messages[0]):
            return ids, partial(embed_further, self._service, self._owner, messages[0])
        return ids, partial(embed_messages, messages, models.encoder)

    def _next(self, ids: Iterable[str]) -> list[str]:
        return list(islice((each for each in ids if each not in self._passed_over), self._items))


def encoder_choice(state: State, encoder: Encoder) -> list[Event]:
    return [] if state.encoder == encoder.name else [EncoderChosen(encoder.name)]
