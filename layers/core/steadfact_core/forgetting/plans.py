"""Takes the echoes of deleted memories out of plans, before the scrub takes the words to look for.

The sentences that held them leave fingerprints, by which a plan that is sent later loses them too.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cached_property, partial
from typing import Any

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Barred, Event, Scrubbed
from steadfact_core.domain.records.messages import FORGOTTEN
from steadfact_core.forgetting.echoes import ONESELF, THE_LISTENER
from steadfact_core.forgetting.fingerprints import Bars, essence, fingerprint
from steadfact_core.forgetting.gists import Gists, Nearness
from steadfact_core.ledger.ledger import Ledger
from steadfact_core.plans.archive import Archive, is_manifest
from steadfact_core.plans.records import Pack
from steadfact_core.spans import Span
from steadfact_core.text.secrets import replaced
from steadfact_core.text.sentences import sentences

_ANYONE = re.compile(f"{ONESELF.pattern}|{THE_LISTENER.pattern}", re.IGNORECASE)
_FRAME = frozenset({"id", "role", "type", "tool_call_id", "tool_use_id", "toolUseId", "call_id", "signature"})
"""The fields without which a restored transcript would not hold together."""
_TOOLS_OWN = frozenset({"call", "result", "input", "json"})
"""The fields that hold a tool's data, in which an "id" or a "type" may be a fact like any other."""
_FRAME_WORDS = ("user", "assistant", "system", "tool", "text", "function", "tool_use", "tool_result")
"""They stay even there, since a caller's `call` or `result` may be a provider's message."""

Bodies = dict[str, dict[str, Any]]


class Replays:
    """What a user has deleted since some time, and has not said anew."""

    def __init__(self, state: State, since: datetime) -> None:
        self.last_deletion, self._bars, self._since = state.last_deletion, Bars(state.fingerprints), since
        self._kept = [version.text for memory in state.memories.values() for version in memory.versions]

    def cut_from(self, bodies: Bodies) -> Bodies:
        if not self._bars.bar_anything(self._since):
            return bodies
        return {key: _without(self._cuts, body) for key, body in bodies.items()}

    def _cuts(self, text: str) -> list[Span]:
        barred = [
            (start + first, start + last)
            for start, end in sentences(text)
            for first, last in self._bars.spans(text[start:end], self._since)
        ]
        return [span for span in barred if essence(text[slice(*span)]) not in self._said_anew]

    @cached_property
    def _said_anew(self) -> str:
        return " ".join(map(essence, self._kept))


def scrub_plans(ledger: Ledger, owner: Owner, task_id: str, deadline: datetime) -> int | None:
    """The commit of the latest tombstone of which the plans are clean. None when it is too soon, or time ran out."""
    with ledger.open(owner, latest=False) as opened:
        if not (due := opened.state.purges.get(task_id)) or not opened.state.may_scrub(task_id):
            return None
        after, last = due.plans_scrubbed, due.last
        if not due.facts or due.scrubbed >= due.since:
            return last
    archive = Archive(ledger.blobs, owner, ledger.clock.now())
    listed = archive.paths()
    if not (paths := sorted(path for path in listed if path > after and not is_manifest(path))):
        return last
    with ledger.open(owner, latest=False) as opened:
        gists = _gists(opened.state, due.facts)
    for path in paths:
        _scrub_pack(archive, path, gists, listed, partial(_bar, ledger, owner, task_id))
        if ledger.clock.now() >= deadline and path != paths[-1]:
            _record(ledger, owner, task_id, last, path)
            return None
    return last


def _gists(state: State, facts: list[str]) -> Gists:
    kept = (version.text for memory in state.memories.values() for version in memory.versions)
    return Gists(facts, kept, (message.content for message in state.messages.values() if message.role == "user"))


def _record(ledger: Ledger, owner: Owner, task_id: str, last: int, path: str) -> None:
    def decide(state: State) -> list[Event]:
        # A tombstone added meanwhile has sent the purge back to its start.
        current = state.purges.get(task_id)
        return [Scrubbed(task_id, current.scrubbed, path)] if current and current.last == last else []

    with ledger.open(owner, latest=False) as opened:
        opened.commit(decide)


def _bar(ledger: Ledger, owner: Owner, task_id: str, texts: set[str]) -> None:
    def decide(state: State) -> list[Event]:
        if task_id not in state.purges or not (salt := next(iter(state.fingerprints), None)):
            return []  # the user has been erased
        return [Barred(frozenset(), {salt: {fingerprint(salt, text): ledger.clock.now() for text in texts}})]

    with ledger.open(owner, latest=False) as opened:
        opened.commit(decide)


def _scrub_pack(archive: Archive, path: str, gists: Gists, listed: list[str], bar: Callable[[set[str]], None]) -> None:
    echoing: set[str] = set()

    def cuts_of(text: str) -> list[Span]:
        if cuts := gists.cuts(text, Nearness.LATER, _ANYONE):
            echoing.update(
                text[start:end] for start, end in sentences(text) if any(start <= at < end for at, _ in cuts)
            )
        return cuts

    if not isinstance(pack := archive.read(path), Pack):
        return
    if (bodies := {key: _without(cuts_of, body) for key, body in pack.bodies.items()}) == pack.bodies:
        return
    bar(echoing)
    archive.write(pack.model_copy(update={"bodies": bodies}))
    # If its plans were deleted meanwhile, the write must not undo that.
    if _has_plans(listed, pack.lineage) and not _has_plans(archive.paths(f"{pack.lineage}/"), pack.lineage):
        archive.write(pack.model_copy(update={"bodies": {}}))


def _has_plans(paths: list[str], lineage: str) -> bool:
    return any(path.startswith(lineage) and is_manifest(path) for path in paths)


def _without(cuts_of: Callable[[str], list[Span]], value: Any, is_data: bool = False) -> Any:
    if isinstance(value, dict):
        frame = {key for key in value.keys() & _FRAME if not is_data or value[key] in _FRAME_WORDS}
        return {
            key: each if key in frame else _without(cuts_of, each, is_data or key in _TOOLS_OWN)
            for key, each in value.items()
        }
    if isinstance(value, list):
        return [_without(cuts_of, each, is_data) for each in value]
    if not isinstance(value, str | int | float):
        return value
    if (text := str(value)).startswith(("{", "[")):  # a call's arguments must stay JSON
        with suppress(ValueError, RecursionError):
            rest = _without(cuts_of, inner := json.loads(text), is_data=True)
            return value if rest == inner else json.dumps(rest, ensure_ascii=False)
    return replaced(text, cuts, lambda _: FORGOTTEN) if (cuts := cuts_of(text)) else value
