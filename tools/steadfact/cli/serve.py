"""serve."""

import os
from contextlib import ExitStack
from dataclasses import replace
from ipaddress import IPv4Address, IPv6Address
from pathlib import Path
from secrets import token_urlsafe
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from steadfact.cli.failures import Misuse
from steadfact.cli.options import DATA_FOLDER, Judge, JudgeModel, JudgeSeconds, JudgeUrl, settings_from
from steadfact.cli.output import note, say
from steadfact.cli.places import Database, Folder, database_url
from steadfact.extras import require

if TYPE_CHECKING:
    from steadfact.local.stores import Store

_GIVEN_KEY = "STEADFACT_API_KEY"


def serve(
    host: Annotated[
        str,
        typer.Option(envvar="STEADFACT_HOST", help="The address to listen on. Past loopback, the key must be strong."),
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(envvar="STEADFACT_LISTEN_PORT", min=0, max=65535, help="With 0, any free port.")
    ] = 8000,
    data: Folder = None,
    database: Database = None,
    moto: Annotated[bool, typer.Option("--moto", help="Run on moto's DynamoDB, SQS and S3, in memory.")] = False,
    judge: Judge = None,
    judge_model: JudgeModel = None,
    judge_url: JudgeUrl = None,
    judge_seconds: JudgeSeconds = None,
    policy: Annotated[Path | None, typer.Option(help="A policy file: what may be stored, and for how long.")] = None,
    allow_origin: Annotated[
        list[str] | None, typer.Option(help="An origin whose pages may call the API, such as http://localhost:3000.")
    ] = None,
) -> None:
    """Run the service and its console."""
    require("local")
    from steadfact.client import in_process
    from steadfact.local.keys import ServerKeys, revoke_leftovers
    from steadfact.local.monitoring import Monitored
    from steadfact.local.policy_file import policy_text
    from steadfact.local.runtime import PROJECT, Runtime
    from steadfact.local.server import http_server
    from steadfact.local.stopping import serve_until_signalled

    settings = settings_from(
        judge=judge,
        judge_model=judge_model,
        judge_url=judge_url,
        judge_seconds=judge_seconds,
        policy=policy and policy_text(policy),
        allowed_origins=allow_origin or None,
    )
    given_key = os.environ.get(_GIVEN_KEY, "").strip()
    key = given_key or f"sf_{token_urlsafe(32)}"
    address = _address(host, key)
    with ExitStack() as running:
        store = _open_store(running, data, database, moto=moto)
        keys = ServerKeys(store.backend.keys, key, PROJECT)
        runtime = Runtime(store._replace(backend=replace(store.backend, keys=keys)), settings)
        monitored = Monitored(runtime)
        try:
            server = http_server(monitored, port, address)
        except OSError as error:
            raise Misuse(f"cannot listen on {host}, port {port} ({error.strerror}): see --host and --port") from None
        running.callback(server.close)
        in_process.make_ready(runtime.service)
        if revoked := revoke_leftovers(keys):
            note(f"Revoked the keys of earlier starts ({revoked}). To go on using one, give it as {_GIVEN_KEY}.")
        if not given_key:
            say(f"export {_GIVEN_KEY}={key}")

        running.enter_context(runtime.working())
        warming = Thread(target=monitored.health.fault, name="steadfact")  # it loads the models
        warming.start()
        running.callback(warming.join)
        url = f"http://{f'[{address}]' if address.version == 6 else address}:{server.getsockname()[1]}"

        def hurry() -> None:
            runtime.service.is_stopping = True

        serve_until_signalled(server, on_ready=lambda: say(f"Serving on {url}\nConsole at {url}/console"), hurry=hurry)


def _address(host: str, key: str) -> IPv4Address | IPv6Address:
    from steadfact.local.keys import STRONG_KEY_CHARS, is_weak
    from steadfact.local.server import address_of

    try:
        address = address_of(host)
    except (OSError, UnicodeError):
        raise Misuse(f"--host must be an address or a name of this machine, and {host!r} is neither") from None
    if not address.is_loopback and is_weak(key):
        raise Misuse(
            f"{_GIVEN_KEY} is too weak for {host}, which other machines can reach: "
            f"it needs {STRONG_KEY_CHARS} random characters, as from `openssl rand -hex 24`"
        )
    return address


def _open_store(running: ExitStack, data: Path | None, database: str | None, *, moto: bool) -> "Store":
    from steadfact.local.stores import folder_store, postgres_store

    if database is not None and (data or moto):
        raise Misuse("give --database without --data and --moto")
    if moto:
        from steadfact.local.moto_aws import moto_store

        return running.enter_context(moto_store())
    if not data and (url := database_url(database)):
        return running.enter_context(postgres_store(url))
    return running.enter_context(folder_store((data or DATA_FOLDER).expanduser()))
