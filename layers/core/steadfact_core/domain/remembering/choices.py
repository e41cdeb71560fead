"""Which of a keyed memory's choices a version states."""

import re
from collections.abc import Sequence

# What stands just before or after a choice that is mentioned only to be turned down.
_DENIED = (
    r"(?:\b(?:not|no|never|stop(?:ped)?|drop|avoid|hate|dislike|without|instead of|rather than|over)\b|n[’']t\b"
    r"|不|别|停|取代|代替|替代)(?:(?!\b(?:but|only)\b|而|了)[^,.;!?，。；！？]){0,40}$"
)
_LEFT = (
    r"(?:\breplace\b|\b(?:switch|mov|chang|away)\w*(?: \w+)? from\b|从(?!现在|今|此|明|下))"
    r"(?:(?!\b(?:with|to|by)\b|[改换])[^,.;!?，。；！？]){0,40}$"
)
_BEFORE = re.compile(f"{_DENIED}|{_LEFT}")
_AFTER = re.compile(
    r"\s*(?:就?不[要用行]|别用|就算了|[改换][成为]|(?:is|are) (?:out|no|not)\b|(?:is|are|does|do|wo)n[’']t\b)"
)


def stated_choice(text: str, choices: Sequence[str]) -> str | None:
    """None unless exactly one choice is named and not turned down: a dropdown must never show a guess."""
    rest = text.casefold()
    chosen = []
    for choice in sorted(choices, key=len, reverse=True):  # "dark blue" before "blue"
        mention = re.compile(rf"(?<![a-z0-9]){re.escape(choice.casefold())}(?:s|ed|ing)?(?![a-z0-9])")
        if any(not _is_turned_down(rest, *found.span()) for found in mention.finditer(rest)):
            chosen.append(choice)
        rest = mention.sub("…", rest)
    return chosen[0] if len(chosen) == 1 else None


def _is_turned_down(text: str, start: int, end: int) -> bool:
    return bool(_BEFORE.search(text, max(0, start - 80), start) or _AFTER.match(text, end))
