"""Everything that a store holds, read past the service, for tests that search it."""

import zlib

from steadfact.local.moto_aws import connect


def in_folder(folder):
    """The raw bytes of each file: the database with its free pages, its write-ahead log, and the blobs."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class InStack:
    """Called, it gives each item of the table, each object in the bucket and each message in the queue."""

    def __init__(self, stack):
        self._stack, self._clients = stack, connect(stack.endpoint)

    def __call__(self):
        return dict((*self._items(), *self._objects(), *self._messages()))

    def _items(self):
        for page in self._clients.dynamodb.get_paginator("scan").paginate(TableName=self._stack.table):
            for item in page["Items"]:
                values = [value for typed in item.values() for value in typed.values()]
                data = b" ".join(each if isinstance(each, bytes) else each.encode() for each in values)
                yield f"table/{item['pk']['S']}/{item['sk']['N']}", data

    def _objects(self):
        s3, bucket = self._clients.s3, self._stack.bucket
        for page in s3.get_paginator("list_objects_v2").paginate(Bucket=bucket):
            for entry in page.get("Contents", ()):
                yield f"blobs/{entry['Key']}", s3.get_object(Bucket=bucket, Key=entry["Key"])["Body"].read()

    def _messages(self):
        queue = {"QueueUrl": self._stack.queue_url, "MaxNumberOfMessages": 10, "VisibilityTimeout": 0}
        for message in self._clients.sqs.receive_message(**queue).get("Messages", ()):
            yield f"queue/{message['MessageId']}", message["Body"].encode()


def holding(remains, text):
    """The names of the places that hold this text or these bytes. Case is ignored, since index terms have none."""
    wanted = (text if isinstance(text, bytes) else text.encode()).lower()
    return sorted(name for name, data in remains.items() if wanted in decoded(name, data).lower())


def decoded(name, data):
    return zlib.decompress(data) if name.startswith("blobs/plans/") else data
