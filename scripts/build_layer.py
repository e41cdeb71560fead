"""Fills one Lambda layer: `build_layer.py PACKAGE ARTIFACTS_DIR`, run in the layer's folder, with uv on the PATH."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

AWS_SERVICES = {"bedrock-runtime", "dynamodb", "s3", "secretsmanager", "sqs"}
UNUSED = [
    "bin",
    "boto3/data",  # for resources, and only clients are made
    "numpy/**/tests",
    "numpy/f2py",
    "onnxruntime/capi/libonnxruntime.so*",  # the C library; the Python extension has its own copy
    "onnxruntime/quantization",
    "onnxruntime/tools",
    "onnxruntime/transformers",
    "steadfact_models/prepare",
    "**/__pycache__",
    "**/*.pyi",
]


def build(package: str, target: Path, lambda_python: str | None) -> None:
    platform = ["--python-version", "3.13", "--python-platform", "x86_64-manylinux_2_34", "--only-binary", ":all:"]
    # Copies, because hard links would share their files with uv's cache.
    pinned = ["--no-deps", "--link-mode", "copy", "-r", "requirements.txt"]
    subprocess.run(["uv", "pip", "install", "--quiet", "--target", target, *platform, *pinned], check=True)
    shutil.copytree(package, target / package)
    _trim(target)
    if lambda_python:
        # /opt is read-only, so Lambda would compile again at every cold start. A zip does not keep exact file times.
        options = ["-q", "--invalidation-mode", "unchecked-hash", "-d", "/opt/python"]
        subprocess.run([lambda_python, "-m", "compileall", *options, target], check=True)


def _trim(target: Path) -> None:
    other_services = [path for path in target.glob("botocore/data/*/") if path.name not in AWS_SERVICES]
    for path in [*other_services, *(path for pattern in UNUSED for path in target.glob(pattern))]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


if __name__ == "__main__":
    build(sys.argv[1], Path(sys.argv[2], "python"), os.environ.get("LAMBDA_PYTHON"))
