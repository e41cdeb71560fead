import asyncio
import threading

import pytest

from steadfact import AsyncSteadfact, Steadfact
from steadfact.client import BadInput, Unavailable, in_process
from steadfact.local.stores import folder_store
from steadfact_models import ModelUnavailable
from tests.support.clients import use_toy_models


def test_a_folder_keeps_memories_and_no_key_and_closing_leaves_no_thread(tmp_path, monkeypatch, capfd):
    use_toy_models(monkeypatch)
    threads = set(threading.enumerate())
    with Steadfact.local(tmp_path) as memory, folder_store(tmp_path) as store:
        memory.add("kim", "My city is Leeds.", wait=True)
        assert store.backend.keys.all() == []
    assert set(threading.enumerate()) <= threads

    async def recall():
        async with AsyncSteadfact.local(tmp_path) as memory:
            return await asyncio.gather(*(memory.context("kim", "Which city?") for _ in range(4)))

    assert all("Leeds" in context.prompt for context in asyncio.run(recall()))
    assert set(threading.enumerate()) <= threads
    assert capfd.readouterr().out == ""


def test_work_that_was_left_at_closing_is_done_at_the_next_opening(tmp_path, monkeypatch, deployment):
    use_toy_models(monkeypatch)
    task_id = deployment.user().say("My city is Leeds.", mode="async")["task_id"]
    with Steadfact.local(tmp_path / "data") as memory:
        assert memory.wait("kim", task_id).decisions[0].outcome == "added"


def test_missing_models_are_prepared_and_a_failure_says_why(tmp_path, monkeypatch):
    def offline(store, names):
        raise ModelUnavailable(f"cannot download {names}")

    monkeypatch.setenv("STEADFACT_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr("steadfact_models.prepare.prepare", offline)
    with pytest.raises(Unavailable, match="'encoder', 'judge', 'reranker'"):
        in_process.open_folder(tmp_path / "data")


def test_a_judge_that_does_not_exist_is_refused_at_opening(tmp_path, monkeypatch):
    monkeypatch.setenv("STEADFACT_JUDGE", "oracle")
    with pytest.raises(BadInput, match="no judge named 'oracle'"):
        Steadfact.local(tmp_path)
