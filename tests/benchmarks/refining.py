"""How fast the embedded judge turns messages into memories."""

import gzip
import json
from itertools import islice

from tests.benchmarks.growth import allocated
from tests.benchmarks.workload import Containers, Figure, message, p50, p95

IMPORTED, TURNS = 300, 100


def chat(options):
    """Conversations of a real chat, if one was given. Otherwise made-up ones, far richer in facts than any real one."""
    if not options.chats:
        return [("made-up", {**message(number), "role": "user"}) for number in range(IMPORTED + TURNS)]
    with gzip.open(options.chats, "rt", encoding="utf-8") as lines:
        conversations = json.loads(next(lines))["conversations"]
    said = ((name, {**each, "role": "user"}) for name, messages in conversations.items() for each in messages)
    return list(islice(said, IMPORTED + TURNS))


def measure(store, options):
    containers, said = Containers(store), chat(options)
    containers.add("warm", [{"role": "user", "content": "I live in Leeds."}], infer=True)
    containers.refine()

    backlog = said[:IMPORTED]
    for conversation in dict(backlog):
        containers.add("chatty", [each for name, each in backlog if name == conversation], conversation, infer=True)
    yield Figure("import with inference", len(backlog) / containers.refine(), "msg/s", at_least=5)

    turns = [containers.add("chatty", [each], name, infer=True) + containers.refine() for name, each in said[IMPORTED:]]
    yield Figure("a one-message turn, added and refined, p50", 1000 * p50(turns), "ms")
    yield Figure("a one-message turn, added and refined, p95", 1000 * p95(turns), "ms", at_most=1000)
    held = allocated(Containers(store), ["chatty"]) / len(said)
    yield Figure("memory for each cached message, with its decisions and memories", held, "bytes")
