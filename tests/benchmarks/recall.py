"""How much of each question's evidence message search finds, and how it scores questions that have none.

    python -m tests.benchmarks.recall LOCOMO [--rerank]

LOCOMO is a file of JSON lines, gzipped or not, in the form of `chats.jsonl`.
"""

import argparse
import gzip
import json
import random
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import cycle
from pathlib import Path
from statistics import mean

import numpy as np

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.messages import Message
from steadfact_core.recall.messages import MessageIndex, passages
from steadfact_core.recall.vectors import pack
from steadfact_models import Encoder, ModelStore, Reranker

OWN_CHATS = Path(__file__).with_name("chats.jsonl")
FITTED_LOCOMO_CHATS, FITTED_OWN_CHATS = 5, 4
THRESHOLD = 0.5
STRANGERS = 40


@dataclass(frozen=True)
class Question:
    query: str
    vector: np.ndarray | None
    evidence: frozenset[str]


class Chat:
    def __init__(self, name, messages, vectors, questions):
        self.name, self.vectors, self.questions = name, vectors, questions
        self.messages = {message.id: message for message in messages}
        self.options = {"where": Filter(), "conversation_id": None, "now": max(m.chat_time for m in messages)}
        self.index = MessageIndex(Encoder.dimensions)
        self.index.put_many(messages)
        for message in messages:
            self.index.embed(message.position, pack(vectors[message.id]))

    def search(self, question, limit, reranker=None):
        return self.index.search(
            question.query, question.vector, limit=limit, messages=self.messages, reranker=reranker, **self.options
        )


def load(path, encoder):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [_chat(json.loads(line), encoder) for line in lines]


def halves(path, encoder):
    """LoCoMo's chats and our own, each as those that the ranker is fitted on and those that it never sees."""
    sets = ((load(path, encoder), FITTED_LOCOMO_CHATS), (load(OWN_CHATS, encoder), FITTED_OWN_CHATS))
    return [(chats[:fitted], chats[fitted:]) for chats, fitted in sets]


def _chat(row, encoder):
    messages = []
    for conversation, turns in row["conversations"].items():
        for turn in turns:
            time = datetime.fromisoformat(turn["chat_time"]).replace(tzinfo=UTC)
            said = (turn["role"], turn["content"], time, time, turn.get("name"))
            messages.append(Message(turn["id"], len(messages), conversation, *said))
    vectors = {message.id: encoder.encode(passages(message)) for message in messages}
    questions = [
        Question(question["query"], encoder.encode([question["query"]])[0], frozenset(question["evidence"]))
        for question in row["questions"]
    ]
    return Chat(row.get("name"), messages, vectors, questions)


def by_cosine(chat, question):
    """The baseline: the same vectors, and nothing else."""
    return sorted(chat.vectors, key=lambda id: -(chat.vectors[id] @ question.vector).max(initial=-1))


def recall(question, ids):
    return len(question.evidence.intersection(ids)) / len(question.evidence)


def measure(chats, others, limit, reranker):
    """Recall of the baseline and of search; then how often the top score passes, for their questions and others'."""
    asked = [(chat, question, chat.search(question, limit, reranker)) for chat in chats for question in chat.questions]
    strangers = random.Random(0).sample([question for other in others for question in other.questions], STRANGERS)
    unrelated = [chat.search(question, 1, reranker) for chat, question in zip(cycle(chats), strangers)]
    return (
        mean(recall(question, by_cosine(chat, question)[:limit]) for chat, question, _ in asked),
        mean(recall(question, [match.id for match in matches]) for _, question, matches in asked),
        mean(matches[0].score >= THRESHOLD for *_, matches in asked),
        mean(matches[0].score >= THRESHOLD for matches in unrelated),
    )


def report(path, encoder, reranker):
    (fitted, unseen), (own_fitted, own_unseen) = halves(path, encoder)
    groups = [("LoCoMo, fitted", fitted, unseen, 10), ("LoCoMo, unseen", unseen, fitted, 10)]
    groups += [("ours, fitted", own_fitted, own_unseen, 3)]
    groups += [(f"{chat.name}, unseen", [chat], own_fitted, 3) for chat in own_unseen]
    print(f"{'':20}{'questions':>10}{'k':>4}{'cosine':>8}{'recall':>8}  top score >= {THRESHOLD}: own, unrelated")
    for name, chats, others, limit in groups:
        figures = "".join(f"{figure:8.3f}" for figure in measure(chats, others, limit, reranker))
        print(f"{name:20}{sum(len(chat.questions) for chat in chats):10}{limit:4}{figures}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--rerank", action="store_true")
    arguments = parser.parse_args()
    store = ModelStore()
    report(arguments.locomo, Encoder(store), Reranker(store) if arguments.rerank else None)
