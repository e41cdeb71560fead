"""What the index takes from a message's text."""

import re
from typing import NamedTuple

from steadfact_core.recall.messages.passages import sentences
from steadfact_core.recall.messages.postings import Batch
from steadfact_core.text.terms import content_terms, terms

# A message's traits, as bits.
ASKS, ENDS_ASKING, TELLS_TIME, TELLS_NUMBER, TELLS_NAME = (1 << bit for bit in range(5))

_TIME_TERMS = frozenset(
    content_terms("yesterday today tomorrow tonight ago last next recently since weekend week month year")
    + content_terms("monday tuesday wednesday thursday friday saturday sunday")
    + content_terms("january february march april june july august september october november december")
    + ["昨", "今", "刚", "月", "上周", "下周", "周末", "星期", "去年", "明年", "明天", "前天", "最近"]
)
_NUMBER_TERMS = frozenset(
    content_terms("two three four five six seven eight nine ten twice 两 三 四 五 六 七 八 九 十 百 千 万 半")
)
_DIGIT = re.compile("[0-9]")
_NAME = re.compile(r' (?<=[a-z] )[A-Z][a-z]|["“《]')
# Chat often leaves out the question mark.
_UNMARKED_QUESTION = re.compile(
    r"(?:wh(?:at|ere|en|o|y|ich)|how)'?s?\b|(?:do|did|are|have|can) (?:you|u)\b", re.IGNORECASE
)


class Summary(NamedTuple):
    length: int
    traits: int


def read(text: str, row: int, batch: Batch) -> Summary:
    """Put a text's terms in the batch, and sum it up."""
    statements: list[str] = []
    questions: list[str] = []
    asks = False
    for sentence in sentences(text):
        asks = _asks(sentence)
        (questions if asks else statements).append(sentence)
    stated, asked = content_terms(" ".join(statements)), content_terms(" ".join(questions))
    if not stated and not asked:  # "Me too" has only its function words to be found by.
        stated = terms(text)
    batch.add(row, stated, asked=False)
    batch.add(row, asked, asked=True)
    found = stated + asked
    traits = ASKS * bool(questions) | ENDS_ASKING * asks | TELLS_NAME * bool(_NAME.search(text))
    traits |= TELLS_TIME * (not _TIME_TERMS.isdisjoint(found))
    traits |= TELLS_NUMBER * (not _NUMBER_TERMS.isdisjoint(found) or bool(_DIGIT.search(text)))
    return Summary(len(found), traits)


def _asks(sentence: str) -> bool:
    if sentence.endswith(("?", "？", "?!", "吗", "呢")):
        return True
    return sentence[-1].isalnum() and bool(_UNMARKED_QUESTION.match(sentence))
