"""Takes secrets out of a text before anything stores it."""

import re
from collections.abc import Callable, Iterable, Iterator

from steadfact_core.spans import Span
from steadfact_core.text.secrets.lists import listed_passwords
from steadfact_core.text.secrets.logins import logins
from steadfact_core.text.secrets.nearby import nearby_secrets
from steadfact_core.text.secrets.numbers import card_numbers, identity_numbers
from steadfact_core.text.secrets.passwords import stated_passwords
from steadfact_core.text.secrets.provider_keys import provider_keys
from steadfact_core.text.secrets.tables import tabled_passwords
from steadfact_core.text.secrets.typography import Plain

REDACTED = "[redacted]"
_PASSES = 3
"""Taking out one secret can bring another within reach of its label."""

# A key whose last line is missing ends where its base64 does.
_PRIVATE_KEY = re.compile(
    r"-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
    r"(?:(?:(?!-{4})[^\0])*+-{4,5} ?END [A-Z0-9 ]{1,50}+-{4,5}"
    r"|(?:(?:\s|\\n)*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): \S++))*+)"
)
_URL_PASSWORD = re.compile(
    r"://[^\s:/@\0]{0,100}+:(?!\d{1,5}[/?#,，]|(?:\$?\{\w+\}|<\w+>)@)"
    r"([^\s\0/]{1,200}|[^\s\0/@]{1,40}/[^\s\0/@]{1,40})@(?=[\w\[])"
)


def redact(text: str) -> str:
    """The text with every key, token, password, card number and identity number replaced by REDACTED."""
    for _ in range(_PASSES):
        if not (spans := secret_spans(text)):
            break
        text = replaced(text, spans, lambda _: REDACTED)
    return text


def secret_spans(text: str) -> list[Span]:
    """They may overlap."""
    passwords = _url_passwords, stated_passwords, listed_passwords, tabled_passwords, logins, nearby_secrets
    finders = _private_keys, *passwords, provider_keys, card_numbers, identity_numbers
    plain = Plain(text)
    return [plain.in_original(span) for find in finders for span in find(plain.text)]


def replaced(text: str, spans: Iterable[Span], stand_in: Callable[[str], str]) -> str:
    """Spans that overlap are replaced as one."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    parts: list[str] = []
    done = 0
    for start, end in merged:
        parts += text[done:start], stand_in(text[start:end])
        done = end
    return "".join([*parts, text[done:]])


def _private_keys(text: str) -> Iterator[Span]:
    return (key.span() for key in _PRIVATE_KEY.finditer(text))


def _url_passwords(text: str) -> Iterator[Span]:
    return (url.span(1) for url in _URL_PASSWORD.finditer(text))
