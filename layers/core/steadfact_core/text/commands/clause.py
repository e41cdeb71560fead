"""A stretch of a message that has the form of a command, with the words around it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from steadfact_core.spans import Span
from steadfact_core.text.commands.language import Language, Verb

_QUOTED = re.compile(
    r'```.*?(?:```|\Z)|`[^`\n]+`|“[^“”]+”|「[^「」]+」|«[^«»]+»|„[^„“]+“|"[^"\n]+"|^>[^\n]*', re.DOTALL | re.MULTILINE
)
# German puts a comma before "that". Japanese puts one after the object, and Chinese a space.
_PAUSE = re.compile(
    r"(?<!\d),(?! ?dass | ?(?:was|wo|woher|wie|we[rnm]|wann|welche\w?) (?:\w+ )?(?:ich|du|sie|mein|wir))"
    r"|(?<=\d),(?!\d)|[;()—–]|:(?!\d)"
    r"|(?<![はをも])、|\s-+\s|\.{2,}|…|(?<=[\u4e00-\u9fff])(?<![这那][条句]) (?=[\u4e00-\u9fff])"
)
_WORDS = re.compile(r"\w(?:.*\w)?")


@dataclass(frozen=True)
class Clause:
    language: Language
    verb: Verb
    text: str
    """The whole message, as `plain` gives it."""
    span: Span
    what: str
    stretches: list[Span]
    """Those of its sentence, its own among them."""
    sentence: Span
    previous: Span | None
    following: list[Span]

    @property
    def words(self) -> str:
        return self.at(self.span)

    @property
    def before(self) -> list[Span]:
        return self._with_substance([span for span in self.stretches if span[1] <= self.span[0]])

    @property
    def after(self) -> list[Span]:
        return self._with_substance([span for span in self.stretches if span[0] >= self.span[1]])

    @property
    def ends_its_message(self) -> bool:
        return not (self.after or self._with_substance(self.following))

    def at(self, span: Span | None) -> str:
        return self.text[span[0] : span[1]] if span else ""

    def _with_substance(self, spans: list[Span]) -> list[Span]:
        return [span for span in spans if not self.language.padding.fullmatch(self.at(span))]


def plain(text: str) -> str:
    """In lower case, without accents and with quotations hidden. Every character keeps its place."""
    hidden = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)
    return hidden.lower() if hidden.isascii() else "".join(map(_plain_character, hidden))


def _plain_character(character: str) -> str:
    if character in "’…":
        return character.replace("’", "'")
    return unicodedata.normalize("NFKD" if character < "\u0250" else "NFKC", character)[0].lower()[0]


def clauses(text: str, spans: list[Span], within: Span, language: Language) -> Iterator[Clause]:
    """Those that reach into `within`. `spans` are the sentences of the text."""
    for number, sentence in enumerate(spans):
        if not (_overlap(sentence, within) and language.hint.are_in(text[slice(*sentence)])):
            continue
        stretches = _stretches(text, sentence, language)
        for span in (each for each in stretches if _overlap(each, within)):
            forms = ((verb, form.fullmatch(text, *span)) for verb, form in language.commands)
            if found := next(((verb, match["what"].strip(" ,、")) for verb, match in forms if match), None):
                previous, following = spans[number - 1] if number else None, spans[number + 1 :]
                yield Clause(language, found[0], text, span, found[1], stretches, sentence, previous, following)


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _stretches(text: str, sentence: Span, language: Language) -> list[Span]:
    """A joining word stays with what follows it."""
    edges = {at for pause in _PAUSE.finditer(text, *sentence) for at in pause.span()}
    edges.update(joint.start() for joint in language.joint.pattern.finditer(text, *sentence))
    found = (_WORDS.search(text, start, end) for start, end in pairwise(sorted({*sentence, *edges})))
    return [words.span() for words in found if words]
