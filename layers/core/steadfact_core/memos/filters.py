"""MemOS's filter, `{"and" | "or": [condition, …]}`, as a test of a memory."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from steadfact_core.domain.errors import BadInput
from steadfact_core.domain.filters import Filter
from steadfact_core.domain.records.memories import Memory
from steadfact_core.memos.envelope import Unsupported
from steadfact_core.memos.items import created, updated
from steadfact_core.memos.times import read_time

Test = Callable[[Memory], bool]

_SOURCES = {"user", "agent", "public", "knowledgebase"}
_GROUPS = {"and": all, "or": any}
_TIMES = {"create_time": created, "update_time": updated}
_COMPARISONS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}


def parse_filter(given: Mapping[str, Any], now: datetime) -> Test:
    if given.keys() <= _SOURCES and all(isinstance(each, dict | None) for each in given.values()):
        given = given.get("user") or {}  # every memory here is a user's
    return _condition(given, now)


def _condition(given: object, now: datetime) -> Test:
    if not isinstance(given, Mapping):
        raise BadInput("filter: a condition must be an object")
    tests = [test for field, wanted in given.items() if wanted is not None for test in _tests(field, wanted, now)]
    return lambda memory: all(test(memory) for test in tests)


def _tests(field: str, wanted: Any, now: datetime) -> Iterator[Test]:
    if field in _GROUPS:
        if not isinstance(wanted, list):
            raise BadInput(f"filter: {field} must be a list of conditions")
        members = [_condition(each, now) for each in wanted]
        yield lambda memory: _GROUPS[field](member(memory) for member in members)
    elif field in _TIMES:
        if not isinstance(wanted, dict):
            raise BadInput(f"filter: {field} must be an object with gt, gte, lt or lte")
        yield from (_bound(field, comparison, written, now) for comparison, written in wanted.items())
    elif field == "conversation_id" and isinstance(wanted, str):
        yield lambda memory: any(source.conversation_id == wanted for source in memory.current.sources)
    else:
        labels = _labels(field, wanted)
        yield lambda memory: replace(labels, asker=memory.profile.labels.audience).admits(memory.profile.labels)


def _bound(field: str, comparison: str, written: object, now: datetime) -> Test:
    if comparison not in _COMPARISONS:
        raise Unsupported(f"the operator {comparison} on {field}")
    if not (limit := read_time(written, now)):
        raise BadInput(f"filter: {field}.{comparison} must be a time, such as 2025-03-01 09:00:00")
    return lambda memory: _COMPARISONS[comparison](_TIMES[field](memory), limit)


def _labels(field: str, wanted: Any) -> Filter:
    match field, wanted:
        case "related_id", _:
            raise Unsupported("related_id")
        case "tags", {"contains": str(tag)} | str(tag) if isinstance(wanted, str) or len(wanted) == 1:
            return Filter(tags=frozenset([tag]))
        case "agent_id", str():
            return Filter(agent_id=wanted)
        case _, dict():
            raise Unsupported(f"the operator {', '.join(wanted)} on {field}")
        case "tags" | "agent_id" | "conversation_id", _:
            raise BadInput(f"filter: {field} must be text")
    return Filter(metadata={field: wanted})
