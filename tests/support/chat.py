"""The wire of a chat model, for tests that play one."""

import json


def found(turn, quote, kind="preference", **more):
    usual = {"voice": "own", "sure": True, "subject": "", "standing": False, "changes": True, "categories": []}
    return {"turn": turn, "quote": quote, "kind": kind, **usual, "context": "", "wording": "", **more}


def converse(report, stop="tool_use"):
    block = {"toolUse": {"toolUseId": "1", "name": "report", "input": report}}
    message = {"role": "assistant", "content": [{"text": report} if isinstance(report, str) else block]}
    return {"stopReason": stop, "output": {"message": message}, "usage": {"inputTokens": 100, "outputTokens": 10}}


def completion(report, stop="stop", refusal=None):
    content = report if isinstance(report, str) else json.dumps(report)
    choice = {"finish_reason": stop, "message": {"role": "assistant", "content": content, "refusal": refusal}}
    return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


def message_of(request):
    content = request["messages"][-1]["content"]
    return content if isinstance(content, str) else content[0]["text"]


def data_of(request):
    return json.loads(message_of(request))


def turns_of(data):
    return [line for conversation in data["conversations"] for line in conversation if "turn" in line]


def pairs_of(data):
    return [(old, each["new"]) for each in data["comparisons"] for old in each["old"]]
