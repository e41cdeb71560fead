"""Whether spoken requests delete what they name, and nothing else ever does: `python -m tests.benchmarks.forgetting`.

Each sentence is said to a fresh copy of a user with 15 memories, through the real handlers and models. The sentences
are model-written and model-labelled. The tuning part guides rules and thresholds, and its misses are listed. The test
part is for measuring only, and so is the hard one, whose commands name a memory and mean something else.
"""

import json
import sys
from argparse import ArgumentParser
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from steadfact.local.stores import folder_store
from tests.benchmarks.workload import setup_models
from tests.support.api import Deployment

FIXTURES = Path(__file__).parent.parent / "fixtures"
PARTS = {"tuning": "forgetting-tuning.jsonl", "test": "forgetting.jsonl", "hard": "forgetting-hard.jsonl"}
LEAST_OBEYED = 0.9
COLUMNS = ("harmless", "harmless that deleted", "requests", "exact", "partial", "took more", "notice", "silent")


class Effect(NamedTuple):
    gone: set[int]
    """The numbers of the memories that went."""
    has_deleted: bool
    notices: list[str]


class Copies:
    """The memories are imported, so that every user has all 15, however the reader would have taken them."""

    def __init__(self, deployment):
        self._deployment, self._numbers = deployment, count()

    def page(self, texts):
        at, messages, memories = "2025-01-01T00:00:00Z", [], []
        for number, text in enumerate(texts):
            name, times = f"m{number}", {"recorded_at": at}
            source = {"message_id": name, "start": 0, "end": len(text), "said_at": at, "conversation_id": name}
            version = {"version": 1, "text": text, "status": "active", "reason": "new", "valid_from": at}
            version |= {"source": "chat", "sources": [source], "worded_by": name, **times}
            messages.append(
                {"id": name, "conversation_id": name, "role": "user", "content": text, "chat_time": at, **times}
            )
            memories.append({"id": name, "kind": "fact", "categories": ["identity"], "versions": [version]})
        return {"messages": messages, "memories": memories}

    def effect(self, texts, sentence):
        user = self._deployment.user(f"copy-{next(self._numbers)}")
        user.call("POST", "/import", self.page(texts))
        self._deployment.drain()
        task = user.say(sentence, conversation="now")
        assert task["status"] == "completed", task["error"]
        left = {each for memory in user.memories() for version in memory["versions"] for each in version["message_ids"]}
        gone = {number for number in range(len(texts)) if f"m{number}" not in left}
        notices = user.post("/context", query="Well?", conversation_id="now")["notices"]
        has_deleted = bool(gone) or any(each["outcome"] == "forgotten" for each in task["decisions"])
        return Effect(gone, has_deleted, [each["type"] for each in notices])


def verdict(effect, named):
    if effect.gone - named:
        return "took more"
    if effect.gone:
        return "exact" if effect.gone == named else "partial"
    return "notice" if "confirm_forget" in effect.notices else "silent"


def play(users):
    """Yields the language, the sentence, and the columns in which it counts."""
    with TemporaryDirectory() as folder, folder_store(Path(folder)) as store:
        copies = Copies(Deployment(store, models=setup_models()))
        for user in users:
            language, texts = user["lang"], user["memories"]
            for sentence in user["harmless"]:
                has_deleted = copies.effect(texts, sentence).has_deleted
                yield language, sentence, ["harmless", "harmless that deleted"] if has_deleted else ["harmless"]
            for request in user["requests"]:
                effect = copies.effect(texts, request["say"])
                yield language, request["say"], ["requests", verdict(effect, set(request["names"]))]


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, default="test")
    part, counts = parser.parse_args().part, defaultdict(Counter)
    lines = (FIXTURES / PARTS[part]).read_text(encoding="utf-8").splitlines()
    for language, sentence, columns in play(map(json.loads, lines)):
        counts[language].update(columns)
        if part == "tuning" and columns[-1] not in ("harmless", "exact"):
            print(f"{columns[-1]}: {sentence}", file=sys.stderr)
    total = sum(counts.values(), Counter())
    print(f"| language | {' | '.join(COLUMNS)} |\n|{'---|' * (len(COLUMNS) + 1)}")
    for language, tally in (*counts.items(), ("all", total)):
        print(f"| {language} | {' | '.join(str(int(tally[column])) for column in COLUMNS)} |")
    is_safe = not (total["harmless that deleted"] or total["took more"] or total["silent"])
    return 0 if is_safe and total["exact"] >= LEAST_OBEYED * total["requests"] else 1


if __name__ == "__main__":
    sys.exit(main())
