"""What a query asks for: which terms, from whom, from when, and what kind of answer."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Self

import numpy as np

from steadfact_core.recall.messages.columns import Mask, Scores
from steadfact_core.recall.messages.periods import Period, periods
from steadfact_core.recall.messages.reading import TELLS_NAME, TELLS_NUMBER, TELLS_TIME
from steadfact_core.recall.messages.table import NONE, Rows, Speaker, Table
from steadfact_core.text.terms import content_terms, fold, terms

_WANTS = {
    TELLS_TIME: re.compile(r"^when\b|how long|(?:what|which) (?:year|month|day|date)|什么时候|何时|哪[天年]|多久"),
    TELLS_NUMBER: re.compile(r"how (?:many|much|long|old|often)|多少|多久|几"),
    TELLS_NAME: re.compile(r"^(?:which|where|who)\b|\b(?:names?|called|title)\b|名字|叫什么|哪[本部首]"),
}
_QUOTES_ASSISTANT = re.compile(
    r"\b(?:did|had) you\b|\b(?:you|assistant)(?:'ve| have| had)? (?:\w{3,}ed|said|told|gave|wrote|made|sent)\b"
    r"|\bdid the assistant\b|\byour (?:advice|answer|suggestion|recommendation)"
    r"|(?:你|您|助手)(?:之前|上次|刚才|以前|当时)?(?:给我)?(?:说|提到|推荐|建议|告诉|写)"
)
_FIRST_PERSON = re.compile(r"\b(?:i|my|me|user)\b|我|用户", re.ASCII)
_CHINESE = re.compile("[\u3400-\u9fff]")
# These frame a question about the past more often than they are its subject.
_FRAMING_WORDS = "ask discuss kind likely mention recently remember remind say sort talk tell thing type"
_FRAMING = dict.fromkeys(terms(f"{_FRAMING_WORDS} 说 问 聊 提到 之前 记得"), 0.3)
# A speaker's name occurs in what others say to them, not in what they say.
_NAME_WEIGHT = 0.1
# A question is about the first person that it names, more than about the others.
_ALSO_NAMED = 0.6
_MICROSECONDS_A_MINUTE, _MINUTES_A_DAY = 60_000_000, 1440
_EPOCH_DAY = date(1970, 1, 1).toordinal()
# People tell of things for some days after they happen, and for fewer days before.
_DAYS_AFTER, _DAYS_BEFORE, _FURTHEST_DAYS = 7, 3, 40


@dataclass(frozen=True)
class Query:
    text: str
    terms: list[str]
    importance: Scores
    """Of each term, before its rarity is known."""
    names_speaker: bool
    speakers: Scores
    """For each speaker's code, how surely the query asks for that speaker's words."""
    periods: list[Period]
    wants: int
    """The traits of a message that could answer."""
    conversation: int

    @classmethod
    def parse(cls, text: str, table: Table, visible: Mask, now: datetime, conversation_id: str | None) -> Self:
        folded = fold(text).strip()
        everyone = table.speakers.values
        mentions = _mentions(folded, table, visible)
        speakers = np.zeros(len(everyone)) if mentions else _by_role(everyone, folded)
        for place, code in mentions:
            speakers[code] = 1 if place == mentions[0][0] else _ALSO_NAMED
        sought = list(dict.fromkeys(content_terms(text) or terms(text)))
        minor = _FRAMING | {term: _NAME_WEIGHT for _, code in mentions for term in terms(everyone[code][1] or "")}
        return cls(
            text,
            terms=sought,
            importance=np.array([minor.get(term, 1.0) for term in sought]),
            names_speaker=bool(mentions),
            speakers=speakers,
            periods=periods(folded, _today(now, table.rows, visible)),
            wants=sum(trait for trait, pattern in _WANTS.items() if pattern.search(folded)),
            conversation=NONE if conversation_id is None else table.conversations.find(conversation_id),
        )

    def timeliness(self, rows: Rows) -> Scores:
        """1 for a message from a period that the query names, falling away on either side."""
        if not self.periods:
            return np.zeros(len(rows))
        days = (rows["time"] // _MICROSECONDS_A_MINUTE + rows["utc_offset"]) // _MINUTES_A_DAY + _EPOCH_DAY
        start = min(period.first for period in self.periods) - _FURTHEST_DAYS
        calendar = np.zeros(max(period.last for period in self.periods) + _FURTHEST_DAYS + 1 - start)
        away = np.arange(1, _FURTHEST_DAYS)
        before, after = np.exp(-away[::-1] / _DAYS_BEFORE) / 2, np.exp(-away / _DAYS_AFTER) * 0.9
        for first, last in self.periods:
            span = calendar[first - start - len(before) : last + 1 - start + len(after)]
            np.maximum(span, np.concatenate([before, np.ones(last + 1 - first), after]), out=span)
        timeliness: Scores = calendar.take(days - start, mode="clip")
        return timeliness


def in_first_person(text: str, table: Table, visible: Mask) -> str:
    """People call themselves "I", so "Where is Ann's shop?" lies nearer its answer as "Where is my shop?"."""
    for _, code in _mentions(fold(text), table, visible):
        role, name = table.speakers.values[code]
        if role == "user" and name:
            called = f"(?i)(?<![a-z0-9])(?:{re.escape(name)}|{re.escape(name.split()[0])})(?![a-z0-9])"
            text = re.sub(called, "我" if _CHINESE.search(name) else "I", re.sub(f"{called}['’]s", "my", text))
    return text


def _mentions(folded: str, table: Table, visible: Mask) -> list[tuple[int, int]]:
    """Where the query names each visible speaker, and that speaker's code."""
    return sorted(
        (place, code)
        for code, speaker in enumerate(table.speakers.values)
        if (place := _mention(speaker, folded)) is not None and visible[table.rows["speaker"] == code].any()
    )


def _today(now: datetime, rows: Rows, visible: Mask) -> date:
    """By the clock of whoever spoke last."""
    offset = int(rows["utc_offset"][-1 - visible[::-1].argmax()])
    return (now.astimezone(UTC) + timedelta(minutes=offset)).date()


def _mention(speaker: Speaker, query: str) -> int | None:
    """Where the query names this speaker. A first name will do for a person, but not for "Travel Agent"."""
    role, name = speaker
    words = fold(name or "").split()
    called = " ".join({"user": words[:1], "assistant": words}.get(role, ()))
    # A name that is also a function word is no guide: "What will Ann do?" is not about Will.
    if called not in query or not content_terms(called):
        return None
    match = re.search(f"(?<![a-z0-9]){re.escape(called)}(?![a-z0-9])", query)
    return match.start() if match else None


def _by_role(speakers: list[Speaker], query: str) -> Scores:
    if _QUOTES_ASSISTANT.search(query):
        return np.array([role == "assistant" for role, _ in speakers], float)
    # Even a query that does not say "I" is more often after the user's words than the replies to them.
    sureness = 1.0 if _FIRST_PERSON.search(query) else 0.5
    return np.array([sureness * (role == "user") for role, _ in speakers])
