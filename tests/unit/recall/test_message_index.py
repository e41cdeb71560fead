from unittest.mock import patch
from zlib import crc32

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.records.messages import Labels
from steadfact_core.recall.messages import MessageIndex, postings
from steadfact_core.recall.vectors import pack
from tests.unit.recall.chat import DIMENSIONS, Chat, message, search

VECTORS = np.random.default_rng(0).normal(size=(8, DIMENSIONS)).astype(np.float32) / DIMENSIONS**0.5
FIELDS = st.fixed_dictionaries(
    {
        "content": st.lists(st.sampled_from(["tea", "oboe?", "书法", "the", "Ann.", "\0"]), max_size=5).map(" ".join),
        "conversation_id": st.sampled_from("abc"),
        "name": st.sampled_from([None, "Ann", "Bo"]),
        "labels": st.sampled_from([Labels(), Labels(tags=("t",)), Labels("bot", "agent")]),
    }
)
STEPS = st.tuples(
    st.sampled_from(["add", "add", "replace", "embed", "embed", "remove", "search", "reload"]),
    st.integers(0, 7),
    FIELDS,
)


def answers(index):
    return [
        search(index, query, vector, where=where)
        for query, vector in (("tea oboe", VECTORS[0]), ("Ann 书法", None))
        for where in (Filter(), Filter(asker="bot"), Filter(tags=frozenset("t")))
    ]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(steps=st.lists(STEPS, min_size=8, max_size=40))
@patch.object(postings, "_MOST_RECENT", 6)
def test_an_index_grown_step_by_step_equals_a_fresh_one(steps):
    grown, positions, messages, vectors = MessageIndex(DIMENSIONS), [], {}, {}
    for step, number, fields in steps:
        if step == "add" or not positions:
            positions.append(max(positions, default=0) + number + 1)
            step, number = "replace", -1
        position = positions[number % len(positions)]
        if step == "replace":
            messages[position] = message(position, **fields)
            vectors.pop(position, None)
            grown.put(messages[position])
        elif step == "embed":
            vectors[position] = pack(VECTORS[number : number + number % 3])
            grown.embed(position, vectors[position])
        elif step == "remove":
            messages.pop(position, None)
            grown.remove(position)
        elif step == "search":
            answers(grown)
        else:
            grown, positions = MessageIndex.from_bytes(grown.to_bytes()), sorted(messages)

    fresh = MessageIndex(DIMENSIONS)
    fresh.put_many(messages.values())
    for position, packed in vectors.items():
        fresh.embed(position, packed)
    assert answers(grown) == answers(fresh) == answers(MessageIndex.from_bytes(grown.to_bytes()))
    assert grown.to_bytes() == fresh.to_bytes()


def test_the_bytes_keep_nothing_of_a_removed_message():
    secret = {"conversation_id": "clinic", "name": "Zed", "labels": Labels(tags=("illness",))}
    index = Chat("I like tea.", ("I play the oboe.", secret)).index
    index.embed(1, pack(VECTORS[:1]))
    assert pack(VECTORS[:1]) in index.to_bytes()
    index.remove(1)
    assert index.to_bytes() == Chat("I like tea.").index.to_bytes()


def test_a_change_to_the_stored_bytes_needs_a_new_format_number():
    index = Chat(("I bought 2 oboes in Paris yesterday. Do you play?", {"name": "Ann"}), "我每周练习书法。").index
    index.embed(0, pack(np.eye(1, DIMENSIONS, dtype=np.float32)))
    stored = index.to_bytes()
    assert (msgspec.msgpack.decode(stored)[0], crc32(stored)) == (1, 2731763611)


def test_bytes_of_another_format_are_refused():
    stored = Chat("tea").index.to_bytes()
    with pytest.raises(ValueError, match="format 99"):
        MessageIndex.from_bytes(msgspec.msgpack.encode([99, *msgspec.msgpack.decode(stored)[1:]]))
    with pytest.raises(ValueError, match="not a message index"):
        MessageIndex.from_bytes(stored[:-3])


def test_refused_vectors_leave_the_old_ones():
    chat = Chat("tea")
    chat.index.embed(0, pack(VECTORS[:1]))
    with pytest.raises(ValueError, match="dimensions"):
        chat.index.embed(0, pack(VECTORS[:1, :8]))
    assert chat.ids("coffee", VECTORS[0]) == ["m0"]


def test_a_new_position_must_be_the_highest():
    index = MessageIndex(DIMENSIONS)
    index.put(message(5, "tea"))
    with pytest.raises(ValueError, match="position 3"):
        index.put(message(3, "oboe"))


def test_the_nearest_visible_vector_is_found_among_more_than_are_measured():
    hidden = {"labels": Labels("bot", "agent")}
    chat = Chat(
        *[("note", {"conversation_id": str(number)} | (hidden if number % 2 else {})) for number in range(3000)]
    )
    vectors = np.random.default_rng(1).normal(size=(3000, DIMENSIONS)).astype(np.float32) / DIMENSIONS**0.5
    query = vectors[14] + vectors[16] / 2
    vectors[1::2] = query
    for position, vector in enumerate(vectors):
        chat.index.embed(position, pack(vector[None]))
    assert chat.ids("unheard", query)[0] == "m14"
