"""One epoch's examples for each task: the labelled data, varied afresh, and what follows from the other tasks'."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from steadfact_core.domain.records.memories import headed
from steadfact_core.recall.vectors import Encoder
from steadfact_judge.embedded.tasks import PAIRS, Task
from steadfact_models.tokens import Vocabulary
from training import askers, tagging, tastes
from training.examples import Answers, Example, Row, allowing, rows
from training.histories import CATEGORIES, History, Part

_LASTING: Answers = {"kind": ("preference", "fact"), "voice": ("own",)}
_EASY_PAIRS_SHOWN = 0.3
_REQUESTS = {
    "en": ("Forget my {}.", "Please forget about my {}.", "Delete what you know about my {}."),
    "zh": ("忘掉我的{}。", "请把我的{}忘掉", "删除关于{}的记忆"),
}
_OWNED = re.compile(r"[Mm]y (\w+(?: \w+)?) (?:is|are) ")


@dataclass
class Syllabus:
    """The data of one part. Only the taught part is varied."""

    part: Part
    histories: Sequence[History]
    mined: Sequence[Row]
    vocabulary: Vocabulary
    encoder: Encoder

    def epoch(self, task: Task, random: Random) -> list[Example]:
        if task.by_token:
            return list(self._turns(random))
        pairs = self._pairs(random) if task is PAIRS else self._requests(random)
        if self.part == "taught":
            pairs = ((_careless(old, random), _careless(new, random), answers) for old, new, answers in pairs)
        return [
            Example(self.vocabulary.encode((old, new)), [allowing(task, answers)], [1]) for old, new, answers in pairs
        ]

    @cached_property
    def _lessons(self) -> list[tagging.Lesson]:
        return [lesson for history in self.histories for lesson in tagging.of_history(history)]

    @cached_property
    def _memories(self) -> list[str]:
        marked = ((message, mark) for each in self.histories for message in each.messages for mark in message.marks)
        return [message.text[slice(*mark.span)] for message, mark in marked if mark.is_lasting]

    def _turns(self, random: Random) -> Iterator[Example]:
        lessons = [*self._lessons, *map(tagging.of_row, rows("statements", self.part))]
        if self.part != "taught":
            return (example for lesson in lessons for example in tagging.examples(lesson, self.vocabulary))
        borrowed = [tagging.of_statement(text, answers) for text, answers in self._borrowed(random)]
        varied = [
            tagging.varied(lesson, self._lessons, random) for lesson in (*lessons, *borrowed, *tastes.lessons(random))
        ]
        return (example for lesson in varied for example in tagging.examples(lesson, self.vocabulary, random))

    def _borrowed(self, random: Random) -> Iterator[tuple[str, Answers]]:
        """What repeats, changes or contradicts a memory is itself lasting, though of which kind we do not know."""
        for row in rows("pairs", self.part):
            if row["relation"] != "compatible" and random.random() < 0.3:
                yield row["new"], {**_LASTING, "changes": (row["relation"] == "update",)}
        for row in rows("settings", self.part):
            yield from ((said, {**_LASTING, "changes": (True,)}) for said, _ in row["changes"] if random.random() < 0.5)
        for row in rows("forgetting", self.part):
            if row["named"] and random.random() < (1 if "spared" in row else 0.3):
                yield row["request"], {"kind": ("forget",), "voice": ("own",)}

    def _pairs(self, random: Random) -> Iterator[tuple[str, str, Answers]]:
        for row in self.mined:
            is_easy = row["relation"] == "compatible" and not row["akin"]
            answers = _related(row["relation"], is_akin=row["akin"])
            if not is_easy or self.part != "taught" or random.random() < _EASY_PAIRS_SHOWN:
                whole = row["message"] if self.part == "taught" and " → " not in row["new"] else None
                yield row["old"], whole if whole and random.random() < 0.2 else row["new"], answers
        for row in rows("pairs", self.part):
            old, new, relation = row["old"], row["new"], row["relation"]
            if self.part == "taught" and random.random() < 0.12:
                # A memory may itself tell of a change. Going back on it without saying so is a conflict.
                old, new, relation = new, old, "conflict" if relation == "update" else relation
            yield _maybe_recent(old, random), new, _related(relation)
        settings = rows("settings", self.part)
        for row in settings:
            yield from _of_setting(row)
        yield from _of_bare_values(rows("values", self.part), random)
        yield from _of_other_settings(settings, random)
        for old, new, turn in tastes.pairs(random) if self.part == "taught" else ():
            yield _maybe_recent(old, random), new, _related(turn, is_akin=False)
        yield from _across_languages(self.histories, random)
        # A reader sometimes takes talk for a statement, and that must change nothing.
        talk = [lesson.turn.text[:200] for lesson in self._lessons if not lesson.stretches]
        for text in random.sample(talk, len(talk) // 8):
            yield random.choice(["* ", ""]) + random.choice(self._memories), text, _related("compatible", is_akin=False)

    def _requests(self, random: Random) -> Iterator[tuple[str, str, Answers]]:
        for history in self.histories:
            yield from _named_outright(history, random)
        yield from askers.namings(rows("askers", self.part), self.encoder, random)
        yield from askers.settings(rows("meant", self.part), random)
        for row in rows("forgetting", self.part):
            if "spared" not in row:
                yield row["memory"], row["request"], {"named": (row["named"],)}
                continue
            yield from ((memory, row["request"], {"named": (True,)}) for memory in row["named"])
            strangers = random.sample(self._memories, 1)
            yield from ((memory, row["request"], {"named": (False,)}) for memory in row["spared"] + strangers)


def _related(relation: str, *, is_akin: bool = True) -> Answers:
    """Two compatible statements that are akin may or may not count as having one subject."""
    if relation != "compatible":
        return {"relation": (relation,), "same_subject": (True,)}
    return {"relation": (relation,)} if is_akin else {"same_subject": (False,)}


def _named_outright(history: History, random: Random) -> Iterator[tuple[str, str, Answers]]:
    """The written rows are mostly hard ones, from which alone a model learns to distrust a request's very words."""
    marked = [(each.text, mark) for each in history.messages for mark in each.marks if mark.is_lasting]
    frames = _REQUESTS.get(history.language, ())
    plain = [
        (text, mark, mark.subject) for text, mark in marked if frames and mark.subject and "dep" not in mark.labels
    ]
    for text, mark, named in random.sample(plain, min(2, len(plain))):
        memory, subject = text[slice(*mark.span)], text[slice(*named)]
        request = random.choice(frames).format(subject.removeprefix("my ").removeprefix("My ").removeprefix("我的"))
        yield memory, request, {"named": (True,)}
        other_text, other = random.choice(marked)
        if other.key.split("/")[0] != mark.key.split("/")[0] and subject not in other_text:
            yield other_text[slice(*other.span)], request, {"named": (False,)}
    for owned in (found for text, mark in marked if (found := _OWNED.match(text[slice(*mark.span)]))):
        yield owned.string, f"Forget my {owned[1]}.", {"named": (True,)}


