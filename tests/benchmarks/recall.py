"""How much of each question's evidence message search finds, and how it scores questions that have none.

    python -m tests.benchmarks.recall LOCOMO [--rerank]

LOCOMO is a file of JSON lines, gzipped or not, in the form of `chats.jsonl`.
"""

import argparse
import gzip
import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean

import numpy as np

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.messages import Message
from steadfact_core.recall.messages import MessageIndex, passages
from steadfact_core.recall.vectors import pack
from steadfact_models import Encoder, ModelStore, Reranker

OWN_CHATS = Path(__file__).with_name("chats.jsonl")
FITTED_CHATS = 5
THRESHOLD = 0.2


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


def measure(chats, strangers, limit, reranker):
    """Recall of the baseline and of search, then how often a chat's own questions and others' pass the threshold."""
    asked = [(chat, question, chat.search(question, limit, reranker)) for chat in chats for question in chat.questions]
    unrelated = [chat.search(question, 1, reranker) for chat in chats for question in strangers]
    return (
        mean(recall(question, by_cosine(chat, question)[:limit]) for chat, question, _ in asked),
        mean(recall(question, [match.id for match in matches]) for _, question, matches in asked),
        mean(matches[0].score >= THRESHOLD for *_, matches in asked),
        mean(matches[0].score >= THRESHOLD for matches in unrelated),
    )


def report(path, encoder, reranker):
    locomo, own = load(path, encoder), load(OWN_CHATS, encoder)
    fitted, unseen = locomo[:FITTED_CHATS], locomo[FITTED_CHATS:]
    # Each group's strangers are a few questions about other people.
    groups = [("LoCoMo, fitted", fitted, unseen, 10), ("LoCoMo, unseen", unseen, fitted, 10)]
    groups += [(chat.name, [chat], [own[number ^ 1]], 3) for number, chat in enumerate(own)]
    print(f"{'':20}{'questions':>10}{'k':>4}{'cosine':>8}{'recall':>8}  top score >= {THRESHOLD}: own, unrelated")
    for name, chats, others, limit in groups:
        strangers = [
            question for other in others for question in other.questions[: 40 // len(chats) // len(others) + 1]
        ]
        figures = "".join(f"{figure:8.3f}" for figure in measure(chats, strangers, limit, reranker))
        print(f"{name:20}{sum(len(chat.questions) for chat in chats):10}{limit:4}{figures}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--rerank", action="store_true")
    arguments = parser.parse_args()
    store = ModelStore()
    report(arguments.locomo, Encoder(store), Reranker(store) if arguments.rerank else None)
