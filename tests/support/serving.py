"""A deployment behind a real port, for callers that bring their own HTTP: a browser, another vendor's client."""

from contextlib import contextmanager
from threading import Thread

from waitress import wasyncore

from steadfact.local.server import http_server


@contextmanager
def served(gateway):
    """Yields the base URL."""
    server = http_server(gateway, 0)
    thread = Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
        thread.join()
