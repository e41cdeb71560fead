"""What the manual's sentences name must exist: links, commands and their options, and environment variables."""

import re
import shlex
from itertools import pairwise

import pytest

from steadfact.local.bundle import ROOT
from steadfact_core.settings import Settings
from tests.manual.pages import PAGES, inline, tokens
from tests.manual.stand_ins import STAND_INS, is_a_command

each_page = pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)


def anchors(page):
    headings = (title.content for token, title in pairwise(tokens(page)) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    links = [each.attrs["href"] for each in inline(page, "link_open")] + [
        each.attrs["src"] for each in inline(page, "image")
    ]
    for path, _, anchor in (link.partition("#") for link in links if "://" not in link):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@each_page
def test_commands_in_sentences_exist(page):
    for code in inline(page, "code_inline"):
        if found := re.fullmatch(r"(?:\.venv/bin/)?(steadfact|make|pip|python -m) (.+)", code.content):
            check = is_a_command if found[1] == "steadfact" else STAND_INS[found[1]].check
            check(shlex.split(found[2]))


def test_every_variable_is_read():
    source = "".join(path.read_text() for top in ("tools/steadfact", "layers") for path in (ROOT / top).rglob("*.py"))
    read = set(re.findall(r"STEADFACT_\w+", source)) | {f"STEADFACT_{name.upper()}" for name in Settings.model_fields}
    assert {name for page in PAGES for name in re.findall(r"STEADFACT_\w+", page.read_text())} <= read
