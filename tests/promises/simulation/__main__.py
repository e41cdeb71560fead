"""Plays many seeded schedules: `python -m tests.promises.simulation --sqlite 9950 --moto 50 --postgres 1000`.

With `--planted` it plants each fault of `planted.py` in turn, and reports the schedule that caught it.
"""

import sys
import time
from argparse import ArgumentParser
from collections import Counter
from functools import partial

from steadfact.local.moto_aws import moto_server
from tests.promises.simulation.places import on_moto, on_postgres, on_sqlite, play_many
from tests.support.postgres import postgres_cluster

_BATCH = 250


def play_on(name, place, count, injected):
    played = 0
    while played < count:
        for found in play_many(place, min(_BATCH, count - played), seeded_by=played):
            played += 1
            injected += found
        print(f"{name}: {played} schedules passed, {time.process_time():.0f} s of processor time so far", flush=True)


def plant_each(limit):
    from tests.promises.simulation.planted import FAULTS, schedules_to_catch

    missed = 0
    for name in FAULTS:
        count, symptom = schedules_to_catch(name, limit)
        print(f"{name}: " + (f"caught by schedule {count}: {symptom[:60]}" if symptom else "MISSED"), flush=True)
        missed += not symptom
    return missed


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sqlite", type=int, default=9_950)
    parser.add_argument("--moto", type=int, default=50)
    parser.add_argument("--postgres", type=int, default=1_000)
    parser.add_argument("--planted", action="store_true")
    asked, injected = parser.parse_args(), Counter()
    if asked.planted:
        return plant_each(asked.sqlite)
    play_on("sqlite", on_sqlite, asked.sqlite, injected)
    with moto_server() as endpoint:
        play_on("moto", partial(on_moto, endpoint), asked.moto, injected)
    with postgres_cluster() as cluster:
        play_on("postgres", partial(on_postgres, cluster.url()), asked.postgres, injected)
    for (call, moment, kind), count in sorted(injected.items()):
        print(f"{count:7} {kind} {moment} {call}")
    print(f"{injected.total():7} faults")
    return 0


if __name__ == "__main__":
    sys.exit(main())
