"""What the index knows of each message besides its terms and vectors: a row of numbers."""

from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.records.messages import Labels, Message, Role, may_see
from steadfact_core.recall.messages.columns import Codes, Column, Ints, Mask, spread
from steadfact_core.recall.messages.reading import Summary

Speaker = tuple[Role, str | None]
Rows = NDArray[np.void]

NONE = -1
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_CODED = ("conversation", "speaker", "audience", "labels")
_Values = tuple[list[str], list[Speaker], list[str | None], list[Labels]]
_EMPTY = [*[memoryview(b"")] * 4, memoryview(msgspec.msgpack.encode([[]] * len(_CODED)))]

ROW = np.dtype(
    [
        ("time", "<i8"),
        *[(name, "<i4") for name in (*_CODED, "length", "previous", "next", "id_start", "vector_start")],
        ("id_size", "<u2"),
        ("vector_count", "<u2"),
        ("utc_offset", "<i2"),
        ("traits", "u1"),
        ("live", "?"),
    ]
)


def microseconds(time: datetime) -> int:
    return (time - _EPOCH) // timedelta(microseconds=1)


class Table:
    """Rows are in order of position. A removed message's row stays, dead, until the table is written out."""

    def __init__(self, parts: list[memoryview] | None = None) -> None:
        positions, rows, ids, last, values = parts or _EMPTY
        self._positions = Column("<i8", positions)
        self._rows = Column(ROW, rows)
        self._ids = bytearray(ids)
        # Each conversation's last row, which its next message follows.
        self._last: list[int] = np.frombuffer(last, "<i4").tolist()
        conversations, speakers, audiences, labels = msgspec.msgpack.decode(values, type=_Values)
        self.conversations, self.speakers = Codes(conversations), Codes(speakers)
        self._audiences, self._labels = Codes(audiences), Codes(labels)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def rows(self) -> Rows:
        return self._rows.values

    @property
    def nbytes(self) -> int:
        coded = sum(codes.nbytes for codes in self._codes())
        return self._positions.nbytes + self._rows.nbytes + len(self._ids) + coded

    @property
    def last_position(self) -> int | None:
        return int(self._positions.values[-1]) if len(self) else None

    def find(self, position: int) -> int | None:
        row = int(self._positions.values.searchsorted(position))
        return row if row < len(self) and self._positions.values[row] == position else None

    def id(self, row: int) -> str:
        start, size = int(self.rows["id_start"][row]), int(self.rows["id_size"][row])
        return self._ids[start : start + size].decode()

    def extend(self, messages: list[Message], summaries: list[Summary]) -> None:
        first = len(self)
        records = []
        for row, (message, summary) in enumerate(zip(messages, summaries, strict=True), first):
            conversation = self._conversation(message)
            records.append(self._record(message, *summary, previous=self._last[conversation], following=NONE))
            self._last[conversation] = row
        self._positions.extend(np.array([message.position for message in messages], "<i8"))
        self._rows.extend(np.array(records, ROW))
        previous = self.rows["previous"][first:]
        self.rows["next"][previous[previous != NONE]] = first + np.flatnonzero(previous != NONE)

    def restore(self, row: int, message: Message, summary: Summary) -> None:
        """Give a dead row to a message, between the turns around it."""
        conversation = self._conversation(message)
        turns = np.flatnonzero((self.rows["conversation"] == conversation) & self.rows["live"])
        place = turns.searchsorted(row)
        previous, following = np.concatenate([[NONE], turns, [NONE]])[place : place + 2].tolist()
        self.rows[row] = self._record(message, *summary, previous=previous, following=following)
        self._link(conversation, previous, row)
        self._link(conversation, row, following)

    def remove(self, row: int) -> None:
        record = self.rows[row]
        self._link(int(record["conversation"]), int(record["previous"]), int(record["next"]))
        self.rows["live"][row] = False

    def visible(self, where: Filter) -> Mask:
        rows = self.rows
        visible: Mask = rows["live"].copy()
        if where.agent_id is not None or where.tags or where.metadata:
            visible &= np.array([where.admits(labels) for labels in self._labels.values], bool).take(rows["labels"])
        elif any(hidden := [not may_see(where.asker, audience) for audience in self._audiences.values]):
            visible &= ~np.array(hidden).take(rows["audience"])
        if where.conversation_id is not None:
            visible &= rows["conversation"] == self.conversations.find(where.conversation_id)
        if where.since is not None:
            visible &= rows["time"] >= microseconds(where.since)
        if where.until is not None:
            visible &= rows["time"] <= microseconds(where.until)
        if where.roles and not all(spoken := [role in where.roles for role, _ in self.speakers.values]):
            visible &= np.array(spoken).take(rows["speaker"])
        if where.before_position is not None:
            visible &= self._positions.values < where.before_position
        visible[[row for row in map(self.find, where.left_out) if row is not None]] = False
        return visible

    def to_parts(self, kept: Ints, renumbered: Ints) -> list[bytes]:
        """Only the rows `kept`, and only the ids and values that they use."""
        rows = self.rows.take(kept)
        ids = np.frombuffer(bytes(self._ids), np.uint8)[spread(rows["id_start"], rows["id_size"])]
        for start, size in (("id_start", "id_size"), ("vector_start", "vector_count")):
            rows[start] = np.cumsum(rows[size]) - rows[size]
        for link in ("previous", "next"):
            rows[link] = np.where(rows[link] == NONE, NONE, renumbered[rows[link]])
        values = []
        for name, codes in zip(_CODED, self._codes(), strict=True):
            used, rows[name] = codes.compact(rows[name])
            values.append(used)
        ends = np.flatnonzero(rows["next"] == NONE)
        last = ends[np.argsort(rows["conversation"][ends])].astype("<i4")
        return [
            self._positions.values[kept].tobytes(),
            rows.tobytes(),
            ids.tobytes(),
            last.tobytes(),
            msgspec.msgpack.encode(values),
        ]

    def _codes(self) -> tuple[Codes[Any], ...]:
        return self.conversations, self.speakers, self._audiences, self._labels

    def _conversation(self, message: Message) -> int:
        conversation = self.conversations.add(message.conversation_id)
        if conversation == len(self._last):
            self._last.append(NONE)
        return conversation

    def _record(self, message: Message, length: int, traits: int, previous: int, following: int) -> tuple[int, ...]:
        id_start = len(self._ids)
        self._ids += message.id.encode()
        return (
            microseconds(message.chat_time),
            self.conversations.find(message.conversation_id),
            self.speakers.add((message.role, message.name)),
            self._audiences.add(message.labels.audience),
            self._labels.add(message.labels),
            *(length, previous, following, id_start, 0),
            *(len(self._ids) - id_start, 0, message.utc_offset, traits, True),
        )

    def _link(self, conversation: int, previous: int, following: int) -> None:
        if previous != NONE:
            self.rows["next"][previous] = following
        if following != NONE:
            self.rows["previous"][following] = previous
        else:
            self._last[conversation] = previous
