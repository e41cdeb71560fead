"""Where sentences begin and end, in English and Chinese."""

import re
from collections.abc import Iterator

from steadfact_core.spans import Span

MAX_SENTENCE = 400

_LINE = re.compile(r"[^\0\n\r\u2028\u2029]+")
_BULLET = re.compile(
    r"\s*+(?:(?:[-*+]|#{1,6}|\d{1,2}[.)])\s+(?:\[[ xX]\]\s+)?|[•·◦▪●]|\d{1,2}[、）]|[(（]\d{1,2}[)）])"
)
_STOP = re.compile(r"""(?P<marks>[.!?…。！？；]++)(?P<closers>["'”’」』)）\]*]*+)\s*+""")
_QUOTATION = re.compile(r'“[^“”]{1,300}+”|「[^「」]{1,300}+」|《[^《》]{1,80}+》|(?<![A-Za-z0-9])"[^"]{1,300}+"')
_LAST_WORD = re.compile(r"(?<![A-Za-z0-9.'’-])[A-Za-z.]+\Z")
_LAST_NUMBER = re.compile(r"[:：]\s*\d\Z")
_HAN = re.compile(r"[^\0-\u2e7f]")
_TITLE = re.compile(
    r"Mr|Mrs|Ms|Mx|Dr|Prof|Rev|Mt|Capt|Sgt|Lt|Gen|Sen|Gov|(?i:mr|mrs|dr|e\.g|i\.e|vs|cf|approx|incl|esp)"
)
_ABBREVIATION = re.compile(
    r"(?:[a-z]{1,2}\.)+[a-z]|[a-z]|etc|inc|ltd|co|corp|jr|sr|st|ave|rd|dept|univ|lbs?|oz|ft|hrs?|mins?"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thur?s?|fri",
    re.IGNORECASE,
)
_BEFORE_A_NUMBER = re.compile(r"no|nr|fig|vol|pp|apt|ext|ch|sec|tel|ca", re.IGNORECASE)
_OPENER = re.compile(
    r"(?:I|My|We|Our|You|Your|He|His|She|Her|It|They|The|This|That|There|Please|Can|Could|Would|What|How|Do|Don|Is"
    r"|And|But|So|Also|Always|Never|From|If|When|Use|Send|Remember|Thanks)\b"
)
# Where to cut a run-on, best first.
_PAUSES = (
    re.compile(r"[;；]|[,，]\s*(?=(?:and|but|so|also|i|we|my)\b|我|但|另外|对了|还有)", re.IGNORECASE),
    re.compile(r"\s(?=(?:and|but|so|also|anyway|btw) (?:i|we|my|our)\b)", re.IGNORECASE),
    re.compile(r",\s|，"),
    re.compile(r"\s(?=(?:i|we|and|but)\b|我)|(?=另外|对了|但是|然后|所以)", re.IGNORECASE),
    re.compile(r"[\s、]"),
)


def sentences(text: str) -> list[Span]:
    """The sentences of a text, without bullets or surrounding space, and none longer than MAX_SENTENCE."""
    return [
        piece
        for line in _LINE.finditer(text)
        for sentence in _sentences_of_line(text, *line.span())
        for piece in _shortened(text, *sentence)
        if any(map(str.isalnum, text[piece[0] : piece[1]]))
    ]


def _trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end].lstrip()
    start = end - len(part)
    return start, start + len(part.rstrip())


def _sentences_of_line(text: str, start: int, end: int) -> Iterator[Span]:
    if bullet := _BULLET.match(text, start, end):
        start = bullet.end()
    # A quotation stays whole, so that its second sentence is never taken for the speaker's own.
    quoted = {at for found in _QUOTATION.finditer(text, start, end) for at in range(*found.span())}
    for stop in _STOP.finditer(text, start, end):
        inside_quotation = stop.end("closers") - 1 in quoted and stop.end("closers") in quoted
        if stop.end() < end and not inside_quotation and _ends_sentence(text, stop):
            yield _trimmed(text, start, stop.end())
            start = stop.end()
    yield _trimmed(text, start, end)


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    marks, following = stop["marks"], text[stop.end()]
    if following in ",，、;" or (stop["closers"] and (following.islower() or following in "的是这")):
        return False
    if marks[-1] in "。！？；":
        return True
    if marks[-1] == "…" or marks.endswith(".."):
        return following.isupper() or bool(_HAN.match(following))
    if stop.end() == stop.end("closers"):
        return _ends_without_space(text, stop)
    return marks != "." or _is_full_stop(text, stop)


def _ends_without_space(text: str, stop: re.Match[str]) -> bool:
    """True of "…好.我…" and "…Leeds.I have…"; false inside a number, a file name or an address."""
    before, after = text[stop.start() - 1 : stop.start()], stop.end()
    if _HAN.match(text, after):
        return not before.isdigit()
    return before.islower() and text.startswith(("I ", "I'", "I’", "My ", "We ", "Please "), after)


def _is_full_stop(text: str, stop: re.Match[str]) -> bool:
    nearby = max(0, stop.start() - 12), stop.start()
    found = _LAST_WORD.search(text, *nearby)
    if not found:
        return not _LAST_NUMBER.search(text, *nearby) or bool(_OPENER.match(text, stop.end()))
    if _TITLE.fullmatch(found[0]):
        return False
    if _ABBREVIATION.fullmatch(found[0]):
        return bool(_OPENER.match(text, stop.end()))
    return not (_BEFORE_A_NUMBER.fullmatch(found[0]) and text[stop.end()].isdigit())


def _shortened(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > MAX_SENTENCE:
        cut = _best_pause(text, start + MAX_SENTENCE // 4, start + MAX_SENTENCE)
        yield _trimmed(text, start, cut)
        start = cut
        while text[start].isspace():
            start += 1
    yield start, end


def _best_pause(text: str, earliest: int, latest: int) -> int:
    for pause in _PAUSES:
        if cuts := [found.end() for found in pause.finditer(text, earliest, latest)]:
            return cuts[-1]
    return latest
