"""Queues again whatever work a lost message or a crash left behind. It reads the sparse index, never the table."""

from steadfact_core.service import Service


def sweep(service: Service) -> int:
    marks = list(service.backend.log.marks(due_by=service.clock.now()))
    for mark in marks:
        service.backend.queue.wake(mark.owner_key, mark.number)
    service.count("Swept", len(marks))
    return len(marks)
