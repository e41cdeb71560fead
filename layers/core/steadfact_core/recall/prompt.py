"""Words the hits of `/context` for a model, a line for each. Every stored word stands inside quotation marks."""

from datetime import datetime

from steadfact_core.schemas.replies import Hit, Notice
from steadfact_core.text.prompt_block import block, quoted

FRAME = len(block(["-"])) - 2
"""What a block takes besides its lines and their ends."""
AROUND_A_MEMORY = len('- (diet; 2025-01-01) ""\n')
"""The least that a memory's line takes besides its text."""
_LONGEST_PENDING = 600


def notice_line(notice: Notice) -> str:
    return f"- (notice) {notice.text}"


def line(hit: Hit, label: str | None = None) -> str:
    if hit.type == "message":
        asked = hit.in_reply_to
        return passage_line(hit.text, hit.said_at, hit.role, hit.speaker, asked, is_outdated=hit.superseded)
    text = hit.text
    if hit.type == "pending":
        label = "just said"
        text = shortened(text, _LONGEST_PENDING)
    elif hit.type == "instruction":
        label = "for now, overriding what follows"
    notes = [label or hit.kind or "memory", hit.said_at.date().isoformat()]
    if hit.owner:
        notes.append(f"shared by {quoted(hit.owner)}")
    if hit.speaker:
        notes.append(f"said by {quoted(hit.speaker)}")
    if hit.title:
        notes.append(f"about {quoted(hit.title)}")
    elif hit.about:  # these words may be the old value, which the new text is not about
        notes.append(f"replaces what was said about {quoted(hit.about)}")
    if hit.contested_by:
        notes.append("since disputed, so confirm it")
    return f"- ({'; '.join(notes)}) {quoted(text)}"


def passage_line(
    text: str, said_at: datetime, role: str | None, speaker: str | None, asked: str | None, *, is_outdated: bool
) -> str:
    who = "the assistant, not the user," if role == "assistant" else quoted(speaker) if speaker else "the user"
    notes = [f"{who} said", said_at.date().isoformat()]
    if asked:
        notes.append(f"in reply to {quoted(asked)}")
    if is_outdated:
        notes.append("since outdated")
    return f"- ({'; '.join(notes)}) {quoted(text)}"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
