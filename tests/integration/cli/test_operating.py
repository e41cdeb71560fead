"""users, tasks, retry, reviews and changes."""

from steadfact.local.stores import folder_store
from steadfact_judge import JudgeError
from tests.support.api import Deployment


def test_users_reviews_and_changes_are_shown(cli):
    for user, text in (("kim", "My city is Leeds."), ("kim", "My city is Hull."), ("\x1b[2Jlee", "Hello.")):
        cli("add", text, "--user", user)

    assert sorted(each["user_id"] for each in cli.json("users")) == ["\x1b[2Jlee", "kim"]
    assert "\\u001b[2Jlee" in cli("users")
    assert all(word in cli("reviews") for word in ("kim", "My city is Leeds.", "My city is Hull."))
    changes = cli.json("changes", "--user", "kim")
    assert [each["type"] for each in changes["changes"]] == ["added", "held"]
    assert "held" in cli("changes", "--user", "kim")
    assert cli("changes", "--user", "kim", "--after", changes["cursor"]) == ""


def test_failed_tasks_are_listed_with_their_cause_and_retried(cli):
    with folder_store(cli.folder) as store:
        deployment = Deployment(store)
        deployment.models.judge.error = JudgeError("BACKEND")
        first, _ = (deployment.user(name).say("My city is Leeds.")["task_id"] for name in ("kim", "lee"))
        deployment.user("sam").send("POST", "/memories", {"text": "My pet is Rex.", "source": "form"})

    assert all(word in cli("tasks") for word in ("kim", first, "judge failed"))
    assert cli("retry", first) == cli("retry") == "Tasks queued again: 1.\n"
    assert [(each["user_id"], each["can_retry"]) for each in cli.json("tasks")] == [("sam", False)]
