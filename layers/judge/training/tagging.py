"""Examples for the tagger: each user turn with a label at every token."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from steadfact_core.text.prose import prose
from steadfact_judge import Said, Turn
from steadfact_judge.embedded.inputs import WINDOW, windows
from steadfact_judge.embedded.tasks import TURNS
from steadfact_models.tokens import Piece, Vocabulary
from training.examples import Answers, Example, Row, allowing
from training.histories import CATEGORIES, History, Mark, Span

_TALK: Answers = {"kind": ("passing", "discussion"), "voice": ("own",), "subject": (False,)}
_NOT_OWN = {"q": "quoted", "r": "played", "s": "supposed"}
_KINDS = {"f": "fact", "p": "preference", "o": "once", "x": "forget"}


class Stretch(NamedTuple):
    span: Span
    answers: Answers
    subject: Span | None = None
    is_one: bool = True
    """Whether it is known to be a single statement."""


class Lesson(NamedTuple):
    turn: Turn
    stretches: Sequence[Stretch]
    """What lies between them is talk."""


def of_history(history: History) -> Iterator[Lesson]:
    for conversation in history.conversations:
        follows_play = False
        for at, message in enumerate(conversation):
            if message.role == "user":
                before = [Said(each.role, each.text, each.name) for each in conversation[max(0, at - 1) : at]]
                turn = Turn(message.text, prose(message.text), before, message.name, follows_play)
                yield Lesson(turn, list(map(_stretch, message.marks)))
                follows_play = any(mark.letter == "r" for mark in message.marks[-1:])


def of_statement(text: str, answers: Answers) -> Lesson:
    return Lesson(Turn.alone(text), [Stretch((0, len(text)), answers, is_one=False)])


def of_row(row: Row) -> Lesson:
    answers: Answers = {name: (row[name],) for name in ("kind", "standing", "dependent") if name in row}
    return of_statement(row["text"], answers if row["kind"] in _TALK["kind"] else {**answers, "voice": ("own",)})


def varied(lesson: Lesson, others: Sequence[Lesson], random: Random) -> Lesson:
    """The same lesson as it might also come: typed carelessly, after another turn or none, or run into another."""
    turn, stretches = lesson
    other = random.choice(others)
    if _stands_alone(lesson) and random.random() < 0.35:
        turn = replace(turn, before=other.turn.before if random.random() < 0.6 and _stands_alone(other) else ())
    if _stands_alone(lesson) and _stands_alone(other) and _may_join(turn, other.turn) and random.random() < 0.2:
        turn, stretches = _joined(Lesson(turn, stretches), other, random)
    text = turn.text
    if random.random() < 0.12 and len(text.lower()) == len(text):
        text = text.lower()
    elif random.random() < 0.2 and len(text[:1].upper()) == 1:
        text = text[:1].upper() + text[1:]
    if random.random() < 0.25:
        text = text.rstrip(".。") if not text[-1].isalnum() else text + ("." if text[-1].isascii() else "。")
    # The flag is the tagger's own earlier opinion, so it must not be trusted blindly.
    follows_play = random.random() < (0.85 if turn.follows_play else 0.01)
    return Lesson(replace(turn, text=text, sentences=prose(text), follows_play=follows_play), stretches)


def examples(lesson: Lesson, vocabulary: Vocabulary, random: Random | None = None) -> Iterator[Example]:
    """Few of the messages are long, so small windows stand in for the windows of a long one."""
    size = random.randint(32, 80) if random and random.random() < 0.3 else WINDOW
    shown = windows(lesson.turn, vocabulary, size)
    pieces = [piece for window in shown for piece in window.pieces]
    places = [_place_of(piece, lesson.turn.text) for piece in pieces]
    owners = [_stretch_at(lesson.stretches, place) for place in places]
    sentences, sizes = {start for start, _ in lesson.turn.sentences}, Counter(owners)
    allowed, weights = [], []
    for at, (piece, owner) in enumerate(zip(pieces, owners, strict=True)):
        stretch = None if owner is None else lesson.stretches[owner]
        answers = dict(stretch.answers if stretch else _TALK)
        if at and owners[at - 1] != owner:
            answers["begins"] = (True,)
        elif at and (stretch.is_one if stretch else piece.start not in sentences):
            answers["begins"] = (False,)
        if stretch and stretch.subject:
            answers["subject"] = (stretch.subject[0] <= places[at] < stretch.subject[1],)
        allowed.append(allowing(TURNS, answers))
        weights.append(sizes[owner] ** -0.5)  # so that "shellfish" is not drowned by a paragraph
    for window in shown:
        count = len(window.pieces)
        yield Example(window.encoded, allowed[:count], weights[:count])
        allowed, weights = allowed[count:], weights[count:]


def _stretch(mark: Mark) -> Stretch:
    if mark.letter == "m":
        return Stretch(mark.span, {"voice": ("own",)}, is_one=False)
    if mark.letter in _NOT_OWN:
        return Stretch(mark.span, {**_TALK, "voice": (_NOT_OWN[mark.letter],)}, is_one=False)
    answers: Answers = {"kind": (_KINDS[mark.letter],), "voice": ("own",)}
    if mark.is_lasting:
        flags = {"standing": "always", "dependent": "dep", **{name: name for name in CATEGORIES}}
        answers = {**answers, **{question: (label in mark.labels,) for question, label in flags.items()}}
        answers = {**answers, "changes": (bool(mark.ends),), "subject": (False,)}
    return Stretch(mark.span, answers, mark.subject)


def _place_of(piece: Piece, text: str) -> int:
    """One token may hold a word and the stop after it, such as "21.", and it belongs where its word does."""
    return next((at for at in range(piece.start, piece.end) if text[at].isalnum()), max(piece.start, piece.end - 1))


def _stretch_at(stretches: Sequence[Stretch], place: int) -> int | None:
    return next((at for at, each in enumerate(stretches) if each.span[0] <= place < each.span[1]), None)


def _stands_alone(lesson: Lesson) -> bool:
    """A short turn may be an answer, whose meaning is in the question. Between friends, "you" is the friend."""
    turn, stretches = lesson
    leans = any(each.answers.get("dependent") == (True,) or each.answers.get("voice") != ("own",) for each in stretches)
    is_short = len(turn.text.encode()) < 30 and bool(turn.before)
    return not (leans or is_short or turn.follows_play or turn.speaker)


def _may_join(one: Turn, other: Turn) -> bool:
    return one.text.isascii() == other.text.isascii() and len(one.text) + len(other.text) < 700


def _joined(first: Lesson, second: Lesson, random: Random) -> Lesson:
    text = first.turn.text
    text += random.choice(["\n", "\n\n", " ", " ", " "]) if not text[-1].isalnum() else ". " if text.isascii() else "。"

    def moved(span: Span) -> Span:
        return span[0] + len(text), span[1] + len(text)

    later = [
        each._replace(span=moved(each.span), subject=each.subject and moved(each.subject)) for each in second.stretches
    ]
    return Lesson(replace(first.turn, text=text + second.turn.text), [*first.stretches, *later])
