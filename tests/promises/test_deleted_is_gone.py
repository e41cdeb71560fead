"""The store and the logs are searched before a deletion, which must find the text, and after it."""

import json

import pytest

from steadfact_core.domain.records.events import Embedded, Stated
from steadfact_judge import Kind, Reading
from tests.support.fakes import sure_of

FILLER = [f"Remark number {number} stands here." for number in range(45)]


def as_fact(site, *statements):
    site.judge.readings |= dict.fromkeys(statements, Reading(sure_of("fact", Kind)))


def calling(arguments):
    call = {"id": "c1", "type": "function", "function": {"name": "look_up", "arguments": json.dumps(arguments)}}
    return {"role": "assistant", "content": "", "tool_calls": [call]}


def test_every_version_goes_with_its_sources_from_items_blobs_and_snapshots(either_site):
    site, kim = either_site, either_site.kim
    bulk = [("tool", "~" * 90_000)] * 4
    site.talk("My instrument is oboe. My pet is Rex.", *bulk)
    site.talk("My instrument is now cello.", "My instrument is still cello.", "My instrument is tuba.", *FILLER)
    [memory] = [each for each in kim.memories() if len(each["versions"]) == 3]
    kim.call("PATCH", f"/memories/{memory['id']}", {"text": "My instrument is banjo.", "title": "Serenades"})
    site.drain()
    assert kim.search("oboe")
    words = ("oboe", "cello", "tuba", "banjo", "serenades", "instrument")
    assert all(map(site.holding, words))
    assert {"commits", "snapshots"} <= {name.split("/")[1] for name in site.holding("oboe") if "/" in name}

    reply = site.delete("oboe")

    assert reply.status == 200
    assert [reply.json[count] for count in ("memories", "versions", "messages", "sentences")] == [1, 4, 3, 1]
    assert [site.holding(word) for word in words] == [[]] * len(words)
    site.sweep()
    assert any("snapshots" in name for name in site.holding("Rex"))
    assert [site.holding(word) for word in words] == [[]] * len(words)
    for user in (kim, site.container().user("kim")):
        assert user.send("GET", f"/memories/{memory['id']}").status == 404
        assert user.versions() == [[("My pet is Rex.", "active")]]
        assert "oboe" not in json.dumps([user.search("oboe"), user.context("oboe instrument"), user.export()])
        assert user.search("Rex", types=["message"])[0]["text"] == "[forgotten] My pet is Rex."


def test_vectors_go_too(either_site):
    site = either_site
    site.talk("My instrument is oboe. My pet is Rex.", *FILLER)
    events = [event for commit in site.first.service.ledger.commits.read(site.owner, 0) for event in commit.events]
    of_message = next(event.vector for event in events if isinstance(event, Embedded))
    of_version, of_sibling = (event.version.vector for event in events if isinstance(event, Stated))
    levels = [vector.packed[4:68] for vector in (of_message, of_version, of_sibling)]
    assert all(any("snapshots" in name for name in site.holding(x)) for x in levels)

    site.delete("oboe")
    site.sweep()

    assert [bool(site.holding(each)) for each in levels] == [False, False, True]


@pytest.mark.parametrize(
    ("statement", "word", "reply", "later", "unrelated"),
    [
        ("I play the oboe.", "oboe", "An oboe, how lovely!", "As you play the oboe, buy reeds.", "Shall we begin?"),
        ("I live in Graz.", "Graz", "Graz is beautiful.", "It rains in Graz today.", "Anything else?"),
        ("Our café is in Umeå.", "Ume", "UMEA, noted.", "It snows in Umeå.", "Anything else?"),
        ("我对花生过敏。", "花生", "好的，我会避开花生。", "因为你对花生过敏，这道菜换成了腰果。", "还需要别的吗？"),
    ],
)
def test_the_assistants_echoes_go_and_its_other_sentences_stay(site, statement, word, reply, later, unrelated):
    as_fact(site, statement)
    site.talk(statement, ("assistant", f"{reply} {unrelated}"))
    site.talk("Good morning.", ("assistant", f"{unrelated} {later}"), conversation="b")
    assert site.holding(word)

    site.delete(word)

    assert site.holding(word) == []
    first, second, third = site.texts()
    assert (first.endswith(unrelated), second, third.startswith(unrelated)) == (True, "Good morning.", True)


