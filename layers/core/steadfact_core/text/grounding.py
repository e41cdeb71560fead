"""Whether a model's sentence says only what some words said."""

import re
from os.path import commonprefix

from steadfact_core.text.terms import content_terms, fold, is_pair

_NUMBER = re.compile(r"\d+(?:[.,:/]\d+)*")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][A-Za-z]+")
"""Some are spelt like function words: Will, US."""
_DENIAL = re.compile(r"\b(?:no|not|never|nor|cannot|dont|doesnt|cant|wont|isnt)\b|n't|[不没别未]")
_ROOT = 6
_GRAMMAR_CHARS = 40


def is_grounded(wording: str, own: str, context: str = "") -> bool:
    """It may add grammar, but no name, number or other word; and it may neither add a denial nor lose its own."""
    said = f"{own}\n{context}"
    known = set(content_terms(said))
    added = {term for term in content_terms(wording) if not is_pair(term)} - known
    return (
        len(wording) <= len(said) + _GRAMMAR_CHARS
        and all(term in wording and any(_are_akin(term, other) for other in known) for term in added)
        and set(_NUMBER.findall(wording)) <= set(_NUMBER.findall(said))
        and set(map(fold, _NAME.findall(wording))) <= set(re.findall("[a-z]+", fold(said)))
        and _denies(own) <= _denies(wording) <= _denies(said)
        and any(map(str.isalnum, wording))
    )


def _are_akin(term: str, other: str) -> bool:
    """As "allergic" and "allergies", whose stems differ by a letter. Only for a word in lower case, and so no name."""
    root = len(commonprefix([term, other]))  # noqa: RUF071 - of letters, not of paths
    return term.isalpha() and root >= max(_ROOT, len(term) - 1, len(other) - 1)


def _denies(text: str) -> bool:
    return bool(_DENIAL.search(fold(text)))
