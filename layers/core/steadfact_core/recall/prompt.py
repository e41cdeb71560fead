"""Words the hits of `/context` for a model."""

from collections.abc import Sequence

from steadfact_core.schemas.replies import Hit
from steadfact_core.text.prompt_block import block, quoted

_LONGEST_PENDING = 600
_FRAME = len(block(["-"])) - 2


def render(items: Sequence[Hit], standing: Sequence[Hit]) -> str:
    return block([*map(_line, items), *(_line(hit, standing=True) for hit in standing)])


def fit(items: Sequence[Hit], standing: Sequence[Hit], max_chars: int) -> tuple[list[Hit], list[Hit]]:
    """The hits whose prompt fits. They are kept whole or left out, in order of precedence."""
    room = max_chars - _FRAME
    kept: tuple[list[Hit], list[Hit]] = [], []
    for is_standing, hits in enumerate((items, standing)):
        for hit in hits:
            if (size := len(_line(hit, standing=bool(is_standing))) + 1) <= room:
                kept[is_standing].append(hit)
                room -= size
    return kept


def _line(hit: Hit, *, standing: bool = False) -> str:
    text = hit.text
    if hit.type == "pending":
        label = "just said"
        text = text if len(text) <= _LONGEST_PENDING else f"{text[:_LONGEST_PENDING]}…"
    elif hit.type == "instruction":
        label = "for now, overriding what follows"
    else:
        label = "always applies" if standing else hit.kind or "memory"
    notes = [label, hit.said_at.date().isoformat()]
    if hit.speaker:
        notes.append(f"said by {quoted(hit.speaker)}")
    if subject := hit.title or hit.about:
        notes.append(f"about {quoted(subject)}")
    if hit.contested_by:
        notes.append("since disputed, so confirm it")
    return f"- ({'; '.join(notes)}) {quoted(text)}"
