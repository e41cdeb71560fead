"""Finds where other messages say again what is being forgotten."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from steadfact_core.domain.fingerprints import essence, parts
from steadfact_core.domain.messages import Message, Span
from steadfact_core.text.sentences import sentences
from steadfact_core.text.terms import content_terms

_SHARE_FROM_AFAR = 0.4
_STEM = 4


class Echoes:
    """A user's sentence is an echo only word for word. Anyone else's is one when it shares the telling words."""

    def __init__(self, forgotten: Iterable[str], kept: Iterable[str]) -> None:
        texts = set(forgotten)
        self._verbatim = {essence(text) for text in texts} - {""}
        self._statements = [terms for text in texts if (terms := _terms(text))]
        self._telling = set().union(*self._statements) - {term for text in kept for term in _terms(text)}
        # Stems are prefixes but for their last letter, so a substring test passes over most messages cheaply.
        self._hints = {term[: max(2, min(_STEM, len(term) - 1))] for terms in self._statements for term in terms}

    def within(self, message: Message, *, is_reply: bool) -> list[Span]:
        content = message.content
        if not self._may_echo(content):
            return []
        if message.role == "user":
            return [span for span in parts(content) if essence(content[slice(*span)]) in self._verbatim]
        return [span for span in sentences(content) if self.is_echo(content[slice(*span)], is_reply=is_reply)]

    def is_echo(self, text: str, *, is_reply: bool) -> bool:
        """In a direct reply, one telling word is enough."""
        if essence(text) in self._verbatim:
            return True
        terms = _terms(text)
        if terms.isdisjoint(self._telling):
            return False
        return is_reply or any(
            len(terms & statement) >= max(min(2, len(statement)), _SHARE_FROM_AFAR * len(statement))
            for statement in self._statements
        )

    def _may_echo(self, content: str) -> bool:
        folded = content.casefold()
        return not self._hints or any(hint in folded for hint in self._hints)


def replies(conversation: list[Message], spoken_in: set[str]) -> Iterator[str]:
    """The ids of the turns that follow one of these messages, up to the user's next."""
    answering = False
    for before, message in pairwise(conversation):
        answering = message.role != "user" and (answering or before.id in spoken_in)
        if answering:
            yield message.id


def _terms(text: str) -> set[str]:
    return {term for term in content_terms(text) if len(term) > 1}
