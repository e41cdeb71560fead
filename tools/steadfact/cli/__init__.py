"""The `steadfact` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys
from collections.abc import Callable
from io import TextIOWrapper

import typer

from steadfact.cli import forgetting, keys, memories, migrating, moving, operating, planning, policy, recalling, running
from steadfact.cli.evaluate import evaluate
from steadfact.cli.failures import reporting_failures
from steadfact.cli.serve import serve

app = typer.Typer(
    help="Long-term memory for AI assistants.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
keys_app = typer.Typer(help="Create, list and revoke project keys.", no_args_is_help=True)
policy_app = typer.Typer(help="Try a policy before it applies.", no_args_is_help=True)


def _register(group: typer.Typer, panel: str, **commands: Callable[..., None]) -> None:
    for name, command in commands.items():
        group.command(name.removesuffix("_"), rich_help_panel=panel)(reporting_failures(command))


_register(app, "Run", demo=running.demo, serve=serve, mcp=running.mcp, evaluate=evaluate)
_register(app, "Remember", add=memories.add, review=memories.review, pin=memories.pin, forget=forgetting.forget)
_register(app, "Recall", search=recalling.search, context=recalling.context, profile=recalling.profile)
_register(app, "Recall", list=memories.list_memories, history=memories.history)
_register(app, "Manage", export=moving.export, import_=moving.import_file, plan=planning.plan)
_register(app, "Recall", changes=operating.changes)
_register(
    app, "Operate", users=operating.users, reviews=operating.reviews, tasks=operating.tasks, retry=operating.retry
)
_register(app, "Operate", migrate=migrating.migrate, upgrade=migrating.upgrade)
_register(keys_app, "Commands", create=keys.create, list=keys.list_keys, revoke=keys.revoke)
app.add_typer(keys_app, name="keys", rich_help_panel="Manage")
_register(policy_app, "Commands", check=policy.check)
app.add_typer(policy_app, name="policy", rich_help_panel="Operate")


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows may have no code for Chinese
    app()
