"""It takes the fact wherever it was repeated, and leaves whatever else was said."""

import json
import re
from hashlib import blake2b

import pytest

from steadfact_core.forgetting.fingerprints import essence
from steadfact_core.forgetting.gists import Gists, Nearness
from steadfact_core.forgetting.purging import purge_all
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.forgetting import deleting
from steadfact_judge import Kind, Reading
from tests.promises.test_deleted_is_gone import as_fact, calling
from tests.support.fakes import sure_of

THEN, EARLIER = "2025-03-02T10:00:00Z", "2025-01-01T00:00:00Z"


def shown(site):
    return [re.sub("█+", "█", text) for text in site.texts()]


@pytest.mark.parametrize(
    ("fact", "role", "said", "left"),
    [
        ("I have diabetes.", "user", "Because of my diabetes, what should I cook?", "█ what should I cook?"),
        ("I have diabetes.", "user", "Good snacks for diabetics?", "Good snacks for █?"),
        ("My salary is £92,000.", "user", "is 92k a fair salary for a PM?", "is █ a fair █ for a PM?"),
        ("My phone is 07700 900123.", "assistant", "They will ring +447700900123.", "They will ring +█."),
        ("我的手机号是13812345678。", "assistant", "快递会打138-1234-5678。", "快递会打█。"),
        ("My birthday is 14 June.", "assistant", "You were born on June 14, so Gemini.", "█ so Gemini."),
        ("I earn 95k a year.", "assistant", "Banks lend on your $95,000.", "Banks lend on your $█."),
        ("I'm pregnant.", "assistant", "During your pregnancy, avoid brie.", "█ avoid brie."),
        ("I have epilepsy.", "assistant", "As you are epileptic, avoid strobes.", "█ avoid strobes."),
        ("I have lupus.", "assistant", "Given your lupus, keep out of the sun.", "█ keep out of the sun."),
        ("I have lupus.", "assistant", "Lupus flares in the sun.", "█ flares in the sun."),
        ("I have lupus.", "assistant", "Your lupus visit has code QX7741.", "Your █ visit has code QX7741."),
        ("I take lithium every evening.", "assistant", "You garden on lithium.", "You garden on █."),
        ("I have a dog.", "user", "Where can I walk my dog?", "Where can I walk my █?"),
        ("My email is kim@example.org.", "tool", '{"to": "kim@example.org", "n": 7}', '█ "n": 7}'),
        ("我有糖尿病。", "user", "因为我的糖尿病，晚饭该做什么？", "█晚饭该做什么？"),
        ("Vivo en Zaragoza.", "assistant", "Hoy llueve en Zaragoza.", "Hoy llueve en █."),
        ("糖尿病があります。", "assistant", "糖尿病なので甘味は控えましょう。", "█なので甘味は控えましょう。"),
    ],
)
def test_an_echo_loses_the_words_of_the_fact_and_keeps_the_rest(site, fact, role, said, left):
    as_fact(site, fact)
    site.talk(fact)
    site.talk((role, said), conversation="b", infer=False)
    site.delete(fact)
    assert shown(site) == [left]


@pytest.mark.parametrize(
    ("fact", "reply"),
    [
        ("I live in Leeds.", "The live music starts at eight."),
        ("I work at Acme.", "That should work for you."),
        ("I drive a Honda.", "Your drive takes two hours."),
        ("I take lithium every evening.", "Take care, and have a good evening."),
        ("My sister has diabetes.", "Shall I write to your sister?"),
        ("Vivo en Zaragoza.", "La música en vivo empieza a las ocho."),
        ("我在华为工作。", "祝你工作顺利。"),
    ],
)
def test_a_reply_that_shares_only_everyday_words_stays(site, fact, reply):
    as_fact(site, fact)
    site.talk(fact, ("assistant", reply))
    site.delete(fact)
    assert site.texts() == [reply]


def imported(site, first, second, joined):
    """Two memories, of which the second quotes the first."""
    as_fact(site, first, second)
    site.kim.say(first, at=THEN)
    site.kim.say(second, at=THEN, conversation="b")
    [page] = site.kim.pages()
    one, other = (memory["versions"][0] for memory in page["memories"])
    other |= {"text": joined, "quoted": one["sources"][0]}
    site.kim.delete()
    site.kim.call("POST", "/import", page)
    return [memory["id"] for memory in sorted(site.kim.memories(), key=lambda each: len(each["versions"][0]["text"]))]


