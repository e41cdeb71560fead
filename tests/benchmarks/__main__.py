"""Measures speed, memory and cost in one run, and exits with 1 when a figure misses its goal."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from steadfact.local.stores import folder_store
from tests.benchmarks import (
    against_mem0,
    against_release,
    cold_starts,
    context,
    costs,
    growth,
    listing,
    planner,
    refining,
    waiting,
)

PARTS = {
    "mem0": against_mem0.measure,
    "growth": growth.measure,
    "context": context.measure,
    "refining": refining.measure,
    "waiting": waiting.measure,
    "release": against_release.measure,
    "listing": listing.measure,
    "cold": cold_starts.measure,
    "costs": costs.measure,
    "planner": planner.speed,
}

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
parser.add_argument("--only", action="append", choices=PARTS)
parser.add_argument("--chats", type=Path, help="real chats to refine, in the format that recall.py reads")
options = parser.parse_args()

missed = False
for part in options.only or PARTS:
    print(f"\n{part}")
    with TemporaryDirectory() as folder, folder_store(Path(folder)) as store:
        for figure in PARTS[part](store, options):
            print(f"  {figure}", flush=True)
            missed |= figure.misses
sys.exit(missed)
