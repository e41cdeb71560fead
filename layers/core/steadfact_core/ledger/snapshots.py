"""A fold, packed, so that a container which has not seen a user reads one blob and a short tail.

Snapshots only save time: one that is missing, damaged or of another format is passed over, and the ledger is read.
"""

from contextlib import suppress
from struct import Struct
from typing import Any
from zlib import crc32

from msgspec import DecodeError, msgpack

from steadfact_core.backends import Blobs
from steadfact_core.domain.folding.packed import PackedMap
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.ledger.folds import Fold, FollowerLoader

FORMAT = 2
_HEADER = Struct("<4sIQQI")
"""A signature, the format, the revision, the length of the state, and a checksum of it and any follower after it.

Messages stay packed until they are read, so decoding alone would not find one that is damaged.
"""
_SIGNATURE = b"SFSN"


def _packed(mapping: PackedMap[Any]) -> dict[str, bytes]:
    return mapping.packed


_encode_state = msgpack.Encoder(enc_hook=_packed).encode
_decode_state = msgpack.Decoder(State, dec_hook=lambda mapping, packed: mapping(packed)).decode


class Snapshots:
    """Each user has two, since the functions that only write have no use for the follower's bulk."""

    def __init__(self, blobs: Blobs, load_follower: FollowerLoader | None) -> None:
        self._blobs, self._load_follower = blobs, load_follower

    def load(self, owner: Owner) -> Fold:
        plain, indexed = _keys(owner)
        if not self._load_follower:
            return Fold(unpack(self._blobs.get(plain))[0], None)
        state, packed = unpack(self._blobs.get(indexed))
        with suppress(ValueError):  # the follower has another format; all that it needs is in the ledger too
            return Fold(state, self._load_follower(state, packed))
        return Fold(State(), self._load_follower(State(), None))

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

    def ending_with(follower: bytes) -> bytes:
        header = _HEADER.pack(_SIGNATURE, FORMAT, fold.state.revision, len(state), crc32(follower, crc32(state)))
        return b"".join((header, state, follower))

    return ending_with(b""), ending_with(fold.follower.to_bytes() if fold.follower else b"")


def unpack(data: bytes | None) -> tuple[State, memoryview | None]:
    if data and len(data) > _HEADER.size:
        signature, version, _, length, checksum = _HEADER.unpack_from(data)
        body = memoryview(data)[_HEADER.size :]
        if (signature, version) == (_SIGNATURE, FORMAT) and crc32(body) == checksum:
            with suppress(DecodeError):
                return _decode_state(body[:length]), body[length:] or None
    return State(), None


def _keys(owner: Owner) -> tuple[str, str]:
    return f"snapshots/{owner.key}/state", f"snapshots/{owner.key}/search"