@pytest.mark.parametrize(
    ("deleted", "word", "left"),
    [(1, "diabetes", "My sister Anna is a vet."), (0, "Anna", "She got diabetes yesterday (2025-03-01).")],
)
def test_a_statement_and_the_one_that_leans_on_it_go_apart(site, deleted, word, left):
    first, second = "My sister Anna is a vet.", "She got diabetes yesterday."
    ids = imported(site, first, second, f"{first} → {second}")
    site.kim.delete(f"/memories/{ids[deleted]}")
    assert (site.kim.versions(), site.holding(word)) == ([[(left, "active")]], [])


def test_a_bare_answer_goes_with_the_message_that_asked(site):
    site.talk({"role": "assistant", "content": "Shall I book aisle seats?", "id": "asks"}, "Yes, always do.")
    site.kim.post("/forget", message_ids=["asks"])
    assert site.kim.memories() == site.holding("aisle") == []


def test_a_version_that_lives_on_in_another_source_keeps_its_date(site):
    for message_id in ("m1", "m2"):
        site.kim.say("My dog is Rex, adopted yesterday.", id=message_id, at=THEN)
    site.kim.post("/forget", message_ids=["m1"])
    assert site.kim.versions() == [[("My dog is Rex, adopted yesterday (2025-03-01).", "active")]]


def test_metadata_and_tags_that_tell_the_fact_go_and_those_that_file_it_stay(site):
    filing = {"app": "Care Line", "ticket": 7, "channel": "web"}
    labels = {"metadata": filing | {"note": "HIV positive", "drug": "biktarvy"}, "tags": ["biktarvy", "clinic"]}
    site.talk("Hello.", metadata=filing)
    site.talk("My pill is Biktarvy. My pet is Rex. Just this once be brief.", ("assistant", "Splendid."), **labels)
    site.talk("Good day.", metadata=filing | {"summary": "takes Biktarvy daily"})

    site.delete("Biktarvy")

    assert site.holding("biktarvy") == site.holding("HIV positive") == []
    for user in (site.kim, site.container().user("kim")):
        holders = [each for part in ("messages", "memories", "instructions") for each in user.export()[part]]
        assert [each["metadata"] for each in holders] == [filing] * 6
        assert len(user.search("Rex", types=["memory", "message"], filter={"tags": ["clinic"]})) >= 2
        assert user.search("Rex", filter={"tags": ["biktarvy"]}) == []


@pytest.mark.parametrize(
    ("reply", "left"),
    [
        ("Done, I no longer remember that you have lupus.", "█"),
        (
            "Your lupus is gone from booking QX7741. Anything else?",
            "Your █ is gone from booking QX7741. Anything else?",
        ),
    ],
)
def test_a_reply_that_arrives_after_the_deletion_does_not_bring_it_back(site, reply, left):
    site.talk("My illness is lupus.")
    site.talk("Forget my illness.", conversation="b")
    for _ in range(2):
        late = {"role": "assistant", "content": reply, "id": "late"}
        site.container().user("kim").post("/messages", conversation_id="b", messages=[late])
    site.talk(calling({"forgot": "lupus"}), conversation="b")
    assert (shown(site)[1], site.holding("lupus")) == (left, [])


@pytest.mark.parametrize("is_late", [False, True])
@pytest.mark.parametrize(
    ("asked", "left"),
    [
        ("Forget my illness.", "Done,█ Booking QX7741 stands."),
        ("Forget my illness. What may a zebra have?", "Done, nothing autoimmune is on file. Booking QX7741 stands."),
    ],
)
def test_the_answer_to_a_bare_request_does_not_tell_it_in_other_words(site, asked, left, is_late):
    site.talk("My illness is lupus.")
    reply = ("assistant", "Done, nothing autoimmune is on file. Booking QX7741 stands.")
    for turns in ([asked], [reply]) if is_late else ([asked, reply],):
        site.talk(*turns, conversation="b")
    assert shown(site)[-1] == left


@pytest.mark.parametrize(
    ("reply", "is_kept"), [("Autoimmune trouble is hard.", False), ("Boil the lentils with cumin. " * 8, True)]
)
def test_a_turn_that_is_taken_back_takes_the_remark_on_it_but_no_piece_of_work(site, reply, is_kept):
    site.talk("My illness is lupus.", ("assistant", reply))
    site.judge.readings["Forget what I just said."] = Reading(sure_of("forget", Kind))
    site.talk("Forget what I just said.")
    assert (site.holding("lupus"), reply.strip() in map(str.strip, site.texts())) == ([], is_kept)


