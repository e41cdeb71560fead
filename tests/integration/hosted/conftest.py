"""A loopback server that speaks each judge's protocol, and Secrets Manager's. No test here can reach a real host."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from steadfact_judge.choice import choose_judge
from tests.support import chat


def certain(outcomes, data):
    """Yes, or the first outcome: `preference` and `same`."""
    return {label: float(label == outcomes[0]) for label in outcomes} if outcomes else 1.0


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, reply = self.server.respond(self, body)
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        for name, value in self.server.headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.server.drips:
            for byte in content:
                self.wfile.write(bytes([byte]))
                self.server.released.wait(0.05)
        else:
            self.wfile.write(content)

    def log_message(self, *_):
        pass


class Service(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.headers = {"retry-after-ms": "1"}
        self.opinion = certain
        self.report = self.report_opinion
        self.tamper = lambda answers: answers
        self.scripted = []  # (status, body) replies that come before any opinion
        self.drips = False
        self.released = threading.Event()
        self.secret = "first-key"
        self.secrets_read, self.requests, self.keys = [], [], []

    def respond(self, request, body):
        if request.headers.get("X-Amz-Target") == "secretsmanager.GetSecretValue":
            self.secrets_read.append(body["SecretId"])
            return (200, {"SecretString": self.secret}) if self.secret else (400, {"__type": "AccessDeniedException"})
        self.requests.append(body)
        self.keys.append(request.headers["Authorization"])
        if self.scripted:
            return self.scripted.pop(0)
        if request.path == "/v1/systemone":
            return 200, self.system_one(body)
        wrap = {"/model/a-model/converse": chat.converse, "/v1/chat/completions": chat.completion}[request.path]
        return 200, wrap(self.report(chat.data_of(body)))

    def system_one(self, body):
        answers = {}
        for key, question in body["questions"].items():
            odds = self.opinion(
                list(question["criteria"]) if question["type"] == "choice" else [], question["instructions"]
            )
            answers[key] = (
                {"type": "choice", "choice": next(iter(odds)), "confidence": 0.5, "probabilities": odds}
                if isinstance(odds, dict)
                else {"type": "noul", "noul": odds}
            )
        return {
            "model": body["model"],
            "answers": self.tamper(answers),
            "usage": {"input_tokens": 100, "output_tokens": 10},
        }

    def report_opinion(self, data):
        if "items" in data:
            return {
                "answers": [{"item": each["item"], "probability": self.opinion([], each)} for each in data["items"]]
            }
        if "conversations" in data:
            return {"statements": [chat.found(each["turn"], each["text"]) for each in chat.turns_of(data)]}
        odds = self.opinion(["same", "update", "conflict"], {})
        return {
            "links": [{"old": old, "new": new, "relation": max(odds, key=odds.get)} for old, new in chat.pairs_of(data)]
        }


@pytest.fixture(autouse=True)
def service(monkeypatch):
    with Service() as server:
        for name in [name for name in os.environ if name.startswith(("AWS_", "TYPESAFE_", "OPENAI_"))]:
            monkeypatch.delenv(name)
        url = server.url
        for name, value in {
            "TYPESAFE_BASE_URL": url,
            "TYPESAFE_API_KEY": "local-key",
            "AWS_ENDPOINT_URL": url,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }.items():
            monkeypatch.setenv(name, value)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def hosting(service):
    return lambda name: {"model": "a-model", "url": f"{service.url}/v1" if name == "openai" else ""}


@pytest.fixture(params=["systemone", "bedrock", "openai"])
def judge(request, hosting):
    return choose_judge(request.param, store=None, budget=30, **hosting(request.param))
