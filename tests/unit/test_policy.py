import pytest

from steadfact_core.domain import policy
from steadfact_core.domain.policy import Rival


@pytest.mark.parametrize(
    ("voice", "kind", "durable", "purpose"),
    [
        ("own", "fact", 0.9, "memory"),
        ("own", "preference", 0.75, "memory"),
        ("own", "fact", 0.6, "history"),
        ("own", "once", 0.1, "instruction"),
        ("own", "forget", 0.0, "deletion"),
        ("quoted", "fact", 1.0, "history"),
        ("played", "forget", 0.0, "history"),
    ],
)
def test_what_a_statement_may_become(voice, kind, durable, purpose):
    assert policy.purpose(voice, kind, durable) == purpose


def rival(update, *, conflict=0.0, pull=1.0, is_named=False, is_told=False):
    return Rival(update, conflict, pull, is_named, is_told)


@pytest.mark.parametrize("is_told", [True, False])
def test_a_contradiction_is_a_change_only_when_the_reader_heard_of_one(is_told):
    contradicted = rival(0.1, conflict=0.85, is_told=is_told)

    assert (contradicted.is_changed, contradicted.is_disputed) == (is_told, not is_told)


def test_a_hosted_judges_doubt_is_a_dispute_whatever_the_reader_heard():
    unclear = Rival(0.1, 0.3, pull=1.0, is_named=True, is_told=True, is_hosted=True)

    assert (unclear.is_changed, unclear.is_disputed) == (False, True)


def test_a_reader_that_cannot_tell_allows_a_change_and_tells_of_none():
    assert (policy.may_change(None), policy.tells_of_a_change(None)) == (True, False)


@pytest.mark.parametrize(("update", "pull", "changed"), [(0.7, 0.5, [0]), (0.7, 0.2, []), (0.95, 0.2, [0])])
def test_the_less_alike_a_memory_is_the_surer_its_change_must_be(update, pull, changed):
    assert policy.changed([rival(update, pull=pull)]) == changed


@pytest.mark.parametrize(
    ("update", "conflict", "pull", "is_disputed"),
    [(0, 0.3, 1.5, False), (0.3, 0.3, 1.5, True), (0, 0.8, 0.3, False), (0, 0.95, 0.3, True)],
)
def test_the_less_alike_a_memory_is_the_surer_its_dispute_must_be(update, conflict, pull, is_disputed):
    assert rival(update, conflict=conflict, pull=pull).is_disputed == is_disputed


@pytest.mark.parametrize(
    ("rivals", "changed"),
    [
        ([], []),
        ([rival(0.99), rival(0.99)], [0]),
        ([rival(0.65, is_named=True), rival(0.99)], [1]),
        ([rival(update, is_named=True) for update in (0.99, 0.7, 0.95)], [0, 2]),
    ],
)
def test_a_change_reaches_a_second_memory_only_when_it_surely_names_it(rivals, changed):
    assert policy.changed(rivals) == changed


@pytest.mark.parametrize(("odds", "chosen"), [([0.1, 0.9], 1), ([0.9, 0.8], None), ([0.4, 0.3], None), ([], None)])
def test_a_choice_is_made_only_when_one_alone_is_likely(odds, chosen):
    assert policy.sole_choice(odds) == chosen


def test_a_memory_may_have_several_categories():
    assert policy.categories({"health": 0.9, "diet": 0.6, "work": 0.1}) == ("health", "diet")


@pytest.mark.parametrize(("odds", "named"), [([0.99, 0.9], [0]), ([0.98, 0.97, 0.2], [0, 1]), ([0.7], []), ([], [])])
def test_a_request_names_only_the_memories_that_score_about_as_well_as_the_best(odds, named):
    assert policy.surely_named([policy.Naming(each, shared_words=0) for each in odds], several=True) == named


@pytest.mark.parametrize(
    ("namings", "named"),
    [([(0.98, True), (0.97, False)], [0]), ([(0.98, False), (0.97, True)], []), ([(0.6, True)], [0])],
)
def test_a_word_of_the_request_bears_a_score_out(namings, named):
    assert policy.surely_named([policy.Naming(*each) for each in namings]) == named


@pytest.mark.parametrize(("far", "near", "named"), [(0.85, 0.1, []), (0.95, 0.1, [0]), (0.88, 0.85, [])])
def test_a_memory_that_nothing_else_bears_out_must_be_surer_and_never_yields_to_the_next(far, near, named):
    namings = [policy.Naming(far, shared_words=0, is_near=False), policy.Naming(near, shared_words=0)]
    assert policy.surely_named(namings) == named


@pytest.mark.parametrize(
    ("odds", "named"), [([0.94, 0.77], []), ([0.94, 0.4], [0]), ([0.99, 0.85], [0]), ([1.0, 0.99], [])]
)
def test_a_close_runner_up_leaves_a_request_in_doubt(odds, named):
    assert policy.surely_named([policy.Naming(each, shared_words=0) for each in odds]) == named


def test_a_middling_score_is_not_enough_when_another_memory_has_more_of_the_words():
    assert policy.surely_named([policy.Naming(0.55, shared_words=1), policy.Naming(0.3, shared_words=2)]) == []


def test_everything_on_a_topic_is_what_has_its_words_or_is_surely_named():
    namings = [(0.99, True, True), (0.3, True, True), (0.92, False), (0.6, True), (0.1, True, True), (0.85, False)]
    assert policy.swept([policy.Naming(*each) for each in namings]) == [0, 1, 2]
