"""What a date phrase does in its sentence: opens a period, closes one, says when, or names no date at all."""

import re
from enum import Enum, auto
from typing import NamedTuple, Self

from steadfact_core.text import days
from steadfact_core.text.date_phrases import WEEKDAY, Phrase


class Role(Enum):
    DURING = auto()
    AT = auto()
    FROM = auto()
    FOR = auto()
    THROUGH = auto()
    UNTIL = auto()
    BEFORE = auto()


_PAST = re.compile(
    r"\b(?:was|were|did|had|been|went|got|came|left|met|saw|took|bought|sold|began|became|quit|lost|won(?!['’])"
    r"|ran|made"
    r"|gave|told|found|broke|flew|wrote|spent|ate"
    r"|(?:i|we|he|she|they|just|finally|(?:my|our) \w+)(?:['’]ve| have| has)? (?!need|feed)\w{2,}ed)\b|^\w{3,}ed\b"
    r"|刚|已经|[过定]了[，。]|[去到养买搬换辞做学看吃拿得成结生职业始][了过](?![。！]?$)|"
    r"(?:搬家|入职|辞职|离职|毕业|结婚|出生|分手|岁)了",
    re.IGNORECASE,
)
_FUTURE = re.compile(r"\b(?:will|won['’]t|going to|(?:am|is|are) \w+ing)\b|['’](?:ll|(?:m|re) \w+ing)\b", re.IGNORECASE)
# In "I broke my leg, so no runs this week", the past only explains the period.
_CONSEQUENCE = re.compile(r"\bso (?:no|please|don['’]t|keep|use|i['’]m|i can)\b|所以|，[别请]", re.IGNORECASE)
_OVER = re.compile(r"\b(?:was|were|lived|worked|used to)\b", re.IGNORECASE)
_HABIT = re.compile(
    r"\b(?:(?:every|each)(?! (?:day|morning|evening|night))|always|usually|often|never|whenever|weekly|monthly"
    r"|from now on|going forward)\b"
    r"|每(?![天晚])|总是|通常|一般|经常|都要|(?<![天周月年])以后",
    re.IGNORECASE,
)
_TEMPORARY = re.compile(
    r"\b(?:no|away|off|out|i['’]m|i am|we['’]re|we are|will|pause|another|more)\b|['’]ll|不|别|暂|停", re.IGNORECASE
)


class Tense(NamedTuple):
    is_past: bool
    is_future: bool
    is_over: bool
    is_habit: bool
    is_temporary: bool

    @classmethod
    def of(cls, sentence: str) -> Self:
        past, future, *others = (bool(cue.search(sentence)) for cue in (_PAST, _FUTURE, _OVER, _HABIT, _TEMPORARY))
        return cls(past and not future and not _CONSEQUENCE.search(sentence), future, *others)

    def looks_back(self, role: Role) -> bool:
        """A limit lies ahead even in "I booked it until Friday", though not in "I was there until Friday"."""
        return self.is_past and (self.is_over or role not in (Role.THROUGH, Role.UNTIL))


_FROM = re.compile(
    r"(?:\b(?:from|since|after|as of|effective|(?:start|beginn)ing(?: on| in)?) |从|自)\Z", re.IGNORECASE
)
_ONWARDS = re.compile(r" (?:onwards?|forward)\b|起(?!床|飞)|开始|[以之]后|以来", re.IGNORECASE)
_THROUGH = re.compile(r"(?:\b(?:through|thru|throughout) |(?<![收看得遇想提搬改推调挪])[到至]|截止)\Z", re.IGNORECASE)
_UNTIL = re.compile(r"\b(?:until|till?|up to) \Z", re.IGNORECASE)
_UNTIL_AN_EVENT = re.compile(r"\b(?:until|till) [^,;.]* on \Z", re.IGNORECASE)
_HAN_UNTIL = re.compile(r"[之以]?前(?![往台端])")
_BEFORE = re.compile(r"\bbefore \Z", re.IGNORECASE)
_TO = re.compile(r"(?: to | ?[-–] ?)\Z")
_OPENS_A_RANGE = re.compile(r" (?:to|through|thru|until|till?) |[到至]| ?[-–] ?")
_ON = re.compile(r"\bon \Z", re.IGNORECASE)
_HAN_RANGE = re.compile(r"[到至][周星礼下]")

