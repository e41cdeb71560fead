"""The words of a text in their places, each with how much it gives away."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from steadfact_core.text import everyday
from steadfact_core.text.terms import content_terms, fold

UNSPACED = "\u0e01-\u0e4e\u3041-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
"""Thai, kana and Han, and Hangul, whose words carry their particles."""

_TOKEN = re.compile(
    r"(?P<address>(?a:[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]{1,64})+))"
    r"|(?P<amount>\d{1,3}(?:[,.]\d{3})+(?!\d)|\d+k\b)"
    rf"|(?P<run>[{UNSPACED}]+)"
    rf"|(?:[^\W_{UNSPACED}]|[\u0300-\u036f])+(?:['’](?:s|t|m|d|re|ve|ll)\b)?"
)
_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|[nrt])|.", re.DOTALL)
_LOCAL_DIGITS = 9
_LONG_NUMBER = re.compile(
    rf"\d(?<!\d\d)(?<!\d[:-]\d)(?!\d{{3}}-\d\d-\d\d\b)(?:[ ()-]{{0,2}}\d){{{_LOCAL_DIGITS - 1},}}"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_FILLERS = frozenset(everyday.FILLERS.split())
_EVERYDAY = frozenset(content_terms(everyday.SPACED))
_EVERYDAY_UNSPACED = frozenset(everyday.UNSPACED.split())
_BY_LENGTH = sorted([*_EVERYDAY_UNSPACED, *everyday.UNSPACED_FILLERS.split()], key=len, reverse=True)
_KNOWN_UNSPACED = re.compile(f"({'|'.join(_BY_LENGTH)}|[\u3041-\u3096]+)")
_CODE_LENGTH = 5
# What the stemmer leaves on pregnant and pregnancy, epilepsy and epileptic, allergy, asthmatic, autism or anaemia.
_DERIVED = re.compile(
    r"(?:(?<=\w{4}an)[ct]|(?<=lep)(?:si|t)|(?<=\w{3}(?:rg|it))i|(?<=\w{4}ma)t|(?<=\w{3}is)[mt]|(?<=\w{4}[xm])ia"
    r"|(?<=phren)ia|(?<=anxi)(?:eti|ous)|(?<=upt)ci)\Z"
)


class Sort(Enum):
    EVERYDAY = auto()
    UNCOMMON = auto()
    NAME = auto()
    CODE = auto()
    """An address, an amount or a number, which is not met twice by chance."""
    CHARACTER = auto()
    """One character of a longer word, in a script without spaces."""


class Word(NamedTuple):
    start: int
    end: int
    term: str
    sort: Sort


def words(text: str) -> list[Word]:
    """Function words are left out. A script without spaces gives each pair of characters, and each character.

    Long numbers come once more at the end, each as one word.
    """
    if "\\" not in text:
        return [*_words(text), *_long_numbers(text)]
    # Tools speak JSON, often JSON within JSON, where Chinese is written in escapes.
    read = list(_ESCAPE.finditer(text))
    found = [*_words(plain := "".join(map(_unescaped, read))), *_long_numbers(plain)]
    return [word._replace(start=read[word.start].start(), end=read[word.end - 1].end()) for word in found]


def whole_words(text: str) -> list[Word]:
    return [word for word in words(text) if word.sort is not Sort.CHARACTER]


def possible_terms(text: str) -> set[str]:
    """Among them are the terms of its `words`, but for addresses and amounts. It is many times faster."""
    return {*map(_root, content_terms(text)), *(word.term for word in _long_numbers(text))}


@lru_cache(maxsize=16_384)
def _root(stem: str) -> str:
    return "birth" if stem in ("born", "birthday") else _DERIVED.sub("", stem)


def _unescaped(found: re.Match[str]) -> str:
    return chr(int(found[1], 16)) if found[1] else found[0] if len(found[0]) == 1 else " "


def _long_numbers(text: str) -> Iterator[Word]:
    """A telephone number is the same however it is grouped, and with or without its country."""
    for number in _LONG_NUMBER.finditer(text):
        yield Word(*number.span(), "#" + re.sub(r"\D", "", number[0])[-_LOCAL_DIGITS:], Sort.CODE)


def _words(text: str) -> Iterator[Word]:
    for token in _TOKEN.finditer(text):
        if token["run"]:
            yield from _words_of_run(token[0], token.start())
        elif token["address"]:
            yield Word(*token.span(), token[0].lower(), Sort.CODE)
        elif token["amount"]:
            digits = re.sub(r"\D", "", token[0].replace("k", "000"))
            yield Word(*token.span(), digits, _sort_of_number(digits))
        elif fold(token[0]) not in _FILLERS and (terms := content_terms(token[0])):
            yield Word(*token.span(), _root(terms[0]), _sort(terms[0], token))


def _sort(term: str, token: re.Match[str]) -> Sort:
    if any(map(str.isdigit, term)):
        return _sort_of_number(term)
    if term in _EVERYDAY or len(term) < 2:
        return Sort.EVERYDAY
    before = token.string[max(0, token.start() - 3) : token.start()].rstrip()
    opens_a_sentence = not before or before[-1] in ".!?"
    return Sort.NAME if token[0].istitle() and not opens_a_sentence else Sort.UNCOMMON


def _sort_of_number(term: str) -> Sort:
    if _YEAR.fullmatch(term) or (sum(map(str.isdigit, term)) < 3 and len(term) < _CODE_LENGTH):
        return Sort.EVERYDAY
    return Sort.CODE if len(term) >= _CODE_LENGTH else Sort.NAME


def _words_of_run(run: str, start: int) -> Iterator[Word]:
    for number, piece in enumerate(_KNOWN_UNSPACED.split(run)):
        if piece in _EVERYDAY_UNSPACED:
            yield Word(start, start + len(piece), piece, Sort.EVERYDAY)
        elif number % 2 == 0:
            for at, character in enumerate(piece, start):
                yield Word(at, at + 1, character, Sort.CHARACTER if len(piece) > 1 else Sort.UNCOMMON)
            for at in range(len(piece) - 1):
                yield Word(start + at, start + at + 2, piece[at : at + 2], Sort.UNCOMMON)
        start += len(piece)
