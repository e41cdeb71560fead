"""The sentences of a message that are prose, as against code, logs, data and marked quotations."""

import re
from collections.abc import Iterator

from steadfact_core.spans import BLANK, Span
from steadfact_core.text.markup import machine_lines, marked_blocks
from steadfact_core.text.sentences import sentences

_WHOLLY_QUOTED = re.compile(r"""(?:"[^"]*"|“[^“”]*”|「[^「」]*」|‘.*’|'.*'|`[^`]*`)[.。]?(?:\s*[-–—]+[^,，]{1,40})?""")


def prose(text: str) -> list[Span]:
    # Later steps must tell what earlier ones took out from what was forgotten, which is only a boundary.
    text = text.replace(BLANK, "\r")
    for find in (marked_blocks, machine_lines):
        text = _blanked(text, find(text))
    return [(start, end) for start, end in sentences(text) if not _WHOLLY_QUOTED.fullmatch(text, start, end)]


def _blanked(text: str, spans: Iterator[Span]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = BLANK * (end - start)
    return "".join(characters)
