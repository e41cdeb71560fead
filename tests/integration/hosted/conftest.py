"""A loopback server that speaks System One, Converse and Secrets Manager. No test here can reach a real host."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from steadfact_judge.hosted.bedrock import BedrockJudge
from steadfact_judge.hosted.systemone import SystemOneJudge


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
        self.send_header("retry-after-ms", "1")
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
        self.opinion = certain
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
        return 200, {"/v1/systemone": self.system_one, "/model/a-model/converse": self.converse}[request.path](body)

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
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }

    def converse(self, body):
        [tool] = [tool["toolSpec"] for tool in body["toolConfig"]["tools"]]
        items = json.loads(body["messages"][0]["content"][0]["text"])["items"]
        answers = {
            key: self.opinion(schema.get("required", []), items[key]["data"])
            for key, schema in tool["inputSchema"]["json"]["properties"].items()
        }
        use = {"toolUseId": "1", "name": tool["name"], "input": self.tamper(answers)}
        return {"stopReason": "tool_use", "output": {"message": {"role": "assistant", "content": [{"toolUse": use}]}}}


@pytest.fixture(autouse=True)
def service(monkeypatch):
    with Service() as server:
        for name in [name for name in os.environ if name.startswith(("AWS_", "TYPESAFE_"))]:
            monkeypatch.delenv(name)
        url = f"http://127.0.0.1:{server.server_port}"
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


@pytest.fixture(params=[SystemOneJudge, BedrockJudge])
def judge(request, service):
    return request.param("a-model", budget=30)
