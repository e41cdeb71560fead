"""plan."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from steadfact.cli.failures import Misuse
from steadfact.cli.options import ME, Data, Json, Url, User, connect
from steadfact.cli.output import note, say, say_json, table


def plan(
    file: Annotated[Path | None, typer.Argument(help="Exchanges, a transcript, or a whole request, in JSON.")] = None,
    task: Annotated[str | None, typer.Option(help="What the agent is trying to do.")] = None,
    format: Annotated[
        str | None, typer.Option(help="A transcript's: openai-chat, openai-responses, anthropic or bedrock-converse.")
    ] = None,
    max_chars: Annotated[int | None, typer.Option(help="Archive until what stays fits in this.")] = None,
    mode: Annotated[
        Literal["off", "shadow", "enforce"] | None, typer.Option(help="With shadow, nothing is stored.")
    ] = None,
    restore: Annotated[str | None, typer.Option(metavar="PLAN_ID", help="Print a plan's whole history.")] = None,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Shorten an agent's tool history, or get one back."""
    if (file is None) == (restore is None):
        raise Misuse("give either a file or --restore")
    if file is None:
        with connect(url, data) as client:
            history = client.restore_plan(user, restore or "")
        return say_json(history.exchanges or history.messages)
    request = _request(file, {"task": task, "format": format, "max_chars": max_chars, "mode": mode})
    with connect(url, data) as client:
        made = client.plan(user, **request)
    if json:
        return say_json(made)
    table(["archived", "why"], [(each, made.reason[each]) for each in made.archived])
    say(f"Retained {len(made.retained):,}, archived {len(made.archived):,}. Plan: {made.plan_id or 'not stored'}")
    if made.over_budget:
        note("What must stay does not fit the budget.")
    return note(f"All were retained, because of a failure: {made.error}") if made.error else None


def _request(file: Path, options: dict[str, object]) -> dict[str, Any]:
    from steadfact.imports.files import Entry, entries
    from steadfact_core.plans.schemas import NewPlan, ToolExchange

    if not (found := entries(str(file), file.read_bytes())):
        raise Misuse(f"{file} is empty")
    request: dict[str, Any]
    match [entry.value for entry in found]:
        case [{"exchanges": _} as whole]:
            request = whole
        case [({"messages": messages} | {"input": list(messages)}) as whole]:
            # A request as it went to a model also has its name, its tools and its settings.
            request = {name: whole[name] for name in whole if name in NewPlan.model_fields} | {"messages": messages}
            if unused := sorted(whole.keys() - request.keys() - {"input"}):
                note(f"Not used for the plan: {', '.join(unused)}")
        case [{"role": _}, *_] as messages:
            request = {"messages": messages}
        case _:
            request = {"exchanges": [entry.read(ToolExchange).model_dump(exclude_unset=True) for entry in found]}
    request |= {name: value for name, value in options.items() if value is not None}
    Entry(str(file), request).read(NewPlan)
    return request
