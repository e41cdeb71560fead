"""The words by which forgotten statements are known again, and what to take out of a text that has them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from steadfact_core.forgetting.fingerprints import essence
from steadfact_core.spans import Span
from steadfact_core.text.sentences import sentences
from steadfact_core.text.words import Sort, Word, possible_terms, whole_words, words

_SHARE_FROM_AFAR = 0.4
_WIDESPREAD = 5
"""A word that this many other messages hold is one of the user's topics, not only this fact."""
_REMARK_WORDS = 3
"""A phrase of a reply that has no more other words than this is only a remark on the fact."""
_PHRASE = re.compile(r"(?:[^,;，；、—\n]|(?<=\d),(?=\d))+[,;，；、—]?")


class Nearness(IntEnum):
    """How likely a sentence is to be about the fact, before its words are looked at."""

    AFAR = 0
    LATER = 1
    """It was said after the fact."""
    PERSONAL = 2
    """It speaks of the person whose fact it is."""
    BESIDE = 3
    """It is in the message that stated it."""
    REPLY = 4


@dataclass(frozen=True)
class _Gist:
    terms: frozenset[str]
    telling: frozenset[str]
    """Those that give it away: neither everyday words, nor words of a memory that stays."""
    subject: str | None
    """For a statement of everyday words alone, the last of them: "I have a dog"."""

    @classmethod
    def of(cls, said: list[Word], staying: Collection[str]) -> "_Gist":
        uncommon = frozenset(word.term for word in said if word.sort is not Sort.EVERYDAY)
        subject = None if uncommon or said[-1].term in staying else said[-1].term
        return cls(frozenset(word.term for word in said), uncommon.difference(staying), subject)


class Gists:
    def __init__(self, forgotten: Iterable[str], kept: Iterable[str], said_elsewhere: Iterable[str] = ()) -> None:
        """A name that was `said_elsewhere` tells nothing alone, since anyone may have had it from there."""
        said = {text: found for text in set(forgotten) if (found := whole_words(text))}
        self._staying = {word.term for text in kept for word in whole_words(text)}
        self._verbatim = set(map(essence, said))
        self._with_term: defaultdict[str, list[_Gist]] = defaultdict(list)
        gists = {_Gist.of(found, self._staying) for found in said.values()}
        for gist in gists:
            for term in gist.terms - self._staying:
                self._with_term[term].append(gist)
        self.telling = {term for gist in gists for term in (*gist.telling, gist.subject) if term}
        thousands = {form for term in self._with_term if term.isdecimal() for form in _in_thousands(term)}
        self._clues = {term for text in said for term in possible_terms(text)} | self._with_term.keys() | thousands

        sorts = {word.term: word.sort for found in said.values() for word in found if word.term in self.telling}
        elsewhere = Counter(term for text in said_elsewhere for term in sorts.keys() & possible_terms(text))
        names = {term for term, sort in sorts.items() if sort is Sort.NAME}
        self._unique = {term for term, sort in sorts.items() if sort is Sort.CODE} | names - elsewhere.keys()
        self._seldom = {term for term in sorts.keys() - names if len(term) > 1 and elsewhere[term] < _WIDESPREAD}

    def may_be_in(self, text: str) -> bool:
        """A quick test, which spares most texts from being split."""
        return "\\" in text or not self._clues.isdisjoint(possible_terms(text))

    def cuts(self, text: str, nearness: Nearness, personal: re.Pattern[str] | None = None) -> list[Span]:
        """What to take out. `personal` finds the words by which this text would speak of the fact's owner."""
        found: list[Span] = []
        for start, end in sentences(text) if self.may_be_in(text) else ():
            sentence = text[start:end]
            near = max(nearness, Nearness.PERSONAL) if personal and personal.search(sentence) else nearness
            found += [(start + first, start + last) for first, last in self._cuts_of_sentence(sentence, near)]
        return found

    def cuts_of_remark(self, text: str) -> list[Span]:
        """For a text that is all about the fact: each phrase that may name it and holds nothing worth keeping."""
        found, said = [], whole_words(text)
        for phrase in (each for sentence in sentences(text) for each in _PHRASE.finditer(text, *sentence)):
            within = [word for word in said if phrase.start() <= word.start < phrase.end()]
            if any(word.sort is Sort.UNCOMMON for word in within) and not any(map(self._is_worth_keeping, within)):
                found.append(phrase.span())
        return found

    def _cuts_of_sentence(self, sentence: str, nearness: Nearness) -> list[Span]:
        if essence(sentence) in self._verbatim:
            return [(0, len(sentence))]
        said = words(sentence)
        terms = {word.term for word in said}
        suspects = {gist for term in terms for gist in self._with_term.get(term, ())}
        if not (echoed := [gist for gist in suspects if self._echoes(gist, terms, nearness)]):
            return []
        cuts = list(self._cuts_of_phrases(sentence, said, echoed, is_reply=nearness is Nearness.REPLY))
        return cuts if _outside(said, cuts) else [(0, len(sentence))]

    def _echoes(self, gist: _Gist, terms: set[str], nearness: Nearness) -> bool:
        shared, telling = gist.terms & terms, gist.telling & terms
        if nearness >= Nearness.BESIDE and (telling or gist.subject in terms):
            return True
        if nearness >= Nearness.PERSONAL and (shared == gist.terms or len(telling) >= max(1, len(gist.telling) // 2)):
            return True
        if not telling:
            return False
        has_its_substance = nearness >= Nearness.LATER and telling == gist.telling and telling <= self._seldom
        has_much_of_it = len(shared) >= max(2, _SHARE_FROM_AFAR * len(gist.terms))
        return has_its_substance or has_much_of_it or not telling.isdisjoint(self._unique)

    def _cuts_of_phrases(
        self, sentence: str, said: list[Word], echoed: list[_Gist], *, is_reply: bool
    ) -> Iterator[Span]:
        """The words of the fact, or the whole phrase when nothing else in it is worth keeping."""
        terms = {term for gist in echoed for term in gist.terms}
        present = {word.term for word in said}
        giveaways = {term for gist in echoed for term in gist.telling & present or gist.terms - self._staying}
        for phrase in _PHRASE.finditer(sentence):
            within = [word for word in said if phrase.start() <= word.start < phrase.end()]
            if giveaways.isdisjoint(word.term for word in within):
                continue
            cuts = [(word.start, word.end) for word in within if word.term in terms]
            others = _outside(within, cuts)
            is_remark = is_reply and len(others) <= _REMARK_WORDS and not any(map(self._is_worth_keeping, others))
            yield from [phrase.span()] if is_remark or not others else cuts

    def _is_worth_keeping(self, word: Word) -> bool:
        return word.sort in (Sort.NAME, Sort.CODE) or word.term in self._staying or any(map(str.isdigit, word.term))


def _in_thousands(digits: str) -> tuple[str, ...]:
    """What 95000 leaves in "95,000" and in "95k"."""
    return (digits[: (len(digits) - 1) % 3 + 1], f"{digits[:-3]}k") if len(digits) > 3 else ()


def _outside(said: list[Word], cuts: list[Span]) -> list[Word]:
    whole = (word for word in said if word.sort is not Sort.CHARACTER)
    return [word for word in whole if not any(start < word.end and word.start < end for start, end in cuts)]
