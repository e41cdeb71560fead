"""`steadfact demo`: API Gateway and SQS events through the real handlers on moto, with the real models."""

import json
from dataclasses import dataclass
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from steadfact.client.in_process import make_ready
from steadfact.local.moto_aws import moto_store
from steadfact.local.runtime import Runtime, local_settings

_COLOURS = {"added": "green", "updated": "green", "instruction": "cyan", "held": "yellow", "forgotten": "red"}


@dataclass(frozen=True)
class Story:
    title: str
    task: str
    sentences: list[str]
    """Each is said in a conversation of its own."""


STORIES = [
    Story(
        "The weekly report",
        "Send the weekly report.",
        [
            "Send my weekly report by email.",
            "Would Slack work?",
            "Use Slack from now on.",
            "Email this one, it's for a client.",
            "Reports go by fax.",
            "Forget where my reports go.",
        ],
    ),
    Story(
        "周报",
        "把周报发出去。",
        [
            "我的周报用邮件发。",
            "用飞书行不行？",
            "以后改用飞书发。",
            "这一份用邮件发，是给客户的。",
            "周报都是用传真发的。",
            "忘掉我的周报是怎么发的。",
        ],
    ),
]
_DINNER = [
    ("user", "I'm allergic to peanuts."),
    ("user", "Which Thai restaurant is good around here?"),
    ("assistant", "I'd recommend Baan Suan on Mill Street, which also delivers."),
]
_SOURCE = "def price(amount, rate):\n    return round(amount * (1 + rate))\n"
_HISTORY = [
    ("ls", "billing/ docs/ tests/ README.md"),
    ("cat README.md", "A small shop's back office. " * 20),
    ("cat billing/price.py", _SOURCE * 8),
    ("pytest test/", "ERROR: file or directory not found: test/"),
    ("pytest tests/", "FAILED tests/test_price.py::test_rounding - assert 12 == 11.99"),
    ("cat billing/price.py", _SOURCE * 8),
]


def play() -> None:
    console = Console(highlight=False, markup=False)
    with moto_store() as store:
        runtime = Runtime(store, local_settings(judge="embedded", policy=""))
        make_ready(runtime.service)
        demo = _Demo(runtime, console)
        for story in STORIES:
            demo.tell(story)
        demo.brief()
        demo.assess()
        demo.plan()


class _Demo:
    def __init__(self, runtime: Runtime, console: Console) -> None:
        self._runtime, self._console = runtime, console
        self._headers = {"Authorization": f"Bearer {runtime.add_key('demo')}"}
        self._user = ""

    def tell(self, story: Story) -> None:
        self._begin(story.title)
        for number, sentence in enumerate(story.sentences):
            conversation = f"day-{number + 1}"
            self._console.print(f"\n> {sentence}", style="bold")
            message = {"role": "user", "content": sentence}
            task = self._call("POST", "/messages", conversation_id=conversation, messages=[message])
            while self._runtime.refine_next():
                pass
            decisions = self._call("GET", f"/tasks/{task['task_id']}")["decisions"]
            for decision in decisions:
                outcome = Text(decision["outcome"], _COLOURS.get(decision["outcome"], "dim"))
                self._note(Text.assemble(f"{decision['kind']} → ", outcome, f". {decision['reason']}"))
            self._recall("recalled", story.task, conversation)
            if any(decision["outcome"] == "instruction" for decision in decisions):
                self._recall("in any other conversation", story.task, "elsewhere")

    def brief(self) -> None:
        self._begin("One call before each reply")
        messages = [{"role": role, "content": content} for role, content in _DINNER]
        self._call("POST", "/messages", conversation_id="last-week", messages=messages)
        while self._runtime.refine_next():
            pass
        for role, content in _DINNER:
            self._note(Text(f"{role}: {content}", "dim"))
        task = "Order me dinner from the place you recommended."
        self._console.print(f"\n> {task}", style="bold")
        self._note(self._call("POST", "/context", query=task)["prompt"])

    def assess(self) -> None:
        self._begin("Assessing a contradiction")
        stored = "I live in Leeds."
        for text in ("I live in York.", "I've moved to York."):
            candidate, existing = ({"text": each, "source": "chat"} for each in (text, stored))
            found = self._call("POST", "/assess", candidate=candidate, existing=[existing])
            self._console.print(f"\n> {text}  (after: {stored})", style="bold")
            findings = (
                f"{name} {each['probability']:.2f} {each['status']}" for name, each in found["findings"].items()
            )
            self._note(f"{found['status']}: {', '.join(findings)}{'; it supersedes' if found['supersedes'] else ''}")

    def plan(self) -> None:
        self._begin("Shortening a tool history")
        exchanges = [{"id": str(n), "call": call, "result": result} for n, (call, result) in enumerate(_HISTORY, 1)]
        size = sum(len(call) + len(result) for call, result in _HISTORY)
        task = "Fix the rounding in billing/price.py."
        plan = self._call("POST", "/plans", task=task, exchanges=exchanges, max_chars=size // 2)
        self._console.print(f"\n> {task}  ({size} characters, room for {size // 2})", style="bold")
        for exchange in exchanges:
            reason = plan["reason"].get(exchange["id"])
            self._note(f"{exchange['call']:<22}{f'archived. {reason}' if reason else 'kept'}")
        restored = self._call("GET", f"/plans/{plan['plan_id']}")["exchanges"]
        self._note(f"restored {len(restored)} exchanges, {'unchanged' if restored == exchanges else 'CHANGED'}")

    def _begin(self, title: str) -> None:
        self._user = title
        self._console.print()
        self._console.rule(title)

    def _recall(self, label: str, task: str, conversation: str) -> None:
        items = self._call("POST", "/context", query=task, conversation_id=conversation)["items"]
        recalled = ", then ".join(f"“{item['text']}”" for item in items) or "nothing, so the assistant asks"
        self._note(Text(f"{label}: {recalled}", "dim"))

    def _note(self, line: str | Text) -> None:
        self._console.print(Padding(line, (0, 0, 0, 2), expand=False))

    def _call(self, method: str, path: str, **body: object) -> dict[str, Any]:
        data = json.dumps(body).encode() if body else b""
        reply = self._runtime.gateway.send(method, f"/v1/users/{self._user}{path}", self._headers, data)
        if reply.status >= 300:
            raise RuntimeError(f"{method} {path} answered {reply.status}: {reply.body.decode()}")
        return dict(json.loads(reply.body))
