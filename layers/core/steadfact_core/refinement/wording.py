"""Words a statement so that it makes sense alone, and on any later day."""

from dataclasses import dataclass, replace
from datetime import datetime

import steadfact_judge as advice
from steadfact_core.domain.records.memories import ANSWERS, headed
from steadfact_core.domain.records.messages import Message, Source
from steadfact_core.domain.remembering.admission import Place
from steadfact_core.refinement.statements import CheckedStatement
from steadfact_core.spans import Span
from steadfact_core.text import dates
from steadfact_core.text.grounding import is_grounded
from steadfact_core.text.secrets import redact
from steadfact_core.text.sentences import sentences
from steadfact_core.text.terms import content_terms
from steadfact_judge.reader import gist


@dataclass(frozen=True)
class Wording:
    text: str
    own: str
    """The statement's own words, with their dates."""
    period_end: datetime | None
    quoted: Source | None = None
    is_answer: bool = False
    """Whether it quotes what somebody else asked or proposed, without which it says nothing."""
    subject: str | None = None

    @property
    def compared(self) -> str:
        """A correction would seem to agree with the very statement that it quotes."""
        return self.text if self.is_answer else self.own


def word(statement: CheckedStatement) -> Wording:
    message = statement.turn.message
    found = dates.resolve(statement.text, message.local_time, is_a_rule=statement.reading.kind == "preference")
    own = dates.annotate(statement.text, found)
    if not (leaned_on := statement.context or (statement.is_dependent and _leaned_on(statement))):
        return Wording(own, own, found.period_end)
    before, span = leaned_on
    context = before.content[slice(*span)]
    reworded = _reworded(statement, context)
    is_answer = bool(reworded) or (before.role, before.name) != (message.role, message.name)
    return Wording(reworded or f"{context}{ANSWERS}{own}", own, found.period_end, before.source(span), is_answer)


def as_a_change(wording: Wording, subject: str | None) -> Wording:
    """It takes the memory's subject, and leaves out the speaker's earlier words, which hold the value that has gone."""
    if not wording.is_answer:
        wording = replace(wording, text=wording.own, quoted=None)
    if not subject or _speaks_of(wording.text, subject):
        return wording
    return replace(wording, text=headed(subject, wording.text), subject=subject)


def subject_of(place: Place, reader: advice.Reader) -> str | None:
    """What a memory is about, in words that state no value."""
    memory, version = place
    if known := version.subject or memory.profile.title:
        return known
    version = memory.versions[0]  # later ones tend to leave it unsaid
    first, *answer = version.text.split(ANSWERS) if version.quoted else [version.text]
    if answer and first.endswith(("?", "？")):
        return first
    text = " ".join([first, *answer])
    [statements] = reader.read([advice.Turn.alone(text)])
    span = gist([each for each in statements if each.subject]).subject
    return text[slice(*span)].rstrip(".。") if span else None


def _reworded(statement: CheckedStatement, context: str) -> str | None:
    """A deletion finds a version by its spans, so the reader's sentence may hold nothing from anywhere else."""
    text = " ".join((statement.wording or "").split())
    if not text.isprintable() or not is_grounded(text, statement.text, context):
        return None
    # A date in the context may have been said on another day.
    mentions = dates.resolve(text, statement.turn.message.local_time).mentions
    own = tuple(each for each in mentions if text[slice(*each.span)].casefold() in statement.text.casefold())
    return redact(dates.annotate(text, dates.Dates(own)))


def _speaks_of(text: str, subject: str) -> bool:
    shared = set(content_terms(subject)).intersection(content_terms(text))
    return subject.casefold() in text.casefold() or any(len(term) > 1 for term in shared)


def _leaned_on(statement: CheckedStatement) -> tuple[Message, Span] | None:
    """What it follows in its own message; or else the question or the proposal that ends the turn before."""
    turn = statement.turn
    if statement.previous:
        return turn.message, statement.previous
    before = turn.before[-1] if turn.before else None
    spans = sentences(before.content) if before else []
    questions = [span for span in spans[-3:] if before and before.content[span[1] - 1] in "?？"]
    is_answer = bool(questions) and before is not None and (before.role, before.name) != ("user", turn.message.name)
    if not is_answer and (earlier := turn.sentence_before(statement.span[0])):
        return turn.message, earlier
    return (before, (questions or spans)[-1]) if before and spans else None
