"""Gives "use Slack from now on" its subject, in the query's own words, so that no older value is shown."""

import re
from itertools import groupby

from steadfact_core.domain.records.memories import Memory
from steadfact_core.text.terms import content_terms, is_pair

_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
_LONGEST = 60


def subject(memory: Memory, query: str) -> str | None:
    """The words of the query that an earlier version has and the current one lacks."""
    earlier = {term for each in memory.versions if each.status == "superseded" for term in content_terms(each.text)}
    asked, current = set(content_terms(query)), set(content_terms(memory.current.text))
    # A version that matches the query better than what it left out has a subject of its own.
    if not (left_out := asked & earlier - current) or len(left_out) < len(asked & current):
        return None
    words = list(_WORD.finditer(query))

    def is_left_out(word: re.Match[str]) -> bool:
        start = word.start()
        pairs = (query[max(0, start - 1) : start + 1], query[start : start + 2])
        terms = [pair for pair in pairs if is_pair(pair)] or [each for each in content_terms(word[0]) if len(each) > 1]
        return not left_out.isdisjoint(terms)

    runs = [list(run) for is_wanted, run in groupby(words, is_left_out) if is_wanted]
    return " ".join(dict.fromkeys(query[run[0].start() : run[-1].end()] for run in runs))[:_LONGEST] or None
