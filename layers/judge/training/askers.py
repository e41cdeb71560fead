"""Lessons in which memories a request to forget names, and in whether the message around it means it."""

from collections.abc import Iterator, Sequence
from random import Random

from steadfact_core.recall.vectors import Encoder
from steadfact_core.text.commands import commands
from training.examples import Answers, Row

_NEAREST_SPARED = 2
_NEXT_NEAREST = 4


def namings(users: Sequence[Row], encoder: Encoder, random: Random) -> Iterator[tuple[str, str, Answers]]:
    """Each request with the memories that it names, the look-alikes that it spares, and two that are further off."""
    for user in users:
        memories, requests = user["memories"], user["requests"]
        likeness = encoder.encode([each["say"] for each in requests]) @ encoder.encode(memories).T
        for request, row in zip(requests, likeness, strict=True):
            said = _as_asked(request["say"], random)
            spared = [memories[at] for at in row.argsort()[::-1] if memories[at] not in request["names"]]
            near, far = spared[_NEAREST_SPARED:][:_NEXT_NEAREST], spared[_NEAREST_SPARED + _NEXT_NEAREST :]
            yield from ((memory, said, {"named": (True,)}) for memory in request["names"])
            for memory in (*spared[:_NEAREST_SPARED], random.choice(near), random.choice(far)):
                yield memory, said, {"named": (False,)}


def settings(rows: Sequence[Row], random: Random) -> Iterator[tuple[str, str, Answers]]:
    """The command names its memory either way, so only the rest of the message can tell the two apart."""
    for row in rows:
        for is_meant, message in [*((True, each) for each in row["asks"]), *((False, each) for each in row["spares"])]:
            yield row["memory"], message, {"named": (is_meant,)}
            heard = [command for command in commands(message) if command.naming and command.what]
            if len(heard) == 1:  # the judge is asked about the command's own object too
                yield random.choice([heard[0].what, row["memory"]]), message, {"named": (is_meant,)}


def _as_asked(message: str, random: Random) -> str:
    """The judge is mostly shown only the words that name, without the reason around them."""
    naming = [command.naming for command in commands(message) if command.naming]
    return message[slice(*naming[0])] if len(naming) == 1 and random.random() < 0.6 else message
