"""MemoryOS's client and its response models, unmodified, over HTTP."""

import logging
import runpy
import sys
from enum import StrEnum
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import SimpleNamespace

import pytest
from requests import HTTPError

from tests.support.serving import served

EXAMPLE = Path(__file__).parents[3] / "examples" / "memos_client.py"


@pytest.fixture(scope="module")
def client_class():
    """The package's root would import a whole framework, so it is registered without being run."""
    if not (package := find_spec("memos")):
        pytest.skip("needs MemOS's client: pip install --no-deps MemoryOS==2.0.33")
    server_side_types = dict.fromkeys(("MessageList", "MessagesType", "PermissionDict"), object)
    framework = {
        "memos": module_from_spec(package),
        "memos.log": SimpleNamespace(get_logger=logging.getLogger),
        "memos.types": SimpleNamespace(SearchMode=StrEnum("SearchMode", "FAST FINE MIXTURE"), **server_side_types),
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, module in framework.items():
            patch.setitem(sys.modules, name, module)
        yield import_module("memos.api.client").MemOSClient


@pytest.fixture
def url(deployment, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with served(deployment.gateway) as base:
        yield base


@pytest.fixture
def client(client_class, deployment, url):
    return client_class(api_key=deployment.key, base_url=f"{url}/api/openmem/v1")


def facts(reply):
    return {item.memory_value: item.id for item in reply.data.memory_detail_list}


def test_a_memory_lives_its_whole_life_through_the_client(client, deployment):
    said = "My city is Leeds. My dog is Rex. Always answer briefly."
    task = client.add_message([{"role": "user", "content": said}], user_id="kim", conversation_id="a").data
    assert client.get_task_status(task.task_id).data.status == "running"
    deployment.drain()
    assert client.get_task_status(task.task_id).data.status == "completed"
    assert [each.content for each in client.get_message("kim", "a").data.message_detail_list] == [said]

    found = client.search_memory("city", user_id="kim")
    assert [each.preference for each in found.data.preference_detail_list] == ["Always answer briefly."]
    city = facts(found)["My city is Leeds."]
    client.update_memory(city, content="My city is York.", title="Home")
    detail = client.get_memory_by_id(city)["data"]
    assert (detail["content"], detail["title"]) == ("My city is York.", "Home")

    client.add_feedback("kim", "a", "My dog is Fido.")
    deployment.drain()
    assert client.delete_memory(memory_ids=[city]).data.success
    assert list(facts(client.get_memory(user_id="kim"))) == ["My dog is Fido."]

    with pytest.raises(HTTPError, match="403"):
        client.delete_memory(user_ids=["kim"], memory_ids=[])
    assert client.get_memory(user_id="kim").data.total == 1


def test_an_unsupported_feature_raises_in_the_client(client):
    with pytest.raises(HTTPError) as raised:
        client.delete_memory(user_id="kim", memory_type="WorkingMemory")
    assert raised.value.response.json()["message"] == "not supported: deleting by memory_type"


@pytest.mark.usefixtures("client_class")
def test_the_example_runs(deployment, url, monkeypatch, capsys):
    monkeypatch.setenv("STEADFACT_URL", url)
    monkeypatch.setenv("STEADFACT_API_KEY", deployment.key)
    runpy.run_path(str(EXAMPLE))
    assert capsys.readouterr().out == "My home town is Leeds.\n"
