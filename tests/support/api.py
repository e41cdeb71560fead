"""The service as a test's caller meets it: real handlers behind the local gateway, with no threads of its own."""

import json
from urllib.parse import quote, urlencode

from steadfact.local.runtime import Runtime, local_settings
from tests.support.fakes import FakeClock, ToyModels


class Deployment(Runtime):
    """The queue moves only in `drain`, and while a request sleeps."""

    def __init__(self, store, models=None, clock=None, **settings):
        chosen = local_settings(**settings)
        self.clock = clock or FakeClock()
        self.models = models or ToyModels(chosen)
        super().__init__(store, chosen, self.models, self.clock)
        self.clock.meanwhile = self.drain
        self.key = self.add_key("test")

    def drain(self):
        while self.refine_next():
            pass

    def user(self, user_id="kim", key=None):
        return User(self.gateway, key or self.key, user_id)

    def project(self, key=None):
        return Project(self.gateway, key or self.key, None)


class Reply:
    def __init__(self, reply):
        self.status, self.headers, self.text = reply.status, dict(reply.headers), reply.body.decode()

    @property
    def json(self):
        return json.loads(self.text)


class User:
    def __init__(self, gateway, key, user_id):
        self.gateway, self.key, self.id = gateway, key, user_id

    @property
    def root(self):
        return f"/v1/users/{quote(self.id, safe='')}"

    def send(self, method, path="", body=None, headers=None):
        """The reply, whatever its status."""
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        target = f"{self.root}{path}"
        return Reply(
            self.gateway.send(method, target, {"Authorization": f"Bearer {self.key}", **(headers or {})}, data)
        )

    def call(self, method, path="", body=None, headers=None):
        """The body of a reply that must be a success."""
        reply = self.send(method, path, body, headers)
        assert reply.status < 300, f"{method} {path}: {reply.status} {reply.text}"
        return reply.json

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, **body):
        return self.call("POST", path, body)

    def delete(self, path=""):
        return self.call("DELETE", path)

    def say(self, content, *, id=None, role="user", name=None, at=None, conversation="a", mode="sync", **more):
        message = {"role": role, "content": content, "id": id, "name": name, "chat_time": at}
        return self.post("/messages", conversation_id=conversation, messages=[message], mode=mode, **more)

    def memories(self):
        return self.export()["memories"]

    def versions(self):
        """Each memory as a list of (text, status)."""
        return [[(each["text"], each["status"]) for each in memory["versions"]] for memory in self.memories()]

    def search(self, query, **more):
        return self.post("/search", query=query, **more)["results"]

    def context(self, query, **more):
        """The texts of the items."""
        return [hit["text"] for hit in self.post("/context", query=query, **more)["items"]]

    def pages(self):
        yield (page := self.get("/export"))
        while page["cursor"]:
            yield (page := self.get(f"/export?cursor={quote(page['cursor'])}"))

    def export(self):
        pages = list(self.pages())
        parts = [part for part, items in pages[0].items() if isinstance(items, list)]
        return {part: [item for page in pages for item in page[part]] for part in parts}


class Project(User):
    """The routes that span a project."""

    root = "/v1"

    def all(self, name, **query):
        items, cursor = [], ""
        while cursor is not None:
            page = self.get(f"/{name}?{urlencode(query | {'cursor': cursor})}")
            items, cursor = items + page[name], page["cursor"]
        return items
