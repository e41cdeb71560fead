"""One user's messages, ready to search."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from itertools import islice
from typing import Self

import msgspec
import numpy as np

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.records.messages import Message
from steadfact_core.recall.messages.columns import spread
from steadfact_core.recall.messages.embeddings import Embeddings
from steadfact_core.recall.messages.keywords import Keywords
from steadfact_core.recall.messages.meaning import Meaning
from steadfact_core.recall.messages.postings import Batch, Postings
from steadfact_core.recall.messages.query import Query, in_first_person
from steadfact_core.recall.messages.ranker import RANKERS, Match
from steadfact_core.recall.messages.reading import read
from steadfact_core.recall.messages.reranking import reread
from steadfact_core.recall.messages.shortlist import Shortlist, draw
from steadfact_core.recall.messages.table import NONE, Table
from steadfact_core.recall.vectors import Floats, Reranker

# Raise this when the layout changes, or the terms that a text gives.
_FORMAT = 1
_TURNS_FOLLOWED = 3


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
        batch = Batch()
        summaries = [read(message.content, row, batch) for row, message in enumerate(added, len(self._table))]
        self._table.extend(added, summaries)
        self._postings.add(batch)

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

    def in_first_person(self, query: str, where: Filter) -> str:
        """The words of a query whose vector `search` should be given."""
        is_anyone_named = any(name for _, name in self._table.speakers.values)
        return in_first_person(query, self._table, self._table.visible(where)) if is_anyone_named else query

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
        shortlist = self.shortlist(query, vector, limit=limit, where=where, conversation_id=conversation_id, now=now)
        if shortlist is None:
            return []
        ranker = RANKERS["monologue" if shortlist.is_monologue else "default"]
        if reranker and (second := reread(shortlist, ranker.logits(shortlist), reranker, messages)):
            shortlist, ranker = second, RANKERS["reranked"]
        return ranker.matches(shortlist, limit)

    def shortlist(
        self,
        query: str,
        vector: Floats | None,
        *,
        limit: int,
        where: Filter,
        conversation_id: str | None,
        now: datetime,
    ) -> Shortlist | None:
        """The candidates and their signals, before any weights: what a ranker is fitted on."""
        visible = self._table.visible(where)
        if not visible.any():
            return None
        asked = Query.parse(query, self._table, visible, now, conversation_id)
        keywords = Keywords(asked, self._postings, self._table.rows, visible)
        meaning = Meaning(vector, self._embeddings, self._table.rows, visible)
        return draw(asked, keywords, meaning, self._table, visible, limit)

    def cosines(self, position: int, vector: Floats) -> Floats:
        """Of each of a message's passages; none while it awaits its vectors."""
        row = self._live_row(position)
        record = self._table.rows[:0] if row is None else self._table.rows[row : row + 1]
        return self._embeddings.cosines(vector, record["vector_start"], record["vector_count"])

    def before(self, position: int) -> Iterator[str]:
        """The ids of the few turns before a message, nearest first."""
        return self._follow(position, "previous")

    def beside(self, position: int) -> list[str]:
        """The ids of the turns that a message may be answering, past any tool calls, and of the one that answers it."""
        return [*self.before(position), *islice(self._follow(position, "next"), 1)]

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
        batch = Batch()
        self._table.restore(row, message, read(message.content, row, batch))
        self._postings.add(batch)

    def _follow(self, position: int, link: str) -> Iterator[str]:
        row = self._live_row(position)
        for _ in range(_TURNS_FOLLOWED):
            if row is None or (row := int(self._table.rows[link][row])) == NONE:
                return
            yield self._table.id(row)

    def _live_row(self, position: int) -> int | None:
        row = self._table.find(position)
        return row if row is not None and self._table.rows["live"][row] else None

    def _drop_vectors(self, row: int) -> None:
        record = self._table.rows[row]
        self._embeddings.drop(int(record["vector_start"]), int(record["vector_count"]))
