"""When the policy changes, the sweeper goes once through the directory and sets a reminder for every user.

From then on each user's worker sets the next, so nobody is looked at again until something of theirs is due.
"""

from msgspec import Struct, json

from steadfact_core.backends import Blobs, Directory, Entry
from steadfact_core.domain.owners import Owner
from steadfact_core.service import Service

_NOTE = "policy/round"
_USERS_AT_ONCE = 500


class _Round(Struct):
    rules: str = ""
    after: str | None = None
    """The last owner who was reminded: empty before the first, and None once all have been."""


def continue_round(service: Service) -> None:
    blobs, directory, rules = service.backend.blobs, service.backend.directory, service.settings.rules
    stored = blobs.get(_NOTE)
    noted = json.decode(stored, type=_Round) if stored else _Round()
    after = noted.after if noted.rules == rules else ""
    if after is None:
        return
    # A spell with no policy is noted too, since those who are stored in it get no reminder.
    users = _users_after(directory, after) if rules else []
    for user in users:
        directory.remind(user.owner_key, service.clock.now())
    blobs.put(_NOTE, json.encode(_Round(rules, users[-1].owner_key if len(users) == _USERS_AT_ONCE else None)))


def restart_round(blobs: Blobs) -> None:
    """For whoever has put users in the store behind the workers' backs."""
    blobs.delete([_NOTE])


def _users_after(directory: Directory, owner_key: str) -> list[Entry]:
    last = Owner.from_key(owner_key or ".")
    users: list[Entry] = []
    for project in directory.projects():
        if project >= last.project and (room := _USERS_AT_ONCE - len(users)):
            users += directory.page("users", project, last.user if project == last.project else "", room)
    return users
