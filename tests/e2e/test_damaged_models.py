"""A model's file that was cut short is found before the service starts."""

import shutil

import pytest

from steadfact.client.in_process import make_ready
from steadfact.local.runtime import Runtime
from steadfact_models import ModelStore, Reranker
from steadfact_models.catalog import MODELS, RERANKER
from steadfact_models.integrity import is_damaged
from steadfact_models.store import ModelDamaged


@pytest.fixture
def models(tmp_path):
    """A store with a copy of the smallest model."""
    store = ModelStore(tmp_path / "models")
    shutil.copytree(ModelStore().locate(RERANKER), store.folder / RERANKER.folder)
    return store


def cut_short(models, file):
    path = models.locate(RERANKER) / file
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize("file", RERANKER.files)
def test_a_truncated_file_is_named_though_it_once_passed(models, file):
    assert not is_damaged(models, RERANKER)
    cut_short(models, file)
    assert is_damaged(models, RERANKER)
    with pytest.raises(ModelDamaged, match=f"{file} is damaged"):
        Reranker(models).score("Where?", ["Here."])


def test_a_start_prepares_a_damaged_model_again(models, local_store, monkeypatch):
    service, asked = Runtime(local_store).service, []
    service.models.store = models
    cut_short(models, RERANKER.graphs[0])
    monkeypatch.setattr("steadfact_models.prepare.prepare", lambda store, names: asked.extend(names))
    make_ready(service)
    assert (asked, models.holds(RERANKER)) == (list(MODELS), False)
