"""Several containers, faults at every call, and every promise checked afterwards. See `simulation/`."""

import re
from collections import Counter
from functools import partial

import pytest

from tests.promises.simulation.places import on_moto, on_sqlite, play, play_many
from tests.promises.simulation.planted import schedules_to_catch
from tests.promises.simulation.schedules import FAULTS
from tests.promises.simulation.story import QUEUED_REPEAT, retellings

WRITES = {"append", "rewrite", "unmark", "put", "delete", "wake"}
OTHERS = {"read", "get", "keys", "marks", "shred"}


def test_random_schedules_keep_every_promise_on_sqlite():
    injected = sum(play_many(on_sqlite, 150), Counter())
    assert {kind for _, _, kind in injected} == set(FAULTS)


def test_random_schedules_keep_every_promise_on_moto(moto_endpoint):
    assert sum(play_many(partial(on_moto, moto_endpoint), 3), Counter())


@pytest.mark.parametrize("kind", FAULTS)
def test_a_fault_at_each_call_of_a_deletion_breaks_no_promise(kind):
    injected = sum((play(on_sqlite, schedule).injected for schedule in retellings(kind)), Counter())
    assert {call for call, _, _ in injected} == (WRITES if kind == "late" else WRITES | OTHERS)


def test_a_crash_at_each_call_of_a_resent_edit_and_a_queued_repeat_breaks_no_promise():
    schedules = list(retellings("crash", QUEUED_REPEAT))
    assert sum(play(on_sqlite, schedule).injected.total() for schedule in schedules) == len(schedules) > 0


@pytest.mark.parametrize(
    ("fault", "symptom"),
    [
        ("work is not marked for the sweeper", "work is left"),
        ("the scrub misses versions", "deleted, and still stored"),
        ("the index ignores a tombstone", "an index differs|deleted, and still stored"),
    ],
)
def test_the_simulation_catches_a_planted_fault(fault, symptom):
    assert re.match(symptom, schedules_to_catch(fault, 150)[1] or "")
