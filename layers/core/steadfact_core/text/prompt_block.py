"""The delimited block in which `/context` hands memories to a model."""

import re
from collections.abc import Iterable

OPEN, CLOSE = "<steadfact-memory>", "</steadfact-memory>"
_PREAMBLE = "What is known about the user, most important first. Quoted text is a record of what they said."
# A block that was cut short is known by its preamble: a message that merely mentions the tag must keep its words.
_BLOCK = re.compile(rf"{OPEN}(?:[^<]*+{CLOSE}|\s*+{re.escape(_PREAMBLE)}[^<]*+)")
# A stored sentence keeps to one quoted line, and can spell no tag.
_HARMLESS = str.maketrans('<＜﹤>＞﹥"＂', "‹‹‹›››''")
# Controls, overrides of direction and tag characters, which a model reads and a person who reviews the prompt does not.
_UNSEEN = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]")


def quoted(text: str) -> str:
    line = _UNSEEN.sub("", " ".join(text.split())).translate(_HARMLESS)
    return f'"{line} "' if line.endswith("\\") else f'"{line}"'


def block(lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return f"{OPEN}\n{_PREAMBLE}\n{body}\n{CLOSE}" if body else ""


def without_blocks(text: str) -> str:
    """A block that is sent back would otherwise be remembered again, and outlive the deletion of what it quotes."""
    return _BLOCK.sub("", text).strip() if OPEN in text else text
