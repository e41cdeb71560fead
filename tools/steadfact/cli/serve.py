import os
import signal
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

_GIVEN_KEY = "STEADFACT_API_KEY"


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    data: Annotated[Path, typer.Option(help="The folder that holds the data.")] = Path("~/.steadfact"),
    moto: Annotated[bool, typer.Option("--moto", help="Run on moto's DynamoDB, SQS and S3, in memory.")] = False,
    judge: Annotated[str | None, typer.Option(help="embedded, systemone or bedrock.")] = None,
    judge_model: Annotated[str | None, typer.Option(help="The hosted judge's model.")] = None,
    policy: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="A JSON list of criteria for admission.")
    ] = None,
) -> None:
    """Run the service on 127.0.0.1."""
    from steadfact.local.runtime import Runtime, local_settings
    from steadfact.local.server import http_server
    from steadfact.local.stores import folder_store
    from steadfact_models.prepare import prepare

    chosen = {"judge": judge, "judge_model": judge_model, "policy": policy and policy.read_text("utf-8-sig")}
    settings = local_settings(**{name: value for name, value in chosen.items() if value})
    with ExitStack() as running:
        if moto:
            from steadfact.local.moto_aws import moto_store

            store = running.enter_context(moto_store())
        else:
            store = running.enter_context(folder_store(data.expanduser()))
        runtime = Runtime(store, settings)
        prepare(runtime.service.models.store, ["encoder", "judge", "reranker"])
        server = http_server(runtime.gateway, port)

        # The key given last time stops working, so that changing the variable changes the key.
        for key in store.backend.keys.all():
            if key.name == _GIVEN_KEY:
                store.backend.keys.delete(key.digest)
        if given := os.environ.get(_GIVEN_KEY):
            runtime.add_key(_GIVEN_KEY, given)
        else:
            typer.echo(f"export {_GIVEN_KEY}={runtime.add_key('made by serve')}")

        running.enter_context(runtime.working())
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        typer.echo(f"Serving on http://127.0.0.1:{server.getsockname()[1]}")
        server.run()
