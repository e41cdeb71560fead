"""Finds the files to read in what was named: a file, a folder, or a zip that may hold more zips."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

from steadfact.client import BadInput

MAX_BYTES = 2**30
_DEEPEST_ZIP = 3
_ZIP_MARK = b"PK"
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_CONVERSATIONS = re.compile(r"conversations(-\d+)?\.json")


class _File(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def is_json(self) -> bool:
        return self.name.lower().endswith(_JSON_SUFFIXES)

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    @property
    def is_conversations(self) -> bool:
        return bool(_CONVERSATIONS.fullmatch(PurePath(self.name).name))


def documents(path: Path, left_out: Counter[str]) -> Iterator[tuple[str, bytes]]:
    """The name and the bytes of each file that may hold something to import."""
    with ExitStack() as archives, _unzipping(path):
        if path.is_dir():
            files = _wanted(_opened(_in_folder(path), archives), left_out)
        elif _starts_as_zip(path):
            files = _wanted(_in_zip(_on_disk(path), archives), left_out)
        else:
            files = [_on_disk(path)]
        if not files:
            raise BadInput(f"{path} holds no conversations.json, and no other JSON file")
        if sum(file.size for file in files) > MAX_BYTES:
            raise BadInput(f"{path} holds more than {MAX_BYTES:,} bytes of JSON: split it, or import its files singly")
        for file in files:
            with file.open() as stream:
                yield file.name, stream.read()


def _wanted(files: list[_File], left_out: Counter[str]) -> list[_File]:
    """Beside an assistant's conversations lie the user's uploads, which may look like chats and be anyone's."""
    wanted = [file for file in files if file.is_conversations] or [file for file in files if file.is_json]
    for file in set(files).difference(wanted):
        is_named = file.is_json or file.is_zip
        left_out[f"files named {PurePath(file.name).name}" if is_named else "files that are not JSON"] += 1
    return sorted(wanted, key=lambda file: file.name)


def _opened(files: list[_File], archives: ExitStack, depth: int = 0) -> list[_File]:
    """The files, each zip replaced by what it holds, unless the conversations are here already."""
    if depth == _DEEPEST_ZIP or any(file.is_conversations for file in files):
        return files
    return [inner for file in files for inner in (_in_zip(file, archives, depth) if file.is_zip else [file])]


def _in_zip(file: _File, archives: ExitStack, depth: int = 0) -> list[_File]:
    with _unzipping(file.name):
        archive = archives.enter_context(ZipFile(archives.enter_context(file.open())))
    members = [
        _File(f"{file.name}/{each.filename}", each.file_size, partial(archive.open, each))
        for each in archive.infolist()
        if not each.is_dir() and not _is_hidden(PurePath(each.filename))
    ]
    return _opened(members, archives, depth + 1)


def _in_folder(folder: Path) -> list[_File]:
    return [_on_disk(path) for path in folder.rglob("*") if path.is_file() and not _is_hidden(path.relative_to(folder))]


def _on_disk(path: Path) -> _File:
    return _File(str(path), path.stat().st_size, lambda: path.open("rb"))


def _is_hidden(path: PurePath) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _starts_as_zip(path: Path) -> bool:
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as stream:
        return stream.read(len(_ZIP_MARK)) == _ZIP_MARK


@contextmanager
def _unzipping(name: object) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, EOFError, zlib.error, RuntimeError) as error:  # the last: a password, or an unknown compression
        raise BadInput(f"{name} cannot be unzipped: {error}") from None
