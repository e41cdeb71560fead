"""The key that a server starts with lasts as long as that server, whatever another does."""

import os
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import httpx

from steadfact.local.stores import folder_store
from steadfact_core.usecases.access.keys import create_key
from tests.integration.cli.test_serving import ON_TOY_MODELS


@contextmanager
def serving(folder, key=""):
    """Yields the server's key, and a function that says whether it accepts one."""
    command = [sys.executable, "-c", ON_TOY_MODELS, "serve", "--port", "0", "--data", folder]
    options = {"cwd": Path(__file__).parents[3], "env": os.environ | {"STEADFACT_API_KEY": key}}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            key = key or server.stdout.readline().strip().partition("=")[2]
            url = f"{server.stdout.readline().split()[-1]}/v1/users/kim/memories"
            yield (
                key,
                lambda key: httpx.get(url, headers={"Authorization": f"Bearer {key}"}, trust_env=False).is_success,
            )
        finally:
            server.terminate()


def test_each_server_has_its_own_key_and_leaves_none_behind(tmp_path):
    with folder_store(tmp_path) as store:
        lasting, leftover = (
            create_key(store.backend.keys, "default", name, datetime.now(UTC)) for name in ("backend", "made by serve")
        )
    with serving(tmp_path, "given-key") as (given, first_accepts):
        with serving(tmp_path) as (printed, second_accepts):
            keys = given, printed, lasting, leftover
            assert list(map(first_accepts, keys)) == [True, False, True, False]
            assert list(map(second_accepts, keys)) == [False, True, True, False]
        assert first_accepts(given)
    with folder_store(tmp_path) as store:
        assert [key.name for key in store.backend.keys.all()] == ["backend"]
