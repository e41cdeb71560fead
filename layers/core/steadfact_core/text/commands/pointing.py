"""What "that" stands for in "forget that": other words of the message, or a memory which those words bring up."""

from steadfact_core.spans import Span
from steadfact_core.text.commands import evidence
from steadfact_core.text.commands.clause import Clause
from steadfact_core.text.commands.language import Verb


def ahead(clause: Clause) -> tuple[Span, ...]:
    """The rest of the message but for its questions, unless that only gives a reason."""
    rest = [(clause.after[0][0], clause.sentence[1])] if clause.after else []
    rest += [span for span in clause.following if not evidence.ASKS.search(clause.at(span))]
    language, first = clause.language, clause.at(rest[0]) if rest else ""
    # "I don't want it on record" is a reason, though it speaks of oneself.
    said_besides = language.own.pattern.sub("", first, count=1) if language.own.pattern.match(first) else first
    is_only_private = language.privacy.pattern.match(said_besides) or not language.own.are_in(first)
    is_reason = len(rest) == 1 and language.privacy.are_in(first) and is_only_private
    return () if is_reason or language.padding.fullmatch(first) else tuple(rest)


def behind(clause: Clause) -> Span | None:
    """The nearest words before it that are more than a remark, such as "it's private"."""
    for stretches in clause.lead_up:
        if telling := [each for each in stretches if not _is_a_remark(clause, each)]:
            sentence = [each for each in clause.earlier if each[0] <= telling[0][0] < each[1]]
            return sentence[0] if sentence else (telling[0][0], telling[-1][1])
    return None


def brings_up_a_memory(clause: Clause, topic: Span) -> bool:
    """ "The poker thing" and "I sold the Buick" do. "I'm pregnant" is news, and may only resemble a memory."""
    language, said = clause.language, clause.at(topic)
    run_up = clause.text[topic[0] : clause.span[1]]
    is_plain = language.of_memory.are_in(run_up)
    if not is_plain and (_is_about_something_else(clause, said) or evidence.moves_on(clause)):
        return False
    is_recalled = language.topic.are_in(said) or language.topic.are_in(clause.what)
    is_detail = language.detail.are_in(said)
    is_a_thing = (is_detail or language.own.are_in(said)) and not language.assertion.are_in(said)
    is_outdated = not language.afterthought.are_in(run_up) and (
        language.ending.are_in(run_up)
        or (language.staleness.are_in(run_up) and (is_recalled or is_detail or language.of_memory.are_in(clause.what)))
    )
    # "I quit my job, don't save that" keeps out the news. "No need to keep that" lets the job go.
    is_outdated &= clause.verb is not Verb.KEEP_OUT or evidence.tells_of_change(language, clause.words)
    # Only what is stored can be taken out of memory, whatever words bring it up.
    is_removal = clause.verb is not Verb.KEEP_OUT and language.of_memory.are_in(clause.words)
    if not (is_removal or is_recalled or is_a_thing or is_outdated or language.privacy.are_in(said)):
        return False
    if is_plain or evidence.is_private(clause):
        return True
    if clause.verb in (Verb.DROP, Verb.FORGOT):
        return is_recalled and is_outdated
    is_asked = evidence.is_courteous(clause) or language.opener.are_in(clause.words)
    if language.shrug.are_in(clause.words):
        return [is_recalled or is_detail, is_outdated, is_asked].count(True) > 1
    return is_recalled or is_outdated or evidence.means_a_memory(clause, said)


def _is_about_something_else(clause: Clause, said: str) -> bool:
    language = clause.language
    is_a_job = clause.verb is not Verb.FORGET and language.place.are_in(said)
    return is_a_job or language.artefact.are_in(said) or said.endswith("?")


def _is_a_remark(clause: Clause, stretch: Span) -> bool:
    language, said = clause.language, clause.at(stretch)
    rest = said
    for reason in (language.privacy, language.ending, language.staleness):
        rest = reason.hidden_in(rest)
    return rest != said and bool(language.padding.fullmatch(" ".join(language.filler.hidden_in(rest).split())))
