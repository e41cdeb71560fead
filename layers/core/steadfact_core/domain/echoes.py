"""Finds where other messages say again what is being forgotten."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, pairwise
from typing import NamedTuple

from steadfact_core.domain.fingerprints import essence, parts
from steadfact_core.domain.memories import Version
from steadfact_core.domain.messages import Message, Span
from steadfact_core.domain.state import State
from steadfact_core.text.sentences import sentences
from steadfact_core.text.terms import content_terms

_SHARE_FROM_AFAR = 0.4
_ESCAPE = re.compile(r"(?<!\\)\\+(?:u([0-9a-fA-F]{4})|[nrt])")
_NAME = re.compile(r"(?<=[^.!?\s] )[A-ZÀ-Þ][\wÀ-ž]+|\b(?=\w*\d)\w{5,}", re.ASCII)
"""A capitalised word within a sentence, or a code such as a telephone number."""
_CALENDAR = (
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday "
    "January February March April May June July August September October November December"
)
_LAST_CHARACTER = re.compile(r"[\u4e00-\u9fff](?![\u4e00-\u9fff])")
"""A Chinese clause ends on its object, which may be a single character: 猫, 茶."""


class Echo(NamedTuple):
    message_id: str
    spans: list[Span]
    in_tool_calls: bool


def find_echoes(
    state: State,
    forgotten: Sequence[str],
    kept: Sequence[Version],
    spoken_in: Collection[str],
    since: datetime,
    until: datetime | None,
) -> Iterator[Echo]:
    """The user keeps what they said after `until`, and the words of the versions that stay, whoever else said them."""
    conversations = list(map(state.conversation, state.conversations))
    others = (message for each in conversations for message in each if message.id not in spoken_in)
    elsewhere = (message.content for message in others if message.role == "user" or message.chat_time < since)
    echoes = Echoes(forgotten, (version.text for version in kept), elsewhere)
    spared = {(source.message_id, source.span) for version in kept for source in version.sources}
    for conversation in conversations:
        answers = set(_replies(conversation, spoken_in))
        for message in conversation:
            is_reply = message.id in answers
            if message.role != "user":
                spans = echoes.within(message, is_reply=is_reply)
            elif until and message.chat_time > until:
                continue
            else:
                spans = [span for span in echoes.word_for_word(message) if (message.id, span) not in spared]
            in_tool_calls = bool(message.tool_calls and echoes.is_echo(message.tool_calls, is_reply=is_reply))
            if spans or in_tool_calls:
                yield Echo(message.id, spans, in_tool_calls)


class Echoes:
    """A user's sentence is an echo only word for word. Anyone else's is one when it shares the telling words."""

    def __init__(self, forgotten: Iterable[str], kept: Iterable[str], said_elsewhere: Iterable[str]) -> None:
        """A name that was `said_elsewhere` tells nothing, since the assistant may have had it from there."""
        texts, staying = set(forgotten), {term for text in kept for term in content_terms(text)}
        self._verbatim = {essence(text) for text in texts} - {""}
        statements = list({frozenset(_terms(text)) for text in texts})
        self._needed = [max(min(2, len(terms)), _SHARE_FROM_AFAR * len(terms)) for terms in statements]
        self._statements_with: defaultdict[str, list[int]] = defaultdict(list)
        for number, terms in enumerate(statements):
            for term in terms:
                self._statements_with[term].append(number)
        self._has_only_function_words = not all(statements)
        self._telling = self._statements_with.keys() - staying
        self._objects = set(content_terms(" ".join(_LAST_CHARACTER.findall(" ".join(texts))))) - staying
        self._names = self._telling & _terms(" ".join(name for text in texts for name in _NAME.findall(text)))
        for text in chain([_CALENDAR], said_elsewhere) if self._names else ():
            self._names -= _terms(text)

    def within(self, message: Message, *, is_reply: bool) -> list[Span]:
        content = message.content
        spans = sentences(content) if is_reply or self._may_be_in(content) else ()
        return [span for span in spans if self.is_echo(content[slice(*span)], is_reply=is_reply)]

    def word_for_word(self, message: Message) -> list[Span]:
        content = message.content
        spans = parts(content) if self._may_be_in(content) else ()
        return [span for span in spans if essence(content[slice(*span)]) in self._verbatim]

    def is_echo(self, text: str, *, is_reply: bool) -> bool:
        """In a direct reply one telling word is enough; elsewhere it takes a name, or much of one statement."""
        if essence(text) in self._verbatim or (is_reply and not self._objects.isdisjoint(text)):
            return True
        terms = _terms(text)
        if terms.isdisjoint(self._telling):
            return False
        if is_reply or not terms.isdisjoint(self._names):
            return True
        shared = Counter(number for term in terms for number in self._statements_with.get(term, ()))
        return any(count >= self._needed[number] for number, count in shared.items())

    def _may_be_in(self, text: str) -> bool:
        """A quick test, which spares most messages from being split."""
        return self._has_only_function_words or not self._statements_with.keys().isdisjoint(_terms(text))


def _replies(conversation: list[Message], spoken_in: Collection[str]) -> Iterator[str]:
    """The ids of the turns that follow one of these messages, up to the user's next."""
    answering = False
    for before, message in pairwise(conversation):
        answering = message.role != "user" and (answering or before.id in spoken_in)
        if answering:
            yield message.id


def _terms(text: str) -> set[str]:
    # Tools speak JSON, often JSON within JSON, where Chinese is written in escapes.
    plain = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", text)
    return {term for term in content_terms(plain) if len(term) > 1}
