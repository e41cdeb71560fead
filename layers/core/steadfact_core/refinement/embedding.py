"""Vectors for messages and for the versions of memories."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from steadfact_core.domain.events import Embedded, Event, VersionEmbedded
from steadfact_core.domain.memories import Memory, Vector
from steadfact_core.domain.messages import Message
from steadfact_core.recall.messages import passages
from steadfact_core.recall.vectors import Encoder, Floats, pack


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


def embed_memories(memories: Sequence[Memory], encoder: Encoder) -> list[Event]:
    wanted = [(m, v) for m in memories for v in m.versions if not v.vector or v.vector.encoder != encoder.name]
    vectors = encoder.encode([version.text for _, version in wanted]) if wanted else ()
    return [
        VersionEmbedded(memory.id, version.number, stored(vector, encoder))
        for (memory, version), vector in zip(wanted, vectors, strict=True)
    ]
