"""The gateway behind a real HTTP server, on loopback."""

import logging
from collections.abc import Iterable
from http import HTTPStatus
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server

from steadfact.local.gateway import Gateway, too_large
from steadfact_core.schemas.fields import MAX_BODY_BYTES

_THREADS = 48
"""A request in sync mode holds its thread while it waits."""
_HOPELESS_BYTES = 16 * MAX_BODY_BYTES
"""A body past this is cut off unread. One below it is read and dropped, so that its sender gets to see the refusal."""
_NEVER = 2**62
"""The size at which waitress moves a buffer to a temporary file, where no user's text may lie."""


class _BoundedBody(OverflowableBuffer):
    """Keeps just enough of a body to tell that it is too large."""

    def append(self, s: bytes) -> None:
        super().append(s[: MAX_BODY_BYTES + 1 - len(self)])


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _BoundedBody(_NEVER)


class _Channel(HTTPChannel):
    parser_class = _Parser


def http_server(gateway: Gateway, port: int) -> BaseWSGIServer:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        _application(gateway),
        host="127.0.0.1",
        port=port,
        threads=_THREADS,
        connection_limit=500,
        ident="steadfact",
        max_request_body_size=_HOPELESS_BYTES,
        outbuf_overflow=_NEVER,
    )
    assert isinstance(server, BaseWSGIServer)
    server.channel_class = _Channel
    return server


def _application(gateway: Gateway) -> WSGIApplication:
    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if int(environ.get("CONTENT_LENGTH") or 0) > MAX_BODY_BYTES:
            reply = too_large()
        else:
            # PATH_INFO is decoded already, which would make user `a%2F` into user `a`.
            target = quote(environ["REQUEST_URI"], safe="/%?!$&'()*+,;=:@", encoding="latin-1")
            headers = {name[5:].replace("_", "-"): value for name, value in environ.items() if name.startswith("HTTP_")}
            reply = gateway.send(environ["REQUEST_METHOD"], target, headers, environ["wsgi.input"].read())
        start_response(f"{reply.status} {HTTPStatus(reply.status).phrase}", reply.headers)
        return [reply.body]

    return application
