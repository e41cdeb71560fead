"""What a statement becomes."""

from steadfact_judge import Criterion, Gate, Kind, Reading
from tests.support.fakes import sure_of


def outcomes(task):
    return [(decision["text"], decision["outcome"]) for decision in task["decisions"]]


def timeline(memory):
    return [
        (v["text"], v["status"], v["valid_from"][:4], v["valid_to"] and v["valid_to"][:4]) for v in memory["versions"]
    ]


def test_talk_is_history_and_each_sentence_gets_its_reason(kim):
    task = kim.say("Hello there. Would Slack work? My city is Leeds.")

    assert outcomes(task) == [
        ("Hello there.", "history"),
        ("Would Slack work?", "history"),
        ("My city is Leeds.", "added"),
    ]
    assert [decision["findings"]["durable"]["status"] for decision in task["decisions"]] == ["FAIL", "FAIL", "PASS"]
    assert len({decision["reason"] for decision in task["decisions"]}) == 3


def test_only_a_user_states_memories(kim):
    for role in ("assistant", "system", "tool"):
        kim.say("My hobby is pottery.", role=role)
    assert kim.memories() == []


def test_without_inference_a_message_is_only_indexed(kim):
    task = kim.say("My city is Leeds.", id="m1", infer=False)

    assert (task["status"], task["decisions"], kim.memories()) == ("completed", [], [])
    assert [hit["id"] for hit in kim.search("Leeds")] == ["m1"]


def test_a_repeat_joins_the_version(kim):
    kim.say("My city is Leeds.", id="m1")
    kim.say("My city is still Leeds.", id="m2")

    [memory] = kim.memories()
    assert [(v["text"], v["message_ids"]) for v in memory["versions"]] == [("My city is Leeds.", ["m1", "m2"])]


def test_statements_of_one_request_see_each_other_in_the_order_sent(kim):
    contents = ["My city is Leeds. My city is now York.", "My city is now Hull."]
    kim.post("/messages", conversation_id="a", mode="sync", messages=[{"role": "user", "content": c} for c in contents])

    assert kim.versions() == [
        [
            ("My city is Leeds.", "superseded"),
            ("My city is now York.", "superseded"),
            ("My city is now Hull.", "active"),
        ]
    ]


def test_two_facts_in_one_sentence_are_two_memories(kim):
    kim.say("My city is Leeds and my dog is Rex.")
    assert kim.versions() == [[("My city is Leeds", "active")], [("my dog is Rex.", "active")]]


def test_a_message_of_many_sentences_is_judged_to_its_end_and_once(kim):
    task = kim.say(" ".join(f"Here is line {number}." for number in range(70)) + " My city is Leeds.")

    assert len(task["decisions"]) == 71
    assert kim.versions() == [[("My city is Leeds.", "active")]]


def test_repeating_a_held_version_does_not_promote_it(kim):
    kim.say("My city is Leeds.")
    kim.say("My city is York.", id="m2")
    kim.say("My city is York.", id="m3")

    [memory] = kim.memories()
    assert [(v["status"], len(v["message_ids"])) for v in memory["versions"]] == [("active", 1), ("held", 2)]


def test_a_clear_change_confirms_the_held_version_and_rejects_the_others(kim):
    for text in ("My city is Leeds.", "My city is York.", "My city is Hull.", "My city is now York."):
        kim.say(text)

    assert sorted(kim.versions()[0]) == [
        ("My city is Hull.", "rejected"),
        ("My city is Leeds.", "superseded"),
        ("My city is York.", "active"),
    ]


def test_restating_the_active_version_rejects_what_disputed_it(kim):
    for text in ("My city is Leeds.", "My city is York.", "My city is still Leeds."):
        kim.say(text)
    assert kim.versions() == [[("My city is Leeds.", "active"), ("My city is York.", "rejected")]]


def test_a_doubtful_statement_is_held_until_it_is_said_clearly(kim):
    kim.say("Maybe my city is Leeds.")
    assert (kim.versions(), kim.context("city")) == ([[("Maybe my city is Leeds.", "held")]], [])

    kim.say("My city is Leeds.")
    assert kim.versions() == [[("Maybe my city is Leeds.", "superseded"), ("My city is Leeds.", "active")]]
    assert kim.context("city") == ["My city is Leeds."]


def test_a_doubtful_change_leaves_the_active_version(kim):
    kim.say("My city is Leeds.")
    kim.say("Maybe my city is now York.")
    assert kim.versions() == [[("My city is Leeds.", "active"), ("Maybe my city is now York.", "held")]]


