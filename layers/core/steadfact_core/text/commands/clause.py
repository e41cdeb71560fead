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
    r"(?<!\d),(?! ?dass | ?(?:(?:an|auf|bei|fur|in|mit|seit|von|zu) )?(?:was"
    r"|wo\w{0,3}|wie(?:viel)?|we[rnm]|wann|welche\w?)"
    r" (?:\w+ ){0,2}(?:ich|du|sie|mein|wir|unser))"
    r"|(?<=\d),(?!\d)|[;()—–]|:(?!\d)"
    r"|(?<![はをも])、|\s-+\s|\.{2,}|…|(?<=[\u4e00-\u9fff])(?<![这那][条句]) (?=[\u4e00-\u9fff])"
    r"|[~〜\u2600-\u27bf\U0001f300-\U0001faff]"
)
_SENTENCES_BACK = 3
_WORDS = re.compile(r"\w(?:.*\w)?")


@dataclass(frozen=True)
class Clause:
    language: Language
    verb: Verb
    text: str
    """The whole message, as `plain` gives it and as the language spells it."""
    span: Span
    object: Span
    stretches: list[Span]
    """Those of its sentence, its own among them."""
    sentence: Span
    earlier: list[Span]
    following: list[Span]

    @property
    def words(self) -> str:
        return self.at(self.span)

    @property
    def what(self) -> str:
        return self.at(self.object).strip(" ,、")

    @property
    def previous(self) -> Span | None:
        return self.earlier[-1] if self.earlier else None

    @property
    def before(self) -> list[Span]:
        return self._with_substance([span for span in self.stretches if span[1] <= self.span[0]])

    @property
    def after(self) -> list[Span]:
        return self._with_substance([span for span in self.stretches if span[0] >= self.span[1]])

    @property
    def ends_its_message(self) -> bool:
        return not (self.after or self._with_substance(self.following))

    @property
    def lead_up(self) -> Iterator[list[Span]]:
        """The stretches before it, by sentence, nearest first."""
        earlier = (_stretches(self.text, each, self.language) for each in reversed(self.earlier[-_SENTENCES_BACK:]))
        return filter(None, (self.before, *map(self._with_substance, earlier)))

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


def clauses(text: str, spans: list[Span], language: Language) -> Iterator[Clause]:
    """`spans` are the sentences of the text."""
    text = text.translate(language.spelling) if language.spelling else text
    for number, sentence in enumerate(spans):
        if not language.hint.are_in(text[slice(*sentence)]):
            continue
        stretches = _stretches(text, sentence, language)
        for at, stretch in enumerate(stretches):
            if found := _command_in(text, stretch, language):
                verb, match = found
                run_up = [words.span() for words in [_WORDS.search(text, stretch[0], match.start())] if words]
                parted = [*stretches[:at], *run_up, match.span(), *stretches[at + 1 :]]
                around = sentence, spans[:number], spans[number + 1 :]
                yield Clause(language, verb, text, match.span(), match.span("what"), parted, *around)


def _command_in(text: str, stretch: Span, language: Language) -> tuple[Verb, re.Match[str]] | None:
    if not language.hint.are_in(text[slice(*stretch)]):
        return None
    starts = (stretch[0], *_run_ons(text, stretch, language))
    tried = ((verb, form.fullmatch(text, start, stretch[1])) for start in starts for verb, form in language.commands)
    return next(((verb, match) for verb, match in tried if match), None)


def _run_ons(text: str, stretch: Span, language: Language) -> list[int]:
    """Where a command may begin unannounced. Not at any verb: "My kids forget my birthday" has one."""
    starts = {found.start() for found in language.opener.pattern.finditer(text, *stretch)}
    starts.update(found.end() + 1 for found in language.ending.pattern.finditer(text, *stretch))
    return [
        at for at in sorted(starts) if at < stretch[1] and not language.governor.are_in(text[stretch[0] : at].strip())
    ]


def _stretches(text: str, sentence: Span, language: Language) -> list[Span]:
    """A joining word stays with what follows it."""
    edges = {at for pause in _PAUSE.finditer(text, *sentence) for at in pause.span()}
    edges.update(joint.start() for joint in language.joint.pattern.finditer(text, *sentence))
    found = (_WORDS.search(text, start, end) for start, end in pairwise(sorted({*sentence, *edges})))
    return [words.span() for words in found if words]
