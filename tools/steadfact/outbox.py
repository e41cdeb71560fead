"""The turns that the service has yet to take. They wait with the client, so they outlast an agent and its run.

They wait in memory alone: on a disk, their secrets would be unredacted and no deletion could reach them.
"""

import atexit
import logging
from threading import Lock, Timer
from weakref import WeakKeyDictionary, ref

from pydantic import BaseModel

from steadfact.client import BadInput, Conflict, Steadfact, SteadfactError

MAX_WAITING = 10_000
RETRY_SECONDS = 15.0
_USERS_OF_AN_OUTAGE = 3
"""One user may fail alone, as with a damaged ledger, and must not cost the others their turns."""

_log = logging.getLogger("steadfact")


class Turn(BaseModel):
    user_id: str
    conversation_id: str
    agent_id: str | None = None
    messages: list[dict[str, str]]

    @property
    def key(self) -> tuple[str, str]:
        return self.user_id, self.messages[0]["id"]


class Outbox:
    """Any number of threads share it. What waits is tried again on a timer, and when the client or the process ends."""

    def __init__(self, client: Steadfact) -> None:
        self._client = ref(client)
        self._waiting: dict[tuple[str, str], Turn] = {}
        self._lock, self._flushing = Lock(), Lock()
        self._timer: Timer | None = None
        self._is_closed = False

    def put(self, turns: list[Turn]) -> None:
        with self._lock:
            self._waiting.update((turn.key, turn) for turn in turns)
            while len(self._waiting) > MAX_WAITING:
                del self._waiting[next(iter(self._waiting))]
                _log.error("the oldest unrecorded turn was given up, since %d more are waiting", MAX_WAITING)

    def longest_waiting(self) -> str | None:
        """A user's id."""
        with self._lock:
            return next((turn.user_id for turn in self._waiting.values()), None)

    def deliver(self, user_id: str) -> tuple[list[Turn], SteadfactError | None]:
        """Sends a user's waiting turns in order. Returns those that still wait, and the last failure."""
        client, turns, failure = self._client(), self._take(user_id), None
        assert client  # the caller holds it, or else the timer does
        try:
            while turns:
                turn = turns[0]
                try:
                    client.add(user_id, turn.messages, conversation_id=turn.conversation_id, agent_id=turn.agent_id)
                except (BadInput, Conflict) as error:  # it would be refused for ever, and hold up the turns behind it
                    failure = error
                except SteadfactError as error:
                    return turns, error
                turns.pop(0)
            return turns, failure
        finally:
            self.put(turns)
            self._retry_later(client)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._timer:
                self._timer.cancel()
        self._flush()
        if self._waiting:
            _log.error("%d turns were never recorded; only a saved session still holds them", len(self._waiting))
            self._waiting.clear()

    def _take(self, user_id: str) -> list[Turn]:
        with self._lock:
            return [self._waiting.pop(key) for key, turn in list(self._waiting.items()) if turn.user_id == user_id]

    def _flush(self) -> None:
        """Stops at an outage. The lock makes a closing wait for the turns that the timer has in hand."""
        failed: set[str] = set()
        with self._flushing:
            while (user_id := self.longest_waiting()) and user_id not in failed and len(failed) < _USERS_OF_AN_OUTAGE:
                left, error = self.deliver(user_id)
                if left:
                    failed.add(user_id)
                elif error:
                    _log.warning("a turn was refused: %s", str(error))

    def _retry_later(self, client: Steadfact) -> None:
        with self._lock:
            if self._waiting and not (self._timer or self._is_closed):
                self._timer = Timer(RETRY_SECONDS, self._retry, [client])
                self._timer.daemon = True
                self._timer.start()

    def _retry(self, client: Steadfact) -> None:
        self._flush()
        self._timer = None
        self._retry_later(client)


_outboxes: WeakKeyDictionary[Steadfact, Outbox] = WeakKeyDictionary()
_opening = Lock()


def outbox_of(client: Steadfact) -> Outbox:
    with _opening:
        if client not in _outboxes:
            _outboxes[client] = Outbox(client)
            client.before_closing(_outboxes[client].close)
            # Last in, first out: a service that runs in this process must stop after this.
            atexit.unregister(_close_all)
            atexit.register(_close_all)
        return _outboxes[client]


def _close_all() -> None:
    for outbox in list(_outboxes.values()):
        outbox.close()
