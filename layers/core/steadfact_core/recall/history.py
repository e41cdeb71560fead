"""The passages of past messages that concern a task, each with its worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import exp

import numpy as np

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.records.messages import Message
from steadfact_core.recall.memories import Need
from steadfact_core.recall.messages import MessageIndex
from steadfact_core.recall.messages.passages import excerpt
from steadfact_core.recall.messages.ranker import Match
from steadfact_core.recall.prompt import shortened
from steadfact_core.recall.quoting import Passage, Quoting
from steadfact_core.recall.task import Task
from steadfact_core.text.terms import content_terms

_MESSAGES = 30
_LEAST_WORTH = 0.002
# The score that a message must reach: for a question about what was said, and for a task that only may need it.
_RECALLED_AT, _OFFERED_AT = 0.01, 0.15
_NOTHING_FOUND_BELOW = 0.1
# Past the first few, a message needs a tie of its own to the task, and not just a good neighbour.
_TRUSTED, _LEAST_COSINE = 10, 0.15
_TIES = frozenset({"keywords", "words_in_question", "date"})
_PASSAGES = 8
_SHORT_MESSAGE = 320
_LONGEST_QUESTION = 100
_BARE_ANSWER = 60
_WORTH_ITS_PAST = 0.02


@dataclass(frozen=True)
class Quote:
    message: Message
    score: float
    worth: float
    passages: list[tuple[Passage, float]]
    """Best first, each with its share of the quote's worth."""
    in_reply_to: str | None


def quotes(task: Task, needed: Sequence[Need], quoting: Quoting, where: Filter) -> list[Quote]:
    """Best first."""
    index = quoting.messages
    where = replace(where, roles=frozenset({"user", "assistant"}))
    found = _matches(task, quoting, index, where)
    if quoting.may_look_back:
        for message_id, need in _past_sources(needed):
            score, worth = found.get(message_id, (need.score, 0.0))
            found[message_id] = score, worth + need.chance / len(need.memory.versions)
    quoted = []
    for message_id, (score, worth) in sorted(found.items(), key=lambda each: -each[1][1]):
        message = quoting.state.messages.get(message_id)
        if message and where.admits_message(message) and not task.is_repeated_by(message):
            passages = _weighed(task, message, quoting.passages(message), index)
            quoted += [Quote(message, score, worth, passages, _question(message, quoting, where))] if passages else []
    return quoted


def _matches(task: Task, quoting: Quoting, index: MessageIndex, where: Filter) -> dict[str, tuple[float, float]]:
    """Each message's score, and its worth: its share of the chance that the reply needs any of them."""
    messages = quoting.state.messages
    # The application has often stored the request before it asks, and nothing matches a request better than itself.
    where = replace(where, left_out=where.left_out | task.own_positions)
    vector = task.vector_for(index.in_first_person(task.text, where))
    matches = index.search(
        task.text, vector, limit=_MESSAGES, where=where, conversation_id=None, now=quoting.now, messages=messages
    )
    if not matches or matches[0].score < _NOTHING_FOUND_BELOW:
        return {}
    recalls = 1 - task.intent.task
    floor = _OFFERED_AT + recalls * (_RECALLED_AT - _OFFERED_AT)
    scale = max(matches[0].score, recalls) / sum(match.score for match in matches)
    worthy = [match for match in matches if match.score >= floor and match.score * scale >= _LEAST_WORTH]

    def is_tied(match: Match) -> bool:
        if not _TIES.isdisjoint(match.signals):
            return True
        message = messages.get(match.id)
        return message is not None and bool((index.cosines(message.position, vector) >= _LEAST_COSINE).any())

    return {m.id: (m.score, m.score * scale) for m in [*worthy[:_TRUSTED], *filter(is_tied, worthy[_TRUSTED:])]}


def _past_sources(needed: Sequence[Need]) -> Iterator[tuple[str, Need]]:
    """A change seldom repeats the words of a question about what came before, but its memory leads there."""
    for need in needed:
        if need.chance >= _WORTH_ITS_PAST:
            ended = [each for each in need.memory.versions if each.status == "superseded" and each.sources]
            yield from ((version.sources[0].message_id, need) for version in ended[-_PASSAGES:])


def _weighed(task: Task, message: Message, passages: list[Passage], index: MessageIndex) -> list[tuple[Passage, float]]:
    if len(passages) < 2:
        return [(passage, 1.0) for passage in passages]
    probe = task.readings[0]
    shared = [len(probe.terms.intersection(content_terms(message.content[slice(*each.span)]))) for each in passages]
    fits = 0.5 * np.array(shared) / max(len(probe.terms), 1)
    if len(cosines := index.cosines(message.position, probe.vector)) > passages[-1].number:
        fits += cosines[[each.number for each in passages]]
    best = int(fits.argmax())

    def share(place: int) -> float:
        """An answer often lies beside the sentence that names its subject."""
        is_near = abs(place - best) == 1 or len(message.content) <= _SHORT_MESSAGE
        return 1.0 if place == best else max(0.6 * exp(6 * (fits[place] - fits[best])), 0.3 * is_near)

    return sorted(zip(passages, map(share, range(len(passages))), strict=True), key=lambda each: -each[1])[:_PASSAGES]


def _question(message: Message, quoting: Quoting, where: Filter) -> str | None:
    """What an assistant's reply, or a person's bare answer, was a reply to."""
    if message.role == "user" and len(message.content.encode()) > _BARE_ANSWER:
        return None
    earlier = (quoting.state.messages.get(each) for each in quoting.messages.before(message.position))
    asker = next((each for each in earlier if each and each.role in ("user", "assistant") and each.content), None)
    if not asker or (asker.role, asker.name) == (message.role, message.name) or not where.admits_message(asker):
        return None
    said = [excerpt(asker.content, each.span) for each in quoting.passages(asker) if not each.is_outdated]
    questions = [text for text in said if "?" in text or "？" in text] or (said if message.role == "assistant" else [])
    return shortened(questions[-1], _LONGEST_QUESTION) if questions else None
