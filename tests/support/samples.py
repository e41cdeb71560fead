"""The sample events, played in the order of one memory's life, on anything that can invoke a function."""

import json

from steadfact.local import bundle

EVENTS = bundle.ROOT / "events"


def sample(function):
    return json.loads((EVENTS / f"{function.lower()}.json").read_text(encoding="utf-8"))


def play_samples(functions):
    """Returns the names of the functions that it invoked."""
    invoked = set()

    def invoke(name):
        invoked.add(name)
        return functions.invoke(name, sample(name))

    def request(name, status=200):
        reply = invoke(name)
        assert reply["statusCode"] == status, f"{name}: {reply['body']}"
        return json.loads(reply["body"])

    def recalled():
        return [item["text"] for item in request("Search")["items"]]

    def listings():
        return [each["user_id"] for each in request("Operate")["users"]].count("kim@example.com")

    assert request("Portal") == {"status": "ok"}
    assert invoke("Authorize")["context"]["project"] == "default"

    assert request("Add", 202)["status"] == "queued"
    assert invoke("Refine") == {"batchItemFailures": []}
    assert recalled() == ["My report channel is email."]
    assert "My report channel is email." in json.dumps(request("Memos")["data"])
    assert [each["text"] for each in request("Assess")["existing"]] == ["My report channel is email."]
    assert listings() == 1

    request("Update", 202)
    invoke("Refine")
    assert recalled() == ["My report channel is now Slack."]
    assert invoke("Sweep") == {"queued": 0}

    assert request("Plan")["archived"] == ["weather"]
    receipt = request("Delete")
    assert (receipt["memories"], receipt["plans"]) == (1, 1)
    assert (recalled(), listings()) == ([], 0)
    return invoked
