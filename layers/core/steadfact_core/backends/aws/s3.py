from collections.abc import Iterable, Iterator

from steadfact_core.backends.aws.clients import Clients, reaching
from steadfact_core.domain.errors import Unavailable

_KEYS_PER_DELETE = 1000


class S3Blobs:
    def __init__(self, clients: Clients, bucket: str) -> None:
        self._clients, self._bucket = clients, bucket

    def put(self, key: str, data: bytes) -> None:
        with reaching("S3"):
            self._clients.s3.put_object(Bucket=self._bucket, Key=key, Body=data)

    def get(self, key: str) -> bytes | None:
        with reaching("S3"):
            try:
                return self._clients.s3.get_object(Bucket=self._bucket, Key=key)["Body"].read()
            except self._clients.s3.exceptions.NoSuchKey:
                return None

    def keys(self, folder: str) -> Iterator[str]:
        with reaching("S3"):
            for page in self._clients.s3.get_paginator("list_objects_v2").paginate(Bucket=self._bucket, Prefix=folder):
                yield from (entry["Key"] for entry in page.get("Contents", ()))

    def delete(self, keys: Iterable[str]) -> None:
        listed = list(keys)
        for start in range(0, len(listed), _KEYS_PER_DELETE):
            batch = listed[start : start + _KEYS_PER_DELETE]
            with reaching("S3"):
                reply = self._clients.s3.delete_objects(
                    Bucket=self._bucket, Delete={"Objects": [{"Key": key} for key in batch], "Quiet": True}
                )
            # The call succeeds even when single keys fail.
            if errors := reply.get("Errors"):
                raise Unavailable(f"S3 did not delete {len(errors)} objects: {errors[0]['Code']}")