def test_a_late_statement_takes_its_place_in_history(kim):
    kim.say("My city is Leeds.", at="2018-01-01T00:00:00Z")
    kim.say("My city is now Hull.", at="2022-01-01T00:00:00Z")
    task = kim.say("My city is now York.", at="2020-01-01T00:00:00Z")

    assert outcomes(task) == [("My city is now York.", "backfilled")]
    assert timeline(kim.memories()[0]) == [
        ("My city is Leeds.", "superseded", "2018", "2020"),
        ("My city is now York.", "superseded", "2020", "2022"),
        ("My city is now Hull.", "active", "2022", None),
    ]


def test_a_late_repeat_joins_the_version_that_stood_then(kim):
    kim.say("My city is Leeds.", id="m1", at="2018-01-01T00:00:00Z")
    kim.say("My city is now Hull.", id="m2", at="2022-01-01T00:00:00Z")
    kim.say("My city is still Leeds.", id="m3", at="2019-01-01T00:00:00Z")

    assert [v["message_ids"] for v in kim.memories()[0]["versions"]] == [["m1", "m3"], ["m2"]]


def test_a_change_older_than_the_last_confirmation_does_not_win(kim):
    kim.say("My city is Leeds.", at="2018-01-01T00:00:00Z")
    kim.say("My city is still Leeds.", at="2022-01-01T00:00:00Z")
    kim.say("My city is now York.", at="2020-01-01T00:00:00Z")
    assert kim.context("city") == ["My city is Leeds."]


def test_named_speakers_never_contradict_each_other(kim):
    kim.say("My city is Leeds.", name="first")
    kim.say("My city is now York.", name="second")
    assert [(m["speaker"], m["versions"][0]["status"]) for m in kim.memories()] == [
        ("first", "active"),
        ("second", "active"),
    ]


def test_a_private_memory_neither_supersedes_a_shared_one_nor_reaches_other_agents(kim):
    kim.say("My city is Leeds.")
    kim.say("My city is now York.", agent_id="travel", visibility="agent")

    assert sorted(kim.context("city", agent_id="travel")) == ["My city is Leeds.", "My city is now York."]
    for asker in ({}, {"agent_id": "chef"}):
        assert {hit["text"] for hit in kim.search("city York", **asker)} == {"My city is Leeds."}


def test_an_answer_keeps_the_proposal_that_it_accepted(kim):
    kim.say("Here is the report. Shall I send reports as PDF?", role="assistant", id="m1")
    kim.say("Yes, always do that.", id="m2")

    [version] = kim.memories()[0]["versions"]
    assert (version["text"], version["message_ids"]) == ("Shall I send reports as PDF? → Yes, always do that.", ["m2"])


def test_a_sentence_about_someone_quotes_the_one_that_names_them(deployment, kim):
    deployment.models.judge.readings["She lives in York."] = Reading(sure_of("fact", Kind), dependent=1.0)
    kim.say("My sister is a vet. She lives in York.")
    assert kim.versions() == [
        [("My sister is a vet.", "active")],
        [("My sister is a vet. → She lives in York.", "active")],
    ]


def test_an_elliptical_change_goes_to_the_memory_under_discussion(deployment, kim):
    judge = deployment.models.judge
    kim.say("Always send invoices by post.")
    kim.say("Always send reports by email.")
    judge.relations = {
        (old, "Always use fax."): "update" for old in ("Always send invoices by post.", "Always send reports by email.")
    }
    kim.say("Shall I post the invoices?", role="assistant", conversation="b")
    kim.say("Always use fax.", conversation="b")

    assert kim.versions() == [
        [("Always send invoices by post.", "superseded"), ("invoices: Always use fax.", "active")],
        [("Always send reports by email.", "active")],
    ]


def test_a_relative_date_is_counted_from_the_speakers_own_day(kim):
    kim.say("My dog is home since yesterday.", at="2025-03-02T01:00:00+08:00")
    assert kim.versions() == [[("My dog is home since yesterday (2025-03-01).", "active")]]


def test_role_play_yields_nothing_until_it_is_dropped(kim):
    kim.say("Let's role-play: I am a pirate captain.")
    kim.say("My ship is the Osprey.")
    assert kim.memories() == []

    kim.say("Stop the role-play. My city is Leeds.")
    assert kim.versions() == [[("My city is Leeds.", "active")]]


def test_the_admission_policy_refuses_or_holds(deployment, kim):
    judge = deployment.models.judge
    judge.answer = lambda questions, candidate, existing: [
        {"job": 0.9, "desk": 0.5, "dog": 0.1}[candidate.text.split()[1]]
    ]
    deployment.models.gate = Gate(judge, [Criterion("work", "Is it about work?")])

    task = kim.say("My job is welding. My desk is oak. My dog is Rex.")
    assert [decision["outcome"] for decision in task["decisions"]] == ["added", "held", "history"]


