"""One epoch's examples for each task: the labelled rows, varied afresh, and rows that follow from the other tasks'."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from steadfact_judge.embedded.tasks import Label
from training.examples import Example

Taught = Mapping[str, Sequence[Example]]
DURABLE = ("preference", "fact")


def statements(taught: Taught, random: Random) -> list[Example]:
    own = taught["statements"]
    # What repeats, changes or contradicts a memory is itself lasting, though of which kind we do not know.
    lasting = [pair for pair in taught["pairs"] if not pair.allows("relation", "compatible")]
    requests = [pair for pair in taught["forgetting"] if pair.allows("named", True)]
    borrowed = [
        *(Example(pair.texts[1:], {"kind": DURABLE}) for pair in random.sample(lasting, len(own) // 8)),
        *(Example(pair.texts[1:], {"kind": ("forget",)}) for pair in random.sample(requests, len(own) // 40)),
    ]
    return [_careless(example, random) for example in (*own, *borrowed)]


def pairs(taught: Taught, random: Random) -> list[Example]:
    own = [_reversed(pair) if random.random() < 0.15 else pair for pair in taught["pairs"]]
    # In service most neighbours of a statement have nothing to do with it.
    said = _memories(taught) + [pair.texts[1] for pair in taught["pairs"]]
    strangers = _at_random(said, said, "relation", "compatible", len(own) // 10, random)
    return [_careless(example, random) for example in (*own, *strangers)]


def forgetting(taught: Taught, random: Random) -> list[Example]:
    own = taught["forgetting"]
    strangers = _at_random(_memories(taught), [pair.texts[1] for pair in own], "named", False, len(own) // 5, random)
    return [_careless(example, random) for example in (*own, *strangers)]


def _memories(taught: Taught) -> list[str]:
    return [example.texts[0] for example in taught["statements"] if example.answers["kind"][0] in DURABLE]


def _at_random(
    firsts: Sequence[str], seconds: Sequence[str], question: str, label: Label, count: int, random: Random
) -> list[Example]:
    return [Example((random.choice(firsts), random.choice(seconds)), {question: (label,)}) for _ in range(count)]


def _reversed(pair: Example) -> Example:
    """A memory may itself tell of a change. Going back on it without saying so is a conflict, not another update."""
    answers = {"relation": ("conflict",)} if pair.allows("relation", "update") else pair.answers
    return Example(pair.texts[::-1], answers)


def _careless(example: Example, random: Random) -> Example:
    """People drop capitals and full stops, so neither may decide a label."""

    def typed(text: str) -> str:
        if random.random() < 0.25:
            text = text.rstrip(".。") if text.endswith((".", "。")) else text + _full_stop(text)
        return text.lower() if random.random() < 0.1 else text

    return replace(example, texts=tuple(map(typed, example.texts)))


def _full_stop(text: str) -> str:
    if not text[-1].isalnum():
        return ""
    return "." if text.isascii() else "。"
