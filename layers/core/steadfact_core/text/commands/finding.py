"""Tells a command to forget from what only has its form, and says what it is aimed at."""

import re
from dataclasses import dataclass, replace

from steadfact_core.spans import Span
from steadfact_core.text.commands.chinese import CHINESE
from steadfact_core.text.commands.clause import Clause, clauses, plain
from steadfact_core.text.commands.english import ENGLISH
from steadfact_core.text.commands.french import FRENCH
from steadfact_core.text.commands.german import GERMAN
from steadfact_core.text.commands.italian import ITALIAN
from steadfact_core.text.commands.japanese import JAPANESE
from steadfact_core.text.commands.korean import KOREAN
from steadfact_core.text.commands.language import Verb
from steadfact_core.text.commands.portuguese import PORTUGUESE
from steadfact_core.text.commands.spanish import SPANISH
from steadfact_core.text.sentences import sentences

_LANGUAGES = (ENGLISH, CHINESE, SPANISH, FRENCH, GERMAN, PORTUGUESE, ITALIAN, JAPANESE, KOREAN)
_TAKEN_BACK_WITHIN = 500
_WAS = re.compile(r"\b(?:was|were|lived|worked|until|ex|before)\b")
_ASKS = re.compile(r"\?\W*$|[吗嗎么呢か]\W*$")


@dataclass(frozen=True)
class Command:
    span: Span
    reason: Span | None = None
    """Words straight after it that say why the matter is private, and so may give it away."""
    naming: Span | None = None
    """The words that say which memories are meant."""
    what: str = ""
    pointed_at: tuple[Span, ...] = ()
    """For "forget that": the words of the same message that it stands for."""
    means_the_last_turn: bool = False
    is_literal: bool = False
    """Whether what it points at is to go even if that made no memory."""
    may_be_an_edit: bool = False
    """Whether it would mean something else while a text is being worked on."""
    may_be_a_reproach: bool = False
    """Whether it would mean "you forgot" in answer to the assistant."""
    is_about_the_past: bool = False
    is_broad: bool = False
    """Whether it names by something other than a plain noun in the singular."""
    names_several: bool = False
    topic: str | None = None
    """For "everything about Ana": what is left of its object without the words of asking."""


def commands(message: str, within: Span | None = None) -> list[Command]:
    """Those that reach into `within`, each judged with the whole message around it."""
    text, spans = plain(message), sentences(message)
    found: dict[Span, Command] = {}
    for language in _LANGUAGES:
        for clause in clauses(text, spans, within or (0, len(text)), language):
            if _is_meant(clause) and (command := _aimed(clause)):
                found.setdefault(command.span, replace(command, reason=_private_reason(clause)))
    return [found[span] for span in sorted(found)]


def is_drafting(turn: str) -> bool:
    text = plain(turn)
    return any(language.drafting.are_in(text) for language in _LANGUAGES)


def tells_of_the_past(statement: str) -> bool:
    text = plain(statement)
    return bool(_WAS.search(text)) or any(language.past.are_in(text) for language in _LANGUAGES)


def _is_meant(clause: Clause) -> bool:
    """Not asked, reported, taken back, or hedged by an exception, a condition or a time limit."""
    language, (start, end) = clause.language, clause.sentence
    sentence, introduction = clause.at(clause.sentence), clause.at(clause.previous)
    before = (introduction if introduction.endswith(":") else "") + clause.text[start : clause.span[0]]
    is_question = bool(_ASKS.search(sentence)) and not clause.after
    ends = [clause.at(span) for span in clause.stretches[-1:]]
    # What is not to be kept may itself be anything: "Don't remember this, but if I lose my job…"
    hedged = clause.text[start : clause.span[1] if clause.verb is Verb.KEEP_OUT else end]
    return not (
        (is_question and not any(map(language.polite_question.are_in, (clause.words, before, *ends))))
        or any(map(language.veto.are_in, (hedged, clause.what)))
        or language.framing.are_in(before)
        or language.retraction.are_in(clause.text[clause.span[1] : end + _TAKEN_BACK_WITHIN])
    )


def _aimed(clause: Clause) -> Command | None:
    language = clause.language
    if not clause.what and language.broad.are_in(clause.words):
        return None
    bare = language.of_memory.pattern.sub("", clause.what).strip()
    if language.just_said.are_all_of(bare) or language.pointer.are_all_of(bare):
        return _pointing(clause, is_literal=language.just_said.are_all_of(bare))
    if not clause.what or language.everything.are_all_of(clause.what) or not _means_a_memory(clause):
        return None
    return _naming(clause, clause.span, clause.what if language.sweeping.are_in(clause.words) else bare)


def _naming(clause: Clause, span: Span, what: str) -> Command:
    language = clause.language
    return Command(
        clause.span,
        naming=span,
        what=what,
        may_be_an_edit=_may_be_an_edit(clause),
        may_be_a_reproach=clause.verb is Verb.FORGOT and not _is_private(clause),
        is_about_the_past=language.past.are_in(what),
        is_broad=language.broad.are_in(what) or language.told.are_in(what),
        names_several=language.broad.are_in(what),
        topic=_topic(clause, what) if language.sweeping.are_in(clause.words) else None,
    )


