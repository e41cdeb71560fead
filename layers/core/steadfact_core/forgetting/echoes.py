"""Finds where other messages say again what is being forgotten."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.messages import Message, Source
from steadfact_core.forgetting.gists import Gists, Nearness
from steadfact_core.forgetting.remarks import is_a_remark, retracted_turns
from steadfact_core.spans import Span
from steadfact_core.text.sentences import sentences

QUESTION_MARKS = "?？"
ONESELF = re.compile(
    r"\b(?:i|im|ive|my|mine|we|our|yo|mis?|tengo|soy|estoy|je|j|mon|ma|mes|ich|mein\w*|eu|meus?|minhas?|tenho|sou"
    r"|io|mi[oae]|miei|ho)\b|(?<![帮给诉])我|[私僕俺]|(?:^|\s)(?:[내제]가?|[저나]는)\s",
    re.IGNORECASE,
)
THE_LISTENER = re.compile(
    r"\b(?:you|your|yours|user|t[uú]|tus|tienes|eres|usted|vous|votre|vos|ta|tes|du|dein\w*|ihre\w*|voc[eê]|seus?|suas?"
    r"|tu[oae]|tuoi|hai)\b|[你您]|用户|あなた|당신|님",
    re.IGNORECASE,
)


class Echo(NamedTuple):
    message_id: str
    spans: list[Span]
    in_tool_calls: bool


@dataclass(frozen=True)
class Facts:
    """What is being forgotten, and where it was said."""

    gists: Gists
    spoken_in: frozenset[str]
    speakers: frozenset[str | None]
    since: datetime

    @classmethod
    def of(
        cls, state: State, texts: Iterable[str], kept: Iterable[str], ids: Iterable[str], since: datetime
    ) -> "Facts":
        spoken_in = frozenset(filter(state.messages.__contains__, ids))
        others = (message for message in state.messages.values() if message.id not in spoken_in)
        elsewhere = (message.content for message in others if message.role == "user" or message.chat_time < since)
        speakers = frozenset(state.messages[each].name for each in spoken_in)
        return cls(Gists(texts, kept, elsewhere), spoken_in, speakers, since)


def find_echoes(state: State, facts: Facts, settled: Sequence[Source], request: Source | None) -> Iterator[Echo]:
    """Words that are `settled` go or stay for reasons of their own. The user keeps what they said after the request."""
    passed_over = defaultdict(list)
    for source in settled:
        passed_over[source.message_id].append(source.span)
    retracted = retracted_turns(state, request, facts.spoken_in) if request else ()
    for conversation in map(state.conversation, state.conversations):
        is_answering, answered = False, None
        for message in conversation:
            if message.role == "user" and request and message.chat_time > request.said_at:
                is_answering, answered = False, None
                continue
            rest = message.without(spans) if (spans := passed_over.get(message.id)) else message
            echo = _echo(facts, rest, is_answering=is_answering)
            if answered and is_a_remark(message, answered):
                echo.spans.extend(facts.gists.cuts_of_remark(message.content))
            if echo.spans and message.id in state.unscreened:
                echo = echo._replace(spans=_whole_sentences(rest.content, echo.spans))
            if echo.spans or echo.in_tool_calls:
                yield echo
            if message.role == "user":
                is_answering = bool(echo.spans) or message.id in facts.spoken_in
                answered = rest if message.id in retracted else None


def _echo(facts: Facts, message: Message, *, is_answering: bool) -> Echo:
    if message.id in facts.spoken_in:
        nearness = Nearness.BESIDE
    elif is_answering and message.role != "user":
        nearness = Nearness.REPLY
    else:
        nearness = Nearness.LATER if message.chat_time >= facts.since else Nearness.AFAR
    is_theirs = message.role == "user" and (message.name in facts.speakers or not any(facts.speakers))
    spans = facts.gists.cuts(message.content, nearness, ONESELF if is_theirs else THE_LISTENER)
    return Echo(message.id, spans, bool(message.tool_calls and facts.gists.cuts(message.tool_calls, nearness)))


def short_of_its_mark(text: str, sentence: Span) -> Span:
    """A question that is taken out keeps its mark, by which screening knows its answer."""
    return sentence[0], sentence[1] - (text[sentence[1] - 1] in QUESTION_MARKS)


def _whole_sentences(text: str, spans: Sequence[Span]) -> list[Span]:
    """Screening would pass "Your █ is kiwi", having lost the word that tells its category."""
    touched = (each for each in sentences(text) if any(start < each[1] and each[0] < end for start, end in spans))
    return [short_of_its_mark(text, each) for each in touched]
