"""The phrases that name days, in English and Chinese."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from steadfact_core.text import days

WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = r"(?:january|february|march|april|may|june|july|august|september|october|november|december)"
_SHORT_MONTH = rf"(?:{_MONTH}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_COUNT = rf"(?P<count>\d{{1,3}}|(?:a )?couple(?: of)?|(?:a )?few|{'|'.join(days.COUNTS)})"
_UNIT = r"(?P<unit>day|week|month|year)s?"
_HAN_NUMBER = r"(?:\d{1,3}|[二三四五六七八九]?十[一二三四五六七八九]?|[一二两三四五六七八九])"
_HAN_COUNT = rf"(?<![\d.一二两三四五六七八九十百千第])(?P<count>{_HAN_NUMBER}|[几半]) ?个?"
_HAN_UNIT = r"(?P<unit>天|周|星期|礼拜|(?<=个)月|年)"
_HAN_WEEK = r"(?:周|星期|礼拜)"
# 下周一起, 这周天气 and 下周三个会 name no weekday.
_HAN_WEEKDAY = (
    r"(?P<weekday>一(?![直定共般些切样个次]|起[^，,改用都就])|[二三四五六](?![个次天])|日(?![本程常志])|天(?![气天]))"
)
_HAN_WHICH = r"(?<![每一马晚早线网楼加以])(?P<which>上上|下下|上|下|这|(?<![日基成版样根])本)一?个?"
_SIMPLIFIED = str.maketrans("這個週禮後兩幾號來過從開歲內經別暫總畢職結", "这个周礼后两几号来过从开岁内经别暂总毕职结")
_NOT_FROM_TODAY = r"(?<!the )(?<!my )(?<!our )(?<!his )(?<!her )(?<!their )(?<!your )(?<!every )(?<!very )"


def _english(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w/.@-])(?:{pattern})(?![\w/@-]|\.\w)(?:['’]s\b)?", re.IGNORECASE | re.ASCII)


# These say when on their own.
_ANCHORED: tuple[tuple[re.Pattern[str], days.Reader], ...] = (
    (_english(r"(?:the )?(?P<day>day before yesterday|day after tomorrow)"), days.named_day),
    (_english(r"(?P<day>yesterday|today|tomorrow)(?: (?:morning|afternoon|evening|night))?"), days.named_day),
    (_english(rf"{_NOT_FROM_TODAY}(?P<day>last night)(?! of)"), days.named_day),
    (_english(r"tonight|this (?:morning|afternoon|evening)|the rest of the day"), days.same_day),
    (_english(rf"{_NOT_FROM_TODAY}(?P<which>last|this past|this|next) {_UNIT}(?<![sy])(?! of\b)"), days.calendar_unit),
    (_english(rf"{_NOT_FROM_TODAY}(?P<which>last|this|next) (?P<unit>quarter)(?! of\b)"), days.calendar_unit),
    (_english(rf"the (?:rest|remainder) of (?P<which>the|this) {_UNIT}"), days.calendar_unit),
    (_english(rf"(?:the )?end of (?P<which>this|next|last) {_UNIT}"), days.end_of_unit),
    (_english(rf"{_NOT_FROM_TODAY}(?P<which>last|this past|this|next) weekend"), days.weekend),
    (
        _english(rf"{_NOT_FROM_TODAY}(?P<which>last|this past|this coming|this|next) (?P<weekday>{WEEKDAY})(?! of\b)"),
        days.weekday,
    ),
    (_english(rf"(?P<weekday>{WEEKDAY}) (?:of )?(?P<which>last|this|next) week"), days.weekday_of_week),
    (
        _english(rf"{_NOT_FROM_TODAY}(?P<which>last|next) (?P<month>(?!(?-i:may|march)){_MONTH})(?P<year>)(?P<end>)"),
        days.named_month,
    ),
    (_english(rf"(?<!twenty )(?<!thirty )(?<!half ){_COUNT} {_UNIT} (?:ago|from (?:now|today))"), days.distance),
    (_english(rf"the (?:next|coming) {_COUNT} {_UNIT}"), days.stretch_ahead),
    (_english(rf"(?<=for )the (?:next|coming) (?P<count>){_UNIT}"), days.stretch_ahead),
    (_english(rf"the (?:last|past) {_COUNT} {_UNIT}(?! of\b)"), days.stretch_behind),
    (re.compile(r"(?<![以之目提然最如当至过失])(?P<step>大?[前后])[天年](?![天性的]?[性努培])"), days.han_day_or_year),
    (re.compile(r"(?<![如当至聪文])(?P<step>[昨今明])(?:天|日(?!头条)|晚|早|(?<!昨)年)"), days.han_day_or_year),
    (re.compile(r"(?<![过失])(?P<step>去)年"), days.han_day_or_year),
    (re.compile(rf"{_HAN_WHICH}(?P<unit>{_HAN_WEEK}|月|季度)(?![围边期岁薪亮饼]|报(?!告))"), days.calendar_unit),
    (re.compile(rf"{_HAN_WHICH}(?P<unit>月|季度)[底末]"), days.end_of_unit),
    (re.compile(r"(?P<which>今)(?P<unit>年)年?[底末]"), days.end_of_unit),
    (re.compile(rf"{_HAN_WHICH}周末"), days.weekend),
    (re.compile(rf"{_HAN_WHICH}{_HAN_WEEK}{_HAN_WEEKDAY}"), days.weekday_of_week),
    (re.compile(rf"{_HAN_COUNT}{_HAN_UNIT}[以之]?[前后]"), days.distance),
    (re.compile(rf"(?:接下来|未来|今后|往后|这(?=[两几三四五半]))的?这?{_HAN_COUNT}{_HAN_UNIT}"), days.stretch_ahead),
    (re.compile(rf"(?:过去|最近)的?{_HAN_COUNT}{_HAN_UNIT}"), days.stretch_behind),
    (
        re.compile(
            rf"(?P<step>[去今明])年(?P<year>)(?P<month>{_HAN_NUMBER})月(?:(?P<day>{_HAN_NUMBER})[日号]|(?P<end>底)|份)?"
        ),
        days.han_date,
    ),
)
# These may as well recur or mean something else, so they count only where the words around them say when.
_LOOSE: tuple[tuple[re.Pattern[str], days.Reader], ...] = (
    (_english(rf"(?P<which>)(?P<weekday>{WEEKDAY})"), days.weekday),
    (_english(r"(?P<which>the) weekend"), days.weekend),
    (_english(rf"(?:the )?end of (?P<which>the )?{_UNIT}"), days.end_of_unit),
    (_english(rf"(?P<end>(?:the )?end of )?(?P<which>)(?P<month>{_MONTH})(?: (?P<year>\d{{4}}))?"), days.named_month),
    (
        _english(
            rf"(?:{_SHORT_MONTH} \d\d?(?:st|nd|rd|th)?|(?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?{_SHORT_MONTH})"
            rf"(?:,? \d{{4}})?"
            r"|\d{4}-\d\d-\d\d"
        ),
        days.named_date,
    ),
    (_english(r"the (?P<day>\d\d?)(?:st|nd|rd|th)(?! (?!so |and |but |then |please )\w)"), days.day_of_this_month),
    (re.compile(rf"(?<!\d)(?P<day>{_HAN_NUMBER})号(?![线楼门口店院馆])"), days.day_of_this_month),
    (re.compile(rf"(?<=停){_HAN_COUNT}{_HAN_UNIT}"), days.stretch_ahead),
    (_english(rf"in {_COUNT} {_UNIT}"), days.distance),
    (_english(rf"for (?:another )?{_COUNT} (?:more )?{_UNIT}"), days.stretch_ahead),
    (re.compile(rf"(?P<which>){_HAN_WEEK}{_HAN_WEEKDAY}"), days.weekday_of_week),
    (re.compile(r"(?P<which>)(?P<unit>[月年])[底末]"), days.end_of_unit),
    (re.compile(rf"{_HAN_COUNT}{_HAN_UNIT}[之以]?内"), days.stretch_ahead),
    (
        re.compile(
            rf"(?:(?P<year>\d{{4}})年)?(?P<step>)(?<!\d)(?P<month>{_HAN_NUMBER})月"
            rf"(?:(?P<day>{_HAN_NUMBER})[日号]|(?P<end>底)|份)?"
        ),
        days.han_date,
    ),
)
# A whole year or month is too common in a statement to date it, and is a fair thing to search by.
_SOUGHT: tuple[tuple[re.Pattern[str], days.Reader], ...] = (
    (
        re.compile(r"(?<![\d.])(?P<year>(?:19|20)\d\d)(?:[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?)?(?!\d)"),
        days.numbered,
    ),
    (_english(rf"(?P<end>)(?P<which>)(?P<month>{_SHORT_MONTH})(?:,? |,| of )(?P<year>\d{{4}})"), days.named_month),
    (_english(rf"(?:{_SHORT_MONTH}\.? \d\d?|\d\d? {_SHORT_MONTH}) ?, ?\d{{4}}"), days.named_date),
)


class Phrase(NamedTuple):
    found: re.Match[str]
    read: days.Reader
    is_anchored: bool

    def follows(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.found.string, max(0, self.found.start() - 48), self.found.start()))

    def precedes(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.match(self.found.string, self.found.end()))


def simplified(text: str) -> str:
    """The text with the traditional characters that matter to dates simplified, each in its place."""
    return text.translate(_SIMPLIFIED)


def date_phrases(text: str, *, in_a_query: bool = False) -> Iterator[Phrase]:
    """In order; of two that overlap, the earlier and then the longer."""
    candidates = [
        Phrase(found, read, rules is _ANCHORED)
        for rules in (_ANCHORED, _LOOSE, _SOUGHT if in_a_query else ())
        for pattern, read in rules
        for found in pattern.finditer(text)
    ]
    done = 0
    for phrase in sorted(candidates, key=lambda phrase: (phrase.found.start(), -phrase.found.end())):
        if phrase.found.start() >= done:
            done = phrase.found.end()
            yield phrase
