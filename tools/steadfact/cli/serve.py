"""serve."""

import os
import signal
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from steadfact.cli.failures import Misuse
from steadfact.cli.options import DATA_FOLDER
from steadfact.cli.output import say
from steadfact.extras import require

if TYPE_CHECKING:
    from steadfact.local.runtime import Runtime
    from steadfact.local.stores import Store
    from steadfact_core.service import Service

_GIVEN_KEY = "STEADFACT_API_KEY"


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="With 0, any free port.")] = 8000,
    data: Annotated[Path, typer.Option(file_okay=False, help="The folder that holds the data.")] = DATA_FOLDER,
    moto: Annotated[bool, typer.Option("--moto", help="Run on moto's DynamoDB, SQS and S3, in memory.")] = False,
    judge: Annotated[str | None, typer.Option(help="embedded, systemone or bedrock.")] = None,
    judge_model: Annotated[str | None, typer.Option(help="The hosted judge's model.")] = None,
    policy: Annotated[Path | None, typer.Option(help="A JSON list of criteria for admission.")] = None,
) -> None:
    """Run the service and its console on 127.0.0.1."""
    require("local")
    from steadfact.client import in_process
    from steadfact.local.runtime import Runtime, local_settings
    from steadfact.local.server import http_server

    chosen = {"judge": judge, "judge_model": judge_model, "policy": policy and policy.read_text("utf-8-sig")}
    settings = local_settings(**{name: value for name, value in chosen.items() if value})
    with ExitStack() as running:
        runtime = Runtime(_open_store(running, None if moto else data), settings)
        try:
            server = http_server(runtime.gateway, port)
        except OSError as error:
            raise Misuse(f"cannot listen on port {port} ({error.strerror}): choose another with --port") from None
        running.callback(server.close)
        in_process.make_ready(runtime.service)
        _set_key(runtime)

        running.enter_context(runtime.working())
        warming = Thread(target=_warm, args=(runtime.service,), name="steadfact")
        warming.start()
        running.callback(warming.join)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        say(f"Serving on {url}\nConsole at {url}/console")
        server.run()


def _open_store(running: ExitStack, folder: Path | None) -> "Store":
    if folder:
        from steadfact.local.stores import folder_store

        return running.enter_context(folder_store(folder.expanduser()))
    from steadfact.local.moto_aws import moto_store

    return running.enter_context(moto_store())


def _set_key(runtime: "Runtime") -> None:
    # The key given last time stops working, so that changing the variable changes the key.
    keys = runtime.store.backend.keys
    for key in keys.all():
        if key.name == _GIVEN_KEY:
            keys.delete(key.digest)
    if given := os.environ.get(_GIVEN_KEY, "").strip():
        runtime.add_key(_GIVEN_KEY, given)
    else:
        say(f"export {_GIVEN_KEY}={runtime.add_key('made by serve')}")


def _warm(service: "Service") -> None:
    """Loads the models ahead of the first request. A hosted judge is left alone, since each call to it costs."""
    from steadfact_judge import JudgeError

    service.models.encoder.encode(["Hello."])
    if service.settings.judge == "embedded":
        with suppress(JudgeError):  # the first task will report it
            service.models.judge.read(["Hello."])
