"""Serves until a signal comes, and then answers the requests that have begun before it returns."""

import signal
import time
from collections.abc import Callable
from typing import Any

from waitress import wasyncore
from waitress.server import BaseWSGIServer

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_PATIENCE_SECONDS, _LAST_SECONDS = 5, 3
"""Together less than the ten seconds after which Docker kills a process."""
_TICK_SECONDS = 0.1


def serve_until_signalled(server: BaseWSGIServer, *, on_ready: Callable[[], None], hurry: Callable[[], None]) -> None:
    """`hurry` is called when requests outlast its patience. A second signal ends the process at once."""
    is_stopping = False

    def stop(*_: object) -> None:
        nonlocal is_stopping
        is_stopping = True
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_DFL)

    for number in _SIGNALS:
        signal.signal(number, stop)
    on_ready()
    while not is_stopping:
        _tick(server)
    wasyncore.dispatcher.close(server)  # the listener alone: `server.close` would also cut the threads off the loop
    _drain(server, _PATIENCE_SECONDS)
    hurry()
    _drain(server, _LAST_SECONDS)


def _drain(server: Any, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while server.active_channels and time.monotonic() < deadline:
        _tick(server)
        for channel in list(server.active_channels.values()):
            if not (channel.request or channel.requests or channel.total_outbufs_len):
                channel.handle_close()


def _tick(server: Any) -> None:
    wasyncore.loop(timeout=_TICK_SECONDS, map=server._map, count=1)
