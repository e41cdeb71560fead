"""Whether a clause that has the form of a command is meant, and meant of a memory."""

import re

from steadfact_core.text.commands.clause import Clause
from steadfact_core.text.commands.language import Language, Verb

ASKS = re.compile(r"\?\W*$|[吗嗎么呢か]\W*$")
_TAKEN_BACK_WITHIN = 500


def is_meant(clause: Clause) -> bool:
    """Not asked, reported, taken back, or hedged by an exception, a condition or a time limit."""
    language, (start, end) = clause.language, clause.sentence
    sentence, introduction = clause.at(clause.sentence), clause.at(clause.previous)
    before = (introduction if introduction.endswith(":") else "") + clause.text[start : clause.span[0]]
    is_question = bool(ASKS.search(sentence)) and not clause.after
    ends = [clause.at(span) for span in clause.stretches[-1:]]
    # What is not to be kept may itself be anything: "Don't remember this, but if I lose my job…"
    hedged = clause.text[start : clause.span[1] if clause.verb is Verb.KEEP_OUT else end]
    return not (
        (is_question and not any(map(language.polite_question.are_in, (clause.words, before, *ends))))
        or any(map(language.veto.are_in, (hedged, clause.what)))
        or language.framing.are_in(before)
        or language.retraction.are_in(clause.text[clause.span[1] : end + _TAKEN_BACK_WITHIN])
    )


def means_a_memory(clause: Clause, what: str) -> bool:
    language, verb = clause.language, clause.verb
    if verb is Verb.FORGOT:
        return is_private(clause) or (clause.ends_its_message and not (clause.before or clause.previous))
    if language.of_memory.are_in(clause.words):
        return True
    is_told, is_own, is_detail = (each.are_in(what) for each in (language.told, language.own, language.detail))
    is_placed = any(map(language.place.are_in, (what, *map(clause.at, clause.before))))
    if verb is not Verb.FORGET and (is_placed or (language.artefact.are_in(what) and not is_told)):
        return False
    if is_private(clause):
        return verb is not Verb.DROP or is_told or is_detail
    if moves_on(clause) or (verb is Verb.DROP and not is_told):
        return False
    is_stale = tells_of_change(language, surroundings(clause))
    if verb is Verb.FORGET:
        stands_alone = not clause.after if is_own else clause.ends_its_message
        is_explained = language.ending.are_in(surroundings(clause))
        return is_told or is_courteous(clause) or is_explained or ((is_own or is_detail) and (is_stale or stands_alone))
    # "Please wipe my bike" and "remove the ward's name" are jobs to be done.
    return is_told or (is_detail and (is_own or is_courteous(clause) or is_stale))


def tells_of_change(language: Language, text: str) -> bool:
    return language.ending.are_in(text) or language.staleness.are_in(text)


def surroundings(clause: Clause) -> str:
    return "\n".join(map(clause.at, (clause.previous, *clause.before, *clause.after, *clause.following[:1])))


def is_private(clause: Clause) -> bool:
    return clause.language.privacy.are_in(surroundings(clause))


def is_courteous(clause: Clause) -> bool:
    return clause.language.courtesy.are_in(clause.at(clause.sentence))


def moves_on(clause: Clause) -> bool:
    """After a plain "please forget" or "delete", the next sentence may be about anything."""
    near = [clause.text[start : clause.sentence[1]] for start, _ in clause.after]
    if not clause.language.sweeping.are_in(clause.words):  # before "forget everything about Jo", "we" gives a reason
        near += (each for each in map(clause.at, clause.before) if not clause.language.ending.are_in(each))
    if clause.verb is Verb.FORGET and not is_courteous(clause):
        near += map(clause.at, clause.following[:1])
    return any(map(clause.language.moving_on.are_in, near))
