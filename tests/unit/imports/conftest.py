import pytest

from tests.unit.imports.reading import Read, as_bytes


@pytest.fixture
def save(tmp_path):
    def save(content, name="chat.json"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    return save


@pytest.fixture
def read(save):
    return lambda content, name="chat.json", **whose: Read(save(content, name), **whose)
