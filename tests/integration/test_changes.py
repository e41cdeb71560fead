"""GET /changes."""

from steadfact_core.domain.owners import Owner
from steadfact_core.usecases import paging


class Follower:
    """Reads what is new each time that it is called."""

    def __init__(self, user):
        self._user, self._cursor = user, ""

    def __call__(self, limit=200):
        page = self._user.get(f"/changes?after={self._cursor}&limit={limit}")
        self._cursor = page["cursor"]
        changes = [(each["type"], each["memory_id"]) for each in page["changes"]]
        return changes + self(limit) if page["more"] else changes


def test_each_change_is_told_once_as_it_happens(either_deployment):
    kim = either_deployment.user("kim")
    news = Follower(kim)
    assert news() == []

    city = kim.say("My city is Leeds.")["decisions"][0]["memory_id"]
    assert news() == [("added", city)]
    kim.say("Hello.")
    kim.say("My city is Leeds.")
    assert news() == []
    kim.say("My city is Hull.")
    assert news() == [("held", city)]
    kim.post(f"/memories/{city}/resolve", version=2, accept=False)
    kim.say("My city is now York.")
    kim.call("PATCH", f"/memories/{city}", {"title": "Home"})
    assert news() == [("updated", city)] * 3
    kim.delete(f"/memories/{city}")
    assert news() == [("deleted", city)]
    kim.delete()
    pet = kim.say("My pet is Rex.")["decisions"][0]["memory_id"]
    assert news() == [("erased", None), ("added", pet)]


def test_from_the_start_it_holds_no_text_and_of_a_deleted_memory_only_its_deletion(kim):
    city, pet = (kim.say(text)["decisions"][0]["memory_id"] for text in ("My city is Leeds.", "My pet is Rex."))
    kim.say("My pet is now Tom.")
    kim.say("Forget my city.")

    assert Follower(kim)(limit=1) == Follower(kim)() == [("added", pet), ("updated", pet), ("deleted", city)]
    assert not any(word in kim.send("GET", "/changes").text for word in ("Leeds", "Rex", "Tom"))


def test_losing_one_version_is_an_update(kim):
    city = kim.say("My city is Leeds.")["decisions"][0]["memory_id"]
    kim.say("My city is now York.", id="york")
    (news := Follower(kim))()
    kim.post("/forget", message_ids=["york"])
    assert news() == [("updated", city)]


def test_a_cursor_of_another_user_or_from_beyond_the_ledger_is_refused(deployment, kim):
    lees = deployment.user("lee").get("/changes")["cursor"]
    beyond = paging.cursor_at(Owner.of("default", "kim"), "changes", (9, 0, ""))
    assert [kim.send("GET", f"/changes?after={each}").status for each in (lees, beyond, "nonsense")] == [400] * 3
