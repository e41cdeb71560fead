"""Fits the message rankers and rewrites their `weights.json`.

    python -m tests.benchmarks.fit_ranker LOCOMO

It sees only the chats that `recall.py` reports as fitted, the taught histories, `notes.jsonl`, and cases made from
them that they lack: unanswerable questions, one-word queries, searches without a vector, tiny stores and monologues.
"""

import argparse
import random
import re
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from steadfact_core.recall.messages.ranker import LEADERS, WEIGHTS, Ranker, lead, ranking
from steadfact_core.recall.messages.reranking import reread
from steadfact_core.text.terms import content_terms
from steadfact_models import Encoder, ModelStore, Reranker
from tests.benchmarks.recall import NOTES, Chat, Question, as_chat, asked_of, halves, load, pooled
from training.histories import read_histories

# No question in the data is asked from within a conversation, so this weight is chosen: it doubles the odds.
CURRENT_CONVERSATION = 0.7
UNFITTED = ("completeness", "current_conversation", "speaker_named")
EVIDENCE = ("completeness", "meaning", "date", "speaker_named", "reranker")
RIDGE = 0.3
NEWTON_STEPS = 30
LIMIT = 10
CASES_A_CHAT = 30
# Our own chats are few, and stand for every manner of talk that LoCoMo does not.
OWN_REPEATS = 3
HISTORIES, CASES_A_HISTORY = 80, 4
LONG_LIVES = 20
NOTES_REPEATS = 6
# No question about a monologue is after these, though some name a day in passing.
KEPT_IN_A_MONOLOGUE = ("date", "speaker")


def minimise(derivatives, size):
    """Newton's method with a ridge, its steps bounded so that the first cannot overshoot."""
    weights = np.zeros(size)
    for _ in range(NEWTON_STEPS):
        gradient, hessian = derivatives(weights)
        step = np.linalg.solve(hessian + RIDGE * np.eye(size), gradient + RIDGE * weights)
        weights -= step / max(1, np.abs(step).max())
    return weights.round(3).tolist()


def fit_order(examples, start=None, kept=()):
    """The weights under which a softmax over each shortlist gives most to the evidence, and which lie near `start`."""
    start = start or {"current_conversation": CURRENT_CONVERSATION}
    names = [name for name in examples[0][0].signals if name not in (*UNFITTED, *kept)]
    lists = [
        (np.array([each.signals[name] for name in names]).T, sum(each.signals[n] * w for n, w in start.items()), labels)
        for each, labels in examples
    ]

    def derivatives(weights):
        gradient, hessian = np.zeros(len(names)), np.zeros((len(names), len(names)))
        for signals, given, labels in lists:
            if labels.any():
                chances = np.exp(given + signals @ weights)
                chances /= chances.sum()
                centred = signals - chances @ signals
                gradient += (chances - labels / labels.sum()) @ signals
                hessian += centred.T * chances @ centred
        return gradient, hessian

    moves = zip(names, minimise(derivatives, len(names)), strict=True)
    return Ranker(start | {name: round(start.get(name, 0) + move, 3) for name, move in moves}, {}, bias=0)


def fit_score(ranker, examples):
    """Logistic regression of whether there is evidence among a query's leading candidates."""
    names = [name for name in EVIDENCE if name in examples[0][0].signals]
    features, targets = [], []
    for shortlist, labels in examples:
        order = ranking(shortlist, ranker.logits(shortlist))
        features.append([1, *(lead(shortlist, order, name) for name in names)])
        targets.append(labels[order[:LEADERS]].max())
    features = np.array(features)

    def derivatives(weights):
        chances = 1 / (1 + np.exp(-features @ weights))
        return (chances - targets) @ features, features.T * chances * (1 - chances) @ features

    bias, *evidence = minimise(derivatives, features.shape[1])
    return Ranker(ranker.weights, dict(zip(names, evidence, strict=True)), bias)


