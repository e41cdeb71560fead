"""Words a statement so that it makes sense alone, and on any later day."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from steadfact_core.domain.messages import Message, Source
from steadfact_core.refinement.statements import Statement
from steadfact_core.text import dates
from steadfact_core.text.own_words import own_sentences
from steadfact_core.text.secrets import redact
from steadfact_core.text.sentences import sentences
from steadfact_judge import Judge

_PERSON = re.compile(r"\W*(?:(?:he|she|they|his|her|their)\b|[他她])", re.IGNORECASE)


@dataclass(frozen=True)
class Wording:
    text: str
    compared: str
    """What the judge compares with stored memories."""
    quoted: Source | None
    period_end: datetime | None


def word(statement: Statement, judge: Judge) -> Wording:
    message = statement.turn.message
    said_at = message.chat_time.astimezone(timezone(timedelta(minutes=message.utc_offset)))
    found = dates.resolve(statement.text, said_at)
    text = dates.annotate(statement.text, found)
    if statement.is_dependent and (answered := _answered(statement)):
        before, quoted = answered
        turn = before.content[quoted.start : quoted.end]
        rewritten = judge.rewrite(text, turn)
        text = redact(rewritten) if rewritten else f"{turn} → {text}"
        return Wording(text, text, quoted, found.period_end)
    compared = statement.turn.words(statement.sentence) if statement.sentence else text
    return Wording(text, compared, None, found.period_end)


def _answered(statement: Statement) -> tuple[Message, Source] | None:
    """The sentence before it, or else the question or the proposal that ends the turn before."""
    message = statement.turn.message
    if earlier := [span for span in own_sentences(message.content) if span[1] <= statement.span[0]]:
        return message, message.source(earlier[-1])
    if not statement.turn.before or (before := statement.turn.before[-1]).role not in ("user", "assistant"):
        return None
    if before.labels.audience not in (None, message.labels.audience):
        return None
    if not (spans := sentences(before.content)):
        return None
    questions = [span for span in spans[-3:] if before.content[span[1] - 1] in "?？"]
    # The speaker's own last statement may be a memory too, and would live on here after it had changed.
    is_own = before.role == "user" and before.name == message.name
    if is_own and not questions and not _PERSON.match(statement.text):
        return None
    return before, before.source((questions or spans)[-1])
