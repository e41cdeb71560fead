"""Who gets what. An export may hold several people, and none may be given another's words."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from steadfact.client import BadInput
from steadfact.imports.mem0 import as_pages
from steadfact.imports.reading import Found
from steadfact.imports.turns import Batch, batches

_NAMED = 10


@dataclass(frozen=True)
class Share:
    """The requests for one user."""

    pages: list[dict[str, Any]]
    batches: list[Batch]
    undated_memories: int = 0

    def counts(self) -> dict[str, int]:
        groups = [batch.messages for batch in self.batches] + [page.get("messages") or [] for page in self.pages]
        conversations = {batch.options["conversation_id"] for batch in self.batches}
        conversations.update(each["conversation_id"] for page in self.pages for each in page.get("messages") or ())
        return {
            "conversations": len(conversations),
            "messages": sum(map(len, groups)),
            "undated": sum(not message["chat_time"] for group in groups for message in group) + self.undated_memories,
            "memories": sum(len(page["memories"] or ()) for page in self.pages),
        }


def share_out(found: Found, *, user: str | None, person: str | None, default_user: str) -> dict[str, Share]:
    """By user id. `person` picks one of the export's people, and `user` says who they are here."""
    parts = _by_person(found)
    people = sorted(filter(None, parts))
    if person is None and len(people) < 2:
        # Mem0's ids are the application's own, where an assistant's account id means nothing here.
        own_id = next(filter(None, (record.person for record in found.records)), None)
        return {user or own_id or default_user: _share(found, found.undated_at)}
    if (chosen := person or user) is None:
        users = {each: each for each in people}
    elif chosen in people:
        users = {chosen: user or chosen}
    else:
        raise BadInput(_whom_to_choose(people, person))
    for other in parts.keys() - users.keys():
        whose = "of other people" if other else "that name no person, beside others that do"
        part = parts[other]
        found.left_out[f"messages and memories {whose}"] += len(part.turns) + len(part.records)
        found.left_out["pages of a Steadfact export, beside named people"] += len(part.pages)
    return {user_id: _share(parts[each], found.undated_at) for each, user_id in users.items()}


def _by_person(found: Found) -> dict[str | None, Found]:
    parts: defaultdict[str | None, Found] = defaultdict(Found, {None: Found(found.pages)})
    for turn in found.turns:
        parts[turn.person].turns.append(turn)
    for record in found.records:
        parts[record.person].records.append(record)
    return parts


def _share(found: Found, undated_at: datetime | None) -> Share:
    undated = sum(not record.is_dated for record in found.records)
    return Share([*found.pages, *as_pages(found.records)], batches(found.turns, undated_at), undated)


def _whom_to_choose(people: list[str], person: str | None) -> str:
    named = ", ".join(people[:_NAMED]) + (f" and {len(people) - _NAMED:,} more" if len(people) > _NAMED else "")
    if person is not None:
        return f"--person names nobody in this export, which names {named or 'no one'}"
    return (
        f"this export holds {len(people):,} people ({named}): choose one with --person ID, "
        "or leave out --user and STEADFACT_USER to import each under their own id"
    )
