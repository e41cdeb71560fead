"""Holds many clients on `steadfact serve`, then checks that nothing was lost: `python -m tests.benchmarks.load`.

It starts its own server, with the real models, on SQLite and then on PostgreSQL. Four clients share each user, so that
writes race. It fails on any reply that is not a success, and unless every acknowledged message is there exactly once,
as it was sent, with its task completed.
"""

import argparse
import random
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from secrets import token_urlsafe
from statistics import quantiles
from tempfile import TemporaryDirectory

import httpx

from tests.support.postgres import postgres_cluster
from tests.support.servers import KEY, ON_REAL_MODELS, serving

CLIENTS_PER_USER = 4
PATIENCE_SECONDS = 600
SAYINGS = ["I keep {} in my garden.", "Can you tell me about {}?", "Thanks, that helps with the {}.", "我喜欢种{}。"]
TOPICS = ["bees", "quinces", "tomatoes", "roses", "hens", "apples", "herbs", "beans"]


@contextmanager
def on_sqlite():
    with TemporaryDirectory() as folder:
        yield "--data", folder


@contextmanager
def on_postgres():
    with postgres_cluster(durable=True) as cluster:
        yield "--database", cluster.url()


STORES = {"sqlite": on_sqlite, "postgres": on_postgres}


class Client:
    def __init__(self, url, key, number):
        self.number, self.user = number, f"user{number // CLIENTS_PER_USER}"
        headers = {"Authorization": f"Bearer {key}"}
        self.http = httpx.Client(base_url=f"{url}/v1/users/{self.user}", headers=headers, timeout=60, trust_env=False)
        self.random = random.Random(number)
        self.acknowledged, self.tasks = {}, []
        self.timings, self.errors = defaultdict(list), Counter()

    def run(self, until, pause):
        while time.monotonic() < until:
            time.sleep(self.random.expovariate(1 / pause) if pause else 0)
            topic = self.random.choice(TOPICS)
            match self.random.choice(["add", "add", "context", "search", "list"]):
                case "add":
                    self.add(self.random.choice(SAYINGS).format(topic))
                case "list":
                    self.send("GET", "/memories")
                case route:
                    self.send("POST", f"/{route}", {"query": topic, "conversation_id": str(self.number)})

    def add(self, content):
        message = {"id": token_urlsafe(12), "role": "user", "content": content}
        if task := self.send("POST", "/messages", {"conversation_id": str(self.number), "messages": [message]}):
            self.acknowledged[message["id"]] = content
            self.tasks.append(task["task_id"])

    def send(self, method, path, body=None):
        started = time.perf_counter()
        try:
            reply = self.http.request(method, path, json=body).raise_for_status()
        except httpx.HTTPError as error:
            self.errors[f"{method} {path}: {error}"] += 1
            return None
        self.timings[f"{method} {path}"].append(time.perf_counter() - started)
        return reply.json()

    def read(self, path, **parameters):
        return self.http.get(path, params=parameters).raise_for_status().json()

    def unfinished(self, until):
        """How many of its tasks failed, or had not ended by then."""
        count = 0
        for task_id in self.tasks:
            while (status := self.read(f"/tasks/{task_id}")["status"]) in (
                "queued",
                "running",
            ) and time.monotonic() < until:
                time.sleep(1)
            count += status != "completed"
        return count

    def discrepancies(self):
        """How many messages are missing, changed, repeated or unasked for."""
        found, cursor = Counter(), ""
        while cursor is not None:
            page = self.read("/messages", conversation_id=self.number, cursor=cursor)
            found.update((message["id"], message["content"]) for message in page["messages"])
            cursor = page["cursor"]
        expected = Counter(self.acknowledged.items())
        return (found - expected).total() + (expected - found).total()


def report(clients):
    print("| route | requests | median ms | 99th percentile ms |\n|---|--:|--:|--:|")
    for route in sorted({route for client in clients for route in client.timings}):
        timings = [1000 * each for client in clients for each in client.timings[route]]
        cuts = quantiles(timings, n=100, method="inclusive")
        print(f"| {route} | {len(timings):,} | {cuts[49]:.0f} | {cuts[98]:.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--pause", type=float, default=2, help="a client's mean wait between requests, in seconds")
    parser.add_argument("--on", action="append", choices=STORES, help="by default each, one after the other")
    options = parser.parse_args()
    return max(hold(name, options) for name in options.on or STORES)


def hold(name, options):
    with (
        STORES[name]() as store,
        serving(*store, program=ON_REAL_MODELS) as server,
        ThreadPoolExecutor(options.clients) as pool,
    ):
        server.send("GET", "/health").raise_for_status()
        clients = [Client(server.url, KEY, number) for number in range(options.clients)]
        until = time.monotonic() + options.seconds
        list(pool.map(lambda client: client.run(until, options.pause), clients))
        unfinished = sum(pool.map(lambda client: client.unfinished(until + PATIENCE_SECONDS), clients))
        wrong = sum(client.discrepancies() for client in clients)
    errors = sum((client.errors for client in clients), Counter())
    print(f"\n{name}\n")
    report(clients)
    print(f"\n{sum(len(client.acknowledged) for client in clients):,} messages acknowledged", *errors, sep="\n")
    print(f"{errors.total()} errors, {wrong} messages lost or repeated, {unfinished} tasks not completed")
    return int(bool(errors or wrong or unfinished))


if __name__ == "__main__":
    sys.exit(main())