@pytest.mark.parametrize(("statement", "word"), [("I live in Graz.", "Graz"), ("我住在杭州。", "杭州")])
def test_tool_calls_and_their_results_go_however_they_are_escaped(site, statement, word):
    as_fact(site, statement)
    at = {"chat_time": "2025-01-01T00:00:00Z"}
    result = {"role": "tool", "content": json.dumps({"city": word}), "tool_call_id": "c1"}
    turns = [{"role": "user", "content": statement}, calling({"city": word}) | {"content": "One moment."}, result]
    turns = [turn | at for turn in (*turns, calling({"unit": "celsius"}))]
    site.talk(*turns)
    escaped = json.dumps(word)[-5:-1]
    assert site.holding(escaped)

    site.delete(word)
    site.talk(*turns)

    assert site.holding(word) == site.holding(escaped) == []
    assert site.holding("celsius")


def test_a_reply_that_repeats_only_a_one_character_object_is_an_echo(site):
    as_fact(site, "我养了一只猫。")
    site.talk("我养了一只猫。", ("assistant", "猫咪很可爱！只要有问题就问我。"))
    site.delete("猫")
    assert site.holding("猫") == []
    assert site.holding("只要有问题")


def test_a_date_or_a_name_that_came_up_elsewhere_is_no_echo(site):
    site.talk(("assistant", "Paris is large."), conversation="before")
    site.talk("My routine is Slack from Paris each Friday since 2019.")
    after = ["Who founded Slack?", "Slack began as a game studio. Paris is far. It opens on Friday. It won in 2019."]
    site.talk(after[0], ("assistant", after[1]), conversation="after")
    site.delete("Slack")
    assert site.texts() == ["Paris is large.", *after]


def test_the_same_words_of_another_speaker_stay(site):
    site.kim.say("My diet is vegan.", name="Ann", id="ann")
    site.kim.say("My diet is vegan.", name="Bob", id="bob")
    site.kim.delete(f"/memories/{site.kim.memories()[0]['id']}")
    assert [memory["speaker"] for memory in site.kim.memories()] == ["Bob"]
    assert [message["id"] for message in site.kim.export()["messages"]] == ["bob"]


def test_an_answer_goes_with_its_question_and_spares_every_other_yes(site):
    site.talk(("assistant", "Shall I book aisle seats?"), "Yes, always do.")
    site.talk(("assistant", "Shall I round prices?"), "Yes, always do.", conversation="b")
    site.talk("Yes, always do.", conversation="c", infer=False)
    site.delete("aisle")
    assert site.holding("aisle") == []
    assert site.texts() == ["Shall I round prices?", "Yes, always do.", "Yes, always do."]
    assert len(site.kim.memories()) == 1


def test_traces_and_repeated_replies_lose_the_words(site):
    def send():
        said = [{"role": "user", "content": "My instrument is oboe. My pet is Rex.", "id": "m1"}]
        body = {"conversation_id": "a", "messages": said, "mode": "sync"}
        return site.kim.send("POST", "/messages", body, {"Idempotency-Key": "first"})

    def post(key, text):
        return site.kim.send("POST", "/memories", {"text": text, "source": "form"}, {"Idempotency-Key": key})

    def replies():
        posted = [post("joined", "My instrument is still oboe."), post("refused", "My instrument is tuba.")]
        then = site.kim.send("POST", "/context", {"query": "instrument", "at_revision": revision})
        traces = [site.kim.send("GET", path) for path in (f"/tasks/{task_id}", "/messages/m1")]
        return [reply.text for reply in (send(), *posted, then, *traces)]

    task_id, revision = send().json["task_id"], site.kim.post("/context", query="instrument")["revision"]
    assert all("oboe" in text for text in replies())

    site.delete("oboe")

    assert not any("oboe" in text for text in replies())
    assert [each["text"] for each in send().json["decisions"]] == ["My pet is Rex."]
    assert site.holding("oboe") == []


