import pytest

from steadfact_core.recall.messages import passages
from tests.unit.recall.chat import message


def test_each_sentence_is_a_passage_and_scraps_join_a_neighbour():
    said = "Hello!  I keep bees behind\nthe old barn. My sister sells the honey in town. Fun!"
    assert passages(message(0, said)) == [
        "Hello! I keep bees behind the old barn.",
        "My sister sells the honey in town. Fun!",
    ]


@pytest.mark.parametrize("piece", ["I keep bees. ", "no full stop ", "我养蜜蜂。", "蜂", "x", "🐝"])
def test_the_passages_of_a_long_message_are_short_and_hold_all_of_it(piece):
    content = piece * (100_000 // len(piece))
    found = passages(message(0, content))
    assert max(len(passage.encode()) for passage in found) <= 400
    assert "".join(found).replace(" ", "") == content.replace(" ", "")


def test_forgotten_characters_are_not_embedded():
    assert passages(message(0, "Hi. \0\0\0\0 Bye.")) == ["Hi. Bye."]
    assert passages(message(0, "\0\0\0 ", name="Ann")) == []
