"""What becomes of each statement: a memory, a version, an instruction, a deletion, or only history."""

from collections.abc import Sequence

from msgspec.structs import replace

from steadfact_core.domain import policy
from steadfact_core.domain.records.memories import MemoryKind, Profile, Version
from steadfact_core.domain.records.tasks import Task
from steadfact_core.domain.remembering.admission import Claim, Place, Result, admit
from steadfact_core.domain.remembering.instructions import instruct
from steadfact_core.forgetting.reach import Selection
from steadfact_core.recall.memories import MemoryIndex, Probe, memory_index
from steadfact_core.refinement.advising import as_correction, consult
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.choosing import choose
from steadfact_core.refinement.decisions import record
from steadfact_core.refinement.embedding import stored
from steadfact_core.refinement.foresight import Coming, briefed
from steadfact_core.refinement.neighbours import Clues, Neighbour, neighbours
from steadfact_core.refinement.periods import OpenPeriods
from steadfact_core.refinement.spoken_deletion import delete, may_ask_to_forget, obey
from steadfact_core.refinement.statements import CheckedStatement
from steadfact_core.refinement.withheld import catching_purge
from steadfact_core.refinement.wording import Wording, as_a_change, subject_of, word
from steadfact_core.text.open_periods import lasts_until_payday
from steadfact_judge import Gate, Reading

_TALK_CHARS = 200


class Decider:
    def __init__(self, batch: Batch, task: Task) -> None:
        self._batch, self._task = batch, task
        self._models = batch.service.models
        self._is_feedback = task.kind == "feedback"
        self._briefed: Gate | None = None
        self._periods = OpenPeriods(batch)

    def foresee(self, statements: Sequence[CheckedStatement]) -> None:
        """Asks now, in one call, what deciding these will need."""
        if not (lasting := [each for each in statements if each.is_lasting]):
            return
        wordings = list(map(word, lasting))
        probes = Probe.of([each.text for each in wordings], self._models.encoder)
        with self._batch.look() as fold:
            index = memory_index(fold, self._models.encoder)
        near = [self._neighbours(each, index, probe) for each, probe in zip(lasting, probes, strict=True)]
        self._briefed = briefed(self._models.gate, list(map(Coming, lasting, wordings, near)))

    def decide(self, statement: CheckedStatement, *, is_correction: bool = False) -> None:
        self._periods.settle(statement)
        if may_ask_to_forget(statement):
            obey(self._batch, self._task, statement)
        elif is_correction or statement.is_lasting or (statement.purpose == "instruction" and not self._is_feedback):
            self._keep(statement)
        else:
            record(self._batch, statement, Result([], "history", _why_not_kept(statement)))

    def _keep(self, statement: CheckedStatement) -> None:
        message, encoder = statement.turn.message, self._models.encoder
        wording = word(statement)
        [probe] = Probe.of([wording.text], encoder)
        with self._batch.look() as fold:
            index = memory_index(fold, encoder)
            withheld = fold.state.withheld_from(message.revision, min(message.chat_time, message.recorded_at))
            scope_ended = fold.state.ended_scopes.get(message.scope_id or "", 0)
        if purge_id := catching_purge(self._models, wording.text, probe, withheld):
            selection = Selection(sentences=[message.source(statement.span)])
            return delete(self._batch, statement, selection, purge_id, Result([], "forgotten", "deleted"))

        claim = self._claim(statement, wording, probe)
        if not self._is_feedback and _is_for_now(statement, wording):
            period_end, new_id = wording.period_end or self._periods.end_of(statement), self._batch.new_id("ins")
            result = instruct(new_id, message, claim.version, period_end=period_end, scope_ended=scope_ended)
            return record(self._batch, statement, result)

        near = self._neighbours(statement, index, probe)
        gate = self._briefed or self._models.gate
        found = consult(gate, claim, wording.compared, statement.reading, near, is_hosted=self._models.is_hosted)
        advice = as_correction(found) if self._is_feedback else found.advice
        if found.breaks_policy:
            result = Result([], "history", "policy")
        elif not (statement.is_lasting or advice.changes):
            result = Result([], "history", "no_target")
        elif (rivals := advice.changes or advice.disputes) and not advice.repeats:
            result = admit(self._rival_claim(statement, wording, claim, rivals[0]), advice)
        else:
            result = admit(claim, advice)
        return record(self._batch, statement, result, found.findings)

    def _neighbours(self, statement: CheckedStatement, index: MemoryIndex, probe: Probe) -> list[Neighbour]:
        message, reading = statement.turn.message, statement.reading
        may_change = self._is_feedback or policy.may_change(reading.changes)
        is_elliptical = self._is_feedback or statement.is_elliptical
        said = " ".join(each.text[-_TALK_CHARS:] for each in statement.turn.before[-2:])
        is_telling = said and index.memories and may_change and is_elliptical
        talk = Probe.of([said], self._models.encoder)[0] if is_telling else None
        clues = Clues(probe, policy.categories(reading.categories), may_change, is_elliptical, talk)
        return neighbours(
            index, clues, audiences=(message.labels.audience,), speaker=message.name, at=message.chat_time
        )

    def _rival_claim(self, statement: CheckedStatement, wording: Wording, claim: Claim, rival: Place) -> Claim:
        """The claim as a version of that memory, whose subject it keeps and among whose choices it chooses."""
        models, profile, version = self._models, rival.memory.profile, claim.version
        # "I've moved to York" stands alone. "Use Slack from now on" seems to, and does not say what for.
        needs_subject = statement.is_elliptical or profile.kind == "preference"
        subject = subject_of(rival, models.tagger) if needs_subject or profile.choices else None
        if profile.choices:
            value = choose(models.judge, subject or profile.key or "", profile.choices, wording.compared)
            version = replace(version, value=value)
        if needs_subject and (change := as_a_change(wording, subject)) != wording:
            vector = stored(models.encoder.encode([change.text]), models.encoder)
            version = replace(version, text=change.text, quoted=change.quoted, subject=change.subject, vector=vector)
        return Claim(claim.profile, version)

    def _claim(self, statement: CheckedStatement, wording: Wording, probe: Probe) -> Claim:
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


def describe(profile: Profile, reading: Reading, kind: MemoryKind | None = None) -> Profile:
    kind = kind or ("preference" if reading.kinds["preference"] > reading.kinds["fact"] else "fact")
    standing = kind == "preference" and reading.standing >= policy.STANDING_AT
    categories = policy.categories(reading.categories) if reading.categories else None
    return replace(profile, kind=kind, standing=standing, categories=categories)


def _why_not_kept(statement: CheckedStatement) -> str:
    if statement.voice != "own":
        return statement.voice
    return statement.reading.kind if statement.reading.kind in ("discussion", "passing") else "not_lasting"


def _is_for_now(statement: CheckedStatement, wording: Wording) -> bool:
    """A preference for a stated period must not replace the lasting one."""
    kind = statement.reading.kind
    return kind == "once" or (kind == "preference" and bool(wording.period_end or lasts_until_payday(statement.text)))
