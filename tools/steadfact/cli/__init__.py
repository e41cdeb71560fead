"""The `steadfact` command."""

import typer

from steadfact.cli.serve import serve

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(serve)


@app.callback()
def steadfact() -> None:
    """Long-term memory for AI assistants."""


def main() -> None:
    app()
