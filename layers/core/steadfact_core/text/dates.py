"""What "yesterday" and "until Friday" meant on the day they were said."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import NamedTuple

from steadfact_core.spans import Span
from steadfact_core.text.date_phrases import date_phrases, simplified
from steadfact_core.text.date_roles import Role, Tense, role_of
from steadfact_core.text.days import count_of, day_of_this_month

MAX_PHRASES = 50

# What happens on a day and goes on being true after it.
_OUTLASTS = re.compile(
    r"\b(?:from now on|going forward|from then on|no longer|still|any ?more|for good|birthday|anniversary"
    r"|years old|baby"
    r"|mov(?:e|es|ing) (?:to|in|house)|start(?:s|ing)?|begin(?:s|ning)?|join(?:s|ing)|turn(?:s|ing)? \d+|graduat\w+"
    r"|retir\w+|married|wedding|switching)\b"
    r"|以后|今后|从现在|不再|生日|纪念日|搬|入职|毕业|退休|结婚|岁|开始|预产期|婚期|婚礼",
    re.IGNORECASE,
)
_HOURS = re.compile(
    r"\bfor the next (?:([1-9]\d?|two|three|four|five|six|few|couple of) )?hour|接下来的?"
    r"([1-9]\d?|[一两三四五六几半])个?小时",
    re.IGNORECASE | re.ASCII,
)
_ANNOTATED = re.compile(r" ?[(（]\d{4}")


class Mention(NamedTuple):
    span: Span
    first: date
    last: date


class Dates(NamedTuple):
    mentions: tuple[Mention, ...] = ()
    period_end: datetime | None = None
    """The first moment at which the sentence no longer holds, if it states one."""


def resolve(text: str, said_at: datetime, *, is_a_rule: bool = False) -> Dates:
    """The first MAX_PHRASES dates of a statement, counted from `said_at`, which is in the speaker's zone.

    In a rule, "before the 25th" is of every month.
    """
    text = simplified(text)
    tense = Tense.of(text)
    dated = list(_dated(text, tense, said_at.date(), is_a_rule))
    mentions = tuple(mention for _, mention in dated)
    if hours := _HOURS.search(text):
        with suppress(OverflowError):
            return Dates(mentions, said_at + timedelta(hours=count_of(hours[1] or hours[2])))
    end = _stated_end(dated) or _implied_end(dated, text, tense)
    return Dates(mentions, datetime.combine(end, time(), said_at.tzinfo) if end and end > said_at.date() else None)


def annotate(text: str, dates: Dates) -> str:
    """The text with the ISO date, month, year or interval after each mention."""
    parts: list[str] = []
    done = 0
    for mention in dates.mentions:
        start, end = mention.span
        if not _ANNOTATED.match(text, end) and not re.search(r"\d{4}", text[start:end]):
            parts += text[done:end], f" ({_iso(mention)})" if text[end - 1].isascii() else f"（{_iso(mention)}）"
            done = end
    return "".join([*parts, text[done:]])


def _iso(mention: Mention) -> str:
    first, last = mention.first.isoformat(), mention.last.isoformat()
    if first[:4] == last[:4] and (first[5:], last[5:]) == ("01-01", "12-31"):
        return first[:4]
    if first[:7] == last[:7] and mention.first.day == (mention.last + timedelta(1)).day == 1:
        return first[:7]
    return first if first == last else f"{first}/{last}"


def _dated(text: str, tense: Tense, today: date, is_a_rule: bool) -> Iterator[tuple[Role, Mention]]:
    start: date | None = None
    for phrase in islice(date_phrases(text), MAX_PHRASES):
        role = role_of(phrase, tense, has_start=start is not None)
        if role is None or (is_a_rule and role is Role.BEFORE and phrase.read is day_of_this_month):
            continue
        # In "from next Monday until Friday", Friday is counted from that Monday.
        origin = start if start and (role is Role.FOR or not phrase.is_anchored) else today
        try:
            first, last = phrase.read(phrase.found, origin, origin == today and tense.looks_back(role))
        except (ValueError, OverflowError):  # 30 February, or a day off the end of the calendar
            continue
        if role is Role.FROM:
            start = first
        if last < date.max:
            yield role, Mention(phrase.found.span(), first, last)


def _stated_end(dated: list[tuple[Role, Mention]]) -> date | None:
    limits = (Role.FOR, Role.THROUGH, Role.UNTIL, Role.BEFORE)
    return max((_end(role, mention) for role, mention in dated if role in limits), default=None)


def _implied_end(dated: list[tuple[Role, Mention]], text: str, tense: Tense) -> date | None:
    """With no limit stated, the days named are the period, unless something lasting begins on them."""
    if tense.is_past or any(role is Role.FROM for role, _ in dated) or _OUTLASTS.search(text):
        return None
    return max((_end(role, mention) for role, mention in dated if role is Role.DURING), default=None)


def _end(role: Role, mention: Mention) -> date:
    # "Until Friday" takes in Friday, but "until next month" stops as it begins.
    stops_short = role is Role.BEFORE or (role is Role.UNTIL and (mention.last - mention.first).days > 1)
    return mention.first if stops_short else mention.last + timedelta(1)
