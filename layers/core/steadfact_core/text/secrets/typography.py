"""Word processors, web pages and French typography vary spaces and hyphens. The rules know only the plain ones."""

import re
from bisect import bisect_left, bisect_right

from steadfact_core.spans import Span

_SPACES = re.compile(r"[\t\u00a0\u2000-\u200a\u202f]")
_HYPHENS = re.compile(r"[\u2010\u2011]|(?<=\d)[\u2012\u2013\u2212](?=\d)")
_MORE_SPACES = re.compile(r"(?<=\S ) +")


class Plain:
    """A text with plain hyphens, and with one plain space between words."""

    def __init__(self, original: str) -> None:
        same_length = _HYPHENS.sub("-", _SPACES.sub(" ", original))
        self.text = _MORE_SPACES.sub("", same_length)
        self._places, self._dropped = list[int](), [0]
        for gap in _MORE_SPACES.finditer(same_length):
            self._places.append(gap.start() - self._dropped[-1])
            self._dropped.append(self._dropped[-1] + len(gap[0]))

    def in_original(self, span: Span) -> Span:
        start, end = span
        before, through = bisect_right(self._places, start), bisect_left(self._places, end)
        return start + self._dropped[before], end + self._dropped[through]
