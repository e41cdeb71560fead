"""Everything that is stored about a user, in pages."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime

from steadfact_core.domain.folding.state import State
from steadfact_core.schemas.exports import PAGE_ITEMS, ExportPage, Fingerprint
from steadfact_core.usecases import paging, views
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.planning.stored import export_plans
from steadfact_core.usecases.recalling.reading import memories_in_order

Entries = Iterator[tuple[int, str, object]]


def export_page(call: Call, cursor: str | None) -> ExportPage:
    after = paging.position(call.owner, "export", cursor)
    with call.open() as ledger:
        items, cursor = paging.page(call.owner, "export", _items(call, ledger.state, after), PAGE_ITEMS)
        unread = len(ledger.state.unscreened) + len(ledger.state.unscreened_memories)
    parts = defaultdict(list)
    for part, item in items:
        parts[part].append(item)
    return ExportPage.model_validate({**parts, "unread": unread, "cursor": cursor})


def _items(call: Call, state: State, after: paging.Position) -> Iterator[tuple[paging.Position, tuple[str, object]]]:
    # What was forgotten comes first, so that an import knows it before it stores anything.
    parts: dict[str, Callable[[State, tuple[int, str]], Entries]] = {
        "forgotten_ids": _forgotten_ids,
        "fingerprints": _fingerprints,
        "messages": _messages,
        "memories": lambda _, since: _memories(state, since, call.now),
        "instructions": _instructions,
        "plans": lambda _, since: ((0, key, item) for key, item in export_plans(call, since[1])),
    }
    for number, (part, entries) in enumerate(parts.items()):
        if number >= after[0]:
            since = after[1:] if number == after[0] else (-1, "")
            yield from (((number, order, key), (part, item)) for order, key, item in entries(state, since))


def _forgotten_ids(state: State, after: tuple[int, str]) -> Entries:
    return ((0, each, each) for each in sorted(state.barred_ids) if (0, each) > after)


def _fingerprints(state: State, after: tuple[int, str]) -> Entries:
    for salt, digests in sorted(state.fingerprints.items()):
        for digest, until in sorted(digests.items()):
            if (0, key := (salt + digest).hex()) > after:
                yield 0, key, Fingerprint(salt=salt.hex(), digest=digest.hex(), until=until)


def _messages(state: State, after: tuple[int, str]) -> Entries:
    ids = list(state.messages)
    for message_id in ids[bisect_right(ids, after[0], key=lambda each: state.messages[each].position) :]:
        if state.is_shown(message := state.messages[message_id]):
            yield message.position, "", views.message(state, message)


def _memories(state: State, after: tuple[int, str], now: datetime) -> Entries:
    for (_, revision, memory_id), memory in memories_in_order(state):
        if (revision, memory_id) >= (after[0], after[1].partition("/")[0]):
            for number, part in enumerate(views.memory_parts(memory, now)):
                if (revision, key := f"{memory_id}/{number:06}") > after:
                    yield revision, key, part


def _instructions(state: State, after: tuple[int, str]) -> Entries:
    for key, each in sorted(state.instructions.items()):
        if (0, key) > after and each.source.message_id not in state.unscreened:
            yield 0, key, views.instruction(each)
