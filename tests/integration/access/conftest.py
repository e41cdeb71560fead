import pytest

from steadfact_core.domain.owners import Owner
from tests.support.routes import furnish


@pytest.fixture
def requests(deployment, kim):
    """Kim has one of everything, and these are good requests about it."""
    return furnish(deployment, kim)


@pytest.fixture
def stored(deployment):
    """Reads all that the store holds for kim, as it lies there."""
    backend, owner = deployment.store.backend, Owner.of("default", "kim").key

    def read():
        blobs = [key for folder in ("commits", "plans") for key in backend.blobs.keys(f"{folder}/{owner}/")]
        return list(backend.log.read(owner, 0)), {key: backend.blobs.get(key) for key in blobs}

    return read
