"""Vectors for messages and for the versions of memories."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import accumulate, pairwise

from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Embedded, Event, VersionEmbedded
from steadfact_core.domain.records.memories import Memory, Vector
from steadfact_core.domain.records.messages import Message
from steadfact_core.recall.messages import passages
from steadfact_core.recall.vectors import Encoder, Floats, pack
from steadfact_core.service import Service

_BYTES_AT_ONCE = 12_000
_PASSAGES_AT_ONCE = 12
_MAX_UNFINISHED = 256


def stored(vector: Floats, encoder: Encoder) -> Vector:
    return Vector(encoder.name, pack(vector.reshape(-1, encoder.dimensions)))


def embed_messages(messages: Sequence[Message], encoder: Encoder) -> list[Event]:
    if not messages:
        return []
    texts = [passages(message) for message in messages]
    vectors = encoder.encode([text for each in texts for text in each])
    bounds = pairwise(accumulate(map(len, texts), initial=0))
    return [
        Embedded(message.id, stored(vectors[start:end], encoder))
        for message, (start, end) in zip(messages, bounds, strict=True)
    ]


def is_long(message: Message) -> bool:
    """Whether embedding it at once would keep everything else waiting."""
    return len(message.content.encode()) > _BYTES_AT_ONCE


def embed_further(service: Service, owner: Owner, message: Message) -> list[Event]:
    """Embeds the next few passages of a long message, and returns its event once there are none left.

    The container holds the vectors until then. Another one, or a deletion in the message, starts it again.
    """
    encoder, texts, unfinished = service.models.encoder, passages(message), service.unfinished_vectors
    key = blake2b(repr((owner.key, message.id, encoder.name, texts)).encode()).digest()
    parts = unfinished.pop(key, [])
    start = len(parts) * _PASSAGES_AT_ONCE
    if chunk := texts[start : start + _PASSAGES_AT_ONCE]:
        parts.append(pack(encoder.encode(chunk)))
    if start + _PASSAGES_AT_ONCE >= len(texts):
        return [Embedded(message.id, Vector(encoder.name, b"".join(parts)))]
    unfinished[key] = parts
    for abandoned in list(unfinished)[:-_MAX_UNFINISHED]:
        unfinished.pop(abandoned, None)
    return []


def embed_memories(memories: Sequence[Memory], encoder: Encoder) -> list[Event]:
    wanted = [(m, v) for m in memories for v in m.versions if not v.vector or v.vector.encoder != encoder.name]
    vectors = encoder.encode([version.text for _, version in wanted]) if wanted else ()
    return [
        VersionEmbedded(memory.id, version.number, stored(vector, encoder))
        for (memory, version), vector in zip(wanted, vectors, strict=True)
    ]