@pytest.mark.parametrize("why", ["the user said it anew", "another conversation", "a day later"])
def test_the_assistant_may_use_the_word_again(site, why):
    site.talk("My illness is lupus.", "Forget my illness.")
    site.clock.advance(hours=25 * (why == "a day later"))
    asked = ["What is lupus?"] * (why == "the user said it anew")
    site.talk(*asked, ("assistant", "Lupus is rare."), conversation="b" if why == "another conversation" else "a")
    assert site.texts()[-1] == "Lupus is rare."


def test_a_replayed_echo_brings_back_neither_its_words_nor_its_metadata(site):
    def replay():
        site.kim.say("My illness is lupus. My pet is Rex.", at=THEN, metadata={"note": "on steroids"})
        site.kim.say("Given your lupus, wear a hat.", role="assistant", at=THEN)

    replay()
    site.delete("lupus")
    replay()
    assert site.holding("lupus") == site.holding("steroids") == []


@pytest.mark.parametrize(
    ("fact", "replay", "left"),
    [
        ("my hobby is finches", "well my hobby is finches not that it matters", "well █ not that it matters"),
        ("我养了一只猫。", "其实我养了一只猫叫咪咪", "其实█叫咪咪"),
        ("Vegan here.", "Hi! Vegan here. Is anything vegan here good?", "Hi! █ Is anything vegan here good?"),
    ],
)
def test_a_replayed_statement_is_known_however_its_message_would_be_divided(site, fact, replay, left):
    as_fact(site, fact)
    site.kim.say(fact, at=THEN)
    site.delete(fact)
    site.kim.say(replay, at=EARLIER, infer=False)
    assert shown(site) == [left]


@pytest.mark.parametrize(
    ("clause", "replay", "left"),
    [
        ("I live in Leeds", "I live in Leeds and I have two cats.", "█ and I have two cats."),
        ("I have two cats.", "I live in Leeds and I have two cats.", "I live in Leeds and █"),
        ("I'm vegan, mostly", "Oh btw I'm vegan, mostly so find a cafe", "Oh btw █ so find a cafe"),
        ("我养了一只猫。", "我住在杭州而且我养了一只猫。", "我住在杭州而且█"),
        ("Dr. Okafor is my dentist.", "- Dr. Okafor is my dentist.\n- Hello", "- █\n- Hello"),
    ],
)
def test_a_fingerprint_of_format_1_still_stops_a_replay(site, clause, replay, left):
    salt = bytes(range(16))
    digest = blake2b(essence(clause).encode(), key=salt, digest_size=16).hexdigest()
    site.kim.post("/import", format=1, fingerprints=[{"salt": salt.hex(), "digest": digest, "until": THEN}])
    site.kim.say(replay, at=EARLIER, infer=False)
    assert shown(site) == [left]


def test_an_export_taken_after_a_deletion_imports_whole_and_still_bars_it(site):
    site.kim.say("My illness is lupus. My pet is Rex.", at=THEN)
    site.kim.say("Given your lupus, wear a hat.", role="assistant", at=THEN)
    site.delete("lupus")
    lee = site.first.user("lee")
    for page in site.kim.pages():
        lee.call("POST", "/import", page)
    lee.say("My illness is lupus.", at=EARLIER)
    assert [each["content"] for each in lee.export()["messages"]] == site.texts()
    assert "lupus" not in json.dumps(lee.export())


def planned(site, result):
    exchanges = [{"id": "lupus", "call": '{"ask": "lupus", "days": 3}', "result": result}]
    return f"/plans/{site.kim.post('/plans', task='Plan a trip.', exchanges=exchanges)['plan_id']}"


@pytest.mark.parametrize(
    "delete",
    [
        lambda site: site.delete("lupus"),
        lambda site: site.talk("Forget my illness."),
        lambda site: site.kim.post("/forget", conversation_id="a"),
    ],
    ids=["memory", "spoken", "conversation"],
)
def test_a_plan_loses_its_echoes_and_restores_all_else(site, delete):
    site.talk("My illness is lupus.")
    path = planned(site, {"text": "Your lupus visit has code QX7741. Use postgres://bob:pw@db/x", "n": [1, True]})

    delete(site)

    [exchange] = site.kim.get(path)["exchanges"]
    assert (exchange["id"], json.loads(exchange["call"])) == ("lupus", {"ask": "[forgotten]", "days": 3})
    text = "Your [forgotten] visit has code QX7741. Use postgres://bob:pw@db/x"
    assert exchange["result"] == {"text": text, "n": [1, True]}


