"""The labelled histories, which `steadfact evaluate` reads too, and the checks on whoever writes them.

`python -m training.histories FILE...` checks files, and counts what they hold.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from steadfact.evaluation.histories import (
    CATEGORIES,
    FOLDER,
    RELATIONS,
    History,
    Mark,
    Message,
    Part,
    Span,
    part_of,
    read_file,
    read_histories,
)

__all__ = [
    "CATEGORIES",
    "FOLDER",
    "RELATIONS",
    "History",
    "Mark",
    "Message",
    "Part",
    "Span",
    "faults",
    "part_of",
    "read_file",
    "read_histories",
]


def faults(history: History) -> Iterator[str]:
    known: set[str] = set()
    for message in history.messages:
        if re.search(r"\[\[[a-z][ |]", message.text) or (message.marks and message.role != "user"):
            yield f"a broken or misplaced mark: {message.text[:60]}"
        for mark in (mark for mark in message.marks if mark.is_lasting):
            yield from (f"{fault}: {message.text[slice(*mark.span)][:60]}" for fault in _mark_faults(mark, known))
            known.add(mark.key)
    for question in history.questions:
        role = "assistant" if question.type == "assistant" else "user"
        if not any(
            question.answer.casefold() in each.text.casefold() for each in history.messages if each.role == role
        ):
            yield f"no {role} message has the answer {question.answer!r}"
        yield from (f"a question has the unknown key {key}" for key in question.keys if key not in known)


def _mark_faults(mark: Mark, known: set[str]) -> Iterator[str]:
    if "/" not in mark.key:
        yield "the first label is not a key"
    if bool(mark.relation) != (mark.key in known):
        yield (
            f"{mark.key} is new, but has a relation" if mark.relation else f"{mark.key} is used again with no relation"
        )
    yield from (f"it ends the unknown key {key}" for key in mark.ends - known - {mark.key})
    for label in mark.labels - {*CATEGORIES, *RELATIONS, "dep", "always"}:
        if not label.startswith("ends:"):
            yield f"the label {label} is unknown"


def main(paths: list[str]) -> int:
    histories = [history for path in paths for history in read_file(Path(path))]
    found = [f"{history.id}: {fault}" for history in histories for fault in faults(history)]
    turns = [(history, message) for history in histories for message in history.messages if message.role == "user"]
    marks = [mark for _, message in turns for mark in message.marks]
    print(*found, f"{len(histories)} histories, {len(turns)} user turns", sep="\n")
    print("turns by language:", dict(Counter(history.language for history, _ in turns)))
    print("turns with nothing lasting:", sum(not any(mark.is_lasting for mark in each.marks) for _, each in turns))
    print("marks:", dict(Counter(mark.letter for mark in marks) + Counter(filter(None, (m.relation for m in marks)))))
    return bool(found)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