def _topic(clause: Clause, what: str) -> str:
    for asking in (clause.language.sweeping, clause.language.of_memory, clause.language.told):
        what = asking.pattern.sub(" ", what)
    return what


def _means_a_memory(clause: Clause) -> bool:
    language, what, verb = clause.language, clause.what, clause.verb
    if verb is Verb.FORGOT:
        return _is_private(clause) or (clause.ends_its_message and not (clause.before or clause.previous))
    if language.of_memory.are_in(clause.words):
        return True
    is_told, is_own, is_detail = (each.are_in(what) for each in (language.told, language.own, language.detail))
    if verb is not Verb.FORGET and (language.place.are_in(what) or (language.artefact.are_in(what) and not is_told)):
        return False
    if verb is Verb.DROP and not is_told:
        return False
    if _is_private(clause):
        return True
    if _moves_on(clause):
        return False
    is_courteous, is_stale = _is_courteous(clause), language.staleness.are_in(_surroundings(clause))
    if verb is Verb.FORGET:
        stands_alone = not clause.after if is_own else clause.ends_its_message
        return is_told or is_courteous or ((is_own or is_detail) and (is_stale or stands_alone))
    # "Please wipe my bike" and "remove the ward's name" are jobs to be done.
    return is_told or (is_detail and (is_own or is_courteous or is_stale))


def _pointing(clause: Clause, *, is_literal: bool) -> Command | None:
    language, is_private = clause.language, _is_private(clause)
    command = Command(clause.span, is_literal=is_literal or clause.verb is Verb.KEEP_OUT)
    if clause.verb is Verb.KEEP_OUT and (ahead := _ahead(clause)):
        return replace(command, pointed_at=ahead)
    behind = _behind(clause)
    said = clause.at(behind)
    names_a_topic = language.topic.are_in(said) or (language.privacy.are_in(said) and language.detail.are_in(said))
    is_plain = is_private or language.of_memory.are_in(clause.words)
    is_idiom = clause.verb in (Verb.DROP, Verb.FORGOT) or language.shrug.are_in(clause.words)
    if not is_plain and (_moves_on(clause) or (is_idiom and not is_literal and not _recalls_a_telling(clause, said))):
        return None
    if behind and names_a_topic and not command.is_literal:
        command = _naming(clause, (behind[0], clause.span[1]), said)
        return command if language.privacy.are_in(said) else replace(command, pointed_at=(behind,))
    command = replace(command, may_be_an_edit=_may_be_an_edit(clause))
    if behind and not language.privacy.are_in(said):
        return replace(command, pointed_at=(behind,))
    return replace(command, means_the_last_turn=True, is_literal=command.is_literal or is_private)


def _recalls_a_telling(clause: Clause, said: str) -> bool:
    """ "I told you about my crush. Forget it, please." """
    language = clause.language
    is_knowledge = language.told.are_in(said) or language.detail.are_in(said)
    return is_knowledge and language.topic.are_in(said) and _is_courteous(clause)


def _ahead(clause: Clause) -> tuple[Span, ...]:
    """The rest of the message but for its questions, unless that only gives a reason."""
    rest = [(clause.after[0][0], clause.sentence[1])] if clause.after else []
    rest += [span for span in clause.following if not _ASKS.search(clause.at(span))]
    language, first = clause.language, clause.at(rest[0]) if rest else ""
    # "I don't want it on record" is a reason, though it speaks of oneself.
    said_besides = language.own.pattern.sub("", first, count=1) if language.own.pattern.match(first) else first
    is_only_private = language.privacy.pattern.match(said_besides) or not language.own.are_in(first)
    is_reason = len(rest) == 1 and language.privacy.are_in(first) and is_only_private
    return () if is_reason or language.padding.fullmatch(first) else tuple(rest)


def _behind(clause: Clause) -> Span | None:
    if clause.before:
        return clause.before[0][0], clause.before[-1][1]
    return None if clause.language.padding.fullmatch(clause.at(clause.previous)) else clause.previous


def _surroundings(clause: Clause) -> str:
    return "\n".join(map(clause.at, (clause.previous, *clause.before, *clause.after, *clause.following[:1])))


def _is_private(clause: Clause) -> bool:
    return clause.language.privacy.are_in(_surroundings(clause))


def _private_reason(clause: Clause) -> Span | None:
    return next((span for span in clause.after[:1] if clause.language.privacy.are_in(clause.at(span))), None)


def _is_courteous(clause: Clause) -> bool:
    return clause.language.courtesy.are_in(clause.at(clause.sentence))


def _moves_on(clause: Clause) -> bool:
    """After a plain "please forget" or "delete", the next sentence may be about anything."""
    near = [clause.text[start : clause.sentence[1]] for start, _ in clause.after]
    if not clause.language.sweeping.are_in(clause.words):  # before "forget everything about Jo", "we" gives a reason
        near += map(clause.at, clause.before)
    if clause.verb is Verb.FORGET and not _is_courteous(clause):
        near += map(clause.at, clause.following[:1])
    return any(map(clause.language.moving_on.are_in, near))


def _may_be_an_edit(clause: Clause) -> bool:
    return clause.verb in (Verb.DELETE, Verb.DROP) and not clause.language.of_memory.are_in(clause.words)