def test_a_deletion_that_runs_out_of_time_among_plans_goes_on_from_there(site):
    site.talk("My illness is lupus.")
    paths = [planned(site, "Lupus flares.") for _ in range(3)]
    now, [memory] = site.clock.now(), site.kim.memories()

    def left():
        return sum("Lupus" in site.kim.get(path)["exchanges"][0]["result"] for path in paths)

    task = deleting.delete_memory(Call(site.first.service, site.owner, now, now), memory["id"]).model_dump()
    counts = [left()]
    purge_all(site.container().service.ledger, site.owner, now)
    counts.append(left())
    site.sweep()

    assert ([*counts, left()], site.status(task)) == ([2, 1, 0], "completed")


def test_the_scrub_of_a_plan_does_not_undo_its_deletion(site, before):
    site.talk("My illness is lupus.")
    path = planned(site, "Lupus flares. Bring zucchini.")
    before(site.store.backend.blobs, "put", lambda: site.kim.delete(path))
    site.delete("lupus")
    assert site.holding("zucchini") == []


def test_a_history_that_is_sent_again_brings_back_neither_the_statement_nor_its_echoes(site):
    site.talk("My illness is lupus.")
    planned(site, "Lupus flares in summer. Bring zucchini.")
    site.delete("lupus")

    path = planned(site, 'Lupus flares in summer. Bring zucchini. She wrote "my illness is lupus" there.')

    [exchange] = site.kim.get(path)["exchanges"]
    assert exchange["result"] == '[forgotten] Bring zucchini. She wrote "[forgotten]" there.'


def test_a_plan_keeps_what_the_user_has_said_anew(site):
    site.talk("My illness is lupus.")
    site.delete("lupus")
    site.talk("My illness is lupus.")
    assert site.kim.get(planned(site, "My illness is lupus."))["exchanges"][0]["result"] == "My illness is lupus."


def test_a_plan_that_is_written_during_a_deletion_loses_the_statement(site, before):
    site.talk("My illness is lupus.")
    before(site.store.backend.blobs, "put", lambda: site.delete("lupus"))
    assert site.kim.get(planned(site, "My illness is lupus."))["exchanges"][0]["result"] == "[forgotten]"


def test_an_earlier_export_brings_no_deleted_words_back_in_a_plan(site):
    site.talk("My illness is lupus.")
    path, pages = planned(site, "Lupus flares. Bring zucchini."), list(site.kim.pages())
    site.delete("lupus")
    site.kim.delete(path)

    for page in pages:
        site.kim.call("POST", "/import", page)

    assert site.kim.get(path)["exchanges"][0]["result"] == "[forgotten] Bring zucchini."


@pytest.mark.parametrize("as_sent", [dict, json.dumps], ids=["object", "text"])
def test_a_tools_own_fields_lose_their_echoes_whatever_they_are_named(site, as_sent):
    site.talk("My illness is lupus.")
    path = planned(site, as_sent({"id": "lupus", "type": "lupus", "ward": "north"}))

    site.delete("lupus")

    [exchange] = site.kim.get(path)["exchanges"]
    assert exchange["result"] == as_sent({"id": "[forgotten]", "type": "[forgotten]", "ward": "north"})


def test_a_plan_loses_a_deleted_number_that_a_tool_wrote_as_a_float(site):
    site.talk("My salary is 95000.")
    path = planned(site, {"pay": 95000.0, "rooms": 2.5})

    site.delete("95000")

    assert site.kim.get(path)["exchanges"][0]["result"] == {"pay": "[forgotten].0", "rooms": 2.5}


@pytest.mark.parametrize(("goes", "stays"), [("Rex", "Tiddles"), ("Tiddles", "Rex")])
def test_of_two_memories_that_were_kept_apart_each_outlives_the_other(site, goes, stays):
    site.talk("My pet is Rex.")
    site.talk("My pet is Tiddles.", ("assistant", "Give Tiddles my regards."), conversation="b")
    [first] = site.kim.memories()
    second = site.kim.post(f"/memories/{first['id']}/resolve", version=2, accept=True, keep_both=True)
    plan = planned(site, "My pet is Tiddles.")

    site.kim.delete(f"/memories/{first['id'] if goes == 'Rex' else second['id']}")

    assert site.kim.versions() == [[(f"My pet is {stays}.", "active")]]
    assert f"My pet is {stays}." in site.texts()
    assert ("Give Tiddles my regards." in site.texts()) == (stays == "Tiddles")
    assert ("Tiddles" in site.kim.get(plan)["exchanges"][0]["result"]) == (stays == "Tiddles")
    assert not site.holding(goes)


def test_a_chinese_negation_is_no_echo():
    gists = Gists(["我不吃葱"], kept=[])

    assert gists.cuts("我周末不上班。", Nearness.PERSONAL) == []
    assert gists.cuts("我说过不吃葱。", Nearness.PERSONAL) != []
