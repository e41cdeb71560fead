"""How much of what a later question needs reaches the prompt of `/context`, after a whole history has been played.

    python -m tests.benchmarks.prompts [--part tuning] [--preferences | --lives FILE] [--data FOLDER] [--misses]

FILE holds JSON lines, gzipped or not, in the form that `as_life` gives. Refining takes most of the time, so with a
FOLDER the histories are played once and the questions can be asked again.
"""

import argparse
import gzip
import json
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from steadfact.local.stores import folder_store
from steadfact_core.clock import Clock
from tests.benchmarks.preferences import read_preferences
from tests.benchmarks.recall import evidence
from tests.benchmarks.workload import real_models
from tests.support.api import Deployment
from training.histories import read_histories

BUDGETS = (1_000, 2_000, 4_000)
SENT = ("id", "role", "name", "content", "chat_time")


def as_life(history):
    def turn(message):
        topics = [key for mark in message.marks if mark.is_lasting for key in (mark.key, *mark.ends)]
        said = (message.id, message.role, message.name, message.text, message.said_at.isoformat())
        return dict(zip(SENT, said, strict=True)) | {"topics": topics}

    later = (history.messages[-1].said_at + timedelta(days=1)).isoformat()
    questions = [
        {"type": q.type, "query": q.query, "answer": q.answer, "topics": q.keys, "evidence": evidence(history, q)}
        for q in history.questions
    ]
    return {
        "name": history.id,
        "conversations": {str(n): list(map(turn, each)) for n, each in enumerate(history.conversations) if each},
        "questions": [question | {"chat_time": later} for question in questions],
    }


def read_lives(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) | {"name": f"{path.name}-{number}"} for number, line in enumerate(lines)]


def played(deployment, life, infer):
    user = deployment.user(life["name"])
    if not user.get("/messages?limit=1")["messages"]:
        for name, turns in life["conversations"].items():
            messages = [{key: turn.get(key) for key in SENT} for turn in turns]
            user.post("/messages", conversation_id=name, messages=messages, infer=infer)
            deployment.drain()
    return user


def observations(user, life, question, budget):
    reply = user.post("/context", query=question["query"], chat_time=question.get("chat_time"), max_chars=budget)
    hits = [hit for part in ("items", "standing", "profile", "history") for hit in reply[part]]
    cited = {each for hit in hits for each in hit["message_ids"]}
    share = len(cited.intersection(question["evidence"])) / len(set(question["evidence"]))
    yield from [("evidence", share), (f"evidence: {question.get('type')}", share)]
    yield "mean characters", len(reply["prompt"])
    if answer := question.get("answer"):
        yield "answer in the prompt", answer.casefold() in reply["prompt"].casefold()
    if topics := set(question.get("topics", ())):
        turns = (turn for each in life["conversations"].values() for turn in each)
        on_topic = {turn["id"] for turn in turns if topics.intersection(turn.get("topics") or [turn["id"]])}
        yield from (("noise among items", on_topic.isdisjoint(hit["message_ids"])) for hit in reply["items"])


def report(deployment, lives, options):
    seen = defaultdict(lambda: defaultdict(list))
    for life in lives:
        user = played(deployment, life, infer=not options.messages_only)
        for question, budget in ((question, budget) for question in life["questions"] for budget in BUDGETS):
            for figure, value in observations(user, life, question, budget):
                seen[figure][budget].append(value)
                if options.misses and (figure, budget) == ("evidence", BUDGETS[-1]) and value < 1:
                    print(f"{life['name']} {question.get('type')}: {question['query']} => {question.get('answer')}")
    print("| figure | cases |", " | ".join(f"{budget:,}" for budget in BUDGETS), "|\n|---|--:|--:|--:|--:|")
    for figure, by_budget in sorted(seen.items()):
        means = (fmean(by_budget[budget] or [0]) for budget in BUDGETS)
        cells = " | ".join(f"{mean:,.0f}" if mean > 1 else f"{mean:.3f}" for mean in means)
        print(f"| {figure} | {len(by_budget[BUDGETS[-1]])} | {cells} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["test", "tuning"], default="test")
    parser.add_argument("--preferences", action="store_true", help="play the users of preferences.txt")
    parser.add_argument("--lives", type=Path)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth history")
    parser.add_argument("--messages-only", action="store_true", help="draw no memories, to measure `history` alone")
    parser.add_argument("--misses", action="store_true", help="print each question missed; not for the test part")
    options = parser.parse_args()
    read = read_preferences if options.preferences else read_histories
    lives = read_lives(options.lives) if options.lives else list(map(as_life, read(options.part)))
    with TemporaryDirectory() as scratch, folder_store(options.data or Path(scratch)) as store:
        deployment = Deployment(store, real_models(), Clock())
        report(deployment, [life for life in lives if life["questions"]][:: options.every], options)


if __name__ == "__main__":
    main()
