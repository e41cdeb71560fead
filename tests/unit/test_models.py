"""Preparing and running, on a tiny encoder with random weights."""

import hashlib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from steadfact_models import Encoder, ModelStore, ModelUnavailable, catalog, prepare
from steadfact_models.network import Lazy, Network, by_length, mean
from steadfact_models.store import checksum

WIDTH = 24
WORDS = ["?", "send", "my", "report", "by", "email", "slack"]


def random_tensor(name):
    tables = {"word": len(WORDS), "position": 18, "token_type": 2, "rel": 512}
    rows = next((count for table, count in tables.items() if f"{table}_embeddings" in name), WIDTH)
    shape = (WIDTH,) if "LayerNorm" in name or name.endswith("bias") else (rows, WIDTH)
    around = 1 if name.endswith("LayerNorm.weight") else 0
    return np.random.default_rng(list(name.encode())).normal(around, 0.1, shape).astype(np.float32)


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """Stands in for the encoder, published in the folder that STEADFACT_WEIGHTS names."""
    folder = tmp_path / "weights" / catalog.ENCODER.repository
    folder.mkdir(parents=True)
    tensors = {}

    def remembered(name):
        return tensors.setdefault(name, random_tensor(name))

    remembered("embeddings.word_embeddings.weight")
    list(prepare.GRAPHS["encoder"](catalog.ENCODER, remembered))
    save_file(tensors, folder / catalog.WEIGHTS)
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(folder / catalog.TOKENIZER)

    model = replace(catalog.ENCODER, max_tokens=16, checksums={path.name: checksum(path) for path in folder.iterdir()})
    monkeypatch.setitem(catalog.MODELS, "encoder", model)
    monkeypatch.setenv("STEADFACT_WEIGHTS", str(tmp_path / "weights"))
    return model


@pytest.fixture
def store(tmp_path):
    return ModelStore(tmp_path / "store")


def test_padding_and_batch_mates_do_not_change_a_text(tiny, store):
    prepare.prepare(store, ["encoder"])
    network = Network(store, tiny)

    def shortest(*texts):
        [batch] = network.batches(texts)
        return mean(network.run(batch), batch.mask)[0]

    assert shortest("by slack") == pytest.approx(shortest("by slack", "send my report by email " * 9), abs=1e-3)
    assert shortest("by slack") != pytest.approx(shortest("by email"), abs=1e-2)


def test_preparing_twice_at_once_converts_once(tiny, store, monkeypatch):
    conversions, build = [], prepare.GRAPHS["encoder"]
    monkeypatch.setitem(prepare.GRAPHS, "encoder", lambda *given: conversions.append(given) or build(*given))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(prepare.prepare, [store] * 2, [["encoder"]] * 2))

    assert len(conversions) == 1
    assert {path.name for path in store.locate(tiny).iterdir()} == set(tiny.files)


@pytest.mark.parametrize("file", [catalog.WEIGHTS, catalog.TOKENIZER])
def test_a_file_that_is_not_the_pinned_one_is_refused(tiny, store, tmp_path, file):
    with (tmp_path / "weights" / tiny.repository / file).open("ab") as published:
        published.write(b" ")

    with pytest.raises(ModelUnavailable, match=f"{file} is not the pinned file"):
        prepare.prepare(store, ["encoder"])
    assert not store.holds(tiny)


def test_a_weights_folder_that_lacks_the_model_names_the_missing_file(tiny, store):
    with pytest.raises(ModelUnavailable, match=r"ms-marco-MiniLM-L6-v2/tokenizer\.json is missing"):
        prepare.prepare(store, ["reranker"])


def test_an_unknown_model_is_refused_with_the_choices(store):
    with pytest.raises(ValueError, match="encoder, judge, reranker"):
        prepare.prepare(store, ["oracle"])


def test_changing_a_graph_calls_for_a_new_recipe_number():
    graphs = [graph for name, model in catalog.MODELS.items() for graph in prepare.GRAPHS[name](model, random_tensor)]
    operations = b"".join(node.SerializeToString() for graph in graphs for node in graph.graph.node)

    assert (catalog.RECIPE, hashlib.sha256(operations).hexdigest()[:12]) == (2, "d6e66a1e5a31")


def test_a_new_recipe_or_checkpoint_gives_a_new_folder(monkeypatch):
    folders = {catalog.JUDGE.folder, replace(catalog.JUDGE, checksums={catalog.WEIGHTS: "0"}).folder}
    monkeypatch.setattr(catalog, "RECIPE", catalog.RECIPE + 1)

    assert len(folders | {catalog.JUDGE.folder}) == 3


def test_a_model_is_needed_only_when_there_is_text_to_encode(store):
    encoder = Encoder(store)

    assert encoder.encode([]).shape == (0, encoder.dimensions)
    with pytest.raises(ModelUnavailable, match=r"python -m steadfact_models\.prepare"):
        encoder.encode(["hello"])


def test_a_failed_load_is_tried_again_and_a_good_one_is_kept():
    divisors = iter([0, 1, 2])
    lazy = Lazy(lambda: 6 // next(divisors))

    with pytest.raises(ZeroDivisionError):
        lazy()
    assert (lazy(), lazy()) == (6, 6)


def test_batches_fit_the_budget_and_an_oversized_text_goes_alone():
    assert list(by_length([5, 2, 30, 3, 5], budget=10)) == [[1, 3], [0, 4], [2]]


@pytest.mark.parametrize(
    ("module", "spared"),
    [
        ("steadfact_models", {"numpy", "onnxruntime", "boto3"}),
        ("steadfact_judge.embedded", {"onnx", "safetensors", "huggingface_hub", "rich", "torch", "boto3"}),
    ],
)
def test_an_import_loads_only_what_it_needs(module, spared):
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"], text=True)

    assert not spared & set(loaded.split())
