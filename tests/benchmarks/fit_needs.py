"""Fits which memories a request needs and what kind of request it is, and rewrites `needs.npz`.

    python -m tests.benchmarks.fit_needs [--part test]

It learns from the taught histories and preferences, whose marked statements are the memories, and reports on another
part. `requests.tsv`, which is model-written and model-labelled too, adds the kinds of request that they lack.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from steadfact_core.recall.memories import Probe, Probes
from steadfact_core.recall.needs import WEIGHTS, Intent, Needs, cues
from steadfact_core.recall.themes import shares
from steadfact_models import Encoder, ModelStore
from tests.benchmarks.descent import descend
from tests.benchmarks.preferences import read_preferences
from training.histories import read_histories

HERE = Path(__file__).parent
INTENTS = {"implied": "task", "direct": "fact", "past": "past", "assistant": "advice"}
# One history is small beside a real user's, so a request chooses among the memories of several.
POOLED = 3
# A request that came with a fact is only likely to have needed it.
LESSONS = {"implied": 1.0, "direct": 0.5, "past": 0.2, "beside": 0.15, "preference": 2.5}
QUESTIONS = ("direct", "past")
SHORTEST_REQUEST = 20
PROJECTION_RIDGE, INTENT_RIDGE = 1.5e-4, 2e-4
COMMON_CUE = 3
WRITTEN_REPEATS = 3


class Pool(NamedTuple):
    """Requests and memories, with a row for each request and a column for each memory."""

    kinds: list[str]
    requests: np.ndarray
    memories: np.ndarray
    likeness: np.ndarray
    needed: np.ndarray


def requests_of(history):
    """Its questions, and what the user asked for in the same breath as stating something; each with its keys."""
    yield from ((each.type, each.query, each.keys) for each in history.questions if each.keys and each.type in LESSONS)
    for message in history.messages:
        rest = message.text
        for mark in reversed(message.marks):
            rest = rest[: mark.span[0]] + rest[mark.span[1] :]
        if (keys := [mark.key for mark in message.marks if mark.is_lasting]) and len(rest.encode()) > SHORTEST_REQUEST:
            yield "beside", rest.strip(" ,.，。"), keys


def pools(part, encoder):
    by_language = defaultdict(list)
    for history in read_histories(part):
        by_language[history.language if history.language in ("en", "zh") else ""].append(history)
    for alike in by_language.values():
        random.Random(0).shuffle(alike)
        for group in (alike[start : start + POOLED] for start in range(0, len(alike), POOLED)):
            if asked := [(history.id, *request) for history in group for request in requests_of(history)]:
                yield pool_of(group, asked, encoder)
    for user in read_preferences(part):
        yield pool_of([user], [(user.id, "preference", each.query, each.keys) for each in user.questions], encoder)


def pool_of(group, asked, encoder):
    marked = [(h.id, m, mark) for h in group for m in h.messages for mark in m.marks if mark.is_lasting]
    memories = Probes(Probe.of([m.text[slice(*mark.span)] for _, m, mark in marked], encoder), encoder)
    probes = Probe.of([text for _, _, text, _ in asked], encoder)
    needed = np.array([[own == of and mark.key in keys for of, _, mark in marked] for own, *_, keys in asked])
    likeness = np.array([[*memories.compare(each)[1:3], memories.shared_themes(each)] for each in probes], np.float32)
    requests = np.array([[*probe.vector, 1] for probe in probes], np.float32)
    return Pool([kind for _, kind, *_ in asked], requests, memories.vectors, likeness, needed)


def manners_of(pool):
    """For each request, whether it is a question and whether it is a task."""
    return np.array([[kind in QUESTIONS, kind not in QUESTIONS] for kind in pool.kinds], np.float32)


def log_odds(pool, projection, weights):
    manners = manners_of(pool)
    projected = manners[:, 1:] * pool.requests @ projection @ pool.memories.T
    return projected + np.einsum("rs,rsm->rm", manners @ weights, pool.likeness)


def fit_projection(taught):
    requests = np.concatenate([pool.requests for pool in taught])
    lessons = [np.array([[LESSONS[kind]] for kind in pool.kinds], np.float32) for pool in taught]
    total = sum(each.sum() for each in lessons)

    def gradient(projection, weights):
        pulls, by_signal = [], 0
        for pool, lesson in zip(taught, lessons, strict=True):
            manners = manners_of(pool)
            targets = pool.needed / pool.needed.sum(axis=1, keepdims=True, dtype=np.float32)
            errors = (shares(log_odds(pool, projection, weights)) - targets) * lesson / total
            pulls.append(manners[:, 1:] * errors @ pool.memories)
            by_signal += manners.T @ np.einsum("rm,rsm->rs", errors, pool.likeness)
        return requests.T @ np.concatenate(pulls) + PROJECTION_RIDGE * projection, by_signal

    projection = np.zeros((Encoder.dimensions + 1, Encoder.dimensions), np.float32)
    weights = np.array([[8, 2, 1], [6, 2, 3]], np.float32)
    projection, weights = descend(gradient, (projection, weights), rate=(0.08, 0.3), steps=40)
    # The taught tasks were written to share no words with what they need. Real ones often do.
    weights[1, 1] = weights[0, 1]
    return projection, weights


def labelled(histories):
    return [(question.query, INTENTS[question.type]) for history in histories for question in history.questions]


def fit_intents(histories, encoder):
    rows = map(json.loads, (HERE / "relevance.jsonl").read_text("utf-8").splitlines())
    examples = labelled(histories) + [(row["task"], "task") for row in rows if row["situation"] and "task" in row]
    written = (line.split("\t") for line in (HERE / "requests.tsv").read_text("utf-8").splitlines())
    examples += [(text, label) for label, text in written] * WRITTEN_REPEATS
    found = [cues(text) for text, _ in examples]
    known = sorted(cue for cue, count in Counter(cue for each in found for cue in each).items() if count >= COMMON_CUE)
    present = np.array([[cue in each for cue in known] for each in found], np.float32)
    inputs = np.column_stack([present, encoder.encode([text for text, _ in examples]), np.ones(len(found), np.float32)])
    targets = np.eye(len(Intent._fields), dtype=np.float32)[[Intent._fields.index(label) for _, label in examples]]

    def gradient(weights):
        return [inputs.T @ (shares(inputs @ weights) - targets) / len(inputs) + INTENT_RIDGE * weights]

    [intents] = descend(gradient, [np.zeros((inputs.shape[1], targets.shape[1]), np.float32)], rate=[0.2], steps=150)
    return known, intents


def report(needs, part, encoder):
    ranks = defaultdict(list)
    for pool in pools(part, encoder):
        orders = {"cosine": pool.likeness[:, 0], "fitted": log_odds(pool, needs.projection, needs.weights)}
        for name, odds in orders.items():
            for kind, row, needed in zip(pool.kinds, odds, pool.needed, strict=True):
                ranks[kind, name].append(int((row > row[needed].max()).sum()))
    for (kind, name), found in sorted(ranks.items()):
        within = ", ".join(f"{count}: {mean(rank < count for rank in found):.3f}" for count in (1, 5, 15))
        print(f"{kind:12}{name:8}{len(found):5} requests; a needed memory is among the first {within}")
    guesses = defaultdict(Counter)
    for text, label in labelled(read_histories(part)):
        guesses[label][Intent._fields[np.argmax(needs.intent(text, encoder.encode([text])[0]))]] += 1
    for label, counts in guesses.items():
        print(f"{label:8}read as {dict(counts)}")


def main(part):
    encoder = Encoder(ModelStore())
    projection, weights = fit_projection(list(pools("taught", encoder)))
    known, intents = fit_intents(read_histories("taught"), encoder)
    needs = Needs(projection, weights, {cue: row for row, cue in enumerate(known)}, intents)
    report(needs, part, encoder)
    halved = {"projection": projection.astype(np.float16), "intents": intents.astype(np.float16)}
    np.savez_compressed(WEIGHTS, encoder=encoder.name, weights=weights.round(2), cues=known, **halved)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("tuning", "test"), default="tuning")
    main(parser.parse_args().part)
