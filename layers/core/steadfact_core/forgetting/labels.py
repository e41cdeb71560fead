"""Finds the tags and the entries of metadata that tell what is being forgotten."""

import re
from collections import defaultdict
from collections.abc import Container

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.messages import Labels
from steadfact_core.forgetting.echoes import Facts
from steadfact_core.forgetting.gists import Gists, Nearness
from steadfact_core.text.words import UNSPACED

_PROSE = re.compile(rf"[^\W\d_] [^\W\d_]|[{UNSPACED}]{{2}}")
"""A note, as against an id, a date or a category by which the application files things."""


def find_labels(state: State, facts: Facts) -> dict[str, frozenset[bytes]]:
    """For each message and memory, the digests of the entries that it is to lose.

    What was sent with the fact loses entries that share a word with it, and notes that came with nothing else, since
    "HIV positive" need share no word with what it annotates. Anything else loses only a note that repeats it.
    """
    requests = {(message.revision, message.labels) for message in map(state.messages.__getitem__, facts.spoken_in)}
    beside: defaultdict[Labels, list[str]] = defaultdict(list)
    apart: defaultdict[Labels, list[str]] = defaultdict(list)
    for message in state.messages.values():
        (beside if (message.revision, message.labels) in requests else apart)[message.labels].append(message.id)
    usual = {digest for labels in apart for digest in labels.entries()}

    going: dict[str, frozenset[bytes]] = {}
    for labels, message_ids in beside.items():
        going |= dict.fromkeys(message_ids, _sent_with_it(labels, facts.gists, usual))
    for labels, message_ids in apart.items():
        going |= dict.fromkeys(message_ids, _repeating_it(labels, facts.gists))
    for memory in state.memories.values():
        # It took its labels from its messages, and earlier commits hold those that it has since changed.
        inherited = (going.get(each, ()) for version in memory.versions for each in version.message_ids)
        going[memory.id] = _repeating_it(memory.profile.labels, facts.gists).union(*inherited)
    return {holder: entries for holder, entries in going.items() if entries}


def _sent_with_it(labels: Labels, gists: Gists, usual: Container[bytes]) -> frozenset[bytes]:
    return frozenset(
        digest
        for digest, text in labels.entries().items()
        if gists.cuts(text, Nearness.BESIDE) or (_PROSE.search(text) and digest not in usual)
    )


def _repeating_it(labels: Labels, gists: Gists) -> frozenset[bytes]:
    notes = {digest: text for digest, text in labels.entries().items() if _PROSE.search(text)}
    return frozenset(digest for digest, text in notes.items() if gists.cuts(text, Nearness.LATER))
