"""Counts what is asked of hosted judges, for whoever is paying."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock

_meter: ContextVar[Counter[str] | None] = ContextVar("meter", default=None)
_counting = Lock()


@contextmanager
def metered() -> Iterator[Counter[str]]:
    """Gathers the arguments of each `count` within it, also from requests that fail."""
    meter = Counter[str]()
    token = _meter.set(meter)
    try:
        yield meter
    finally:
        _meter.reset(token)


def count(*, turns: int = 0, turns_sent: int = 0, input_tokens: object = 0, output_tokens: object = 0) -> None:
    """Tokens are as the service reports them, and some report none."""
    given = {"turns": turns, "turns_sent": turns_sent, "input_tokens": input_tokens, "output_tokens": output_tokens}
    if (meter := _meter.get()) is not None:
        with _counting:
            meter.update({name: n for name, n in given.items() if isinstance(n, int) and 0 < n < 2**32})
