"""Tells the formats apart, and checks a whole file before any of it is sent."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from steadfact.imports.assistants import chatgpt_turns, claude_turns
from steadfact.imports.files import Entry, entries
from steadfact.imports.messages import MessageReader
from steadfact.imports.turns import Batch, Turn, batches
from steadfact_core.schemas.exports import ImportPage


@dataclass(frozen=True)
class Contents:
    pages: list[dict[str, Any]]
    """Of a Steadfact export, as they were written."""
    batches: list[Batch]
    left_out: dict[str, int]

    def counts(self) -> dict[str, int]:
        groups = [batch.messages for batch in self.batches] + [page.get("messages") or [] for page in self.pages]
        conversations = {batch.options["conversation_id"] for batch in self.batches}
        conversations.update(each["conversation_id"] for page in self.pages for each in page.get("messages") or ())
        return {
            "conversations": len(conversations),
            "messages": sum(map(len, groups)),
            "undated": sum(not message["chat_time"] for group in groups for message in group),
            "memories": sum(len(page["memories"] or ()) for page in self.pages),
        }


def read_file(path: Path, day_first: bool | None = None) -> Contents:
    pages: list[Entry] = []
    plain: list[Entry] = []
    turns: list[Turn] = []
    left_out: Counter[str] = Counter()
    for entry in entries(path):
        match entry.value:
            case {"memories": _}:
                entry.read(ImportPage)
                pages.append(entry)
            case {"mapping": _}:
                turns += chatgpt_turns(entry, left_out)
            case {"chat_messages": _}:
                turns += claude_turns(entry, left_out)
            case _:
                plain.append(entry)
    if pages and pages[-1].value.get("cursor"):
        raise pages[-1].fault("the export is cut short: its last page has a cursor, so more should follow")
    turns += MessageReader(day_first, left_out).turns(plain)
    return Contents([page.value for page in pages], batches(turns), dict(+left_out))
