"""What the words settle where a judge goes wrong: it may be sure that "my address" names "my email address"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from steadfact_core.domain.records.memories import Memory, Version
from steadfact_core.text.commands import Command, tells_of_the_past
from steadfact_core.text.terms import content_terms, fold
from steadfact_core.text.words import Sort, whole_words

_ADDRESS = re.compile(r"address?|direccion|adresse|endereco|morada|indirizzo|地址|住址|住所|주소")
_ELECTRONIC = re.compile(r"\w@\w|mail|correo|courriel|\b(?:ip|mac|web|wallet)\b|https?:|邮[箱件]|网址|メール|메일")
_SAME_THING = frozenset(content_terms("home current new full main own real exact postal street 家庭 家里 现在 新"))


def is_of_another_kind(request: str, text: str) -> bool:
    asked, said = fold(request), fold(text)
    return bool(_ADDRESS.search(asked)) and bool(_ELECTRONIC.search(said)) != bool(_ELECTRONIC.search(asked))


def is_spelt_out(what: str, text: str) -> bool:
    """Whether the memory is only the words that were asked for and their value: "My email address is …"."""
    asked, said = {word.term for word in whole_words(what)}, whole_words(text)
    name = {word.term for word in said if word.sort is not Sort.CODE}
    has_a_value = any(word.sort is Sort.CODE for word in said)
    return has_a_value and bool(asked) and asked <= name and all(map(_ADDRESS.fullmatch, name - asked))


def beyond_doubt(command: Command, named: Sequence[Memory]) -> list[Memory]:
    """Of "my number" and "my work number", the first. Of "my work number" and "my mobile number", neither."""
    memories = [each for each in named if not is_of_another_kind(command.what, each.current.text)]
    asked = [word.term for word in whole_words(command.what)]
    if command.is_broad or len(memories) < 2 or not asked:
        return memories
    narrower = {each.id for each in memories if _narrows(asked, each.current.text)}
    rest = [each for each in memories if each.id not in narrower]
    is_one_exact = any(word.term == asked[-1] for each in rest for word in whole_words(each.current.text))
    return rest if is_one_exact or not narrower else []


def meant_versions(command: Command, versions: Sequence[Version]) -> list[Version]:
    """ "My old address" is never the present one."""
    if not command.is_about_the_past:
        return list(versions)
    over = [version for version in versions if version.status == "superseded"]
    return over or [version for version in versions if tells_of_the_past(version.text)]


def _narrows(asked: Sequence[str], text: str) -> bool:
    return any(
        word.term == asked[-1] and word.start - before.end <= 1 and before.term not in {*asked, *_SAME_THING}
        for before, word in pairwise(whole_words(text))
    )
