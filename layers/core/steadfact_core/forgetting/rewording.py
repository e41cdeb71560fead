"""A version goes with the words that it is made of. If it has other words to stand on, it lives on in those."""

from collections.abc import Sequence

from msgspec.structs import replace

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.memories import ANSWERS, Version
from steadfact_core.domain.records.messages import Source
from steadfact_core.domain.records.tombstones import Tombstone
from steadfact_core.spans import BLANK
from steadfact_core.text import dates
from steadfact_core.text.terms import content_terms
from steadfact_core.text.words import words

_ASSENT = frozenset(
    content_terms("always never every time right exactly correct good great fine 以后 总是 都 好 行 要")
)


def quote(state: State, source: Source) -> str:
    message = state.messages.get(source.message_id)
    return message.content[source.start : source.end].replace(BLANK, "") if message else ""


def says_something(text: str) -> bool:
    """ "She has diabetes." does. "Yes, always do that." says nothing without the turn that it answered."""
    return any(word.term not in _ASSENT for word in words(text))


def loses_words(version: Version, cut: Tombstone) -> bool:
    return cut.reaches(version.quoted) or _loses_its_own_words(version, cut)


def loses_its_subject(version: Version, staying: Sequence[Version], title: str | None) -> bool:
    """A subject is words of an earlier version, so it goes when no version that stays has them for its own."""
    lenders = [title or "", *(each.text for each in staying if not each.subject)]
    return version.subject is not None and not any(version.subject in text for text in lenders)


def heir(state: State, version: Version, cut: Tombstone) -> Version | None:
    """The version in its own words alone, or else in those of another message that stated it."""
    sources = tuple(source for source in version.sources if not cut.reaches(source))
    own_first = sorted(sources, key=lambda source: source.message_id != version.worded_by)
    if not (source := next((each for each in own_first if says_something(quote(state, each))), None)):
        return _in_its_own_words(state, replace(version, sources=sources), cut)
    text = _dated(state, source)
    return replace(
        version, text=text, sources=sources, worded_by=source.message_id, quoted=None, vector=None, subject=None
    )


def _in_its_own_words(state: State, version: Version, cut: Tombstone) -> Version | None:
    """Once its message has expired, its text is the only copy of its own words."""
    if version.worded_by not in version.message_ids or version.worded_by in state.messages:
        return None
    text, quoted = version.text.removeprefix(version.subject or "").lstrip(":： "), version.quoted
    if quoted and cut.reaches(quoted):
        rest = text[quoted.end - quoted.start :]
        is_separable = rest.startswith(ANSWERS)  # not when a chat model has worked the two into one sentence
        if not is_separable or not says_something(rest):
            return None
        text, quoted = rest.removeprefix(ANSWERS), None
    return replace(version, text=text, quoted=quoted, vector=None, subject=None)


def _loses_its_own_words(version: Version, cut: Tombstone) -> bool:
    return any(cut.reaches(source) for source in version.sources if source.message_id == version.worded_by)


def _dated(state: State, source: Source) -> str:
    """With "yesterday" counted from the day on which these words were said."""
    message, text = state.messages[source.message_id], quote(state, source)
    return dates.annotate(text, dates.resolve(text, message.local_time))
