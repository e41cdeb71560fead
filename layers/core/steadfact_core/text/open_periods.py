"""Periods that end with an event whose day is not given, such as "until payday", and the words that give it later."""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from steadfact_core.text.date_phrases import date_phrases, simplified
from steadfact_core.text.date_roles import Tense

_UNTIL = re.compile(
    r"\b(?:until|till|til) (\w[^,.;!?]*)"
    r"|直到([^，。；！？]+)|到([^，。；！？]+)[为為]止"
    r"|(\w{2,20}?)(?<![提目当眼面从空])[之以]?前，?(?:我们?)?(?:都|先|别|不要|不用|不准|暂)",
    re.IGNORECASE,
)
_WITHIN_THE_DAY = re.compile(
    r"\b(?:until|till|til) (?:after )?(?:\d|noon|midday|midnight|breakfast|lunch|dinner|bedtime|later|now|then\b"
    r"|(?:the )?(?:morning|afternoon|evening|end of (?:the|this) (?:day|meeting|call|chat|conversation)))"
    r"|[\d一两二三四五六七八九十]点|[早午晚吃]饭|中午|下班|睡觉",
    re.IGNORECASE,
)
# "Keep trying until it compiles" says when the task in hand is done.
_OF_THE_TASK = re.compile(
    r"\b(?:until|till|til) (?:it|you|they|that|done|there)\b|\b(?:this|that) (?:one|time|once)\b"
    r"|\b(?:keep \w+ing|retry|rerun|repeat|loop|iterate|wait|continue)\b"
    r"|这一?[次个份封]|直到[你它]|重试|重复|继续",
    re.IGNORECASE,
)

_PAYDAY, _OVER = "payday", "over"
_SYNONYMS = {
    _PAYDAY: re.compile(
        r"pay ?day|(?:get|got|been|am|['’]m) paid|[发發]了?(?:工[资資]|薪水?)日?|工[资資](?:到[账帳]|[发發])"
    ),
    _OVER: re.compile(r"\b(?:done|finish(?:e[sd])?|end(?:s|ed)?)\b|结束|完"),
}
_SAYS_NOTHING = re.compile(
    r"\(\d{4}[\d/-]*\)|（\d{4}[\d/-]*）|['’](?:s|m|re|ve)\b|每个?月?|已经|终于"
    r"|\b(?:i|we|my|our|it|the|a|is|are|am|was|has|have|on|every|now|here|came|just|finally|so|please|yay)\b"
    r"|[我们的是在了啦就为止]"
)
_OF_EACH_MONTH = re.compile(r"(?<=\d(?:st|nd|rd|th)) of (?:every|each|the) month")
_WORD = re.compile(r"[a-z]+|\w")
_CLAUSE = re.compile(r"(?:[^,.;!?，。；！？\n]|(?<=\d),(?= ?\d{4}))++(?![?？])")


class Event(NamedTuple):
    words: frozenset[str]
    essential: frozenset[str]
    """Of "I'm back from Lisbon", those of "I'm back"."""

    @property
    def is_payday(self) -> bool:
        return _PAYDAY in self.words

    def day_in(self, text: str, said_on: date, not_before: date | None = None) -> date | None:
        """The day on which it comes, if a clause says that and no more: "I get paid on the 25th", "My exams are over".

        A payday comes round again, so an old statement gives the first that is `not_before` some day.
        """
        for clause in _CLAUSE.findall(simplified(text).lower()):
            clause = _OF_EACH_MONTH.sub("", clause)
            phrase = next(date_phrases(clause), None)
            rest = clause.replace(phrase.found[0], " ") if phrase else clause
            if not self.essential <= _words(rest) <= self.words | {_OVER} or not self.essential:
                continue
            if not phrase:
                return None if not_before else said_on
            recurs = not_before is not None and self.is_payday and not phrase.is_anchored
            origin = not_before if not_before and recurs else said_on
            with suppress(ValueError, OverflowError):
                day = phrase.read(phrase.found, origin, not recurs and Tense.of(clause).is_past)[1]
                return day if day >= (not_before or date.min) and day < date.max - timedelta(1) else None
        return None


def awaited(sentence: str) -> Event | None:
    """Ask only of a sentence in which no date ends a period."""
    text = simplified(sentence).lower()
    if not (found := _UNTIL.search(text)) or _WITHIN_THE_DAY.search(text) or _OF_THE_TASK.search(text):
        return None
    phrase = found[found.lastindex or 0].removeprefix("after ")
    return Event(_words(phrase), _words(phrase.partition(" from ")[0]))


def lasts_until_payday(sentence: str) -> bool:
    """Any other event may belong to a lasting rule: "Don't merge until the tests finish"."""
    event = awaited(sentence)
    return event is not None and event.is_payday and not Tense.of(sentence).is_habit


def _words(text: str) -> frozenset[str]:
    for word, synonyms in _SYNONYMS.items():
        text = synonyms.sub(f" {word} ", text)
    return frozenset(word.removesuffix("s") for word in _WORD.findall(_SAYS_NOTHING.sub(" ", text)))
