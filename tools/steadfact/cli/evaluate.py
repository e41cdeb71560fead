"""evaluate."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from steadfact.cli.options import Json, Judge, JudgeModel, JudgeSeconds, JudgeUrl, settings_from
from steadfact.cli.output import note, progress, say, say_json
from steadfact.extras import require

if TYPE_CHECKING:
    from steadfact_core.service import Service


class Part(StrEnum):
    test = "test"
    tuning = "tuning"


def evaluate(
    judge: Judge = None,
    judge_model: JudgeModel = None,
    judge_url: JudgeUrl = None,
    judge_seconds: JudgeSeconds = None,
    every: Annotated[int, typer.Option(min=1, metavar="N", help="Play only every Nth history.")] = 1,
    part: Annotated[Part, typer.Option(help="Tune on `tuning`, so that `test` stays unseen.")] = Part.test,
    misses: Annotated[bool, typer.Option("--misses", help="Print each case that goes wrong.")] = False,
    as_json: Json = False,
) -> None:
    """Score a judge on labelled chat histories, in a temporary store."""
    require("local")
    from steadfact.evaluation.histories import read_histories
    from steadfact.evaluation.playing import Trial
    from steadfact.local.runtime import Runtime
    from steadfact.local.stores import folder_store

    settings = settings_from(
        judge=judge, judge_model=judge_model, judge_url=judge_url, judge_seconds=judge_seconds, policy=""
    )
    histories = read_histories(part.value)[::every]
    with TemporaryDirectory() as folder, folder_store(Path(folder)) as store:
        trial = Trial(Runtime(store, settings))
        name = _working_judge(trial.runtime.service)
        turns = sum(message.role == "user" for history in histories for message in history.messages)
        note(f"Playing {turns:,} user turns through {name}.")
        with progress("histories", len(histories)) as advance:
            for history in histories:
                wrong = trial.play(history)
                for figure, case in wrong if misses else ():
                    (note if as_json else say)(f"{figure}: {case[:400]!r}")
                advance(1)
    if as_json:
        say_json({"judge": name, "figures": trial.figures(), **trial.spent})
    else:
        _say_table(trial.figures(), trial.spent)


def _working_judge(service: "Service") -> str:
    """A judge that cannot be reached would fail each task in turn. One that answers badly deserves its score."""
    from steadfact.client import Unavailable
    from steadfact.client.in_process import make_ready
    from steadfact_judge import JudgeError

    make_ready(service)
    judge = service.models.judge
    try:
        judge.read(["Hello."])
    except JudgeError as error:
        if error.cause != "INVALID_RESPONSE":
            remedy = "raise --judge-seconds" if error.cause == "TIMEOUT" else "check its server, model and key"
            raise Unavailable(f"the judge {judge.name} failed with {error.cause}: {remedy}") from None
    return judge.name


def _say_table(figures: Mapping[str, Mapping[str, float]], spent: Mapping[str, int]) -> None:
    from steadfact.evaluation.playing import COLUMNS

    say(f"| figure | cases | {' | '.join(COLUMNS)} |\n{'|---' * (2 + len(COLUMNS))}|")
    for figure, row in figures.items():
        shares = (f"{row[name]:.3f}" if name in row else "" for name in COLUMNS)
        say(f"| {figure} | {row['cases']} | {' | '.join(shares)} |")
    say(f"\nTasks that failed: {spent['failed_tasks']:,} of {spent['tasks']:,}")
    if turns := spent["turns"]:
        say(f"Turns sent to be read: {spent['turns_sent']:,} of {turns:,} ({spent['turns_sent'] / turns:.0%})")
        say(f"Tokens: {spent['input_tokens']:,} in, {spent['output_tokens']:,} out")
