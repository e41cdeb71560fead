"""Which of a project's listings a user belongs in."""

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records import events as e
from steadfact_core.domain.records.memories import Memory
from steadfact_core.domain.records.tasks import Task


def is_present(state: State) -> bool:
    """Whether anything has been stored for the user since they were last erased."""
    if state.is_listed or state.next_position or state.memories or state.instructions or state.open_tasks:
        return True
    return any(task.kind != "deletion" for task in state.ended_tasks.values())


def failed_tasks(state: State) -> list[Task]:
    return [task for task in state.ended_tasks.values() if task.status == "failed"]


def under_review(state: State) -> list[Memory]:
    return [memory for memory in state.shown_memories.values() if memory.held]


def stores_something(event: e.Event) -> bool:
    if isinstance(event, e.Accepted):
        return event.task.kind != "deletion"
    return isinstance(event, e.Said | e.Stated | e.Instructed)


def fails_a_task(event: e.Event) -> bool:
    return isinstance(event, e.Ended) and bool(event.error)


def holds_a_version(event: e.Event) -> bool:
    if isinstance(event, e.Stated):
        return event.version.status == "held"
    return isinstance(event, e.Moved) and event.status == "held"
