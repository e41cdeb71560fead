"""Where prepared models live: a folder, filled from a bucket on first use if there is one."""

import hashlib
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from steadfact_models.catalog import MODELS, Model

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client


class ModelUnavailable(RuntimeError):
    """A model's files are missing, or are not the files that were expected."""


class ModelDamaged(ModelUnavailable):
    """One of a model's files does not load."""


class ModelStore:
    """A model's folder appears in one rename, so a folder that exists is whole."""

    def __init__(self, folder: str | Path | None = None, bucket: str | None = None) -> None:
        self.folder = Path(folder or os.environ.get("STEADFACT_MODELS") or "~/.cache/steadfact/models").expanduser()
        self.bucket = bucket

    def holds(self, model: Model) -> bool:
        return (self.folder / model.folder).is_dir()

    def locate(self, model: Model) -> Path:
        """The folder of this model's prepared files."""
        if not self.holds(model):
            if not self.bucket:
                raise ModelUnavailable(
                    f"the {model.name} model is not in {self.folder}: run `python -m steadfact_models.prepare`"
                )
            self._download(model, self.bucket)
        return self.folder / model.folder

    def upload(self, bucket: str, announce: Callable[[str], object] = lambda _: None) -> int:
        """Sends each prepared file that the bucket lacks, with the checksum that a download is held to. Counts them."""
        models = [model for model in MODELS.values() if self.holds(model)]
        if not models:
            raise ModelUnavailable(f"there is no prepared model in {self.folder} to upload")
        s3, sent = _s3(patient=True), 0
        for model in models:
            for file in model.files:
                path, key = self.folder / model.folder / file, _key(model, file)
                if (digest := checksum(path)) != _checksum_in_bucket(s3, bucket, key):
                    announce(key)
                    s3.upload_file(str(path), bucket, key, {"Metadata": {"sha256": digest}})
                    sent += 1
        return sent

    def workspace(self) -> TemporaryDirectory[str]:
        """A scratch folder on the store's own file system, from which `install` can rename."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return TemporaryDirectory(dir=self.folder, prefix=".partial-")

    def install(self, model: Model, finished: Path) -> None:
        try:
            finished.rename(self.folder / model.folder)
        except OSError:
            if not self.holds(model):  # else another process was first, with the same files
                raise

    def discard(self, model: Model) -> None:
        with self.workspace() as workspace, suppress(FileNotFoundError):
            (self.folder / model.folder).rename(Path(workspace, model.folder))

    def _download(self, model: Model, bucket: str) -> None:
        s3 = _s3()
        with self.workspace() as workspace, ThreadPoolExecutor(len(model.files)) as pool:
            folder = Path(workspace, model.folder)
            folder.mkdir()
            list(pool.map(lambda file: _fetch(s3, bucket, _key(model, file), folder / file), model.files))
            self.install(model, folder)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _fetch(s3: "S3Client", bucket: str, key: str, path: Path) -> None:
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        expected = s3.head_object(Bucket=bucket, Key=key)["Metadata"].get("sha256")
        s3.download_file(bucket, key, str(path))
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise ModelUnavailable(f"cannot read s3://{bucket}/{key}: {error}") from error
    if checksum(path) != expected:
        raise ModelUnavailable(f"s3://{bucket}/{key} does not match its checksum: delete it and deploy again")


def _checksum_in_bucket(s3: "S3Client", bucket: str, key: str) -> str | None:
    try:
        return s3.head_object(Bucket=bucket, Key=key)["Metadata"].get("sha256")
    except s3.exceptions.ClientError as error:
        if error.response["Error"]["Code"] == "404":
            return None
        raise


def _key(model: Model, file: str) -> str:
    return f"models/{model.folder}/{file}"


def _s3(*, patient: bool = False) -> "S3Client":
    import boto3  # slow to import, and not needed while the files are on disk
    from botocore.config import Config

    if patient:  # the timeout for connecting also applies to sending, which takes long on a slow uplink
        return boto3.Session().client("s3", config=Config(retries={"mode": "standard"}))
    # A stalled connection must be retried well within a function's time, and each file comes in ten parts at once.
    config = Config(connect_timeout=2, read_timeout=10, retries={"mode": "standard"}, max_pool_connections=80)
    return boto3.Session().client("s3", config=config)
