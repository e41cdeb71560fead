"""policy check."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from steadfact.cli.failures import FAILED, Misuse
from steadfact.cli.options import DATA_FOLDER, Json, Judge, settings_from
from steadfact.cli.output import counted, note, progress, say, say_json
from steadfact.cli.places import Database, Folder, Region, database_url, open_place
from steadfact.extras import require

if TYPE_CHECKING:
    from steadfact_core.backends import Backend, Entry
    from steadfact_core.settings import Settings
    from steadfact_core.usecases.operating.rehearsing import Losses


def check(
    file: Annotated[Path, typer.Argument(help="The policy file.", show_default=False)],
    data: Folder = None,
    database: Database = None,
    stack: Annotated[str | None, typer.Option(help="A deployed stack, read with your AWS credentials.")] = None,
    region: Region = None,
    user: Annotated[str | None, typer.Option("--user", "-u", help="Only this user, and not everyone.")] = None,
    judge: Judge = None,
    json: Json = False,
) -> None:
    """Check a policy file, and show what it would remove from a store. Nothing is changed."""
    require("local")
    from steadfact.local.policy_file import policy_text

    settings = settings_from(policy=policy_text(file), judge=judge)
    place = _place(data, database, stack)
    with ExitStack() as opened:
        backend = open_place(opened, place, region, must_exist=True) if place and settings.rules else None
        found, unread = _rehearse(backend, settings, user) if backend else ({}, [])
    if json:
        users = [{"user_id": who.user_id, "owner": who.owner_key, **asdict(lost)} for who, lost in found.items()]
        say_json({"rules": _rules(settings), "users": users})
    else:
        say("\n".join(f"{name}: {value}" for name, value in _rules(settings).items()) or "no rules")
        for who, lost in found.items():
            _show(who, lost)
    if backend:
        note(f"Users who would lose something: {len(found):,}. Nothing was changed.")
    elif settings.rules:
        note("There is no store to try it on: give --data, --database or --stack.")
    for fault in unread:
        note(f"error: {fault}")
    if unread:
        raise typer.Exit(FAILED)


def _place(data: Path | None, database: str | None, stack: str | None) -> str | None:
    if sum(each is not None for each in (data, database, stack)) > 1:
        raise Misuse("give only one of --data, --database and --stack")
    if data or stack is not None:
        return str(data) if data else f"aws:{stack}"
    usual = DATA_FOLDER.expanduser()
    return database_url(database) or (str(usual) if (usual / "steadfact.sqlite").is_file() else None)


def _rehearse(backend: "Backend", settings: "Settings", user: str | None) -> tuple["dict[Entry, Losses]", list[str]]:
    from steadfact.client.in_process import prepare_models
    from steadfact_core.clock import Clock
    from steadfact_core.domain.errors import Damaged
    from steadfact_core.domain.owners import Owner
    from steadfact_core.models import Models
    from steadfact_core.usecases.operating.rehearsing import rehearse

    models, found, unread = Models(settings), {}, []
    entries = list(_users(backend, user))
    if user is not None and not entries:
        raise Misuse("the store has no such user")
    if settings.never_store and entries:
        prepare_models(models)
    with progress("Users", len(entries)) as advance:
        for entry in entries:
            try:
                if lost := rehearse(backend, settings, models, Owner.from_key(entry.owner_key), Clock()):
                    found[entry] = lost
            except Damaged as error:
                unread.append(f"{entry.owner_key} could not be read: {error}")
            advance(1)
    return found, unread


def _users(backend: "Backend", user_id: str | None) -> Iterator["Entry"]:
    """From the ledgers, since a store of the first release has no directory yet and a check must write none."""
    from steadfact_core.backends import Entry
    from steadfact_core.domain.owners import Owner

    for owner_key in sorted(backend.log.owners()):
        if user_id is None:
            yield backend.directory.get("users", owner_key) or Entry(owner_key, 0)
        elif Owner.of(Owner.from_key(owner_key).project, user_id).key == owner_key:
            yield Entry(owner_key, 0, user_id)


def _rules(settings: "Settings") -> dict[str, object]:
    from steadfact_judge.choice import parse_policy

    rules = {
        "never_store": ", ".join(settings.never_store),
        "retain_messages": settings.retain_messages,
        "retain_memories": settings.retain_memories,
        "criteria": ", ".join(each.id for each in parse_policy(settings.policy)),
    }
    return {name: value for name, value in rules.items() if value}


def _show(who: "Entry", lost: "Losses") -> None:
    texts = {"memory": lost.versions, "words": lost.words, "label": lost.labels}
    counts = {"messages": lost.messages, "versions": len(lost.versions), "passages": len(lost.words)}
    say(f"\n{who.user_id or who.owner_key} would lose {counted(counts | {'labels': len(lost.labels)})}")
    for kind, each in texts.items():
        for text in each:
            say(f"  {kind:<8}{' '.join(text.split())}")
