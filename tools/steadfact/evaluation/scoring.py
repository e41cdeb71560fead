"""Holds what was stored against a history's labels."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from steadfact.evaluation.histories import CATEGORIES, History, Message

Json = Mapping[str, Any]
Made = list[tuple[Json, Json]]
"""The memories and versions that a message stated."""
Observation = tuple[str, bool, str]
"""A figure, whether it held in one case, and that case in words."""

LOWER_IS_BETTER = {"junk", "crossed", "held", "erased"}


def observations(history: History, export: Json) -> Iterator[Observation]:
    said = {message.id: message for message in history.messages if message.role == "user"}
    made: dict[str, Made] = defaultdict(list)
    for memory in export["memories"]:
        for version in memory["versions"]:
            for message_id in version["message_ids"]:
                made[message_id].append((memory, version))
    whole = {each["id"] for each in export["messages"] if not each["partly_forgotten"]}
    may_be_erased = any(mark.letter == "x" for message in said.values() for mark in message.marks)
    for message in said.values():
        if not may_be_erased:
            yield "erased", message.id not in whole, message.text
        if message.id in whole:
            yield from _of_message(message, made[message.id], said)
            yield from _retired(message, said, made, whole)


def _of_message(message: Message, made: Made, said: Mapping[str, Message]) -> Iterator[Observation]:
    statuses, stored = {version["status"] for _, version in made}, [version["text"] for _, version in made]
    yield "held", bool(statuses & {"held", "rejected"}), f"{message.text} => {stored}"
    lasting = [mark for mark in message.marks if mark.is_lasting]
    if any(mark.relation == "conflict" for mark in lasting):
        yield "conflicts held", bool(statuses & {"held", "rejected"}), message.text
    elif lasting:
        yield "kept", bool(statuses & {"active", "superseded"}), message.text
    elif all(mark.letter != "m" for mark in message.marks):
        yield "junk", bool(made), f"{message.text} => {stored}"
    if len(lasting) == len(made) == len(made and made[0][0]["versions"]) == 1:
        for category in lasting[0].labels.intersection(CATEGORIES):
            yield f"category: {category}", category in made[0][0]["categories"], ""
    pasts = ([v for v in memory["versions"] if v["version"] < version["version"]] for memory, version in made)
    topics = _topics(message)
    crossed = [
        past[-1]["text"]
        for past in pasts
        if past and all(topics.isdisjoint(_topics(said[each])) for v in past for each in v["message_ids"])
    ]
    yield "crossed", bool(crossed), f"{crossed} / {message.text}"


def _retired(
    message: Message, said: Mapping[str, Message], made: Mapping[str, Made], whole: set[str]
) -> Iterator[Observation]:
    """Whether each statement that this message ends was stored, and is no longer active."""
    earlier = [each for each in said.values() if each.said_at < message.said_at]
    for key in {key for mark in message.marks for key in mark.ends}:
        holders = [(m, mark) for m in earlier for mark in m.marks if mark.key == key and mark.relation != "conflict"]
        if not holders or holders[-1][0].id not in whole:
            continue
        old, mark = holders[-1]
        statuses = {
            version["status"]
            for _, version in made[old.id]
            for source in version["sources"]
            if source["message_id"] == old.id and source["start"] < mark.span[1] and mark.span[0] < source["end"]
        }
        yield "retired", bool(statuses) and "active" not in statuses, f"{statuses} {old.text} / {message.text}"


def _topics(message: Message) -> set[str]:
    return {key for mark in message.marks if mark.is_lasting for key in (mark.key, *mark.ends)} or {message.id}
