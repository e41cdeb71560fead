from datetime import timedelta

import numpy as np
import pytest

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.records.messages import Labels
from steadfact_core.recall.vectors import pack
from tests.unit.recall.chat import DIMENSIONS, NOW, Chat

AXES = np.eye(DIMENSIONS, dtype=np.float32)
ASSISTANT = {"role": "assistant"}
LAST_YEAR = NOW - timedelta(days=365)


def apart(*texts, **fields):
    """Turns that are not each other's neighbours."""
    return [(text, {"conversation_id": text, **fields}) for text in texts]


@pytest.mark.parametrize("query", ["", "?!", "oboe", "\0"])
def test_a_query_that_nothing_is_tied_to_finds_nothing(query):
    assert Chat("I grow tomatoes.", "").search(query) == Chat().search(query, AXES[0]) == []


def test_a_message_that_alone_matches_outranks_its_neighbours():
    chat = Chat("Hello.", ("Do you grow tomatoes?", ASSISTANT), "Yes, I have had 12 plants in Leeds since last year.")
    assert chat.ids("When did I start on tomatoes?")[:2] == ["m1", "m2"]


def test_a_message_that_alone_is_near_in_meaning_outranks_its_neighbours():
    chat = Chat("Hello.", "Seen my greyhound?", "Lunch is ready: soup, bread, cheese, olives and a fine ripe melon.")
    for position in range(3):
        chat.index.embed(position, pack(AXES[position : position + 1]))
    assert chat.ids("pets", 0.4 * AXES[1] + 0.9 * AXES[9])[0] == "m1"


def test_an_answer_is_found_by_the_words_of_its_question():
    chat = Chat("Nice day.", ("Which camera do you have?", ASSISTANT), "A Fujifilm.", *apart("I have a cold."))
    assert set(chat.ids("my camera", limit=2)) == {"m1", "m2"}


def test_turns_of_another_conversation_are_not_neighbours():
    assert set(Chat("Which camera?", *apart("Lunch is ready."), "A Fujifilm.").ids("camera")) == {"m0", "m2"}


@pytest.mark.parametrize("query", ["书法", "青禾馆", "我在哪里练书法？"])
def test_chinese_is_found_by_its_words(query):
    assert Chat("我在看法律方面的书。", "我每周三晚上在青禾馆练习书法。", "图书馆很安静。").ids(query)[0] == "m1"


def test_a_word_finds_its_family_but_itself_first():
    assert Chat(*apart("My injury hurts.", "I was injured.", "I was late.")).ids("injury") == ["m0", "m1"]


def test_codes_that_begin_alike_are_not_a_family():
    assert Chat(*apart("Ticket ab12345", "Ticket ab12399")).ids("ab12345") == ["m0"]


def test_a_message_of_function_words_is_found():
    assert Chat(*apart("The Who", "The Kinks")).ids("the who") == ["m0"]


def test_a_long_message_is_found_by_its_last_sentence_and_its_last_vector():
    chat = Chat(*apart("Filler goes here. " * 5500 + "The key is under the gnome.", "I lost a key.", "Hello."))
    assert chat.ids("gnome key")[0] == "m0"
    chat.index.embed(0, pack(AXES[:40]))
    chat.index.embed(2, pack(AXES[50:51]))
    assert chat.ids("garden ornament", AXES[39])[0] == "m0"


@pytest.mark.parametrize(
    ("query", "wanted", "other"),
    [
        ("What tea does Ann like?", {"name": "Ann Lee"}, {"name": "Bo"}),
        ("林悦喜欢什么 tea？", {"name": "林悦"}, {"name": "周航"}),
        ("What tea do I like?", {}, ASSISTANT),
        ("What tea did you recommend?", ASSISTANT, {}),
        ("My tea for travel", {}, {"name": "Travel Agent", **ASSISTANT}),
        ("tea in March 2024", {"chat_time": LAST_YEAR}, {}),
        ("tea on 11 March 2025", {"utc_offset": -13 * 60}, {}),
    ],
)
def test_the_speaker_or_date_that_a_query_names_comes_first(query, wanted, other):
    assert Chat(("Green tea.", wanted), ("Green tea.", {"conversation_id": "d", **other})).ids(query) == ["m0", "m1"]


def test_a_date_alone_finds_that_days_messages():
    chat = Chat(*apart("Bees.", chat_time=NOW - timedelta(days=1)), *apart("Oboes.", chat_time=LAST_YEAR))
    assert chat.ids("What did we discuss yesterday?") == ["m0"]


