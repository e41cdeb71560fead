"""What `make image-test` runs: the Dockerfile's commands, and then its server with the compose file's settings.

No image is built. The server listens on loopback, and its volume is given this machine's prepared models.
"""

import os
import shutil
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

import pytest
import yaml

from steadfact import Steadfact
from steadfact.local.bundle import ROOT
from steadfact_models import ModelStore
from steadfact_models.catalog import MODELS
from tests.built.dockerfile import Image
from tests.support.postgres import free_port, sql

SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_bytes())["services"]


@pytest.fixture(scope="module")
def image():
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        built = Image(ROOT, Path(folder), UV_COMPILE_BYTECODE="0")
        for model in MODELS.values():
            copy = shutil.copytree(
                ModelStore().locate(model), Path(built.environment["STEADFACT_MODELS"], model.folder)
            )
            os.chown(copy, built.account.get("user", -1), -1)
        yield built


def test_the_image_is_not_root_and_compose_agrees_with_it(image):
    service = SERVICES["steadfact"]
    assert int(image.declared["USER"].partition(":")[0]) > 0
    assert service["volumes"] == [f"models:/{Path(image.environment['STEADFACT_MODELS']).name}"]
    assert "/models" in image.declared["VOLUME"].split()
    assert service["ports"] == [f"127.0.0.1:8000:{image.environment['STEADFACT_LISTEN_PORT']}"]
    user = SERVICES["postgres"]["environment"]["POSTGRES_USER"]
    assert service["environment"]["STEADFACT_DATABASE_URL"] == f"postgresql://{user}@postgres/{user}"


def test_its_server_remembers_in_postgres_passes_its_health_check_and_stops(image, database_url):
    key, port = token_hex(24), free_port()
    given = {"STEADFACT_API_KEY": key, "STEADFACT_DATABASE_URL": database_url, "PGPASSWORD": token_hex(8)}
    assert given.keys() == SERVICES["steadfact"]["environment"].keys()
    given |= {"STEADFACT_HOST": "127.0.0.1", "STEADFACT_LISTEN_PORT": str(port)}

    def is_healthy():
        with image.start(["sh", "-c", image.declared["HEALTHCHECK"].partition(" CMD ")[2]], **given) as check:
            return check.wait() == 0

    with image.start(image.command, **given) as server:
        try:
            url = next(line for line in server.stdout if line.startswith("Serving on")).split()[-1]
            with Steadfact(url, key) as client:
                client.add("kim", "I am allergic to peanuts.", wait=True)
                assert "peanuts" in client.context("kim", "What am I allergic to?").prompt
            assert is_healthy()
        finally:
            server.terminate()

    assert (server.returncode, is_healthy()) == (0, False)
    assert sql(database_url, "SELECT user_id FROM steadfact.directory WHERE listing = 'users'") == [(b"kim",)]
