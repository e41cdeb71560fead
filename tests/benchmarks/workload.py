"""What the benchmarks share: the text, the containers and the figures."""

import json
import random
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from statistics import median, quantiles

import numpy as np

from steadfact.local import bundle
from steadfact.local.functions import Functions
from steadfact.local.gateway import proxy_event
from steadfact.local.runtime import local_settings
from steadfact_core.domain.owners import Owner
from steadfact_core.models import Models
from steadfact_core.service import Service
from training.histories import CATEGORIES, read_histories

DISTINCT_MESSAGES = 2_000
FIRST_DAY = datetime(2024, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def misses(self):
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)

    def __str__(self):
        goal = f"≤ {self.at_most:.3g}" if self.at_most else f"≥ {self.at_least:.3g}" if self.at_least else ""
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"{self.name:<66}{value:>10} {self.unit:<6}{goal:<9}{'MISSED' if self.misses else ''}".rstrip()


@cache
def _statements():
    files = sorted((bundle.ROOT / "layers/judge/training/data").glob("statements-*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    return [row for row in rows if row["lang"] == "en" and row["kind"] != "forget"]


@cache
def texts():
    """Messages of one to four of the judge's training sentences, about as long as those of a real chat."""
    rng = random.Random(0)
    return [
        " ".join(row["text"] for row in rng.sample(_statements(), rng.randint(1, 4))) for _ in range(DISTINCT_MESSAGES)
    ]


@cache
def queries():
    return [row["text"] for row in _statements() if row["text"].endswith("?")][:200]


def message(number):
    said_at = FIRST_DAY + timedelta(hours=number // 25, seconds=number)
    role = "assistant" if number % 2 else "user"
    return {"role": role, "content": texts()[number % DISTINCT_MESSAGES], "chat_time": said_at.isoformat()}


class RememberingEncoder:
    """Lets a large user be set up in seconds. No container that is timed has it."""

    def __init__(self, encoder):
        self._encoder, self._known = encoder, {}
        self.name, self.dimensions = encoder.name, encoder.dimensions

    def encode(self, texts):
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        self._known.update(zip(new, self._encoder.encode(new), strict=True))
        return np.array([self._known[text] for text in texts], np.float32).reshape(-1, self.dimensions)


@cache
def real_models():
    return Models(local_settings(judge="embedded", policy=""))


@cache
def setup_models():
    models = Models(local_settings())
    models.encoder = RememberingEncoder(real_models().encoder)
    return models


class Containers:
    """One container for each function, with its own cache and the template's settings, as on Lambda."""

    def __init__(self, store, models=None, **settings):
        self.store = store
        self.services = {
            name: Service(store.backend, _settings(name, **settings), models or real_models())
            for name in ("Add", "Search", "Refine")
        }
        self._functions = Functions(self.services.__getitem__)

    def post(self, user, path, **body):
        """The seconds that the handler took, and its reply."""
        name, event = api_event(user, path, body)
        seconds, reply = timed(self._functions.invoke, name, event)
        assert reply["statusCode"] < 300, reply["body"]
        return seconds, json.loads(reply["body"])

    def search(self, user, query):
        return self.post(user, "/search", query=query)[0]

    def context(self, user, query):
        return self.post(user, "/context", query=query)[0]

    def add(self, user, messages, conversation="live", infer=False):
        return self.post(user, "/messages", conversation_id=conversation, messages=messages, infer=infer)[0]

    def count(self, user):
        with self.services["Add"].ledger.open(Owner.of("default", user)) as ledger:
            return len(ledger.state.messages)

    def refine(self):
        """Empties the queue, and returns the seconds spent in the handler."""
        total = 0.0
        while received := self.store.inbox.receive(0):
            total += timed(self._functions.invoke, "Refine", queue_event(received[1]))[0]
            self.store.inbox.acknowledge(received[0])
        return total


def fill(store, user, count):
    """Gives the user that many embedded messages, 25 to a conversation."""
    containers = Containers(store, setup_models())
    for start in range(0, count, 25):
        containers.add(user, [message(number) for number in range(start, start + 25)], f"day-{start // 25}")
        if start % 2_500 == 0:
            containers.refine()
    containers.refine()
    return containers


def remember(containers, user, numbers):
    """Gives the user the memories with these numbers, embedded, from the statements marked in the taught histories."""
    at = FIRST_DAY.isoformat()
    stood = {"version": 1, "status": "active", "reason": "new", "source": "chat", "valid_from": at, "recorded_at": at}
    facts = ((number, *_facts()[number % len(_facts())]) for number in numbers)
    memories = [
        {"id": str(number), "kind": "fact", "categories": categories, "versions": [stood | {"text": text}]}
        for number, text, categories in facts
    ]
    for start in range(0, len(memories), 200):
        containers.post(user, "/import", memories=memories[start : start + 200])
        containers.refine()


@cache
def _facts():
    messages = (
        message for history in read_histories("taught") if history.language == "en" for message in history.messages
    )
    marked = ((message, mark) for message in messages for mark in message.marks if mark.is_lasting)
    return [(message.text[slice(*mark.span)], sorted(mark.labels.intersection(CATEGORIES))) for message, mark in marked]


def api_event(user, path, body):
    target = f"/v1/users/{user}{path}"
    route = next(route for route in bundle.routes() if route.method == "POST" and route.pattern.fullmatch(target))
    event = proxy_event(route, "POST", target, "", {}, json.dumps(body).encode())
    event["requestContext"]["authorizer"] = {"project": "default"}
    return route.function.name, event


def queue_event(body):
    return {"Records": [{"messageId": "1", "body": body, "attributes": {}, "eventSource": "aws:sqs"}]}


def environment(function):
    return bundle.properties(function).get("Environment", {}).get("Variables", {})


def _settings(function, **overrides):
    variables = {name.removeprefix("STEADFACT_").lower(): value for name, value in environment(function).items()}
    return local_settings(**{"indexes_messages": False, "turn_seconds": 60, **variables, **overrides})


def timed(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def p50(samples):
    return median(samples)


def p95(samples):
    return quantiles(samples, n=20)[-1]
