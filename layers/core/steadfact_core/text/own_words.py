"""The sentences of a message in which the user speaks for themselves."""

import re
from collections.abc import Iterator
from functools import lru_cache

from steadfact_core.domain.messages import BLANK, Span
from steadfact_core.text.markup import machine_lines, marked_blocks
from steadfact_core.text.pastes import pastes
from steadfact_core.text.role_play import begins_play, ends_play, supposes
from steadfact_core.text.sentences import sentences

_WHOLLY_QUOTED = re.compile(r"""(?:"[^"]*"|“[^“”]*”|「[^「」]*」|‘.*’|'.*'|`[^`]*`)[.。]?(?:\s*[-–—]+[^,，]{1,40})?""")


def own_sentences(text: str) -> list[Span]:
    """Leaves out code, logs, quotations, pasted material and whatever is said in character."""
    return list(_read(text)[0])


def sets_role_play(text: str) -> bool:
    """Whether the user takes on a character, and is still in it when the message ends."""
    return _read(text)[1] is True


def ends_role_play(text: str) -> bool:
    """Whether the user steps out of character, and stays out."""
    return _read(text)[1] is False


# Refinement asks again for each slice of a long message, and for each of the turns that follow it.
@lru_cache(maxsize=64)
def _read(text: str) -> tuple[tuple[Span, ...], bool | None]:
    """The user's own sentences, and the last cue."""
    own, in_character, last_cue = [], False, None
    for span, cue in _cues(text):
        if cue is None:
            in_character = in_character or supposes(text[span[0] : span[1]])
        else:
            in_character = last_cue = cue
        if not in_character:
            own.append(span)
    return tuple(own), last_cue


def _cues(text: str) -> Iterator[tuple[Span, bool | None]]:
    """Each typed sentence, with True where it begins a role-play and False where it ends one."""
    previous = ""
    for start, end in _typed_sentences(text):
        sentence = text[start:end]
        yield (start, end), False if ends_play(sentence) else begins_play(sentence, previous) or None
        previous = sentence


def _typed_sentences(text: str) -> list[Span]:
    # Later steps must tell what earlier ones took out from what was forgotten, which is only a boundary.
    text = text.replace(BLANK, "\r")
    for find in (marked_blocks, machine_lines, pastes):
        text = _blanked(text, find(text))
    return [(start, end) for start, end in sentences(text) if not _WHOLLY_QUOTED.fullmatch(text, start, end)]


def _blanked(text: str, spans: Iterator[Span]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = BLANK * (end - start)
    return "".join(characters)
