"""A plan must come back unchanged, so its secrets are encrypted in place, under a key that only its id carries.

The rest stays readable, which lets a deletion find its echoes with no key. A sealed secret is one word, and goes or
stays with the text around it.
"""

import hmac
import json
import re
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from steadfact_core.schemas.fields import canonical_json
from steadfact_core.spans import Span
from steadfact_core.text.json_secrets import mapped, with_secrets
from steadfact_core.text.secrets import REDACTED, replaced

SEALED = re.compile(r"\[sealed_((?:[0-9a-f]{2}){17,}+)\]")


class Seal:
    def __init__(self, key: str) -> None:
        self._cipher = AESSIV(hmac.digest(key.encode(), b"secrets", "sha256"))
        self._digest_key = hmac.digest(key.encode(), b"digests", "sha256")

    @property
    def lock(self) -> str:
        return self.digest(None)

    def digest(self, body: object) -> str:
        """Keyed, so that it cannot confirm a guess at a secret, or at words that were deleted."""
        return hmac.digest(self._digest_key, canonical_json(body).encode(), "sha256")[:16].hex()

    def closed(self, body: dict[str, Any]) -> dict[str, Any]:
        return dict(with_secrets(body, self._close))

    def opened(self, body: dict[str, Any]) -> dict[str, Any]:
        return dict(mapped(body, self._open))

    def _close(self, scalar: Any, secrets: list[Span]) -> Any:
        if not isinstance(scalar, str):
            return self._encrypted(scalar) if secrets else scalar
        # Text that only looks sealed is sealed too, so that opening gives it back as it was.
        return replaced(scalar, [*secrets, *(each.span() for each in SEALED.finditer(scalar))], self._encrypted)

    def _open(self, scalar: Any) -> Any:
        if not isinstance(scalar, str):
            return scalar
        if whole := SEALED.fullmatch(scalar):
            return self._decrypted(whole)
        return SEALED.sub(lambda each: str(self._decrypted(each)), scalar)

    def _encrypted(self, secret: str | int) -> str:
        return f"[sealed_{self._cipher.encrypt(canonical_json(secret).encode(), None).hex()}]"

    def _decrypted(self, sealed: re.Match[str]) -> Any:
        try:
            return json.loads(self._cipher.decrypt(bytes.fromhex(sealed[1]), None))
        except InvalidTag:  # a deletion took a part of it
            return REDACTED
