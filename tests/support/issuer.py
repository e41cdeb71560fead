"""An identity provider on loopback, and the tokens that it signs."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa

KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))
CURVE_KEY = ec.generate_private_key(ec.SECP256R1())
PUBLISHED = [
    jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True) | {"kid": "rsa"},
    jwt.algorithms.ECAlgorithm.to_jwk(CURVE_KEY.public_key(), as_dict=True) | {"kid": "curve"},
]


class Issuer(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.headers["User-Agent"].startswith("Python-urllib"):  # as Cloudflare does
            self.send_error(403)
            return
        self.send_response(500 if "/down/" in self.path else 200)
        self.end_headers()
        self.wfile.write(b"<html>" if "/garbled/" in self.path else json.dumps({"keys": PUBLISHED}).encode())

    def log_message(self, *_):
        pass


@contextmanager
def issuing():
    """Yields its URL."""
    with HTTPServer(("127.0.0.1", 0), Issuer) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def signed(claims, key=KEY, algorithm="RS256", kid="rsa", **changes):
    claims = {name: value for name, value in (claims | changes).items() if value is not None}
    return jwt.encode(claims, key, algorithm, {"kid": kid})
