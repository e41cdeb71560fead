"""Keeps the message index in step with a user's commits."""

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Commit, Embedded, Erased, Forgotten, Said
from steadfact_core.ledger.folds import Fold
from steadfact_core.recall.messages import MessageIndex
from steadfact_core.recall.vectors import Encoder


class FollowingIndex:
    """Changes are gathered over a run of commits and made at once, which is much faster than one by one."""

    def __init__(self, encoder: Encoder, state: State, packed: memoryview | None) -> None:
        """Raises `ValueError` when the packed index has another format."""
        self._encoder = encoder
        self._changed: dict[str, int] = {}
        self._vectors: dict[str, bytes] = {}
        if packed and state.encoder == encoder.name:
            self.messages = MessageIndex.from_bytes(packed)
        else:
            self.messages = MessageIndex(encoder.dimensions)
            self.messages.put_many(state.messages.values())

    def is_fit_to_save(self, state: State) -> bool:
        return state.encoder == self._encoder.name

    @property
    def nbytes(self) -> int:
        return self.messages.nbytes

    def foresee(self, state: State, commit: Commit) -> None:
        """Call before the commit is applied, while the state still knows where its messages stood."""
        for event in commit.events:
            match event:
                case Said(message):
                    self._changed[message.id] = message.position
                case Embedded(message_id, vector) if vector.encoder == self._encoder.name:
                    self._vectors[message_id] = vector.packed
                case Forgotten(_, tombstone):
                    for message_id in filter(state.messages.__contains__, tombstone.messages | tombstone.cuts.keys()):
                        self._changed[message_id] = state.messages[message_id].position
                        self._vectors.pop(message_id, None)
                case Erased():
                    self.messages = MessageIndex(self._encoder.dimensions)
                    self._changed, self._vectors = {}, {}

    def catch_up(self, state: State) -> None:
        changed, vectors, self._changed, self._vectors = self._changed, self._vectors, {}, {}
        for message_id, position in changed.items():
            if message_id not in state.messages:
                self.messages.remove(position)
        if changed:
            self.messages.put_many(state.messages[each] for each in changed if each in state.messages)
        for message_id, packed in vectors.items():
            if message := state.messages.get(message_id):
                self.messages.embed(message.position, packed)

    def to_bytes(self) -> bytes:
        return self.messages.to_bytes()


def message_index(fold: Fold) -> MessageIndex:
    assert isinstance(fold.follower, FollowingIndex), "this function is not set to index messages"
    return fold.follower.messages
