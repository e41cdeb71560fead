"""Runs in Mem0's own environment. Reads the work as JSON, and writes the seconds that each call took."""

import json
import os
import sys
import time
from tempfile import TemporaryDirectory

os.environ.update(MEM0_TELEMETRY="False", HF_HUB_DISABLE_TELEMETRY="1", ORT_DISABLE_TELEMETRY="1")


def timed(call, *arguments, **options):
    start = time.perf_counter()
    result = call(*arguments, **options)
    assert result["results"]
    return time.perf_counter() - start


def measure(work, folder):
    os.environ["MEM0_DIR"] = folder
    from fastembed.sparse.bm25 import Bm25
    from mem0 import Memory
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    memory = Memory.from_config(
        {
            "embedder": {"provider": "huggingface", "config": {"model": work["encoder"]}},
            "vector_store": {"provider": "qdrant", "config": {"path": f"{folder}/qdrant", "embedding_model_dims": 384}},
            # Never asked, since inference is off.
            "llm": {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9"}},
        }
    )
    # Its own BM25, given a list of stop words so that it downloads none.
    memory.vector_store._bm25_encoder = Bm25("Qdrant/bm25", specific_model_path=folder, stopwords=ENGLISH_STOP_WORDS)
    adds = [timed(memory.add, [message], user_id="user", infer=False) for message in work["messages"]]
    options = {"filters": {"user_id": "user"}, "top_k": 10, "threshold": 0}
    return {"add": adds, "search": [timed(memory.search, query, **options) for query in work["queries"]]}


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        print(json.dumps(measure(json.load(sys.stdin), temporary)))
