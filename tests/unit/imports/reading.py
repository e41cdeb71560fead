"""What the tests of the file readers share."""

import json
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from steadfact.imports.people import share_out
from steadfact.imports.reading import read_files

SAMPLES = Path(__file__).parents[2] / "fixtures" / "imports"
HELLO = {"role": "user", "content": "Hello"}


class Read:
    """What `steadfact import` makes of some paths."""

    def __init__(self, *paths, user=None, person=None):
        found = read_files(paths)
        self.shares = share_out(found, user=user, person=person, default_user="me")
        self.left_out, self.unreadable = dict(+found.left_out), found.unreadable

    @property
    def share(self):
        [share] = self.shares.values()
        return share

    @property
    def messages(self):
        return [message for batch in self.share.batches for message in batch.messages]

    @property
    def said(self):
        return [(each["role"], each["content"], each["chat_time"].isoformat()) for each in self.messages]

    @property
    def texts(self):
        """Each user's messages and memories."""
        return {
            user: [each["content"] for batch in share.batches for each in batch.messages]
            + [each["versions"][0]["text"] for page in share.pages for each in page["memories"]]
            for user, share in self.shares.items()
        }


def sample(name):
    return json.loads((SAMPLES / name).read_bytes())


def as_bytes(content):
    text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
    return text.encode() if isinstance(text, str) else text


def zipped(files):
    with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return data.getvalue()
