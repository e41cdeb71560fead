import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from steadfact_core.domain.errors import Unavailable

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
_PARTIAL = ".partial"


class FolderBlobs:
    """Keys are paths. They are made of hashes and ids of our own, never of a caller's text."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, key: str, data: bytes) -> None:
        path = self._root / key
        partial = path.with_name(f"{uuid4().hex}{_PARTIAL}")
        with _disk():
            for folder in reversed(Path(key).parents):
                (self._root / folder).mkdir(PRIVATE_FOLDER, exist_ok=True)
            partial.touch(PRIVATE_FILE)
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
            _sync_folder(path.parent)

    def get(self, key: str) -> bytes | None:
        with _disk(), suppress(FileNotFoundError):
            return (self._root / key).read_bytes()
        return None

    def keys(self, folder: str) -> Iterator[str]:
        with _disk():
            paths = [path for path in (self._root / folder).rglob("*") if path.is_file() and path.suffix != _PARTIAL]
        return iter(sorted(path.relative_to(self._root).as_posix() for path in paths))

    def delete(self, keys: Iterable[str]) -> None:
        with _disk():
            for key in keys:
                (self._root / key).unlink(missing_ok=True)

    def put_in_order(self) -> None:
        """Makes every file private, and removes what a killed process left of a `put`.

        One that is still going on in another process fails cleanly.
        """
        with _disk():
            for path in (self._root, *self._root.rglob("*")):
                if path.suffix == _PARTIAL:
                    path.unlink(missing_ok=True)
                else:
                    make_private(path)


def make_private(path: Path) -> None:
    with suppress(FileNotFoundError):
        if path.stat().st_mode & 0o077:
            path.chmod(PRIVATE_FOLDER if path.is_dir() else PRIVATE_FILE)


def _sync_folder(folder: Path) -> None:
    """A commit must not outlive, in a power cut, the name of the blob that holds its body."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(f"the data folder could not be used: {error.strerror}") from error
