"""A message cut into pieces that the encoder reads whole."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from steadfact_core.domain.messages import BLANK, Message

# The encoder reads 128 tokens. A token is three or four bytes of UTF-8, in English and in Chinese alike.
_PASSAGE_BYTES = 400
_SENTENCE_END = re.compile(f"([.!?] |[。！？\\n{BLANK}])")
_WORD = re.compile(r"\S{1,25}\s?")


def sentences(text: str) -> list[str]:
    parts = _SENTENCE_END.split(text)
    whole = ((body + end).rstrip(BLANK).strip() for body, end in zip_longest(parts[::2], parts[1::2], fillvalue=""))
    return list(filter(None, whole))


def passages(message: Message) -> list[str]:
    """The texts to embed for a message, which between them hold all of it."""
    speaker = f"{message.name}: " if message.name else ""
    return [speaker + passage for passage in _fill(_pieces(message.content))]


def _pieces(text: str) -> Iterator[str]:
    for sentence in sentences(text):
        piece = " ".join(sentence.split()) + " "
        yield from [piece] if len(piece.encode()) <= _PASSAGE_BYTES else _WORD.findall(piece)


def _fill(pieces: Iterator[str]) -> Iterator[str]:
    passage = ""
    for piece in pieces:
        if len((passage + piece).encode()) > _PASSAGE_BYTES:
            yield passage.rstrip()
            passage = ""
        passage += piece
    if passage:
        yield passage.rstrip()
