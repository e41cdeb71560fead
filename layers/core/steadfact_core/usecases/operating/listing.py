"""A project's users, tasks and reviews. Each page reads an index, and then only the ledgers that it names."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from functools import partial
from itertools import chain
from typing import TypeVar

from steadfact_core.backends import Listing
from steadfact_core.domain.errors import BadInput, Damaged
from steadfact_core.domain.folding import listings
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.tasks import Task
from steadfact_core.observability import log_failure
from steadfact_core.schemas import operating as replies
from steadfact_core.service import Service
from steadfact_core.usecases import paging, views
from steadfact_core.usecases.call import Project

Item = TypeVar("Item")
Found = list[tuple[str, Callable[[replies.User], Item]]]
"""One user's items: each one's place among them, and how to show it."""

_TIME_FOR_A_PAGE = timedelta(seconds=5)
_ENTRIES_AT_ONCE = 200
_ANY_MARK_IS_DUE = timedelta(days=1)
_USER, _ITEM = re.compile(r"[0-9a-f]{32}"), re.compile(r"[0-9a-f]{32}/.+")
"""What a cursor names: a user's hash, or that and the place of one of their items."""
_PAST_ALL_ITEMS = "~"


def list_users(project: Project, cursor: str | None, limit: int) -> replies.UserPage:
    after = _place(project, "users", cursor, _USER)
    entries = project.service.backend.directory.page("users", project.name, after, limit + 1)
    users = [replies.User(user_id=each.user_id, user_hash=Owner.from_key(each.owner_key).user) for each in entries]
    taken, cursor = paging.page(project.name, "users", (((0, 0, user.user_hash), user) for user in users), limit)
    return replies.UserPage(users=taken, cursor=cursor)


def list_tasks(project: Project, status: replies.Unfinished, cursor: str | None, limit: int) -> replies.TaskPage:
    def show(state: State, task: Task, user: replies.User) -> replies.UserTask:
        can_retry = task.status == "failed" and task.kind != "memory"
        return replies.UserTask(**dict(views.task(state, task)), **dict(user), can_retry=can_retry)

    def find(state: State) -> Found[replies.UserTask]:
        return [(f"{task.revision:012}{task.id}", partial(show, state, task)) for task in _tasks(state, status)]

    tasks, cursor = _across(project, "failed" if status == "failed" else None, status, find, cursor, limit)
    return replies.TaskPage(tasks=tasks, cursor=cursor)


def list_reviews(project: Project, cursor: str | None, limit: int) -> replies.ReviewPage:
    def show(state: State, memory_id: str, user: replies.User) -> replies.Review:
        memory = views.memory(state.memories[memory_id], project.service.clock.now())
        # The memory's own fields were checked when its view was made.
        return replies.Review.model_construct(**dict(memory), **dict(user))

    def find(state: State) -> Found[replies.Review]:
        return [
            (f"{each.revision:012}{each.id}", partial(show, state, each.id)) for each in listings.under_review(state)
        ]

    reviews, cursor = _across(project, "held", "reviews", find, cursor, limit)
    return replies.ReviewPage(reviews=reviews, cursor=cursor)


def _tasks(state: State, status: replies.Unfinished) -> list[Task]:
    if status == "failed":
        return listings.failed_tasks(state)
    purging = [task for task in map(state.task, state.purges) if task.status == "completed" and status == "running"]
    return [task for task in state.open_tasks.values() if task.status == status] + purging


def _across(
    project: Project,
    listing: Listing | None,
    name: str,
    find: Callable[[State], Found[Item]],
    cursor: str | None,
    limit: int,
) -> tuple[list[Item], str | None]:
    """A page of what `find` finds for the users in a listing; without one, for the users who have work."""
    service = project.service
    after = _place(project, name, cursor, _ITEM)
    last_user, deadline = after.partition("/")[0], service.clock.now() + _TIME_FOR_A_PAGE
    later = _listed(project, listing, last_user) if listing else _busy(project, last_user)
    found: list[tuple[paging.Position, Item]] = []
    cut_short = None
    for owner in chain([Owner(project.name, last_user)] if last_user else [], later):
        try:
            found += _items_of(service, owner, listing, find, after, limit + 1 - len(found))
        except Damaged as error:  # it must not hide everybody else's
            log_failure("a user was left out of a listing", error, owner=owner.key)
        if len(found) > limit:
            break
        if owner.user != last_user and service.clock.now() >= deadline:
            cut_short = paging.cursor_at(project.name, name, (0, 0, f"{owner.user}/{_PAST_ALL_ITEMS}"))
            break
    taken, cursor = paging.page(project.name, name, found, limit)
    return taken, cursor or cut_short


def _items_of(
    service: Service, owner: Owner, listing: Listing | None, find: Callable[[State], Found[Item]], after: str, most: int
) -> list[tuple[paging.Position, Item]]:
    """An entry that the ledger no longer bears out is removed on the way."""
    directory = service.backend.directory
    with service.ledger.open(owner) as ledger:
        if not (items := sorted(find(ledger.state), key=lambda item: item[0])):
            if listing:
                directory.remove(listing, owner.key, through=ledger.state.revision)
            return []
        entry = directory.get("users", owner.key)
        user = replies.User(user_id=entry and entry.user_id, user_hash=owner.user)
        unseen = [(at, show) for place, show in items if (at := f"{owner.user}/{place}") > after]
        return [((0, 0, at), show(user)) for at, show in unseen[:most]]


def _listed(project: Project, listing: Listing, after: str) -> Iterator[Owner]:
    while entries := project.service.backend.directory.page(listing, project.name, after, _ENTRIES_AT_ONCE):
        yield from (owners := [Owner.from_key(entry.owner_key) for entry in entries])
        after = owners[-1].user


def _busy(project: Project, after: str) -> Iterable[Owner]:
    """The sweeper's index names everyone who has work, so it costs no write to keep this listing."""
    marks = project.service.backend.log.marks(due_by=project.service.clock.now() + _ANY_MARK_IS_DUE)
    owners = map(Owner.from_key, sorted({mark.owner_key for mark in marks}))
    return [owner for owner in owners if owner.project == project.name and owner.user > after]


def _place(project: Project, name: str, cursor: str | None, form: re.Pattern[str]) -> str:
    if (place := paging.position(project.name, name, cursor)[2]) and not form.fullmatch(place):
        raise BadInput("cursor is not one that this route gave out")
    return place
