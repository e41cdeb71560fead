"""The manual's pages, and the code in them."""

from typing import NamedTuple

from markdown_it import MarkdownIt

from steadfact.local.bundle import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "tools/typescript/README.md"]
_LANGUAGES = {"py": "python", "bash": "sh", "shell": "sh", "typescript": "ts"}


class Sample(NamedTuple):
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def samples(language=None):
    found = [
        Sample(str(page.relative_to(ROOT)), token.map[0] + 1, _LANGUAGES.get(token.info, token.info), token.content)
        for page in PAGES
        for token in tokens(page)
        if token.type in ("fence", "code_block")
    ]
    return [each for each in found if language in (None, each.language)]


def inline(page, kind):
    return [child for token in tokens(page) for child in token.children or () if child.type == kind]
