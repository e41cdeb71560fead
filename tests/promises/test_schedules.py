"""Several containers, faults at every call, and every promise checked afterwards. See `simulation/`."""

import re
from collections import Counter
from functools import partial
from itertools import islice

import pytest

from tests.promises.simulation.places import on_moto, on_postgres, on_sqlite, play, play_many
from tests.promises.simulation.planted import schedules_to_catch
from tests.promises.simulation.schedules import FAULTS
from tests.promises.simulation.story import POLICY, QUEUED_REPEAT, retellings

WRITES = {"append", "rewrite", "unmark", "put", "delete", "wake"}
OTHERS = {"read", "get", "keys", "marks", "shred"}


def faults_met(place, schedules):
    late = [play(place, schedule).injected for schedule in islice(retellings("late"), 5)]  # chance seldom gives one
    return {kind for _, _, kind in sum([*play_many(place, schedules), *late], Counter())}


def test_random_schedules_keep_every_promise_on_sqlite():
    assert faults_met(on_sqlite, 150) == set(FAULTS)


def test_random_schedules_keep_every_promise_on_moto(moto_endpoint):
    assert sum(play_many(partial(on_moto, moto_endpoint), 3), Counter())


def test_random_schedules_keep_every_promise_on_postgres(database_url):
    assert faults_met(partial(on_postgres, database_url), 30) == set(FAULTS)


@pytest.mark.parametrize("kind", FAULTS)
def test_a_fault_at_each_call_of_a_deletion_breaks_no_promise(kind):
    injected = sum((play(on_sqlite, schedule).injected for schedule in retellings(kind)), Counter())
    assert {call for call, _, _ in injected} == (WRITES if kind == "late" else WRITES | OTHERS)


def test_a_crash_at_each_call_of_a_resent_edit_and_a_queued_repeat_breaks_no_promise():
    schedules = list(retellings("crash", QUEUED_REPEAT))
    assert sum(play(on_sqlite, schedule).injected.total() for schedule in schedules) == len(schedules) > 0


def test_a_crash_at_each_call_of_a_new_policy_breaks_no_promise():
    injected = sum((play(on_sqlite, schedule).injected for schedule in retellings("crash", POLICY)), Counter())
    assert {call for call, _, _ in injected} >= {"projects", "remind", "reminded", "rewrite"}


@pytest.mark.parametrize(
    ("fault", "symptom"),
    [
        ("work is not marked for the sweeper", "work is left"),
        ("the scrub misses versions", "deleted, and still stored"),
        ("screening takes nothing out", "deleted, and still stored"),
        ("an unread message is shown", "what is never to be stored was shown"),
        ("a reminder is lost", "a message has outstayed"),
        ("a memory forgets its expired source", "a memory has outstayed"),
        ("the index ignores a tombstone", "an index differs|deleted, and still stored"),
    ],
)
def test_the_simulation_catches_a_planted_fault(fault, symptom):
    assert re.match(symptom, schedules_to_catch(fault, 150)[1] or "")
