"""A backend whose every call passes through a step's faults."""

from functools import partial
from itertools import islice

from steadfact_core.backends import Backend
from steadfact_core.domain.errors import Unavailable

_WRITES = {"append", "rewrite", "unmark", "put", "delete", "wake", "remind"}
_PAGE = 6


class Crash(BaseException):
    """The container dies, so no handler of the product's may catch this."""


class Weather:
    """The faults of one step."""

    def __init__(self, world, faults=()):
        self._world, self._faults = world, {fault.point: fault for fault in faults}
        self.points = 0

    def call(self, name, action):
        self._pass(name, "before", action)
        result = action()
        self._pass(name, "after", None)
        return result

    def _pass(self, name, moment, action):
        fault = self._faults.get(self.points)
        self.points += 1
        if not fault or (fault.kind == "late" and not (action and name in _WRITES)):
            return
        self._world.injected[name, moment, fault.kind] += 1
        if fault.kind == "interleave":
            self._world.interleave(fault.other)
            return
        if fault.kind == "late":
            self._world.land_later(action)
        raise Crash if fault.kind == "crash" else Unavailable("injected")


class _Faulty:
    def __init__(self, real, container):
        self._real, self._container = real, container

    def __getattr__(self, name):
        return lambda *args, **named: self._call(name, partial(getattr(self._real, name), *args, **named))

    def _call(self, name, action):
        return self._container.weather.call(name, action)


class _FaultyLog(_Faulty):
    def append(self, owner_key, record, due):
        store = partial(self._real.append, owner_key, record, due)
        return self._call("append", partial(self._container.request.commit, store))

    def read(self, owner_key, after):
        """In short pages, between which the ledger may change."""

        def fetch():
            return list(islice(self._real.read(owner_key, after), _PAGE))

        while len(page := self._call("read", fetch)) == _PAGE:
            yield from page
            after += _PAGE
        yield from page


def faulty(backend, queue, container):
    log, blobs = _FaultyLog(backend.log, container), _Faulty(backend.blobs, container)
    return Backend(log, blobs, _Faulty(queue, container), backend.keys, _Faulty(backend.directory, container))
