"""Between two people, "use social media" is advice for the other, where to an assistant it would be a preference."""

import re

from steadfact_core.refinement.statements import Statement

_SPEAKER = re.compile(r"\b(?:i|me|my|mine|we|us|our)\b|[我咱]", re.IGNORECASE)
_LISTENER = re.compile(r"\b(?:you|your|yours)\b|[你您]", re.IGNORECASE)


def is_for_the_listener(statement: Statement) -> bool:
    speaker, before = statement.turn.message.name, statement.turn.before[-2:]
    has_company = speaker and any(each.role == "user" and each.name not in (None, speaker) for each in before)
    if not has_company or any(each.role == "assistant" for each in statement.turn.before):
        return False
    text = statement.text
    if _LISTENER.match(text) or text.endswith(("?", "？")):
        return True
    # A fact may leave its speaker out: "Been to Rome once."
    return not _SPEAKER.search(text) and (statement.reading.kind == "preference" or bool(_LISTENER.search(text)))
