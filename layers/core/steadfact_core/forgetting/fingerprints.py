"""Recognises a forgotten statement when it is replayed, without keeping its words.

A fingerprint opens with the statement's length. Every run of words of that length is tried, so it does not matter
how anyone would divide the text into sentences or clauses, then or now.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from itertools import accumulate

from msgspec.structs import replace

from steadfact_core.domain.records.events import Fingerprints
from steadfact_core.domain.records.messages import Message
from steadfact_core.spans import Span
from steadfact_core.text.words import UNSPACED

_DIGEST_BYTES = 16
_LONGEST = 2_000
"""A longer text, like a whole message, has 0 for its length and is known only whole."""
_FEW_WORDS = 3
"""Fewer than this are a statement only between marks of punctuation: "Yes" is not barred from "Yes I can"."""
_WORD = re.compile(rf"(?:[{UNSPACED}]|[^\W_{UNSPACED}]+)(?:[\u0300-\u036f\u3099\u309a]+[^\W_{UNSPACED}]*)*|[^\w\s]")
_PUNCTUATION = re.compile(r"[^\w\s'’]|\n")
_CLOSING = re.compile(r"[.!?。！？]*")

_LONGEST_IN_FORMAT_1 = 400
_SEAM_IN_FORMAT_1 = re.compile(
    r"[^\w\s'’]|\n|(?<=[^\0-\x7f]) |\b(?:and|but|so|also|plus|btw|by the way|anyway|oh|fyi|because|since|as|we|i)\b"
    r"|(?=我)|而且|另外|顺便(?:说一[下句])?|但是?|所以|哦?对了|还有|并且|不过|可是|因为|然后",
    re.IGNORECASE,
)
"""A fingerprint of format 1 has no length. Its statement began and ended beside one of these."""


def essence(text: str) -> str:
    """The text without what varies from one export or keyboard to the next: case, width, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def fingerprint(salt: bytes, text: str) -> bytes:
    letters = essence(text)
    return (len(letters) if len(letters) <= _LONGEST else 0).to_bytes(2) + _digest(salt, letters)


def fingerprint_of_message(salt: bytes, message: Message) -> bytes:
    return bytes(2) + _digest(salt, _dated(message))


def _digest(salt: bytes, letters: str) -> bytes:
    return blake2b(letters.encode(), key=salt, digest_size=_DIGEST_BYTES).digest()


def _dated(message: Message) -> str:
    """A whole message is barred only at its own time, so that deleting one "thanks" does not bar the others."""
    return essence(f"{int(message.chat_time.timestamp())} {message.content}")


class Bars:
    """A user's fingerprints, ready to be tried on many texts."""

    def __init__(self, fingerprints: Fingerprints) -> None:
        self._until: Fingerprints = {salt: {} for salt in fingerprints}
        self._lengths: dict[int | None, datetime] = {}
        """Up to when a statement of each length is barred. Format 1 is under None."""
        for salt, digests in fingerprints.items():
            for key, until in digests.items():
                digest, length = key[-_DIGEST_BYTES:], int.from_bytes(key[:2]) if len(key) > _DIGEST_BYTES else None
                self._until[salt][digest] = max(until, self._until[salt].get(digest, until))
                self._lengths[length] = max(until, self._lengths.get(length, until))

    def bar(self, text: str, said_at: datetime) -> bool:
        return self._bar(essence(text), said_at)

    def bar_anything(self, said_at: datetime) -> bool:
        return any(said_at <= until for until in self._lengths.values())

    def spans(self, text: str, said_at: datetime) -> list[Span]:
        """Where the text replays a forgotten statement."""
        lengths = {length for length, until in self._lengths.items() if said_at <= until}
        return [span for span, letters in _runs(text, lengths) if self._bar(letters, said_at)]

    def rest_of(self, message: Message) -> Message | None:
        """The message less the forgotten statements that it replays; None when nothing is left."""
        said_at = message.chat_time
        if not self.bar_anything(said_at):
            return message
        if self._bar(_dated(message), said_at):
            return None
        rest = message.without(self.spans(message.content, said_at))
        if message.tool_calls and self.bar(message.tool_calls, said_at):
            rest = replace(rest, tool_calls=None)
        if rest == message:
            return message
        # It may have lost a sentence first, and been removed whole later.
        return rest if rest.has_words and not self._bar(_dated(rest), said_at) else None

    def _bar(self, letters: str, said_at: datetime) -> bool:
        limits = (digests.get(_digest(salt, letters)) for salt, digests in self._until.items())
        return bool(letters) and any(until and said_at <= until for until in limits)


@dataclass(frozen=True)
class _Words:
    spans: list[Span]
    letters: str
    offsets: list[int]
    """Where each word begins in `letters`, and then where the last one ends."""

    @classmethod
    def of(cls, text: str) -> "_Words":
        found = {word.span(): letters for word in _WORD.finditer(text) if (letters := essence(word[0]))}
        return cls(list(found), "".join(found.values()), list(accumulate(map(len, found.values()), initial=0)))

    def seams(self, text: str, seam: re.Pattern[str]) -> list[int]:
        """The numbers of the words that have a seam just before them, and the number past the last."""
        marks = {at for found in seam.finditer(text) for at in found.span()}
        gaps = enumerate(zip(self.spans, self.spans[1:], strict=False), start=1)
        inner = [number for number, (left, right) in gaps if not marks.isdisjoint(range(left[1], right[0] + 1))]
        return [0, *inner, len(self.spans)]


def _runs(text: str, lengths: set[int | None]) -> Iterator[tuple[Span, str]]:
    """Each run of whole words that may be a statement, with its essence."""
    if not (words := _Words.of(text)).spans:
        return
    runs = set(_runs_of_format_1(text, words) if None in lengths else ())
    number_at = {offset: number for number, offset in enumerate(words.offsets)}
    punctuated = set(words.seams(text, _PUNCTUATION))
    for length in (each for each in lengths if each and each <= len(words.letters)):
        for first, offset in enumerate(words.offsets):
            if (past := number_at.get(offset + length)) and (past - first >= _FEW_WORDS or punctuated >= {first, past}):
                runs.add((first, past))
    for first, past in runs:
        closing = _CLOSING.match(text, words.spans[past - 1][1])
        assert closing
        yield (words.spans[first][0], closing.end()), words.letters[words.offsets[first] : words.offsets[past]]


def _runs_of_format_1(text: str, words: _Words) -> Iterator[tuple[int, int]]:
    seams = words.seams(text, _SEAM_IN_FORMAT_1)
    for number, first in enumerate(seams):
        for later in range(number + 1, len(seams)):
            if words.offsets[seams[later]] - words.offsets[first] > _LONGEST_IN_FORMAT_1:
                break
            yield first, seams[later]
