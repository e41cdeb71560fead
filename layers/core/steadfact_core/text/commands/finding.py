"""Tells a command to forget from what only has its form, and says what it is aimed at."""

import re
from dataclasses import dataclass, replace

from steadfact_core.spans import Span
from steadfact_core.text.commands import evidence, pointing
from steadfact_core.text.commands.chinese import CHINESE
from steadfact_core.text.commands.clause import Clause, clauses, plain
from steadfact_core.text.commands.english import ENGLISH
from steadfact_core.text.commands.french import FRENCH
from steadfact_core.text.commands.german import GERMAN
from steadfact_core.text.commands.italian import ITALIAN
from steadfact_core.text.commands.japanese import JAPANESE
from steadfact_core.text.commands.korean import KOREAN
from steadfact_core.text.commands.language import Phrases, Verb
from steadfact_core.text.commands.portuguese import PORTUGUESE
from steadfact_core.text.commands.spanish import SPANISH
from steadfact_core.text.sentences import sentences

_LANGUAGES = (ENGLISH, CHINESE, SPANISH, FRENCH, GERMAN, PORTUGUESE, ITALIAN, JAPANESE, KOREAN)
_WAS = re.compile(r"\b(?:was|were|lived|worked|until|ex|before)\b")

_ABOUT_SOMEONE = re.compile(
    r"\b(?:(?:about|on|of|to) (?:him|her|them)|(?:sur|d[e']) ?(?:lui|elle|eux)|(?:sobre|de) (?:el|ell?[ae])|del[ae]"
    r"|(?:su|di) (?:lui|lei)|uber (?:ihn|sie))$|^(?:关于)?[他她]"
)


@dataclass(frozen=True)
class Command:
    span: Span
    reason: Span | None = None
    """Words straight after it that say why the matter is private, and so may give it away."""
    naming: Span | None = None
    """The words that say which memories are meant."""
    what: str = ""
    pointed_at: tuple[Span, ...] = ()
    """For "forget that": the words of the same message that it stands for. With `naming`, they restate a memory."""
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
        named_to = None
        for clause in filter(evidence.is_meant, clauses(text, spans, language)):
            # In "Forget my debt. It's private. Delete it", the second command only repeats the first.
            is_repeated = named_to is not None and (pointing.behind(clause) or (0, 0))[0] < named_to
            if command := _aimed(clause, text, may_point=not is_repeated):
                found.setdefault(command.span, replace(command, reason=_private_reason(clause)))
                named_to = command.span[1] if command.naming else named_to
    start, end = within or (0, len(text))
    return [found[span] for span in sorted(found) if span[0] < end and start < span[1]]


def is_drafting(turn: str) -> bool:
    text = plain(turn)
    return any(language.drafting.are_in(text.translate(language.spelling)) for language in _LANGUAGES)


def tells_of_the_past(statement: str) -> bool:
    text = plain(statement)
    return bool(_WAS.search(text)) or any(each.past.are_in(text.translate(each.spelling)) for each in _LANGUAGES)


def _aimed(clause: Clause, text: str, *, may_point: bool) -> Command | None:
    language = clause.language
    bare = language.of_memory.hidden_in(clause.what).strip()
    if language.just_said.are_all_of(bare):
        return _taking_back(clause, is_literal=True)
    if not bare or language.pointer.are_all_of(bare):
        return _pointing(clause, text, bare) if may_point else None
    if language.everything.are_all_of(clause.what) or not evidence.means_a_memory(clause, clause.what):
        return None
    command = _naming(clause, text, clause.object)
    if not _ABOUT_SOMEONE.search(clause.what):
        return command
    # Without the words that say who "he" is, any man would do.
    return replace(command, naming=(topic[0], clause.span[1])) if (topic := pointing.behind(clause)) else None


def _pointing(clause: Clause, text: str, pointer: str) -> Command | None:
    language, is_kept_out = clause.language, clause.verb is Verb.KEEP_OUT
    topic = pointing.behind(clause)
    is_announced = is_kept_out and not clause.before and pointing.ahead(clause)
    if topic and not is_announced and pointing.brings_up_a_memory(clause, topic):
        is_confided = is_kept_out and language.privacy.are_in(clause.at(topic))
        return replace(_naming(clause, text, topic), pointed_at=(topic,), is_literal=is_confided)
    # With no topic, "them", "all" and "that memory" could be anything.
    is_unsaid = not pointer and (clause.verb is Verb.DROP or not language.pointer.are_all_of(""))
    if is_unsaid or language.several.are_in(clause.words) or language.sweeping.are_in(clause.words):
        return None
    return _taking_back(clause, is_literal=False)


def _taking_back(clause: Clause, *, is_literal: bool) -> Command | None:
    language, is_private = clause.language, evidence.is_private(clause)
    command = Command(clause.span, is_literal=is_literal or clause.verb is Verb.KEEP_OUT)
    if clause.verb is Verb.KEEP_OUT and (ahead := pointing.ahead(clause)):
        return replace(command, pointed_at=ahead)
    is_plain = is_private or language.of_memory.are_in(clause.words)
    is_idiom = clause.verb in (Verb.DROP, Verb.FORGOT) or language.shrug.are_in(clause.words)
    if not is_plain and (evidence.moves_on(clause) or (is_idiom and not is_literal)):
        return None
    command = replace(command, may_be_an_edit=_may_be_an_edit(clause))
    if behind := pointing.behind(clause):
        return replace(command, pointed_at=(behind,))
    return replace(command, means_the_last_turn=True, is_literal=command.is_literal or is_private)


def _naming(clause: Clause, text: str, named_by: Span) -> Command:
    language, span = clause.language, (min(named_by[0], clause.span[0]), clause.span[1])
    what, is_sweeping = language.of_memory.hidden_in(clause.at(named_by)).strip(" ,、"), _is_sweeping(clause, named_by)
    is_an_object = named_by == clause.object or not language.assertion.are_in(what)
    names_several = (is_an_object and language.broad.are_in(what)) or language.several.are_in(clause.at(span))
    asking = (language.sweeping, language.of_memory, language.told)
    return Command(
        clause.span,
        naming=span,
        what=_less(clause, text, named_by, language.of_memory),
        may_be_an_edit=_may_be_an_edit(clause),
        may_be_a_reproach=clause.verb is Verb.FORGOT and not evidence.is_private(clause),
        is_about_the_past=language.past.are_in(what),
        is_broad=names_several or (is_an_object and language.told.are_in(what)),
        names_several=names_several,
        topic=_less(clause, text, named_by, *asking) if is_sweeping else None,
    )


def _is_sweeping(clause: Clause, named_by: Span) -> bool:
    sweeping = clause.language.sweeping
    return sweeping.are_in(clause.words) or bool(sweeping.pattern.match(clause.at(named_by)))


def _less(clause: Clause, text: str, span: Span, *unwanted: Phrases) -> str:
    """In the user's own spelling, which their memories share."""
    hidden = [each.hidden_in(clause.at(span)) for each in unwanted]
    kept = (" " if " " in others else own for own, *others in zip(text[slice(*span)], *hidden, strict=True))
    return " ".join("".join(kept).split()).strip(" ,、")


def _private_reason(clause: Clause) -> Span | None:
    return next((span for span in clause.after[:1] if clause.language.privacy.are_in(clause.at(span))), None)


def _may_be_an_edit(clause: Clause) -> bool:
    return clause.verb in (Verb.DELETE, Verb.DROP) and not clause.language.of_memory.are_in(clause.words)
