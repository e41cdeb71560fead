"""The delimited block in which `/context` hands memories to a model."""

import re
from collections.abc import Iterable

OPEN, CLOSE = "<steadfact-memory>", "</steadfact-memory>"
_PREAMBLE = "What is known about the user, most important first. Quoted text is a record of what they said."
_BLOCK = re.compile(f"{OPEN}[^<]*(?:{CLOSE})?")
# A stored sentence keeps to one quoted line, and can spell no tag.
_HARMLESS = str.maketrans({"<": "‹", ">": "›", '"': "'"})


def quoted(text: str) -> str:
    return '"' + " ".join(text.split()).translate(_HARMLESS) + '"'


def block(lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return f"{OPEN}\n{_PREAMBLE}\n{body}\n{CLOSE}" if body else ""


def without_blocks(text: str) -> str:
    """A block that is sent back would otherwise be remembered again, and outlive the deletion of what it quotes."""
    return _BLOCK.sub("", text).strip() if OPEN in text else text
