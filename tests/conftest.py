import os
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from hypothesis import settings

from steadfact.local.moto_aws import create_stack, moto_server
from steadfact.local.stores import folder_store, postgres_store
from tests.support.api import Deployment
from tests.support.postgres import postgres_cluster

os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_EC2_METADATA_DISABLED="true",
    HF_HUB_DISABLE_TELEMETRY="1",
    ORT_DISABLE_TELEMETRY="1",
)
for name in ("AWS_PROFILE", "AWS_SESSION_TOKEN", "AWS_ENDPOINT_URL"):
    os.environ.pop(name, None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def moto_endpoint():
    with moto_server() as endpoint:
        yield endpoint


@pytest.fixture
def moto_stack(moto_endpoint):
    """A new table, bucket and queue."""
    yield create_stack(moto_endpoint)
    build_opener(ProxyHandler({})).open(Request(f"{moto_endpoint}/moto-api/reset", method="POST")).close()


@pytest.fixture
def local_store(tmp_path):
    with folder_store(tmp_path / "data") as store:
        yield store


@pytest.fixture(scope="session")
def cluster():
    with postgres_cluster() as running:
        yield running


@pytest.fixture
def database_url(cluster):
    with cluster.database() as url:
        yield url


@pytest.fixture
def database_store(database_url):
    with postgres_store(database_url) as store:
        yield store


@pytest.fixture
def moto_store(moto_stack):
    return moto_stack.store()


@pytest.fixture(params=["local_store", "moto_store", "database_store"], ids=["sqlite", "moto", "postgres"])
def store(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def deployment(local_store):
    """On SQLite, with the toy models."""
    return Deployment(local_store)


@pytest.fixture
def either_deployment(store):
    """On each backend."""
    return Deployment(store)


@pytest.fixture
def kim(deployment):
    return deployment.user("kim")
