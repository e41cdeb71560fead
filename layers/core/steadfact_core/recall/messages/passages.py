"""A message cut into passages of about a sentence, each of which gets a vector and can be quoted alone."""

import re
from collections.abc import Iterator

from steadfact_core.domain.records.messages import Message
from steadfact_core.spans import BLANK, Span

# Sizes are in bytes of UTF-8, of which a token has three or four, in English and in Chinese alike.
_LONGEST = 400
_TOO_SHORT_TO_LEAD, _TOO_SHORT_TO_FOLLOW = 32, 20
# A long message gets longer passages, so that its vectors do not outweigh it many times over.
_LONG_MESSAGE, _TOO_SHORT_IN_A_LONG_MESSAGE = 1_000, 120
_SENTENCE_END = re.compile(f"[.!?] |[。！？\\n{BLANK}]")
_BLANKS = re.compile(f"{BLANK}+")
_WORD = re.compile(r"\S{1,25}")


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in _sentence_spans(text)]


def passages(message: Message) -> list[str]:
    """The texts to embed for a message, which between them hold all of it."""
    content = message.content
    return [" ".join(content[start:end].replace(BLANK, " ").split()) for start, end in passage_spans(content)]


def excerpt(text: str, span: Span) -> str:
    """A passage on one line, as a reader may see it."""
    return " ".join(_BLANKS.sub(" [forgotten] ", text[slice(*span)]).split())


def passage_spans(text: str) -> list[Span]:
    shortest = _TOO_SHORT_TO_LEAD if len(text.encode()) < _LONG_MESSAGE else _TOO_SHORT_IN_A_LONG_MESSAGE
    spans: list[Span] = []
    for start, end in (piece for sentence in _sentence_spans(text) for piece in _pieces(text, *sentence)):
        first, last = spans[-1] if spans else (start, start)
        is_scrap = _size(text, first, last) < shortest or _size(text, start, end) < _TOO_SHORT_TO_FOLLOW
        if spans and is_scrap and _size(text, first, end) <= _LONGEST:
            spans[-1] = first, end
        else:
            spans.append((start, end))
    return spans


def _sentence_spans(text: str) -> Iterator[Span]:
    start = 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]:
        rest = text[start:end].rstrip(BLANK).rstrip()
        if words := rest.lstrip():
            yield start + len(rest) - len(words), start + len(rest)
        start = end


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """A sentence whole, or cut between words if it is too long."""
    last = start
    for word in _WORD.finditer(text, start, end) if _size(text, start, end) > _LONGEST else ():
        if _size(text, start, word.end()) > _LONGEST:
            yield start, last
            start = word.start()
        last = word.end()
    yield start, end


def _size(text: str, start: int, end: int) -> int:
    return len(text[start:end].encode())
