"""A mapping that keeps its values packed: a third of the memory, and nothing to decode when a snapshot loads."""

from collections.abc import Iterator, MutableMapping
from typing import ClassVar, TypeVar

from msgspec import msgpack

Item = TypeVar("Item")
_ENTRY_BYTES = 150
"""What Python spends on a key, a bytes object and their slot."""


class PackedMap(MutableMapping[str, Item]):
    holds: ClassVar[type]

    def __init__(self, packed: dict[str, bytes] | None = None) -> None:
        self.packed = packed or {}
        self._decoder: msgpack.Decoder[Item] = msgpack.Decoder(self.holds)
        self._payload = sum(map(len, self.packed.values()))

    @property
    def nbytes(self) -> int:
        return self._payload + _ENTRY_BYTES * len(self.packed)

    def __getitem__(self, key: str) -> Item:
        return self._decoder.decode(self.packed[key])

    def __setitem__(self, key: str, item: Item) -> None:
        packed = msgpack.encode(item)
        self._payload += len(packed) - len(self.packed.get(key, b""))
        self.packed[key] = packed

    def __delitem__(self, key: str) -> None:
        self._payload -= len(self.packed.pop(key))

    def __contains__(self, key: object) -> bool:
        return key in self.packed

    def __iter__(self) -> Iterator[str]:
        return iter(self.packed)

    def __len__(self) -> int:
        return len(self.packed)
