"""Fits what a text is about, and rewrites `themes.npz`. Run `fit_needs` afterwards.

    python -m tests.benchmarks.fit_themes

`themes.txt` is model-written. It lists things under each theme, and each is taught as a preference and as a request.
A text of `relevance.jsonl` teaches the themes of its situation, so one of "trips" is a third "trips/lodging".
"""

import json
import random
from pathlib import Path

import numpy as np

from steadfact_core.recall.themes import WEIGHTS, shares
from steadfact_models import Encoder, ModelStore
from tests.benchmarks.descent import descend

HERE = Path(__file__).parent
RIDGE = 5e-5
ENGLISH = (
    "I don't like {}.|I prefer {}.|I always avoid {}.|I have a strong dislike of {}.|I only want {}.|I love {}."
    "|I can't stand {}.|I'm not interested in {}.",
    "Can you recommend {}?|What are some good options for {}?|Help me with {}.|Any advice on {}?"
    "|What do you suggest for {}?|I'm looking for {}. Any ideas?",
)
CHINESE = (
    "我不喜欢{}。|我只考虑{}。|我受不了{}。|我很喜欢{}。|我对{}没兴趣。",
    "推荐一下{}。|{}有什么建议？|帮我看看{}。|{}怎么选？",
)


def examples(things):
    chance = random.Random(0)
    for theme, listed in things.items():
        for thing in listed.split(", "):
            frames = CHINESE if max(thing) >= "\u4e00" else ENGLISH
            yield from ((chance.choice(each.split("|")).format(thing), theme) for each in frames)
    for row in map(json.loads, (HERE / "relevance.jsonl").read_text("utf-8").splitlines()):
        # A memory outside every situation may still have a theme.
        if row["situation"] or "memory" not in row:
            yield from ((row[side], row["situation"] or "") for side in ("memory", "task") if side in row)


def main():
    encoder = Encoder(ModelStore())
    things = dict(line.split(": ") for line in (HERE / "themes.txt").read_text("utf-8").splitlines())
    texts, labels = zip(*examples(things), strict=True)
    inputs = np.column_stack([encoder.encode(texts), np.ones(len(texts), np.float32)])
    fits = [[label in (theme, theme.split("/")[0]) for theme in (*things, "")] for label in labels]
    targets = np.array(fits, np.float32)
    targets /= targets.sum(axis=1, keepdims=True)

    def gradient(weights):
        return [inputs.T @ (shares(inputs @ weights) - targets) / len(inputs) + RIDGE * weights]

    [weights] = descend(gradient, [np.zeros((inputs.shape[1], targets.shape[1]), np.float32)], rate=[0.5], steps=120)
    np.savez(WEIGHTS, encoder=encoder.name, weights=weights.astype(np.float16))


if __name__ == "__main__":
    main()
