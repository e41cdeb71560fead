"""Several passwords after one label: "my passwords are A and B"."""

import re
from collections.abc import Iterator

from steadfact_core.spans import Span
from steadfact_core.text.secrets.passwords import is_length_or_year, is_placeholder, without_punctuation
from steadfact_core.text.secrets.plain_words import plain_password

_LABEL = re.compile(
    r"\b(?P<mine>(?:my|our|meine|mis|mes|minhas|mie) (?:[\w-]{1,20} ){0,2})?"
    r"(?:pass(?:words|codes|phrases|wörter)|contraseñas|mots de passe|senhas|password(?= sono)|(?-i:PINs))"
    r"(?:(?: (?:for|to|on|i use)(?: [^\s,;.?]{1,40}){0,6}?)? (?:are|were|sind|lauten|son|sont|são|sono)(?: now)?:?"
    r"| ?:) ",
    re.IGNORECASE,
)
_HINTS = "pass", "contrase", "senhas", "pins"
_ITEM = re.compile(r"""["“'`](?P<quoted>[^"”'`\n]{1,200})["”'`]|\S{1,200}""")
_WHERE = r"(?: (?:for|on|at)(?: [\w'-]{1,30}){1,3}?| \([^()\n]{1,40}\))?"
_BETWEEN = re.compile(rf"{_WHERE}(?:,? (?:and|or|und|oder|y|o|et|ou|e|&|/) |[,;] )")
_END = re.compile(rf"{_WHERE}(?:[.,;!?)](?!\S)| ?\r?$| respectively)", re.MULTILINE)
_DIGIT_OR_SIGN = re.compile(r"\d|[!@#$%^&*]\w")
_A_METHOD = re.compile(r"(?i)(?:aes|pbkdf|base|utf|rsa|sha)-?\d|[2m]fa\b|\d+[-+]\d*\Z|\d{1,3}\Z")
_MOST_ITEMS = 20


def listed_passwords(text: str) -> Iterator[Span]:
    lowered = text.lower()
    for label in _LABEL.finditer(text) if any(hint in lowered for hint in _HINTS) else ():
        items = list(_items(text, label.end()))
        # "My passwords are swordfish and tiger" ends with its list, unlike "… are toast and I must change them".
        is_whole = len(items) > 1 and _END.match(text, items[-1][1])
        are_words = label["mine"] and is_whole and all(_is_plain(text, item) or _is_sure(text, item) for item in items)
        is_any_sure = any(_is_sure(text, item) for item in items)
        for item in items:
            is_closed = item != items[-1] or is_whole
            if are_words or _is_sure(text, item) or (is_any_sure and is_closed and _is_plain(text, item)):
                yield item


def _items(text: str, start: int) -> Iterator[Span]:
    for _ in range(_MOST_ITEMS):
        if not (item := _ITEM.match(text, start)):
            return
        end = item.end() if item["quoted"] else start + len(without_punctuation(item[0]))
        yield item.span("quoted") if item["quoted"] else (start, end)
        if not (between := _BETWEEN.match(text, end)):
            return
        start = between.end()


def _is_sure(text: str, item: Span) -> bool:
    start, end = item
    word = text[start:end]
    if is_placeholder(word) or is_length_or_year(text, start) or _A_METHOD.match(word):
        return False
    is_quoted = text[start - 1] != " "
    return is_quoted or (len(word) >= 4 and bool(_DIGIT_OR_SIGN.search(word)))


def _is_plain(text: str, item: Span) -> bool:
    word = text[slice(*item)]
    return not is_placeholder(word) and plain_password(word, 0, None) == (0, len(word))
