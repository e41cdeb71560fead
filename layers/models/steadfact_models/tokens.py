"""Text as a model's tokens, and where in the text each of them stood."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer, Truncation

Text = str | tuple[str, str]

_WORD_START = "\N{LOWER ONE EIGHTH BLOCK}"
_MOST_SKIPPED = 8


class Encoded(NamedTuple):
    ids: Sequence[int]
    second: Sequence[int]
    """1 for each token of a pair's second text."""


class Piece(NamedTuple):
    id: int
    start: int
    end: int


class Vocabulary:
    def __init__(self, file: Path, max_tokens: int) -> None:
        tokenizer = Tokenizer.from_file(file)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_tokens)
        self._tokenizer = tokenizer.compile()

    def encode(self, text: Text) -> Encoded:
        """With the model's opening and closing tokens. Those past its limit are dropped."""
        encoding = self._tokenizer.encode(text, encode_special_tokens=True)
        return Encoded(encoding.ids, encoding.type_ids)

    def ids(self, text: str) -> list[int]:
        """The text's own tokens, however many."""
        options = {"encode_special_tokens": True, "add_special_tokens": False, "truncation": None}
        return list(self._tokenizer.encode(text, **options).ids)

    def pieces(self, text: str) -> list[Piece]:
        """The library gives no offsets, so each token is looked for in the text as the tokenizer normalized it."""
        normalized = [unicodedata.normalize("NFKC", character) for character in text]
        origins = [place for place, characters in enumerate(normalized) for _ in characters] + [len(text)]
        plain, at, pieces = "".join(normalized), 0, []
        for token_id in self.ids(text):
            spelling = self._tokenizer.id_to_token(token_id).removeprefix(_WORD_START)
            while plain[at : at + 1].isspace():
                at += 1
            found = plain.find(spelling, at, at + _MOST_SKIPPED + len(spelling))
            start, at = (found, found + len(spelling)) if found >= 0 else (at, min(at + 1, len(plain)))
            pieces.append(Piece(token_id, origins[start], origins[at]))
        return pieces
