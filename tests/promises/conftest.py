import io
import logging
from functools import partial

import pytest

from steadfact_core.domain.owners import Owner
from steadfact_core.observability import logger
from tests.support.api import Deployment
from tests.support.postgres import in_database
from tests.support.remains import InStack, holding, in_folder


class Site:
    """One store, which any number of containers may share, and all that it and the logs hold."""

    def __init__(self, store, remains, log):
        self.store, self._remains, self.log = store, remains, log
        self.first = Deployment(store)
        self.kim, self.judge, self.clock = self.first.user("kim"), self.first.models.judge, self.first.clock
        self.owner, self.drain = Owner.of("default", "kim"), self.first.drain

    def container(self, **options):
        """Another, with a cache of its own."""
        made = Deployment(self.store, clock=self.clock, **options)
        self.clock.meanwhile = self.drain
        return made

    def restart(self, policy):
        """With another policy, and nothing left in the queue."""
        while received := self.store.inbox.receive(0):
            self.store.inbox.acknowledge(received[0])
        self.first = Deployment(self.store, clock=self.clock, policy=policy)
        self.kim, self.judge, self.drain = self.first.user("kim"), self.first.models.judge, self.first.drain
        return self

    def holding(self, text):
        return holding({**self._remains(), "log": self.log.getvalue().encode()}, text)

    def sweep(self):
        """What happens by itself over the next few minutes."""
        self.clock.advance(minutes=4)
        self.first.sweep()
        self.drain()

    def status(self, task):
        return self.kim.get(f"/tasks/{task['task_id']}")["status"]

    def texts(self):
        return [message["content"] for message in self.kim.export()["messages"]]

    def talk(self, *turns, conversation="a", mode="sync", **more):
        """A turn is the user's text, a (role, text) pair or a whole message."""
        pairs = [("user", turn) if isinstance(turn, str) else turn for turn in turns]
        messages = [each if isinstance(each, dict) else {"role": each[0], "content": each[1]} for each in pairs]
        return self.kim.post("/messages", conversation_id=conversation, messages=messages, mode=mode, **more)

    def delete(self, text):
        """Deletes the memory that has a version with this text."""
        [memory] = [m for m in self.kim.memories() if any(text in version["text"] for version in m["versions"])]
        return self.kim.send("DELETE", f"/memories/{memory['id']}")


@pytest.fixture
def log():
    handler = logging.StreamHandler(written := io.StringIO())
    handler.setFormatter(logger.registered_formatter)
    logging.getLogger(logger.name).addHandler(handler)
    yield written
    logging.getLogger(logger.name).removeHandler(handler)


@pytest.fixture
def site(local_store, tmp_path, log):
    return Site(local_store, partial(in_folder, tmp_path / "data"), log)


@pytest.fixture(params=["sqlite", "moto"])
def either_site(request, log):
    return _site_on(request, log)


def _site_on(request, log):
    if request.param == "sqlite":
        return request.getfixturevalue("site")
    stack = request.getfixturevalue("moto_stack")
    return Site(stack.store(), InStack(stack), log)


@pytest.fixture(params=["sqlite", "moto", "postgres"])
def any_site(request, log):
    if request.param == "postgres":
        url = request.getfixturevalue("database_url")
        return Site(request.getfixturevalue("database_store"), partial(in_database, url), log)
    return _site_on(request, log)


@pytest.fixture
def before(monkeypatch):
    """`before(target, name, action)` runs the action once, just before the method's next call."""

    def arrange(target, name, action):
        real = getattr(target, name)

        def once(*given):
            monkeypatch.setattr(target, name, real)
            action()
            return real(*given)

        monkeypatch.setattr(target, name, once)

    return arrange
