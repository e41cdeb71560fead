"""Events decided outside the ledger's lock, and stored only if what they were decided on still stands."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from secrets import token_hex

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Event
from steadfact_core.ledger.folds import Fold
from steadfact_core.ledger.ledger import Decide
from steadfact_core.service import Service


class Outdated(Exception):
    """The ledger has changed under a judgement, which must be made again."""


class Batch:
    def __init__(self, service: Service, owner: Owner) -> None:
        self.service, self.owner = service, owner
        self._basis: int | None = None
        self._unsaved: list[Event] = []
        self._alters_memories = False
        self.has_deleted = False
        """Once it has, the messages in hand may have lost words, and must be fetched again."""

    def new_id(self, prefix: str) -> str:
        return self.owner.id(prefix, token_hex(16))

    def add(self, events: Sequence[Event], *, alters_memories: bool = False) -> None:
        self._unsaved += events
        self._alters_memories |= alters_memories

    @contextmanager
    def look(self) -> Iterator[Fold]:
        """The fold, with every memory decided so far in it."""
        if self._alters_memories:
            self.save()
        with self.service.ledger.open(self.owner, latest=False) as ledger:
            if self._basis is None:
                self._basis = ledger.state.basis
            self._check(ledger.state)
            yield ledger.fold

    def save(self, last: Decide = lambda _: ()) -> None:
        """Commits what was added, followed by the events that `last` decides on."""

        def decide(state: State) -> list[Event]:
            self._check(state)
            return [*self._unsaved, *last(state)]

        with self.service.ledger.open(self.owner, latest=False) as ledger:
            ledger.commit(decide)
            self._basis = ledger.state.basis
        self._unsaved, self._alters_memories = [], False

    def save_deletion(self, deletion: Decide) -> None:
        """A scrub leaves the tombstone's own commit alone, so nothing else may share it."""
        self.save()
        self.save(deletion)
        self.has_deleted = True

    def _check(self, state: State) -> None:
        if state.basis != self._basis:
            raise Outdated
