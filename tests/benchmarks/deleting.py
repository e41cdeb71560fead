"""How a deletion's time grows with the user: `python -m tests.benchmarks.deleting`.

It runs the real handlers on SQLite with the toy models. One message in fifty states a memory, and the assistant
echoes it. Time is the processor's. A ratio near 10 is linear, and one near 100 is quadratic.
"""

import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from steadfact.local.stores import folder_store
from steadfact_core.domain.owners import Owner
from tests.support.api import Deployment
from tests.support.remains import holding, in_folder

SMALL, LARGE = 5_000, 50_000
_PAGE, _MESSAGES_TO_A_MEMORY = 500, 50
_THEN = "2025-01-01T00:00:00Z"
_FIRST_MEMORY = Owner.of("default", "kim").adopt("mem", "m0")

DELETIONS = {
    "one memory": lambda kim: kim.delete(f"/memories/{_FIRST_MEMORY}"),
    "a conversation of half the messages": lambda kim: kim.post("/forget", conversation_id="0"),
    "the user": lambda kim: kim.delete(),
}


def message(number):
    said = {0: f"My hobby {number} is finch{number}x.", 1: f"Noted, finch{number - 1}x."}
    return {
        "id": f"m{number}",
        "conversation_id": str(number // _PAGE % 2),
        "role": ("user", "assistant")[number % 2],
        "content": said.get(number % _MESSAGES_TO_A_MEMORY, f"Remark {number} is about the weather and the trains."),
        "chat_time": _THEN,
        "recorded_at": _THEN,
        "refined": True,
        "decisions": [],
    }


def memory(template, said):
    source = {"message_id": said["id"], "start": 0, "end": len(said["content"]), "said_at": _THEN}
    version = {"text": said["content"], "worded_by": said["id"]}
    version["sources"] = [source | {"conversation_id": said["conversation_id"]}]
    return template | {"id": said["id"], "versions": [template["versions"][0] | version]}


def fill(folder, count):
    with folder_store(folder) as store:
        deployment = Deployment(store)
        encoder, lee = deployment.models.encoder, deployment.user("lee")
        encoder.encode = lambda texts: np.ones((len(texts), encoder.dimensions), np.float32)
        lee.say("My city is Leeds.", at=_THEN)
        [template] = lee.memories()
        for start in range(0, count, _PAGE):
            messages = [message(number) for number in range(start, start + _PAGE)]
            memories = [memory(template, each) for each in messages[::_MESSAGES_TO_A_MEMORY]]
            deployment.user().post("/import", messages=messages, memories=memories)
        deployment.drain()


def seconds(filled, delete):
    """On a copy, by a container that has not seen the user."""
    with TemporaryDirectory() as copy, folder_store(shutil.copytree(filled, Path(copy) / "data")) as store:
        kim = Deployment(store, indexes_messages=False).user()
        begun = time.process_time()
        receipt = delete(kim)
        spent = time.process_time() - begun
        assert not holding(in_folder(Path(copy)), "finch0x")
        return spent, receipt["messages"]


def main():
    with TemporaryDirectory() as folder:
        for count in (SMALL, LARGE):
            fill(Path(folder) / str(count), count)
        for name, delete in DELETIONS.items():
            (small, _), (large, removed) = (seconds(Path(folder) / str(count), delete) for count in (SMALL, LARGE))
            print(f"{name}: {large:.1f} s at {LARGE:,} messages ({removed:,} removed), {large / small:.1f} × {SMALL:,}")


if __name__ == "__main__":
    main()
