"""Tells the formats apart, and reads every file before anything is sent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from steadfact.client import BadInput
from steadfact.imports import mem0
from steadfact.imports.assistants import chatgpt_turns, claude_turns, what_to_fetch
from steadfact.imports.files import Entry, entries
from steadfact.imports.messages import NEEDS, MessageReader, is_chat
from steadfact.imports.sources import documents
from steadfact.imports.turns import Turn, identified
from steadfact_core.schemas.exports import ImportPage


@dataclass
class Found:
    pages: list[dict[str, Any]] = field(default_factory=list)
    """Of a Steadfact export, as they were written."""
    turns: list[Turn] = field(default_factory=list)
    records: list[mem0.Remembered] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    unreadable: list[str] = field(default_factory=list)
    """The place and the fault of each file, conversation or record that was passed over."""
    undated_at: datetime | None = None
    """When whatever has no time was said, if the caller knows."""


def read_files(paths: Sequence[Path], day_first: bool | None = None, undated_at: datetime | None = None) -> Found:
    reader = _Reader(day_first, undated_at)
    for path in paths:
        for name, data in documents(path, reader.found.left_out):
            reader.read(name, entries(name, data))
    return reader.finish()


class _Reader:
    """Nobody can mend another product's export, so a fault there costs one conversation or record. A fault in a log of
    messages refuses the import, since the messages around it would be misread without it."""

    def __init__(self, day_first: bool | None, undated_at: datetime | None) -> None:
        self.found = Found(undated_at=undated_at)
        self._day_first = day_first
        self._last_page: Entry | None = None
        self._mem0_entries: list[Entry] = []

    def read(self, name: str, file: Sequence[Entry]) -> None:
        if not file:
            return self.found.unreadable.append(f"{name} is empty")
        rest = [entry for entry in file if not self._took(entry)]
        if any(map(is_chat, rest)):
            self.found.turns += identified(MessageReader(self._day_first, self.found.left_out).turns(rest))
        elif len(rest) < len(file):
            self.found.unreadable += [f"{entry.place}: it is no conversation and no memory" for entry in rest]
        else:
            self.found.unreadable.append(f"{file[0].place}: this is no export that can be read, and {NEEDS}")
        return None

    def finish(self) -> Found:
        found = self.found
        if self._last_page and self._last_page.value.get("cursor"):
            raise self._last_page.fault("the export is cut short: its last page has a cursor, so more should follow")
        if found.unreadable and not (found.pages or found.turns or found.records):
            raise BadInput(found.unreadable[0])
        found.left_out["records on pages of Mem0's that were not given"] = mem0.missing(self._mem0_entries)
        return found

    def _took(self, entry: Entry) -> bool:
        """Reads the entry, unless it belongs to no product's export."""
        found = self.found
        if records := mem0.records_in(entry):
            self._mem0_entries.append(entry)
            for record in records:
                with self._passing_over():
                    found.records.append(mem0.remembered(record, found.undated_at))
            return True
        match entry.value:
            case {"memories": _}:
                entry.read(ImportPage)
                found.pages.append(entry.value)
                self._last_page = entry
            case {"mapping": _}:
                with self._passing_over():
                    found.turns += chatgpt_turns(entry, found.left_out)
            case {"chat_messages": _}:
                with self._passing_over():
                    found.turns += claude_turns(entry, found.left_out)
            case {"data_files": list(links)}:
                found.unreadable.append(f"{entry.place}: {what_to_fetch(links)}")
            case {"conversations_memory": _} | {"project_memories": _}:
                found.unreadable.append(f"{entry.place}: this is Claude's own summary; import conversations.json")
            case {"messages": None} if "role" not in entry.value:
                found.unreadable.append(f"{entry.place}: its messages are null")
            case {"results": []}:
                found.unreadable.append(f"{entry.place}: this page of results is empty")
            case _:
                return False
        return True

    @contextmanager
    def _passing_over(self) -> Iterator[None]:
        try:
            yield
        except BadInput as fault:
            self.found.unreadable.append(str(fault))
