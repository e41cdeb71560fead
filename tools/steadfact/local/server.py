"""The gateway behind a real HTTP server."""

import logging
import socket
from collections.abc import Iterable, Mapping
from http import HTTPStatus
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Protocol
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server

from steadfact.local.gateway import Reply
from steadfact_core.schemas.fields import MAX_BODY_BYTES

_LOOPBACK = IPv4Address("127.0.0.1")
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


class Front(Protocol):
    def send(self, method: str, target: str, headers: Mapping[str, str], body: bytes) -> Reply: ...


def address_of(host: str) -> IPv4Address | IPv6Address:
    """A name that has both kinds stands for its IPv4 address."""
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return min((ip_address(each[4][0]) for each in found), key=lambda address: address.version)


def http_server(gateway: Front, port: int, address: IPv4Address | IPv6Address = _LOOPBACK) -> BaseWSGIServer:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        _application(gateway),
        host=str(address),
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


def _application(gateway: Front) -> WSGIApplication:
    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # PATH_INFO is decoded already, which would make user `a%2F` into user `a`.
        target = quote(environ["REQUEST_URI"], safe="/%?!$&'()*+,;=:@", encoding="latin-1")
        headers = {name[5:].replace("_", "-"): value for name, value in environ.items() if name.startswith("HTTP_")}
        reply = gateway.send(environ["REQUEST_METHOD"], target, headers, environ["wsgi.input"].read())
        start_response(f"{reply.status} {HTTPStatus(reply.status).phrase}", reply.headers)
        return [reply.body]

    return application
