"""One memory's whole life, on both backends."""

import json


def test_a_fact_is_stored_changed_overridden_disputed_and_forgotten(either_deployment):
    kim = either_deployment.user()
    kim.say("My report channel is email.", id="m1")
    kim.say("Would Slack work?", id="m2")
    assert kim.context("report channel") == ["My report channel is email."]

    kim.say("My report channel is now Slack.", id="m3")
    kim.say("Just this once the report channel is post.", id="m4", conversation="client")
    assert kim.context("report channel", conversation_id="client") == [
        "Just this once the report channel is post.",
        "My report channel is now Slack.",
    ]
    assert kim.context("report channel", conversation_id="other") == ["My report channel is now Slack."]

    kim.say("My report channel is fax.", id="m5")
    assert kim.versions() == [
        [
            ("My report channel is email.", "superseded"),
            ("My report channel is now Slack.", "active"),
            ("My report channel is fax.", "held"),
        ]
    ]
    assert kim.search("report channel", types=["memory"])[0]["contested_by"] == [3]

    task = kim.say("Forget my report channel.", id="m6")
    assert (task["status"], task["decisions"][0]["outcome"]) == ("completed", "forgotten")
    assert kim.context("report channel") == []
    exported = kim.export()
    assert [message["id"] for message in exported["messages"]] == ["m2", "m4", "m6"]
    assert "fax" not in json.dumps(exported)


def test_a_message_is_searchable_and_heads_the_context_before_it_is_refined(either_deployment):
    kim = either_deployment.user()
    task = kim.say("My city is Leeds.", id="m1", mode="async")

    assert task["status"] == "queued"
    assert [hit["id"] for hit in kim.search("Leeds")] == ["m1"]
    context = kim.post("/context", query="Book a taxi.", conversation_id="a")
    assert ([hit["type"] for hit in context["items"]], context["unrefined"]) == (["pending"], 1)
    assert kim.context("My city is Leeds.", conversation_id="a") == []
    assert kim.context("Book a taxi.", conversation_id="b") == []

    either_deployment.drain()
    assert kim.get(f"/tasks/{task['task_id']}")["status"] == "completed"
    assert kim.post("/context", query="city", conversation_id="a")["items"][0]["type"] == "memory"
