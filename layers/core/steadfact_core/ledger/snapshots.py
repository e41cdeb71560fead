"""A fold, packed, so that a container which has not seen a user reads one blob and a short tail.

Snapshots only save time: one that is missing, damaged or of another format is passed over, and the ledger is read.
"""

from contextlib import suppress
from struct import Struct
from typing import Any

from msgspec import DecodeError, msgpack

from steadfact_core.backends import Blobs
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.shelf import Shelf
from steadfact_core.domain.state import State
from steadfact_core.ledger.folds import Fold, IndexLoader

FORMAT = 1
_HEADER = Struct("<4sIQQ")
"""A signature, the format, the revision and the length of the state. The index, if any, follows the state."""
_SIGNATURE = b"SFSN"


def _pack_shelf(shelf: Shelf[Any]) -> dict[str, bytes]:
    return shelf.packed


_encode_state = msgpack.Encoder(enc_hook=_pack_shelf).encode
_decode_state = msgpack.Decoder(State, dec_hook=lambda shelf, packed: shelf(packed)).decode


class Snapshots:
    """Each user has two, since the functions that only write have no use for the index's bulk."""

    def __init__(self, blobs: Blobs, load_index: IndexLoader | None) -> None:
        self._blobs, self._load_index = blobs, load_index

    def load(self, owner: Owner) -> Fold:
        plain, indexed = _keys(owner)
        if not self._load_index:
            return Fold(unpack(self._blobs.get(plain))[0], None)
        state, packed_index = unpack(self._blobs.get(indexed))
        with suppress(ValueError):  # the index has another format; its vectors are in the ledger too
            return Fold(state, self._load_index(state, packed_index))
        return Fold(State(), self._load_index(State(), None))

    def save(self, owner: Owner, packed: tuple[bytes, bytes]) -> None:
        for key, data in zip(_keys(owner), packed, strict=True):
            self._blobs.put(key, data)

    def discard(self, owner: Owner) -> None:
        self._blobs.delete(_keys(owner))

    def discard_older(self, owner: Owner, revision: int) -> None:
        for key in _keys(owner):
            if (data := self._blobs.get(key)) and unpack(data)[0].revision < revision:
                self._blobs.delete([key])


def pack(fold: Fold) -> tuple[bytes, bytes]:
    state = _encode_state(fold.state)
    plain = _HEADER.pack(_SIGNATURE, FORMAT, fold.state.revision, len(state)) + state
    return plain, plain + (fold.index.to_bytes() if fold.index else b"")


def unpack(data: bytes | None) -> tuple[State, memoryview | None]:
    if data and len(data) > _HEADER.size and _HEADER.unpack_from(data)[:2] == (_SIGNATURE, FORMAT):
        end = _HEADER.size + _HEADER.unpack_from(data)[3]
        with suppress(DecodeError):
            return _decode_state(memoryview(data)[_HEADER.size : end]), memoryview(data)[end:] or None
    return State(), None


def _keys(owner: Owner) -> tuple[str, str]:
    return f"snapshots/{owner.key}/state", f"snapshots/{owner.key}/search"
