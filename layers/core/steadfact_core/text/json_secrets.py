"""Secrets in JSON, where a field's name or the item before may be all that gives one away.

A string that is itself JSON, as the arguments of a tool call are, is read as such, and keeps its spacing and escapes.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from steadfact_core.spans import Span
from steadfact_core.text.secrets import REDACTED, replaced, secret_spans
from steadfact_core.text.secrets.numbers import is_identity_field
from steadfact_core.text.secrets.passwords import is_secret_field

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_LITERAL = re.compile(rf'{_STRING}|[^\s,:\[\]{{}}"]++')
_BARE_STAND_IN = re.compile(rf"({_STRING})|{re.escape(REDACTED)}")
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")
# As in {"name": "DB_PASSWORD", "value": "..."}, or {"password": {"old": "...", "new": "..."}}.
_NAMING_FIELDS = frozenset({"name", "key", "field", "label", "selector", "element", "parameterkey"})
_VALUE_FIELDS = frozenset({"value", "text", "old", "new", "current", "parametervalue"})
_SHORTEST_TEXT = 5
_MAX_DEPTH = 30


def redact_json(value: Any) -> Any:
    def redacted(scalar: Any, spans: list[Span]) -> Any:
        if not spans or not isinstance(scalar, str):
            return REDACTED if spans else scalar
        text = replaced(scalar, spans, lambda _: REDACTED)
        # What stands for a number needs quotes, or the text would no longer be JSON.
        return _BARE_STAND_IN.sub(lambda found: found[1] or f'"{REDACTED}"', text) if _parsed(scalar) else text

    return with_secrets(value, redacted)


def with_secrets(value: Any, change: Callable[[Any, list[Span]], Any]) -> Any:
    """Passes each key and scalar through `change`, with the places of its secrets. A number is secret whole or not."""
    found = _secrets(value, "")
    return mapped(value, lambda scalar: change(scalar, next(found)))


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """Passes each key and scalar through `change`, in the order in which they are written."""
    if isinstance(value, dict):
        return {change(key): mapped(each, change) for key, each in value.items()}
    return [mapped(each, change) for each in value] if isinstance(value, list) else change(value)


def _secrets(value: Any, name: str) -> Iterator[list[Span]]:
    """Those of each key and scalar, in the order in which they are written."""
    if isinstance(value, dict):
        names = [each for key, each in value.items() if key.lower() in _NAMING_FIELDS and isinstance(each, str)]
        for key, each in value.items():
            yield _in_text(key)
            yield from _secrets(each, (names[0] if names else name) if key.lower() in _VALUE_FIELDS else key)
    elif isinstance(value, list):
        if all(isinstance(each, str) for each in value) and any(each.startswith("-") for each in value):
            yield from _in_command(value)
        elif len(value) == 2 and isinstance(value[0], str):  # a header, as a pair
            yield from _secrets(value[0], name)
            yield from _secrets(value[1], name if is_secret_field(name, value[0]) else value[0])
        else:
            for each in value:
                yield from _secrets(each, name)
    elif isinstance(value, str | int) and not isinstance(value, bool):
        text = str(value)
        yield [(0, len(text))] if is_secret_field(name, text) or is_identity_field(name, text) else _in_text(text)
    else:
        yield []


def _in_command(words: list[str]) -> Iterator[list[Span]]:
    spans, at = sorted(secret_spans(" ".join(words)), reverse=True), 0
    for word in words:
        end, own = at + len(word), _in_text(word)
        while spans and spans[-1][0] < end:
            start, stop = spans.pop()
            if stop > at:
                own.append((max(start, at) - at, min(stop, end) - at))
        yield own
        at = end + 1


def _in_text(text: str) -> list[Span]:
    if len(text) < _SHORTEST_TEXT:
        return []
    if not (document := _parsed(text)):
        return secret_spans(text)
    found: list[Span] = []
    for literal, spans in zip(_LITERAL.finditer(text), _secrets(document, ""), strict=True):
        if spans and literal[0].startswith('"'):
            places = [each.start() for each in _CHARACTER.finditer(text, literal.start() + 1, literal.end())]
            found += ((places[start], places[end]) for start, end in spans)
        elif spans:
            found.append(literal.span())
    return found


def _parsed(text: str) -> Any:
    """None unless the text is an object or an array, not too deep, in which no field hides another of its name."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        return None
    level = [document]
    for _ in range(_MAX_DEPTH):
        nested = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [item for items in nested for item in items]):
            return document
    return None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a field is repeated")
    return fields
