"""How much the planner keeps of what a run goes on to need, and how fast it is.

    python -m tests.benchmarks.planner [RUNS.jsonl.gz]

Each row of RUNS is an agent's run, cut midway: `source`, `task`, `exchanges`, and `needed`, the identifiers that its
later calls take from earlier results. Without a file, only speed is measured.
"""

import argparse
import gzip
import json
import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

from steadfact_judge.planner import Exchange, Planner
from tests.benchmarks.workload import Figure


def newest(exchanges, budget):
    kept = []
    for exchange in reversed(exchanges):
        if exchange.size <= budget:
            budget -= exchange.size
            kept.append(exchange)
    return kept


def planned(task, exchanges, budget):
    archived = Planner().plan(task, exchanges, budget=budget).reasons
    return [exchange for exchange in exchanges if exchange.id not in archived]


def measure(run):
    exchanges = [Exchange(**exchange) for exchange in run["exchanges"]]
    total = sum(exchange.size for exchange in exchanges)

    def share_kept(kept):
        text = "\n".join(f"{exchange.call}\n{exchange.result}" for exchange in kept)
        return fmean(name in text for name in run["needed"])

    unbudgeted = planned(run["task"], exchanges, None)
    return {
        "half: newest": share_kept(newest(exchanges, total // 2)),
        "half: planner": share_kept(planned(run["task"], exchanges, total // 2)),
        "no budget: kept": share_kept(unbudgeted),
        "no budget: saved": 1 - sum(exchange.size for exchange in unbudgeted) / total,
    }


def quality(path):
    groups = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for number, run in enumerate(map(json.loads, lines)):
            figures = measure(run)
            groups[run["source"], "held-out half" if number % 2 else "tuning half"].append(figures)
            groups[run["source"], "all"].append(figures)
    for (source, half), runs in sorted(groups.items()):
        means = "  ".join(f"{name} {fmean(run[name] for run in runs):.3f}" for name in runs[0])
        print(f"{source} {half:13} {len(runs):3} runs  {means}")


def source_files(count):
    """Reads of 4,000 characters each, of code with a new name on every line."""
    rng = random.Random(count)
    words = ["order", "price", "user", "cache", "parse", "load", "index", "token", "route", "value", "queue", "state"]

    def line():
        a, b, c, d = rng.choices(words, k=4)
        return f"    {a}_{b} = self.{c}.{d}_{rng.randrange(count * 10)}({b}, {a})  # the {c} of this {d}\n"

    return [
        Exchange(f"e{n}", f"cat src/{rng.choice(words)}/part_{n}.py", "".join(line() for _ in range(90))[:4000])
        for n in range(count)
    ]


def chinese_pages(count):
    """The hardest text of the same size in bytes: hardly any two words are alike."""
    rng = random.Random(count)
    characters = [chr(0x4E00 + n) for n in range(3000)] + ["，"] * 300
    return [Exchange(f"e{n}", f"查询({n})", "".join(rng.choices(characters, k=1333))) for n in range(count)]


def seconds(exchanges):
    """Processor time: the planner uses one core, and waits for nothing."""
    budget = sum(exchange.size for exchange in exchanges) // 2
    start = time.process_time()
    Planner().plan("Fix the price cache in part_7.py 丁七万丈", exchanges, budget=budget)
    return time.process_time() - start


def speed(*_):
    for make in (source_files, chinese_pages):
        small, large = make(100), make(1000)
        rounds = [(fmean(seconds(small) for _ in range(5)), seconds(large)) for _ in range(7)]
        text = make.__name__.replace("_", " ")
        yield Figure(
            f"100 exchanges (400 KB) of {text}", median(short for short, _ in rounds) * 1000, "ms", at_most=300
        )
        yield Figure(f"ten times as many {text}", median(long / short for short, long in rounds), "×", at_most=12)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="?", type=Path)
    if runs := parser.parse_args().runs:
        quality(runs)
    print(*speed(), sep="\n")
