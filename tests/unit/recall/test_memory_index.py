from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steadfact_core.domain.records.memories import Memory, Profile, Version
from steadfact_core.recall.memories import MemoryIndex, Probe
from tests.support.fakes import WordEncoder

NOW = datetime(2025, 1, 1, tzinfo=UTC)
TEXTS = ["green tea", "black tea at four", "tram to work", "work at four"]


def memory(id, *texts):
    versions = tuple(Version(n, text, "active", "new", NOW, None, NOW, "chat") for n, text in enumerate(texts, 1))
    return Memory(Profile(id, "fact"), 1, versions)


def scores(index):
    [probe] = Probe.of(["tea at work"], WordEncoder())
    return {memory.id: likeness.score for memory, likeness in index.rank(probe, lambda _: True, 10)}


@given(st.lists(st.tuples(st.sampled_from("abc"), st.lists(st.sampled_from(TEXTS), max_size=3)), max_size=8))
def test_an_index_that_follows_changes_ranks_as_a_new_one_does_and_leaves_the_earlier_alone(changes):
    memories, index = {}, MemoryIndex(WordEncoder())
    for id, texts in changes:
        memories = {key: each for key, each in (memories | {id: memory(id, *texts)}).items() if each.versions}
        earlier, before = index, scores(index)
        index = earlier.following(memories)

        assert scores(index) == pytest.approx(scores(MemoryIndex(WordEncoder()).following(memories)), abs=1e-5)
        assert (index.memories, scores(earlier)) == (memories, before)


def test_only_what_has_changed_is_read():
    encoder, memories, read = WordEncoder(), {"a": memory("a", "green tea")}, []
    index = MemoryIndex(encoder).following(memories)
    encoder.encode = lambda texts: read.extend(texts) or WordEncoder().encode(texts)

    assert index.following(dict(memories)) is index
    index.following({"a": memory("a", "green tea", "black tea"), "b": memory("b", "tram")})
    assert read == ["black tea", "tram"]