def test_of_two_equals_the_later_leads_unless_the_other_is_in_this_conversation():
    chat = Chat(("Green tea.", {"conversation_id": "new"}), ("Green tea.", {"chat_time": LAST_YEAR}))
    assert chat.ids("tea") == ["m0", "m1"]
    assert chat.ids("tea", conversation_id="c") == ["m1", "m0"]


@pytest.mark.parametrize(
    ("fields", "where"),
    [
        ({"labels": Labels(tags=("work", "x"))}, Filter(tags=frozenset({"work"}))),
        ({"labels": Labels(metadata='{"n": 1}')}, Filter(metadata={"n": 1})),
        ({"labels": Labels("bot")}, Filter(agent_id="bot")),
        ({"conversation_id": "d"}, Filter(conversation_id="d")),
        ({"chat_time": LAST_YEAR}, Filter(until=LAST_YEAR)),
        ({"chat_time": NOW + timedelta(microseconds=1)}, Filter(since=NOW + timedelta(microseconds=1))),
    ],
)
def test_filters_apply_before_the_limit(fields, where):
    chat = Chat(("Teams drink a little tea.", fields), *["Green tea."] * 300)
    assert chat.ids("green tea", limit=1, where=where) == chat.ids("green tea", where=where) == ["m0"]
    assert Chat().search("tea", where=where) == []


def test_a_private_message_changes_nothing_that_others_see():
    def seen(secret, name, vector, asker):
        chat = Chat("I like tea.", (secret, {"name": name, "labels": Labels("bot", "agent")}), "Yes, an oboe.")
        for position, axis in enumerate((0, vector, 2)):
            chat.index.embed(position, pack(AXES[axis : axis + 1]))
        return chat.search("Zed oboe diagnosis", AXES[5], where=Filter(asker=asker))

    telling, dull = ("Is the diagnosis an oboe allergy?", "Zed", 5), ("Hm.", "Bo", 6)
    for asker in (None, "other"):
        assert seen(*telling, asker) == seen(*dull, asker) != []
    assert seen(*telling, "bot")[0].id == "m1"


def test_scores_fall_and_are_low_when_nothing_is_related():
    chat = Chat("I grow tomatoes.", "I commute by tram.")
    chat.index.embed(0, pack(AXES[:1]))
    chat.index.embed(1, pack(AXES[1:2]))
    first, second = chat.search("tomatoes", 0.6 * AXES[0] + 0.8 * AXES[9])
    assert 1 > first.score > 0.8 > 0.5 > second.score > 0
    assert first.signals["keywords"] > 0
    assert "keywords" not in second.signals
    assert chat.search("tungsten", AXES[9])[0].score < 0.1


def test_a_limit_beyond_the_shortlist_is_met():
    assert len(Chat(*["tea"] * 300).search("tea", limit=200)) == 200


class Reranker:
    def __init__(self):
        self.read = []

    def score(self, query, texts):
        self.read += texts
        return np.array([8.0 if "oolong" in text else -11.0 for text in texts], np.float32)


def test_the_reranker_reorders_and_reads_a_long_message_where_it_matches():
    chat = Chat(*apart("Filler goes here. " * 100 + "My tea is oolong.", "Green tea, green tea."))
    assert chat.ids("green tea") == ["m1", "m0"]
    assert chat.ids("green tea", reranker=Reranker()) == ["m0", "m1"]


def test_the_reranker_never_reads_chinese():
    chat, reranker = Chat(*apart("我喜欢 tea", "Some tea.")), Reranker()
    assert chat.search("喜欢 tea", reranker=reranker) == chat.search("喜欢 tea")
    assert set(chat.ids("tea", reranker=reranker)) == {"m0", "m1"}
    assert reranker.read == ["Some tea."]


@pytest.mark.parametrize(("others", "first"), [({}, "m1"), (ASSISTANT, "m0")])
def test_meaning_counts_for_more_among_notes_than_in_a_chat(others, first):
    chat = Chat(*apart("The boiler manual is lost.", "The heating was mended."), *apart("Hello.", **others))
    for position in range(3):
        chat.index.embed(position, pack(AXES[position : position + 1]))
    assert chat.ids("boiler", 0.6 * AXES[1] + 0.8 * AXES[9])[0] == first
