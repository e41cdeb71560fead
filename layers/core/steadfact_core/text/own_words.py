"""The sentences of a message in which the user speaks for themselves."""

import re
from collections.abc import Iterator

from steadfact_core.domain.messages import BLANK, Span
from steadfact_core.text.markup import machine_lines, marked_blocks
from steadfact_core.text.pastes import pastes
from steadfact_core.text.role_play import begins_play, ends_play, supposes
from steadfact_core.text.sentences import sentences

_WHOLLY_QUOTED = re.compile(r"""(?:"[^"]*"|“[^“”]*”|「[^「」]*」|‘.*’|'.*'|`[^`]*`)[.。]?(?:\s*[-–—]+[^,，]{1,40})?""")


def own_sentences(text: str) -> list[Span]:
    """Leaves out code, logs, quotations, pasted material and whatever is said in character."""
    return [span for span, in_character in _in_turn(text) if not in_character]


def sets_role_play(text: str) -> bool:
    """Whether the user takes on a character, and is still in it when the message ends."""
    return _last_cue(text) is True


def ends_role_play(text: str) -> bool:
    """Whether the user steps out of character, and stays out."""
    return _last_cue(text) is False


def _in_turn(text: str) -> Iterator[tuple[Span, bool]]:
    in_character = False
    for span, cue in _cues(text):
        in_character = (in_character or supposes(text[span[0] : span[1]])) if cue is None else cue
        yield span, in_character


def _last_cue(text: str) -> bool | None:
    cues = [cue for _, cue in _cues(text) if cue is not None]
    return cues[-1] if cues else None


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
