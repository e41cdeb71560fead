import pytest

from steadfact_core.recall.messages import passages
from tests.unit.recall.chat import message


def test_a_short_message_is_one_passage_with_its_speaker():
    assert passages(message(0, "Hello!  I keep\nbees.", name="Ann")) == ["Ann: Hello! I keep bees."]


@pytest.mark.parametrize("piece", ["I keep bees. ", "no full stop ", "我养蜜蜂。", "蜂", "x", "🐝"])
def test_the_passages_of_a_long_message_are_short_and_hold_all_of_it(piece):
    content = piece * (100_000 // len(piece))
    found = passages(message(0, content))
    assert max(len(passage.encode()) for passage in found) <= 400
    assert "".join(found).replace(" ", "") == content.replace(" ", "")


def test_forgotten_characters_are_not_embedded():
    assert passages(message(0, "Hi. \0\0\0\0 Bye.")) == ["Hi. Bye."]
    assert passages(message(0, "\0\0\0 ", name="Ann")) == []
