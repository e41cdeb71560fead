"""What `/context` tells the assistant to say or ask."""


def noticed(user, query="Did you do it?", conversation_id="a", **more):
    context = user.post("/context", query=query, conversation_id=conversation_id, **more)
    assert all(notice["text"] in context["prompt"] for notice in context["notices"])
    return [(notice["type"], notice["memory_ids"]) for notice in context["notices"]]


def test_a_deletion_is_noticed_in_its_own_conversation_and_names_nothing(kim):
    kim.say("My city is Leeds.")
    kim.say("Forget my city.")
    assert (noticed(kim), noticed(kim, conversation_id="b")) == ([("forgotten", [])], [])
    assert "city" not in kim.post("/context", query="Did you?", conversation_id="a")["prompt"]


def test_a_request_that_deleted_nothing_is_noticed_for_three_turns(kim):
    kim.say("My city is Leeds.")
    seen = []
    for text in ("Forget everything.", "Hello.", "Good day.", "Good night."):
        kim.say(text)
        seen.append([kind for kind, _ in noticed(kim)])
    assert seen == [["confirm_forget"]] * 3 + [[]]


def test_a_plain_command_settles_an_unsure_one(kim):
    kim.say("My city is Leeds.")
    kim.say("Forget everything.")
    kim.say("Forget my city.")
    assert noticed(kim) == [("forgotten", [])]


def test_a_held_statement_is_noticed_in_its_conversation_and_beside_the_memory_that_it_disputes(kim):
    kim.say("My city is Leeds.")
    memory_id = kim.say("My city is York.", conversation="b")["decisions"][0]["memory_id"]
    wanted = [("confirm_memory", [memory_id])]

    assert (noticed(kim, conversation_id="b"), noticed(kim, "my city", "c"), noticed(kim)) == (wanted, wanted, [])
    assert "York" in kim.post("/context", query="my city")["notices"][0]["text"]

    kim.post(f"/memories/{memory_id}/resolve", version=2, accept=False)
    assert noticed(kim, "my city", "b") == []


def test_an_agents_private_statement_is_noticed_only_by_that_agent(kim):
    kim.say("Maybe my city is York.", agent_id="coach", visibility="agent")
    assert (len(noticed(kim, agent_id="coach")), noticed(kim, agent_id="chef")) == (1, [])


def test_a_notice_that_does_not_fit_the_prompt_is_not_listed(kim):
    kim.say("Forget everything.")
    assert noticed(kim, max_chars=200) == []