@pytest.mark.parametrize(
    ("text", "error", "status"),
    [("My city is Oslo.", None, 409), ("Is Oslo far?", None, 409), ("My port is Oslo.", ValueError("Oslo"), 503)],
    ids=["contradicts", "not lasting", "judge fails"],
)
def test_a_memory_that_is_not_admitted_leaves_no_text(either_site, before, text, error, status):
    site, seen = either_site, []
    site.talk("My city is Leeds.")
    site.judge.error = error
    before(site.judge, "read", lambda: seen.extend(site.holding("Oslo")))

    assert site.kim.send("POST", "/memories", {"text": text, "source": "form"}).status == status

    assert seen
    assert site.holding("Oslo") == []
    assert ("ValueError" in site.log.getvalue()) == bool(error)


def test_forgetting_a_message_brings_no_older_value_back(site):
    site.kim.say("My city is Leeds.", id="m1")
    site.talk({"role": "user", "content": "My city is now York.", "id": "m2"}, ("assistant", "York it is."))
    assert site.holding("York")

    receipt = site.kim.post("/forget", message_ids=["m2"])

    assert (receipt["memories"], receipt["versions"], receipt["messages"]) == (0, 1, 2)
    assert site.holding("York") == []
    assert site.kim.versions() == [[("My city is Leeds.", "superseded")]]
    assert site.kim.context("city Leeds") == site.kim.search("city Leeds", types=["memory"]) == []


def test_forgetting_a_conversation_keeps_what_another_also_stated_in_that_ones_words(either_site):
    site, kim = either_site, either_site.kim
    site.talk("My city is Leeds. My pet is Rex.", ("assistant", "Splendid."), "Just this once bring zucchini.")
    kim.say("My city is still Leeds.", id="elsewhere", conversation="b")
    words = ("My city is Leeds", "Rex", "Splendid", "zucchini")
    assert all(map(site.holding, words))

    receipt = kim.post("/forget", conversation_id="a")

    assert (receipt["memories"], receipt["messages"], receipt["instructions"]) == (1, 3, 1)
    assert not any(map(site.holding, words))
    assert kim.versions() == [[("My city is still Leeds.", "active")]]
    assert kim.memories()[0]["versions"][0]["message_ids"] == ["elsewhere"]


def test_a_spoken_deletion_spares_what_is_said_next_in_the_same_request(site):
    site.talk("My city is Leeds.")
    task = site.talk("Forget my city. My city is York.", "My city is still York.")
    assert [each["outcome"] for each in task["decisions"]] == ["forgotten", "added", "joined"]
    assert site.holding("Leeds") == []
    assert site.kim.versions() == [[("My city is York.", "active")]]


def test_an_erasure_passes_every_page_counts_exactly_and_spares_other_users(either_site):
    site, kim = either_site, either_site.kim
    site.first.user("kim2").say("My pet is Rex.")
    kim.say("My hobby is finches.")
    template = kim.export()["memories"][0]
    version = template["versions"][0] | {"sources": [], "worded_by": None}
    memories = [template | {"id": f"m{n}", "versions": [version | {"text": f"Finches {n}."}]} for n in range(249)]
    kim.post("/import", memories=memories)
    for _ in range(4):
        site.talk(*[("tool", "finches " + "~" * 99_000)] * 3, mode="async")
    plan = kim.post("/plans", task="Count finches.", exchanges=[{"id": "e", "call": "finches", "result": "nine"}])
    assert any("plans" in name for name in site.holding("finches"))

    receipt = kim.delete()

    assert [receipt[count] for count in ("memories", "versions", "messages", "plans")] == [250, 250, 13, 1]
    site.drain()
    assert site.holding("finch") == []
    assert not any(kim.export().values())
    assert kim.send("GET", f"/plans/{plan['plan_id']}").status == 404
    assert site.first.user("kim2").versions() == [[("My pet is Rex.", "active")]]