def test_feedback_needs_no_sign_of_change(kim):
    kim.say("My city is Leeds.")
    kim.say("My dog is Rex.")
    task = kim.post("/feedback", conversation_id="b", content="That is wrong. My city is York.", mode="sync")

    assert outcomes(task) == [("That is wrong.", "history"), ("My city is York.", "updated")]
    assert kim.versions()[0] == [("My city is Leeds.", "superseded"), ("My city is York.", "active")]


def test_feedback_finds_its_memory_from_the_conversation(deployment, kim):
    stored = ["My locker is 12.", "My desk is 40."]
    for text in stored:
        kim.say(text)
    deployment.models.judge.relations = {(old, "No, 21."): "update" for old in stored}
    kim.say("Your locker is 12.", role="assistant", conversation="b")
    kim.post("/feedback", conversation_id="b", content="No, 21.", mode="sync")

    assert [[status for _, status in versions] for versions in kim.versions()] == [["superseded", "active"], ["active"]]


def test_feedback_that_corrects_nothing_stores_nothing(kim):
    kim.say("My city is Leeds.")
    task = kim.post("/feedback", conversation_id="a", content="Nice work.", mode="sync")
    assert (outcomes(task), kim.versions()) == ([("Nice work.", "history")], [[("My city is Leeds.", "active")]])


def test_texts_that_differ_only_in_punctuation_still_go_to_the_judge(deployment, kim):
    deployment.models.judge.relations["My dose is 1.5 mg.", "My dose is 15 mg."] = "conflict"
    kim.say("My dose is 1.5 mg.")
    assert outcomes(kim.say("My dose is 15 mg.")) == [("My dose is 15 mg.", "held")]


def test_feedback_in_a_private_conversation_stays_private(kim):
    kim.say("My illness is asthma.", agent_id="clinic", visibility="agent")
    kim.post("/feedback", conversation_id="a", content="My illness is diabetes.", agent_id="clinic", mode="sync")

    assert kim.context("illness", agent_id="clinic") == ["My illness is diabetes."]
    assert kim.search("illness diabetes") == []


def test_what_follows_a_deletion_in_feedback_is_not_taken_for_a_correction(deployment, kim):
    deployment.models.judge.relations["My dog is Rex.", "Nice work."] = "update"
    kim.say("My city is Leeds. My dog is Rex.")
    kim.post("/feedback", conversation_id="a", content="Forget my city. Nice work.", mode="sync")
    assert kim.versions() == [[("My dog is Rex.", "active")]]


def test_a_statement_does_not_quote_the_speakers_own_unrelated_one(deployment, kim):
    deployment.models.judge.readings["It is best to use metric units."] = Reading(sure_of("preference", Kind))
    kim.say("My city is Leeds.")
    kim.say("It is best to use metric units.")
    assert kim.versions()[1] == [("It is best to use metric units.", "active")]


def test_a_request_to_forget_is_heard_in_the_same_sentence_as_a_fact(deployment, kim):
    deployment.models.judge.readings["please forget my city."] = Reading(sure_of("forget", Kind))
    kim.say("My city is Leeds.")
    kim.say("My dog is Rex, and please forget my city.")
    assert kim.versions() == [[("My dog is Rex", "active")]]


def test_a_request_to_forget_reaches_every_memory_that_it_names(deployment, kim):
    deployment.models.judge.names = lambda request, memories: [float("cousin" in text) for text in memories]
    kim.say(" ".join(f"My cousin {number} is tall." for number in range(30)) + " My dog is Rex.")
    kim.say("Forget my cousins.")
    assert kim.versions() == [[("My dog is Rex.", "active")]]


def test_a_late_statement_of_todays_value_ends_the_value_before_it(kim):
    kim.say("My city is York.", at="2022-01-01T00:00:00Z")
    kim.say("My city is Leeds.", at="2018-01-01T00:00:00Z")
    kim.say("My city is now York.", at="2020-01-01T00:00:00Z")
    assert [hit["text"] for hit in kim.search("city", as_of="2021-01-01", types=["memory"])] == ["My city is now York."]


def test_a_statement_does_not_join_a_memory_that_it_does_not_resemble(deployment, kim):
    deployment.models.judge.relations["My city is Leeds.", "My dog is Rex."] = "same"
    kim.say("My city is Leeds.")
    assert outcomes(kim.say("My dog is Rex.")) == [("My dog is Rex.", "added")]
