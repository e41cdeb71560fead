"""Other owners' memories beside the user's. `test_tokens.py` has what an end user's token may name."""

import pytest


@pytest.fixture
def team(deployment):
    team = deployment.user("team")
    team.say("My deploy day is Tuesday. Always answer in English.")
    team.say("The deploy password was discussed at lunch.", role="assistant")
    team.say("My deploy bot is secret.", agent_id="bot", visibility="agent")
    return team


def test_the_users_own_come_first_and_the_others_name_their_owner(kim, team):
    kim.say("My deploy day this season is Friday.")
    context = kim.post("/context", query="deploy day", also=["team", "team", "kim", "nobody"])
    expected = [("My deploy day this season is Friday.", None), ("My deploy day is Tuesday.", "team")]

    assert [(hit["text"], hit["owner"]) for hit in context["items"]] == expected
    assert [hit["owner"] for hit in context["standing"]] == ["team"]
    assert 'shared by "team") "My deploy day is Tuesday."' in context["prompt"]
    found = kim.search("deploy day", also=["team"], types=["memory"], limit=2)
    assert [(hit["text"], hit["owner"]) for hit in found] == expected


@pytest.mark.parametrize("route", ["/context", "/search"])
def test_only_shared_memories_of_the_same_project_are_read(deployment, kim, team, route):
    def read(user, **more):
        return user.send("POST", route, {"query": "deploy", **more}).text

    assert "Tuesday" not in read(kim)
    assert [word in read(kim, also=["team"]) for word in ("Tuesday", "lunch", "secret")] == [True, False, False]
    assert "secret" in read(kim, also=["team"], agent_id="bot")
    outsider = deployment.user("kim", deployment.add_key("theirs", project="other"))
    assert "Tuesday" not in read(outsider, also=["team", "default/team", "../default/team"])


def test_a_deletion_in_a_shared_space_holds_at_once(kim, team):
    assert kim.context("deploy day", also=["team"])
    team.say("Forget my deploy day.")
    assert "Tuesday" not in kim.post("/context", query="deploy day", also=["team"])["prompt"]


@pytest.mark.parametrize("also", [list("abcde"), [""], ["x" * 129], "team"])
def test_too_many_owners_or_a_bad_one_is_refused(kim, also):
    reply = kim.send("POST", "/context", {"query": "deploy", "also": also})
    assert (reply.status, "also" in reply.json["detail"]) == (422, True)
