"""Three servers on one PostgreSQL, under load, while one is killed and the database crashes and restarts."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from threading import Event
from uuid import uuid4

import httpx

from tests.support.servers import KEY, serving

_CLIENTS_PER_USER = 2
_PATIENCE_SECONDS = 300


@dataclass
class Outcome:
    acknowledged: int = 0
    resent: int = 0
    deletions: int = 0
    faults: Counter = field(default_factory=Counter)


class Client:
    """Sends each request to any server, and again to another until it is answered, as behind a load balancer."""

    def __init__(self, urls, user, seed):
        self.urls, self.user, self._dice = urls, user, random.Random(seed)
        self._http = httpx.Client(headers={"Authorization": f"Bearer {KEY}"}, timeout=60, trust_env=False)
        self.said, self.tasks, self.resent = [], [], 0

    def send(self, method, path, body=None, *, to=None):
        key, deadline = uuid4().hex, time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            target = f"{to or self._dice.choice(self.urls)}/v1/users/{self.user}{path}"
            try:
                reply = self._http.request(method, target, json=body, headers={"Idempotency-Key": key})
                if reply.status_code != 503:
                    return reply.raise_for_status().json()
            except httpx.TransportError:
                if to:
                    return None
            self.resent += 1
            time.sleep(0.05)
        raise TimeoutError(f"{method} {path} was never answered")

    def say(self, content):
        """With no id of its own, so that only the Idempotency-Key keeps a resent message from being doubled."""
        return self.send(
            "POST", "/messages", {"conversation_id": "a", "messages": [{"role": "user", "content": content}]}
        )

    def talk(self, stopping, pause):
        while not stopping.wait(pause):
            self.tasks.append(self.say(content := f"My ticket is {uuid4().int % 10**9:09}.")["task_id"])
            self.said.append(content)

    def ending(self, task_id):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while (task := self.send("GET", f"/tasks/{task_id}"))["status"] in ("queued", "running"):
            if time.monotonic() > deadline:
                break
            time.sleep(0.2)
        return task

    def stored(self):
        messages, cursor = [], ""
        while cursor is not None:
            page = self.send("GET", f"/messages?cursor={cursor}")
            messages, cursor = messages + page["messages"], page["cursor"]
        return messages


def _forget_again_and_again(client, stopping, outcome):
    """Every server has the message in its cache when one of them deletes it, and each is asked straight afterwards."""

    def servers_that_show(text):
        replies = [client.send("GET", "/export", to=url) for url in client.urls]
        return sum(text in str(reply) for reply in replies if reply)

    for number in count():
        text = f"quince{number}x"
        [message_id] = client.say(f"My fruit is {text}.")["message_ids"]
        outcome.faults["unseen before a deletion"] += servers_that_show(text) < len(client.urls) - 1
        client.send("POST", "/forget", {"message_ids": [message_id]})
        outcome.faults["shown after a deletion"] += servers_that_show(text)
        outcome.deletions += 1
        if stopping.wait(0.1):
            return


def _audit(clients, outcome):
    for client in clients:
        outcome.faults["not completed"] += sum(client.ending(each)["status"] != "completed" for each in client.tasks)
    stored = clients[0].stored()
    found, said = Counter(each["content"] for each in stored), Counter(each for one in clients for each in one.said)
    outcome.acknowledged += said.total()
    outcome.faults["lost"] += (said - found).total()
    outcome.faults["doubled"] += (found - said).total()
    outcome.faults["not judged exactly once"] += sum(len(each["decisions"]) != 1 for each in stored)


def ordeal(cluster, *, program, users, seconds, pause):
    """The load goes on for a third of `seconds` before the kill, between that and the crash, and after the restart."""
    outcome, stopping = Outcome(), Event()
    with ExitStack() as running, ThreadPoolExecutor(users * _CLIENTS_PER_USER + 1) as pool:
        servers = [running.enter_context(serving("--database", cluster.url(), program=program)) for _ in range(3)]
        for server in servers:
            server.send("GET", "/health").raise_for_status()
        urls = [server.url for server in servers]
        teams = [[Client(urls, f"user{n}", f"{n} {m}") for m in range(_CLIENTS_PER_USER)] for n in range(users)]
        load = [pool.submit(client.talk, stopping, pause) for team in teams for client in team]
        load.append(pool.submit(_forget_again_and_again, Client(urls, "forgetful", ""), stopping, outcome))
        try:
            time.sleep(seconds / 3)
            servers[0].process.kill()
            time.sleep(seconds / 3)
            cluster.crash()
            outcome.faults["healthy without a database"] += servers[1].send("GET", "/health").status_code != 503
            cluster.start()
            time.sleep(seconds / 3)
        finally:
            stopping.set()
        for each in load:
            each.result()
        outcome.resent = sum(client.resent for team in teams for client in team)
        urls.pop(0)
        for team in teams:
            _audit(team, outcome)
        outcome.faults["unhealthy afterwards"] += sum(
            not each.send("GET", "/health").is_success for each in servers[1:]
        )
    return outcome