def varied_cases(chats, count, encoder, chance):
    """For each chat, as many of each kind, so that LoCoMo's manner does not set the scale for all."""
    for chat in chats:
        strangers = [question for other in chats if other is not chat for question in other.questions]
        for _ in range(count):
            question, stranger = chance.choice(chat.questions), replace(chance.choice(strangers), evidence=frozenset())
            word = one_word(chat, encoder, chance)
            yield from [(chat, question), (chat, stranger), (chat, word), (chat, replace(question, vector=None))]
            yield from [(tiny(chat, question, chance), question), (tiny(chat, word, chance), word)]
            yield tiny(chat, stranger, chance), stranger
            absent = replace(word, evidence=frozenset())
            rest = [message for message in chat.messages.values() if message.id not in word.evidence]
            others = Chat(chat.name, chance.sample(rest, min(len(rest), LIMIT)), chat.vectors, [])
            yield from [(others, absent), (tiny(others, absent, chance), absent)]


def one_word(chat, encoder, chance):
    """A query of one uncommon word, answered by the messages that have it."""
    while True:
        words = re.findall(r"[a-z]{4,}|[\u4e00-\u9fff]{2}", chance.choice(list(chat.messages.values())).content)
        if words and content_terms(word := chance.choice(words)):
            holders = frozenset(message.id for message in chat.messages.values() if word in message.content.lower())
            if len(holders) <= LIMIT:
                return Question(word, encoder.encode([word])[0], holders)


def tiny(chat, question, chance):
    """The question's evidence and a few other messages."""
    kept = question.evidence.union(chance.sample(list(chat.messages), chance.randint(1, min(6, len(chat.messages)))))
    return Chat(chat.name, [message for message in chat.messages.values() if message.id in kept], chat.vectors, [])


def monologues(chats):
    """As an application would store them that sends only its user's side."""
    for chat in chats:
        said = {id: message for id, message in chat.messages.items() if message.role == "user"}
        if len({message.name for message in said.values()}) == 1:
            answered = [question for question in chat.questions if question.evidence <= said.keys()]
            yield Chat(chat.name, list(said.values()), chat.vectors, answered)


def questions_of(chats):
    return [(chat, question) for chat in chats for question in chat.questions]


def examples(cases, first=None, reranker=None):
    found = []
    for chat, question in cases:
        shortlist = chat.index.shortlist(question.query, question.vector, limit=LIMIT, **chat.options)
        if shortlist and first:
            shortlist = reread(shortlist, first.logits(shortlist), reranker, chat.messages)
        if shortlist:
            ids = map(shortlist.table.id, shortlist.rows.tolist())
            found.append((shortlist, np.array([id in question.evidence for id in ids], float)))
    return found


def fit(path, encoder, reranker):
    (locomo, _), (own, _) = halves(path, encoder)
    chance = random.Random(0)
    taught = [history for history in read_histories("taught") if history.language in ("en", "zh") and asked_of(history)]
    lives = [as_chat([history], encoder) for history in chance.sample(taught, HISTORIES)]
    long_lives = [chat for language in ("en", "zh") for chat in pooled("taught", language, encoder, LONG_LIVES)]
    ours = long_lives + own * OWN_REPEATS
    asked = questions_of(locomo + ours)
    asked += [(chat, one_word(chat, encoder, chance)) for chat in locomo + own for _ in range(CASES_A_CHAT)]
    varied = list(varied_cases(locomo + own, CASES_A_CHAT, encoder, chance))
    varied += varied_cases(lives, CASES_A_HISTORY, encoder, chance)
    default = fit_score(fit_order(examples(asked)), examples(varied))
    alone = [*monologues(ours), *load(NOTES, encoder) * NOTES_REPEATS]
    weights = fit_order(examples(questions_of(alone)), default.weights, KEPT_IN_A_MONOLOGUE).weights
    monologue = Ranker(weights, default.evidence, default.bias)
    # Reranking is slow, so it is fitted on a share of the cases.
    order = fit_order(examples(asked[::2], default, reranker))
    reranked = fit_score(order, examples(varied[::5], default, reranker))
    rankers = {"default": default, "monologue": monologue, "reranked": reranked}
    WEIGHTS.write_bytes(msgspec.json.format(msgspec.json.encode(rankers)) + b"\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path)
    store = ModelStore()
    fit(parser.parse_args().locomo, Encoder(store), Reranker(store))
