"""Fails when a built function, with its layers, is larger than Lambda allows."""

import sys
from pathlib import Path

from scripts import stack
from steadfact.local import bundle

BUILD = bundle.ROOT / ".aws-sam" / "build"
MEGABYTE = 2**20
LIMIT = 250 * MEGABYTE


def check(build: Path) -> None:
    sizes = {name: sum(_size(build / part) for part in (name, *stack.layers(name))) for name in bundle.functions()}
    for name, size in sizes.items():
        print(f"{name:<10} {size / MEGABYTE:4.0f} MB with {', '.join(stack.layers(name))}")
    if too_large := [name for name, size in sizes.items() if size > LIMIT]:
        sys.exit(f"larger than Lambda's limit of {LIMIT // MEGABYTE} MB: {', '.join(too_large)}")


def _size(folder: Path) -> int:
    if not folder.is_dir():
        sys.exit(f"{folder} has not been built")
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


if __name__ == "__main__":
    check(BUILD)
