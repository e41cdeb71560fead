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
from steadfact_core.domain.records.messages import Message
from steadfact_core.recall.messages import MessageIndex, passages
from steadfact_core.recall.vectors import pack
from steadfact_models import Encoder, ModelStore, Reranker
from training.histories import read_histories

OWN_CHATS = Path(__file__).with_name("chats.jsonl")
NOTES = Path(__file__).with_name("notes.jsonl")
"""Users who dictate notes in Chinese that nobody answers, made from model-written templates."""
FITTED_LOCOMO_CHATS, FITTED_OWN_CHATS = 5, 4
THRESHOLD = 0.5
STRANGERS = 40
POOLED = 4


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


def as_chat(histories, encoder):
    """Some of the judge's training histories as one user's, less the tasks that name nothing."""
    conversations = {
        f"{history.id}/{number}": [
            {"id": m.id, "role": m.role, "name": m.name, "content": m.text, "chat_time": m.said_at.isoformat()}
            for m in messages
        ]
        for history in histories
        for number, messages in enumerate(history.conversations)
    }
    questions = [{"query": q.query, "evidence": evidence(h, q)} for h in histories for q in asked_of(h)]
    return _chat({"name": histories[0].id, "conversations": conversations, "questions": questions}, encoder)


def asked_of(history):
    return [each for each in history.questions if each.type != "implied"]


def pooled(part, language, encoder, most=None):
    """One history is small beside a real user's, so each chat is made of several."""
    histories = [each for each in read_histories(part) if each.language == language and asked_of(each)]
    random.Random(0).shuffle(histories)
    return [as_chat(histories[start : start + POOLED], encoder) for start in range(0, len(histories), POOLED)[:most]]


def evidence(history, question):
    """The last message that holds a question's answer, from among those with its keys if any has."""
    role = "assistant" if question.type == "assistant" else "user"
    holders = [m for m in history.messages if m.role == role and question.answer.casefold() in m.text.casefold()]
    keyed = [message for message in holders if any(mark.key in question.keys for mark in message.marks)]
    return [(keyed or holders)[-1].id]


def _chat(row, encoder):
    messages = []
    for conversation, turns in row["conversations"].items():
        for turn in turns:
            time = datetime.fromisoformat(turn["chat_time"]).replace(tzinfo=UTC)
            said = (turn["role"], turn["content"], time, time, turn.get("name"))
            messages.append(Message(turn["id"], len(messages), conversation, *said))
    chat = Chat(row.get("name"), messages, {message.id: encoder.encode(passages(message)) for message in messages}, [])
    for question in row["questions"]:
        [vector] = encoder.encode([chat.index.in_first_person(question["query"], Filter())])
        chat.questions.append(Question(question["query"], vector, frozenset(question["evidence"])))
    return chat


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
    groups += [("ours, fitted", own_fitted, own_unseen, 3), ("notes, fitted", load(NOTES, encoder), fitted, 10)]
    groups += [(f"{chat.name}, unseen", [chat], own_fitted, 3) for chat in own_unseen]
    groups += [(f"histories, {each}", pooled("test", each, encoder), fitted, 10) for each in ("en", "zh")]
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
