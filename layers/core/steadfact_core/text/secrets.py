"""Takes secrets out of a text before anything stores it."""

import re
from collections.abc import Iterator

from steadfact_core.domain.messages import Span
from steadfact_core.text.passwords import stated_passwords
from steadfact_core.text.provider_keys import provider_keys

REDACTED = "[redacted]"

# A key whose last line is missing ends where its base64 does.
_PRIVATE_KEY = re.compile(
    r"-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
    r"(?:(?:(?!-{4})[^\0])*+-{4,5} ?END [A-Z0-9 ]{1,50}+-{4,5}"
    r"|(?:(?:\s|\\n)*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): \S++))*+)"
)
_URL_PASSWORD = re.compile(r"://[^\s:/@\0]{0,100}+:(?!\d{1,5}[/?#,，])([^\s\0/]{1,200})@(?=[\w\[])")
_CARD = re.compile(
    r"(?<![0-9A-Za-z])(?<!\b\d\.)(?<!\b\d\d\.)(?=(\d{13,19}|\d{4}(?:[ -]\d{4}){3}"
    r"|\d{4}[ -]\d{6}[ -]\d{4,5})([ -]\d{3}(?!\d))?(?![0-9A-Za-z]))"
)
_FOUR_DIGITS = re.compile(r"\d{4}")
# One number in ten passes Luhn's check by chance, so it must also begin and end as an issuer's do.
_ISSUED = re.compile(r"4\d{12}|3[068]\d{12}|3[47]\d{13}|(?:2[2-7]|[3-6]\d)\d{14}|62\d{15,16}|[4-6]\d{18}")


def redact(text: str) -> str:
    """The text with every key, token, password and card number replaced by REDACTED."""
    for find in (_private_keys, _url_passwords, stated_passwords, provider_keys, _card_numbers):
        text = _replaced(text, sorted(find(text)))
    return text


def _replaced(text: str, secrets: list[Span]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in secrets:
        if start >= done:
            parts += text[done:start], REDACTED
        done = max(done, end)
    return "".join([*parts, text[done:]])


def _private_keys(text: str) -> Iterator[Span]:
    return (key.span() for key in _PRIVATE_KEY.finditer(text))


def _url_passwords(text: str) -> Iterator[Span]:
    return (url.span(1) for url in _URL_PASSWORD.finditer(text))


def _card_numbers(text: str) -> Iterator[Span]:
    if not _FOUR_DIGITS.search(text):
        return
    for number in _CARD.finditer(text):
        # Three more digits are either the end of a long number or the security code.
        if _is_card(number[1]) or _is_card(number[1] + (number[2] or "")):
            yield number.start(), max(number.end(1), number.end(2))


def _is_card(number: str) -> bool:
    digits = [int(digit) for digit in number if digit.isdecimal()]
    luhn = sum(digits[-1::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return luhn % 10 == 0 and bool(_ISSUED.fullmatch("".join(map(str, digits))))
