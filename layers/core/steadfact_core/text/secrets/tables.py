"""Passwords in a Markdown table, which are named by the head of their column or by the first cell of their row."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from steadfact_core.spans import Span
from steadfact_core.text.secrets.passwords import ends_in_a_label, stated_passwords

_LINE = re.compile(r"^.*$", re.MULTILINE)
_CELL = re.compile(r"(?:\\\||[^|])*+(?:\||\Z)")
_RULE = re.compile(r"(?=.*-)(?=.*\|)[ |:\r-]++\Z")
_REMARK = re.compile(r" ?\([^()]*\)\Z")
_DIGIT_OR_SIGN = re.compile(r"\d|[!@#$%&*]\w")
_LONGEST_NAME = 60
# What tables of fields, of features and of dates say of a password.
_NO_VALUE = re.compile(
    r"(?i)`?(?:n/a|tbd|text|(?:n?var)?char(?:\(\d+\))?|\d{4}-\d\d-\d\d|\d{1,3}|\W*)`?\Z"
    r"|\[|/[a-z/-]+\Z|\W+ |\d{1,3}\+? [a-z]"
)


class _Cell(NamedTuple):
    start: int
    text: str


def tabled_passwords(text: str) -> Iterator[Span]:
    if "|" not in text:
        return
    columns: list[str | None] = []
    for line, following in pairwise(_LINE.finditer(text + "\n")):
        if "|" not in line[0]:
            columns = []
        elif not _RULE.match(line[0]):
            cells, is_head = _cells(line), bool(_RULE.match(following[0]))
            if is_head:
                columns = [_label(cell) for cell in cells]
            else:
                for label, cell in zip(columns, cells, strict=False):
                    yield from _secret(label, cell)
            is_row = bool(columns) or line[0].lstrip().startswith("|")  # and not a shell's pipe
            # Beside a label, a plain word may be another column's head, or the type of a field.
            if is_row and len(cells) > 1 and ((len(cells) == 2 and not is_head) or _is_unmistakable(cells[1])):
                yield from _secret(_label(cells[0]), cells[1])


def _cells(line: re.Match[str]) -> list[_Cell]:
    cells = []
    for found in _CELL.finditer(line.string, line.start(), line.start() + len(line[0].rstrip())):
        if found[0]:
            inner = found[0].removesuffix("|").strip()
            inner = inner[2:-2] if inner.startswith("**") and inner.endswith("**") else inner
            cells.append(_Cell(found.start() + found[0].index(inner), inner))
    return cells[1:] if line[0].lstrip().startswith("|") else cells


def _label(cell: _Cell) -> str | None:
    name = _REMARK.sub("", cell.text[-_LONGEST_NAME:]).strip("`*_: ")
    return name if ends_in_a_label(name) else None


def _is_unmistakable(cell: _Cell) -> bool:
    return bool(_DIGIT_OR_SIGN.search(cell.text))


def _secret(label: str | None, cell: _Cell) -> Iterator[Span]:
    """The cell is read as the line "Password: …" would be."""
    if label and not _NO_VALUE.match(cell.text):
        lead = f"{label}: "
        for start, end in stated_passwords(lead + cell.text):
            if start >= len(lead):
                yield cell.start + start - len(lead), cell.start + end - len(lead)
