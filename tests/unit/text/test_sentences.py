import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadfact_core.text.sentences import MAX_SENTENCE, sentences


def cut(text):
    return [text[start:end] for start, end in sentences(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "I keep bees. |Do you? |Great!",
        "i keep bees. |they sting",
        "Dr. Okafor is my dentist. |I see her at 9 a.m. on Mondays.",
        "I get up at 6 a.m. |My wife sleeps in.",
        "I moved to the U.S. in 2019. |I like fruit, e.g. Bramley apples.",
        "I read J. K. Rowling. |I take vitamin D. |It helps.",
        "I use Python 3.11 and Node.js. |It costs $4.50.",
        "See https://example.com/a.b?x=1. |Write to kim.lee@example.org. |Thanks.",
        "I said no. |Then I left flat no. 5 for good.",
        "Well... maybe not. |Hmm... |I agree.",
        'She said "I am ill. I live in Rome." |I believed her.',
        '"Really?" she asked.',
        "I live in Leeds.|I have a cat.",
        "我住在杭州。|你呢？|太好了！",
        "他说：“我病了。我在罗马。”|我信了。",
        "我喜欢《你好！李焕英》这部电影。",
        "我用Python 3.11.0写代码.|你呢?|好的",
    ],
)
def test_a_sentence_ends_at_its_stop_and_nowhere_else(marked):
    assert cut(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_lines_are_sentences_without_their_bullets():
    text = "About me:\r\n- vegan\n  * two cats\n1. I cycle\n2、我住杭州\n• tall\n---\n-5 is my record"
    assert cut(text) == ["About me:", "vegan", "two cats", "I cycle", "我住杭州", "tall", "-5 is my record"]


def test_forgotten_text_is_a_boundary():
    assert cut("I keep bees \0\0\0 and I cycle.\0") == ["I keep bees", "and I cycle."]


def test_a_run_on_is_cut_between_clauses():
    parts = cut("we walked along the river for a while and i saw a heron " * 20)
    assert len(parts) > 2
    assert all(part.startswith("and i saw") for part in parts[1:])


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*'.!?。，"“”\0\n -', "I ", "我", "Dr", "x" * 150, " " * 150]), max_size=40).map("".join)
)
def test_spans_are_ordered_trimmed_short_and_lose_no_letter(text):
    spans, parts = sentences(text), cut(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(part == part.strip() and "\0" not in part and 0 < len(part) <= MAX_SENTENCE for part in parts)
    assert [*filter(str.isalpha, "".join(parts))] == [*filter(str.isalpha, text)]