_BARE_WEEKDAY = re.compile(rf"{WEEKDAY}|(?:周|星期|礼拜).", re.IGNORECASE)
_WEEKDAY_TO = re.compile(rf"(?:{_BARE_WEEKDAY.pattern})(?:{_OPENS_A_RANGE.pattern})\Z", re.IGNORECASE)
_RECURS = re.compile(r"\b(?:every|each) (?:year|month|week)\b", re.IGNORECASE)
_BARE_FROM = re.compile(r"\b(?:from|after) \Z", re.IGNORECASE)
_LATER = re.compile(r" (?:on|onwards?|to|through|until)\b")
_ONE_OF_MANY = re.compile(
    r"(?:\b(?:every|each|other|first|second|third|last|a) |每[个一]?[年月]?(?:[^，]{1,4}[到至])?)\Z", re.IGNORECASE
)
_IN_A_TITLE = re.compile(r"(?:\w [A-Z]\w+|\b[A-Z]{2,}|the) \Z")
_DAILY = re.compile(r"\b(?:every|each|daily)\b|每", re.IGNORECASE)
_POSSESSIVE = re.compile(r"(?<=['’]s)|的")
_SWEEPING = re.compile(r"\b(?:all|any|every|no)\b|都|全部|所有|一律", re.IGNORECASE)
_TIMES_OF_DAY = re.compile(r" (?:morning|afternoon|evening|night|lunchtime)s\b", re.IGNORECASE)


def role_of(phrase: Phrase, tense: Tense, has_start: bool) -> Role | None:
    """None for a recurring day, or for words that only look like a date."""
    if _names_no_day(phrase, tense, has_start):
        return None
    if phrase.follows(_UNTIL) or (phrase.read is days.weekday and phrase.follows(_UNTIL_AN_EVENT)):
        return Role.THROUGH if phrase.read is days.named_month else Role.UNTIL
    if phrase.follows(_THROUGH) or (has_start and phrase.follows(_TO)):
        return Role.THROUGH
    if phrase.read is not days.stretch_ahead and (phrase.follows(_FROM) or phrase.precedes(_ONWARDS)):
        return Role.FROM
    if phrase.is_anchored or not tense.is_habit:
        return _plain_role(phrase, tense, has_start)
    return None


def _names_no_day(phrase: Phrase, tense: Tense, has_start: bool) -> bool:
    words = phrase.found[0]
    if phrase.is_anchored:
        # "USA Today" is a name, and "always show tomorrow's weather" means another day each time.
        recurs = phrase.precedes(_POSSESSIVE) and bool(tense.is_habit or _DAILY.search(phrase.found.string))
        return recurs or (words.istitle() and phrase.follows(_IN_A_TITLE))
    if phrase.follows(_ONE_OF_MANY) or _RECURS.search(phrase.found.string, phrase.found.end(), phrase.found.end() + 40):
        return True
    if _BARE_WEEKDAY.fullmatch(words) and not has_start:
        return phrase.follows(_WEEKDAY_TO) or phrase.precedes(_OPENS_A_RANGE) or phrase.precedes(_TIMES_OF_DAY)
    # "From May" is as often a person.
    return (
        words.isalpha()
        and phrase.read is days.named_month
        and phrase.follows(_BARE_FROM)
        and not phrase.precedes(_LATER)
    )


def _plain_role(phrase: Phrase, tense: Tense, has_start: bool) -> Role | None:
    if phrase.read is days.stretch_ahead:
        # "No calls for two weeks" is a period; "keep logs for two weeks" is a rule.
        return Role.FOR if phrase.is_anchored or has_start or (tense.is_temporary and not tense.is_past) else None
    if phrase.read in (days.distance, days.stretch_behind):
        return Role.AT if phrase.is_anchored or tense.is_future else None
    if phrase.follows(_BEFORE):
        return Role.BEFORE
    if phrase.precedes(_HAN_UNTIL):
        return Role.UNTIL
    if phrase.is_anchored and phrase.precedes(_POSSESSIVE) and not _SWEEPING.search(phrase.found.string):
        return Role.AT  # "this week's report" names one thing, where "all this week's meetings" names a period
    if phrase.is_anchored:
        return Role.FROM if phrase.precedes(_HAN_RANGE) else Role.DURING
    is_one_weekday = phrase.read is days.weekday and phrase.follows(_ON) and (tense.is_past or tense.is_future)
    return Role.AT if is_one_weekday else None
