"""The JSON values in a file, each with its place. JSON and JSON Lines are read alike, as one value after another."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from steadfact.client import BadInput

Model = TypeVar("Model", bound=BaseModel)

_NOT_SPACE = re.compile(r"\S")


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


def entries(name: str, data: bytes) -> list[Entry]:
    found: list[Entry] = []
    for number, (line, value) in enumerate(_values(name, data), 1):
        place = f"{name}, line {line}"
        if isinstance(value, list):
            found += [Entry(f"{place}, item {index}", item, number) for index, item in enumerate(value, 1)]
        else:
            found.append(Entry(place, value))
    return found


def _values(name: str, data: bytes) -> Iterator[tuple[int, Any]]:
    """Each value, and the line on which it starts."""
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    try:
        text = data.decode(json.detect_encoding(data))
        while following := _NOT_SPACE.search(text, end):
            line, start = line + text.count("\n", start, following.start()), following.start()
            value, end = decoder.raw_decode(text, start)
            yield line, value
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{name}, line {line}: this is not UTF-8; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise BadInput(f"{name}, line {error.lineno}, column {error.colno}: this is not JSON: {cause}") from None
    except (RecursionError, ValueError):
        raise BadInput(f"{name}, from line {line}: a value is nested too deeply, or a number is too long") from None
