"""One user's messages, ready to search."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple, Self

import msgspec
import numpy as np

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.messages import Message
from steadfact_core.recall.messages.columns import best, spread
from steadfact_core.recall.messages.embeddings import Embeddings
from steadfact_core.recall.messages.passages import sentences
from steadfact_core.recall.messages.postings import Postings, keys
from steadfact_core.recall.messages.table import Table
from steadfact_core.recall.vectors import Floats, Reranker
from steadfact_core.text.terms import content_terms

# Raise this when the layout changes, or the terms that a text gives.
_FORMAT = 1


class Match(NamedTuple):
    id: str
    score: float
    """From 0 to 1, and comparable across queries."""
    signals: dict[str, float]


class _Snapshot(msgspec.Struct, array_like=True):
    format: int
    dimensions: int
    table: list[memoryview]
    postings: memoryview
    embeddings: list[memoryview]


class MessageIndex:
    """Not safe to share between threads: even a search may tidy it."""

    def __init__(self, dimensions: int) -> None:
        self._dimensions = dimensions
        self._table = Table()
        self._postings = Postings()
        self._embeddings = Embeddings(dimensions)

    @property
    def nbytes(self) -> int:
        return self._table.nbytes + self._postings.nbytes + self._embeddings.nbytes

    def put(self, message: Message) -> None:
        """Add a message, or replace the one at its position and drop that one's vectors."""
        self.put_many([message])

    def put_many(self, messages: Iterable[Message]) -> None:
        last = self._table.last_position
        added: list[Message] = []
        for position, message in sorted({message.position: message for message in messages}.items()):
            if last is None or position > last:
                added.append(message)
            else:
                self._replace(message)
        found: list[int] = []
        summaries = [_read(message, row, found) for row, message in enumerate(added, len(self._table))]
        self._table.extend(added, summaries)
        self._postings.add(found)

    def embed(self, position: int, packed: bytes) -> None:
        """Set the vectors of a message's passages. A message that has gone needs none."""
        if (row := self._live_row(position)) is not None:
            start, record = len(self._embeddings), self._table.rows[row]
            self._embeddings.add(row, packed)
            self._drop_vectors(row)
            record["vector_start"], record["vector_count"] = start, len(self._embeddings) - start

    def remove(self, position: int) -> None:
        if (row := self._live_row(position)) is not None:
            self._drop_vectors(row)
            self._postings.drop(row)
            self._table.remove(row)

    def search(
        self,
        query: str,
        vector: Floats | None,
        *,
        limit: int,
        where: Filter,
        conversation_id: str | None,
        now: datetime,
        messages: Mapping[str, Message],
        reranker: Reranker | None = None,
    ) -> list[Match]:
        """The best messages that `where` admits, best first."""
        if not len(self._table):
            return []
        visible = self._table.visible(where)
        terms = sorted(set(content_terms(query)))
        found = self._postings.find(terms)
        keywords = np.zeros(len(visible))
        for term in range(len(terms)):
            keywords[found.row[found.term == term]] += 1 / len(terms)
        meaning = np.zeros(len(visible))
        if vector is not None:
            near = self._embeddings.nearest(vector, visible, 600)
            rows = self._table.rows[near]
            cosines = self._embeddings.take(spread(rows["vector_start"], rows["vector_count"])) @ vector
            np.maximum.at(meaning, np.repeat(near, rows["vector_count"]), cosines)
        scores = np.minimum((keywords + meaning) / 2, 1) * visible
        top = sorted(best(scores, limit).tolist(), key=lambda row: -scores[row])
        return [
            Match(self._table.id(row), float(scores[row]), {"keywords": float(keywords[row])})
            for row in top
            if scores[row] > 0
        ]

    def to_bytes(self) -> bytes:
        """The same bytes for the same messages, whatever was put and removed on the way."""
        live = self._table.rows["live"]
        kept, renumbered = np.flatnonzero(live), np.cumsum(live) - 1
        starts, counts = self._table.rows["vector_start"][kept], self._table.rows["vector_count"][kept]
        embeddings = self._embeddings.to_parts(spread(starts, counts), np.repeat(renumbered[kept], counts))
        table, postings = self._table.to_parts(kept, renumbered), self._postings.to_bytes(renumbered)
        return msgspec.msgpack.encode((_FORMAT, self._dimensions, table, postings, embeddings))

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        """Raises ValueError for another format, upon which the caller builds the index again from its messages."""
        try:
            snapshot = msgspec.msgpack.decode(data, type=_Snapshot)
        except msgspec.DecodeError as error:
            raise ValueError("these bytes are not a message index") from error
        if snapshot.format != _FORMAT:
            raise ValueError(f"the message index has format {snapshot.format}, and this release reads {_FORMAT}")
        index = cls(snapshot.dimensions)
        index._table = Table(snapshot.table)
        index._postings = Postings(snapshot.postings)
        index._embeddings = Embeddings(snapshot.dimensions, snapshot.embeddings)
        return index

    def _replace(self, message: Message) -> None:
        row = self._table.find(message.position)
        if row is None:
            raise ValueError(f"position {message.position} is new, yet lower than one already indexed")
        self.remove(message.position)
        found: list[int] = []
        self._table.restore(row, message, _read(message, row, found))
        self._postings.add(found)

    def _live_row(self, position: int) -> int | None:
        row = self._table.find(position)
        return row if row is not None and self._table.rows["live"][row] else None

    def _drop_vectors(self, row: int) -> None:
        record = self._table.rows[row]
        self._embeddings.drop(int(record["vector_start"]), int(record["vector_count"]))


def _read(message: Message, row: int, found: list[int]) -> tuple[int, int]:
    before = len(found)
    for number, sentence in enumerate(sentences(message.content)):
        found += keys(content_terms(sentence), row, number, sentence.endswith(("?", "？")))
    return len(found) - before, 0
