"""The JSON values in a file, each with its line. JSON and JSON Lines are read alike, as values one after another."""

import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, TypeVar
from zipfile import BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from steadfact.client import BadInput

Model = TypeVar("Model", bound=BaseModel)

MAX_FILE_BYTES = 2**30
_CONVERSATIONS = re.compile(r"conversations(-\d+)?\.json")
_SPACE = re.compile(r"\s*")


class Entry(NamedTuple):
    """A value at the top of a file, or an item of a list there."""

    place: str
    value: Any
    list_number: int = 0

    def inner(self, path: str, value: Any) -> "Entry":
        return Entry(f"{self.place}, {path}", value)

    def fault(self, cause: str) -> BadInput:
        return BadInput(f"{self.place}: {cause}")

    def read(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.value)
        except ValidationError as error:
            first = error.errors()[0]
            path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
            cause = "it must be a JSON object" if first["type"] == "model_type" else first["msg"]
            raise self.fault(f"{path[1:]}: {cause.removeprefix('Value error, ')}".removeprefix(": ")) from None


def entries(path: Path) -> Iterator[Entry]:
    found = False
    for name, data in _unzipped(path) if path.suffix.lower() == ".zip" else [(str(path), _bytes_of(path))]:
        for entry in _entries(name, data):
            found = True
            yield entry
    if not found:
        raise BadInput(f"{path} is empty")


def _bytes_of(path: Path) -> bytes:
    _check_size(path, path.stat().st_size)
    return path.read_bytes()


def _unzipped(path: Path) -> Iterator[tuple[str, bytes]]:
    try:
        with ZipFile(path) as archive:
            files = [each for each in archive.infolist() if _CONVERSATIONS.fullmatch(PurePosixPath(each.filename).name)]
            if not files:
                raise BadInput(f"{path} holds no conversations.json")
            _check_size(path, sum(each.file_size for each in files))
            for file in sorted(files, key=lambda each: each.filename):
                yield f"{path}/{file.filename}", archive.read(file)
    except (BadZipFile, zlib.error, RuntimeError) as error:  # the last is for a password or an unknown compression
        raise BadInput(f"{path} cannot be unzipped: {error}") from None


def _check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadInput(f"{path} holds more than {MAX_FILE_BYTES:,} bytes of JSON: split it, or import its files singly")


def _entries(name: str, data: bytes) -> Iterator[Entry]:
    line, counted = 1, 0
    try:
        text = data.decode(json.detect_encoding(data))
        for start, value, list_number in _values(text):
            line, counted = line + text.count("\n", counted, start), start
            yield Entry(f"{name}, line {line}", value, list_number)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{name}, line {line}: this is not UTF-8; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise BadInput(f"{name}, line {error.lineno}, column {error.colno}: this is not JSON: {cause}") from None
    except (RecursionError, ValueError):
        raise BadInput(f"{name}, from line {line}: a value is nested too deeply, or a number is too long") from None


def _values(text: str) -> Iterator[tuple[int, Any, int]]:
    """Where each value starts, the value, and which list it is in. `json.loads` would not say where."""
    decode = json.JSONDecoder().raw_decode
    at, lists, in_list = _skip(text, 0), 0, False
    while at < len(text) or in_list:
        if text.startswith("]" if in_list else "[", at):
            at, lists, in_list = _skip(text, at + 1), lists + (not in_list), not in_list
            continue
        value, end = decode(text, at)
        yield at, value, lists if in_list else 0
        at = _skip(text, end)
        if text.startswith(",", at):
            at = _skip(text, at + 1)
        elif in_list and not text.startswith("]", at):
            raise json.JSONDecodeError("Expecting ',' or ']'", text, at)


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    assert space
    return space.end()
