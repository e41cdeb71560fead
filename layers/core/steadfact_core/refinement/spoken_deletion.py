"""A spoken deletion needs the reader to hear a request, its words to be a plain command, and its object to be sure."""

from secrets import token_bytes

from steadfact_core.domain import policy
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Event
from steadfact_core.domain.records.tasks import Task
from steadfact_core.domain.remembering.admission import Result
from steadfact_core.forgetting.reach import Selection, forget
from steadfact_core.refinement.aiming import Aim
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.decisions import decided, record
from steadfact_core.refinement.statements import CheckedStatement
from steadfact_core.text.commands import Command, commands


def may_ask_to_forget(statement: CheckedStatement) -> bool:
    """A plain command that the reader took for talk deletes nothing, but the assistant must be told so."""
    if statement.purpose != "history" or statement.voice != "own":
        return statement.purpose == "deletion"
    return bool(commands(statement.text))


def obey(batch: Batch, task: Task, statement: CheckedStatement) -> None:
    aim, heard = Aim(batch, statement.turn), _commands_in(statement)
    targets = [aim.of(command) for command in heard]
    versions = [place for each in targets for place in each.versions]
    sentences = [source for each in targets for source in each.sentences]
    names_something = any(each.may_name_what_waits for each in targets)
    with batch.look() as fold:
        # What the request names may still be in a backlog that it has overtaken.
        overtook = fold.state.has_unjudged_before(statement.turn.message.revision, sparing=task.id)
    if not (versions or sentences or (names_something and overtook)):
        candidates = aim.candidates(statement.text)
        return record(batch, statement, Result([], "history", "forget_unsure"), candidates=candidates)

    spans = [statement.span, *(span for command in heard for span in (command.span, command.reason) if span)]
    request = statement.turn.message.source((min(start for start, _ in spans), max(end for _, end in spans)))
    selection = Selection(versions, sentences, request=request, names_what_waits=names_something)
    result = Result([], "forgotten", "forget" if versions or sentences else "forget_queued")
    return delete(batch, statement, selection, task.id, result, tuple(dict.fromkeys(m.id for m, _ in versions)))


def delete(
    batch: Batch,
    statement: CheckedStatement,
    selection: Selection,
    task_id: str,
    result: Result,
    candidates: tuple[str, ...] = (),
) -> None:
    said_by = statement.turn.message.chat_time
    decision = decided(statement, result, candidates=candidates)

    def deletion(state: State) -> list[Event]:
        return [*forget(state, selection, task_id, said_by=said_by, new_salt=token_bytes(16)).events, decision]

    batch.save_deletion(deletion)


def _commands_in(statement: CheckedStatement) -> list[Command]:
    """The whole message is checked, since the reader's span may leave out a "don't" or an "except"."""
    if statement.reading.kinds["forget"] < policy.ASKS_TO_FORGET_AT:
        return []
    return commands(statement.turn.message.content, within=statement.span)
