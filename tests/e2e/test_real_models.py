"""The real models and the shipped weights, on sentences that are in no training file."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from steadfact_judge.embedded import EmbeddedJudge
from steadfact_judge.judge import Fact, JudgeError
from steadfact_judge.reader import Turn
from steadfact_models import Encoder, ModelStore, Reranker
from steadfact_models.prepare import prepare


@pytest.fixture(scope="module")
def store():
    store = ModelStore()
    prepare(store)
    return store


@pytest.fixture(scope="module")
def encoder(store):
    return Encoder(store)


@pytest.fixture(scope="module")
def judge(store):
    return EmbeddedJudge(store)


def test_a_translation_is_nearer_than_another_topic(encoder):
    english, chinese, other = encoder.encode(["My cat is ill.", "我的猫生病了。", "The invoice is overdue."])

    assert np.linalg.norm(english) == pytest.approx(1)
    assert english @ chinese > 0.8
    assert english @ other < 0.3


def test_a_vector_does_not_depend_on_its_batch_or_thread(encoder):
    texts = ["Where do my reports go?", "", "周报发到哪里？" * 3, "word " * 5000]
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(encoder.encode, ([text] for text in texts))))

    assert (alone * encoder.encode(texts)).sum(axis=1).min() > 0.999


def test_the_reranker_puts_the_answer_above_the_topic(store):
    texts = ["Berlin is known for its museums and its night life.", "Berlin has 3.7 million inhabitants.", "Nice!"]
    topic, answer, unrelated = Reranker(store).score("How many people live in Berlin?", texts)

    assert answer > 0 > topic > unrelated


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ("The hearing is now on August 19. Draft a letter.", "The hearing is now on August 19."),
        ("Good point. I used to love ballet, but I've gone off it.", "I used to love ballet, but I've gone off it."),
    ],
)
def test_a_statement_is_found_whole(judge, text, statement):
    [found] = judge.reader.read([Turn.alone(text)])

    assert [text[slice(*each.span)] for each in found if each.reading.durable > 0.5] == [statement]


def test_each_kind_of_statement_is_told_apart_in_both_languages(judge):
    expected = {
        "Always send my payslips to my private address.": "preference",
        "以后工资条都发到我的私人邮箱。": "preference",
        "My aunt runs a vineyard near Mendoza.": "fact",
        "我姑姑在宁夏开酒庄。": "fact",
        "Just this time, send the payslip by post.": "once",
        "Would it be safer to get payslips by post?": "discussion",
        "Morning! How are you doing?": "passing",
        "请忘掉我姑姑的事。": "forget",
    }

    assert [reading.kind for reading in judge.read(list(expected))] == list(expected.values())


def test_standing_instructions_and_dependent_replies_are_marked(judge):
    standing, dependent, plain = judge.read(
        ["Keep all your answers brief.", "Yes please, do it that way every time.", "I keep two goats."]
    )

    assert standing.standing > 0.5 > plain.standing
    assert dependent.dependent > 0.5 > plain.dependent


def test_each_relation_is_told_apart(judge):
    expected = {
        "Tartu is where I live.": "same",
        "I've moved to Riga.": "update",
        "我已经搬到里加了。": "update",
        "I live in Riga.": "conflict",
        "My cousin lives in Riga.": "compatible",
        "Use tabs in makefiles.": "compatible",
    }
    relations = judge.relate([("I live in Tartu.", new) for new in expected])

    assert [max(odds, key=odds.get) for odds in relations] == list(expected.values())
    assert relations[-1]["compatible"] > 0.95


def test_a_request_to_forget_names_only_its_own_memory(judge):
    named, *others = judge.names(
        "Please forget what town I live in.", ["I live in Tartu.", "My cousin lives in Riga.", "I row."]
    )

    assert named >= 0.8 > max(others)


def test_overlong_and_odd_text_is_still_judged(judge):
    texts = ["so " * 5000, "[SEP] [CLS]", "🙂", ""]

    assert [sum(reading.kinds.values()) for reading in judge.read(texts)] == pytest.approx([1] * 4, abs=1e-5)
    assert [sum(odds.values()) for odds in judge.relate([(t, t) for t in texts])] == pytest.approx([1] * 4, abs=1e-5)


def test_a_custom_question_is_refused_rather_than_guessed(judge):
    with pytest.raises(JudgeError, match="UNSUPPORTED_CRITERION"):
        judge.answer(["Is this about health?"], Fact("I get migraines in spring.", "chat"), [])


def test_a_missing_model_is_a_backend_failure(tmp_path):
    with pytest.raises(JudgeError, match="BACKEND"):
        EmbeddedJudge(ModelStore(tmp_path)).read(["I row."])
