"""The days from which a query wants messages. Days are numbered as by `date.toordinal`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import NamedTuple

from steadfact_core.text import days
from steadfact_core.text.date_phrases import Phrase, date_phrases, simplified

_MOST_PERIODS = 32
_YEARS_BACK = 7
_CALENDAR = (days.named_month, days.named_date, days.han_date, days.numbered)
_YEAR = re.compile(r"\d{4}|年")
# Alone, "May" and "June" may as well be a verb and a person, and "Fridays" and "in two days" name no past day.
_BEFORE_A_MONTH = re.compile(r"\b(?:in|during|of|last|this|since|early|late|mid)[ -]$")
_BEFORE_A_WEEKDAY = re.compile(r"\b(?:on|last) $")
_PAST_TENSE = re.compile(r"\b(?:did|was|were|had|said|told|earlier|\w{3,20}ed)\b|[了过说聊]")


class Period(NamedTuple):
    first: int
    last: int


def periods(query: str, today: date) -> list[Period]:
    """What a lower-case query names. A date with no year stands for that date in each of the last few years."""
    found = set()
    for phrase in islice(date_phrases(simplified(query), in_a_query=True), _MOST_PERIODS):
        found |= {Period(first.toordinal(), last.toordinal()) for first, last in _named(phrase, today)}
    return sorted(found)[-_MOST_PERIODS:]


def _named(phrase: Phrase, today: date) -> Iterator[days.Days]:
    for origin in _origins(phrase, today):
        with suppress(ValueError, OverflowError):  # "30 February" names no day
            first, last = phrase.read(phrase.found, origin, True)
            # "What should I cook today?" does not ask for what was said today.
            is_ongoing = phrase.is_anchored and last >= today and phrase.read is not days.stretch_behind
            if not is_ongoing or (first <= today and _PAST_TENSE.search(phrase.found.string)):
                yield first, last


def _origins(phrase: Phrase, today: date) -> list[date]:
    """The days from which a phrase is counted back; none if it only looks like a date."""
    words = phrase.found[0]
    if phrase.is_anchored or (phrase.read in _CALENDAR and _YEAR.search(words)):
        return [today]
    if phrase.read is days.named_month and (words.endswith("'s") or not phrase.follows(_BEFORE_A_MONTH)):
        return []
    if phrase.read in _CALENDAR:
        return [date(today.year - back, 12, 31) for back in range(_YEARS_BACK + 1)]
    return [today] if phrase.read is days.weekday and phrase.follows(_BEFORE_A_WEEKDAY) else []
