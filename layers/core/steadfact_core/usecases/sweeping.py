"""Queues again what a lost message or a crash left behind, and the users whom the policy concerns now.

It reads sparse indexes, never the table.
"""

from datetime import timedelta

from steadfact_core.service import Service
from steadfact_core.usecases.operating.rounds import continue_round

_REMINDERS_AT_ONCE = 500
_REMINDS_AGAIN_AFTER = timedelta(minutes=15)


def sweep(service: Service) -> int:
    marks = list(service.backend.log.marks(due_by=service.clock.now()))
    for mark in marks:
        service.backend.queue.wake(mark.owner_key, mark.number)
    service.count("Swept", len(marks))
    return len(marks) + attend_to_policy(service)


def attend_to_policy(service: Service) -> int:
    continue_round(service)
    directory, now = service.backend.directory, service.clock.now()
    owner_keys = directory.reminded(now, _REMINDERS_AT_ONCE) if service.settings.rules else []
    for owner_key in owner_keys:
        # The worker replaces it. Until then it must not stand in the way of other users' reminders.
        directory.remind(owner_key, now + _REMINDS_AGAIN_AFTER)
        service.backend.queue.wake(owner_key, resuming=True)
    return len(owner_keys)