def _of_setting(row: Row) -> Iterator[tuple[str, str, Answers]]:
    setting, rival = row["setting"], {"relation": ("update", "conflict"), "same_subject": (True,)}
    yield from ((setting, said, _related("same")) for said in row["repeats"])
    yield from ((setting, said, _related("compatible")) for said in row["unrelated"])
    for said, meant in row["changes"]:
        yield setting, said, _related("update")
        for choice in row["choices"]:
            yield headed(row["subject"], choice), said, _related("same") if choice == meant else rival


def _of_other_settings(settings: Sequence[Row], random: Random) -> Iterator[tuple[str, str, Answers]]:
    for row in settings:
        others = [
            said for each in settings if each != row and each["lang"] == row["lang"] for said, _ in each["changes"]
        ]
        for said in random.sample(others, min(3, len(others))):
            memory = random.choice([row["setting"], headed(row["subject"], row["value"])])
            yield _maybe_recent(memory, random), said, _related("compatible", is_akin=False)


def _of_bare_values(groups: Sequence[Row], random: Random) -> Iterator[tuple[str, str, Answers]]:
    """A change that names only its new value is about a memory which holds a value of that sort, and no other."""
    for group in groups:
        others = [
            text for each in groups if each != group and each["lang"] == group["lang"] for text in each["memories"]
        ]
        for said in group["changes"]:
            yield from ((_maybe_recent(memory, random), said, _related("update")) for memory in group["memories"])
            for memory in random.sample(others, min(7, len(others))):
                yield _maybe_recent(memory, random), said, _related("compatible", is_akin=False)


def _across_languages(histories: Sequence[History], random: Random) -> Iterator[tuple[str, str, Answers]]:
    """Each history keeps to one language, and a change of language must not pass for a change of fact."""
    marked = [(each.language, m.text, mark) for each in histories for m in each.messages for mark in m.marks]
    plain = [(language, text, mark) for language, text, mark in marked if mark.is_lasting and "dep" not in mark.labels]
    for _ in range(len(plain) // 10):
        (language, text, old), (other_language, other_text, new) = random.sample(plain, 2)
        if language != other_language and old.labels.intersection(CATEGORIES).isdisjoint(new.labels):
            yield text[slice(*old.span)], other_text[slice(*new.span)], _related("compatible", is_akin=False)


def _maybe_recent(memory: str, random: Random) -> str:
    return f"* {memory}" if random.random() < 0.3 else memory


def _careless(text: str, random: Random) -> str:
    """People drop capitals and full stops, so neither may decide a label."""
    if random.random() < 0.25:
        text = text.rstrip(".。") if not text[-1].isalnum() else text + ("." if text[-1].isascii() else "。")
    return text.lower() if random.random() < 0.1 else text
