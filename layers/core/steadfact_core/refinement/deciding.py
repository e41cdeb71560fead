"""What becomes of each statement: a memory, a version, an instruction, a deletion, or only history."""

from secrets import token_bytes

from msgspec.structs import replace

from steadfact_core.domain.admission import Claim, Result, admit
from steadfact_core.domain.events import Decided, Event
from steadfact_core.domain.forgetting import Selection, forget
from steadfact_core.domain.instructions import instruct
from steadfact_core.domain.memories import MemoryKind, Profile, Version
from steadfact_core.domain.state import State
from steadfact_core.domain.tasks import Decision, Finding, Task
from steadfact_core.recall.memories import MemoryIndex, Probe, memory_index
from steadfact_core.refinement.advising import as_correction, assess, consult, findings_of
from steadfact_core.refinement.batch import Batch, Outdated
from steadfact_core.refinement.embedding import stored
from steadfact_core.refinement.listeners import is_for_the_listener
from steadfact_core.refinement.neighbours import Neighbour, neighbours
from steadfact_core.refinement.spoken_deletion import named_by
from steadfact_core.refinement.statements import Statement
from steadfact_core.refinement.withheld import catching_purge
from steadfact_core.refinement.wording import Wording, word
from steadfact_judge import Fact, Gate, Reading

STANDING_AT = 0.5
_FEW_WORDS = 5
_TALK_CHARS = 200


class Decider:
    def __init__(self, batch: Batch, task: Task) -> None:
        self._batch, self._task = batch, task
        self._models = batch.service.models
        self._is_feedback = task.kind == "feedback"

    def decide(self, statement: Statement) -> None:
        kind = statement.reading.kind
        if kind == "forget":
            self._forget(statement)
        elif statement.is_lasting and not self._is_feedback and is_for_the_listener(statement):
            self._record(statement, Result([], "history", "for_listener"))
        elif statement.is_lasting or kind == "once" or self._is_feedback:
            self._keep(statement)
        else:
            self._record(statement, Result([], "history", kind))

    def _keep(self, statement: Statement) -> None:
        message, encoder = statement.turn.message, self._models.encoder
        wording = word(statement, self._models.judge)
        [probe] = Probe.of([wording.text], encoder)
        with self._batch.look() as fold:
            index = memory_index(fold, encoder)
            withheld = fold.state.withheld_from(message.revision, min(message.chat_time, message.recorded_at))
            scope_ended = fold.state.ended_scopes.get(message.scope_id or "", 0)
        if purge_id := catching_purge(self._models, wording.text, probe, withheld):
            selection = Selection(sentences=[message.source(statement.span)])
            return self._delete(statement, selection, purge_id, Result([], "forgotten", "deleted"))

        claim = self._claim(statement, wording, probe)
        if not self._is_feedback and _is_for_now(statement, wording):
            period_end, new_id = wording.period_end, self._batch.new_id("ins")
            result = instruct(new_id, message, claim.version, period_end=period_end, scope_ended=scope_ended)
            return self._record(statement, result)

        near = self._neighbours(statement, index, probe)
        found = consult(self._models.gate, claim, wording.compared, statement.reading, near)
        advice = as_correction(found) if self._is_feedback else found.advice
        if found.breaks_policy:
            result = Result([], "history", "policy")
        elif not (statement.is_lasting or advice.changes):
            result = Result([], "history", "no_target")
        else:
            result = admit(claim, advice)
        return self._record(statement, result, found.findings)

    def _neighbours(self, statement: Statement, index: MemoryIndex, probe: Probe) -> list[Neighbour]:
        message = statement.turn.message
        is_elliptical = self._is_feedback or statement.is_dependent or sum(map(_worth, probe.terms)) <= _FEW_WORDS
        said = " ".join(each.text[-_TALK_CHARS:] for each in statement.turn.before[-2:]) if is_elliptical else ""
        talk = Probe.of([said], self._models.encoder)[0] if said and index.memories else None
        audiences, at = (message.labels.audience,), message.chat_time
        return neighbours(
            index, probe, audiences=audiences, speaker=message.name, at=at, talk=talk, is_elliptical=is_elliptical
        )

    def _claim(self, statement: Statement, wording: Wording, probe: Probe) -> Claim:
        message, reading = statement.turn.message, statement.reading
        profile = describe(Profile(self._batch.new_id("mem"), "fact", message.labels, message.name), reading)
        version = Version(
            number=0,
            text=wording.text,
            status="active",
            reason="new",
            valid_from=message.chat_time,
            valid_to=None,
            recorded_at=self._batch.service.clock.now(),
            origin="feedback" if self._is_feedback else "chat",
            sources=(message.source(statement.span),),
            quoted=wording.quoted,
            worded_by=message.id,
            vector=stored(probe.vector, self._models.encoder),
        )
        return Claim(profile, version)

    def _forget(self, statement: Statement) -> None:
        named = named_by(self._batch, statement, self._task.id)
        if not (selection := named.selection):
            return self._record(statement, Result([], "history", "forget_unsure"), candidates=named.candidates)
        reason = "forget" if selection.versions or selection.sentences else "forget_queued"
        return self._delete(statement, selection, self._task.id, Result([], "forgotten", reason), named.candidates)

    def _delete(
        self, statement: Statement, selection: Selection, task_id: str, result: Result, candidates: tuple[str, ...] = ()
    ) -> None:
        said_by = statement.turn.message.chat_time
        decided = self._decided(statement, result, (), candidates)

        def deletion(state: State) -> list[Event]:
            return [*forget(state, selection, task_id, said_by=said_by, new_salt=token_bytes(16)).events, decided]

        # A scrub leaves the tombstone's own commit alone, so nothing else may share it.
        self._batch.save()
        self._batch.save(deletion)
        raise Outdated  # the deletion may have cut the messages in hand

    def _record(
        self, statement: Statement, result: Result, findings: tuple[Finding, ...] = (), candidates: tuple[str, ...] = ()
    ) -> None:
        events = [*result.events, self._decided(statement, result, findings, candidates)]
        self._batch.add(events, alters_memories=bool(result.events))

    def _decided(
        self, statement: Statement, result: Result, findings: tuple[Finding, ...], candidates: tuple[str, ...]
    ) -> Decided:
        reading = statement.reading
        findings = findings or findings_of(assess(Gate(self._models.judge), Fact(statement.text, "chat"), (), reading))
        start, end = statement.span
        decision = Decision(
            start,
            end,
            reading.kind,
            result.outcome,
            result.reason,
            findings,
            result.memory_id,
            result.version,
            candidates,
        )
        return Decided(statement.turn.message.id, decision)


def describe(profile: Profile, reading: Reading, kind: MemoryKind | None = None) -> Profile:
    kind = kind or ("preference" if reading.kinds["preference"] > reading.kinds["fact"] else "fact")
    return replace(profile, kind=kind, standing=kind == "preference" and reading.standing >= STANDING_AT)


def _worth(term: str) -> float:
    """A Chinese word of two characters makes about four terms."""
    return 1 if term.isascii() else 0.25


def _is_for_now(statement: Statement, wording: Wording) -> bool:
    """A preference for a stated period must not replace the lasting one."""
    kind = statement.reading.kind
    return kind == "once" or (kind == "preference" and wording.period_end is not None)
