"""Judges a memory that was written through the API. One that is not admitted leaves no text behind."""

from msgspec.structs import replace

from steadfact_core.domain import editing
from steadfact_core.domain.admission import Advice, Claim, Result, admit
from steadfact_core.domain.choices import stated_choice
from steadfact_core.domain.memories import Memory, Version
from steadfact_core.domain.tasks import Decision, Draft, Ruling, Task
from steadfact_core.recall.memories import Probe, memory_index
from steadfact_core.refinement.advising import Consultation, consult
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.deciding import describe
from steadfact_core.refinement.embedding import stored
from steadfact_core.refinement.neighbours import neighbours
from steadfact_core.refinement.withheld import catching_purge


def rule_on(batch: Batch, task: Task, draft: Draft) -> Ruling:
    models, audience, at = batch.service.models, draft.profile.labels.audience, task.created_at
    [probe] = Probe.of([draft.text], models.encoder)
    with batch.look() as fold:
        index = memory_index(fold, models.encoder)
        keyed = fold.state.keyed(draft.profile.key, audience) if draft.profile.key else None
        withheld = fold.state.withheld_from(task.revision, at)

    [reading] = models.judge.read([draft.text])
    vector = stored(probe.vector, models.encoder)
    version = Version(0, draft.text, "active", "new", at, None, at, draft.origin, value=draft.value, vector=vector)
    claim = Claim(describe(draft.profile, reading, draft.kind), version)
    near = neighbours(index, probe, audiences=(audience,), speaker=None, at=at)
    found = consult(models.gate, claim, draft.text, reading, near)

    if catching_purge(models, draft.text, probe, withheld):
        result = Result([], "refused", "deleted")
    elif keyed:  # another write took the key while this one waited
        is_outdone = keyed.current.recorded_at > at
        result = Result([], "backfilled", "late", keyed.id) if is_outdone else _write_to(keyed, draft, claim)
    else:
        result = _admit_keyed(draft, claim, found) if draft.profile.key else _admit(claim, found)
    batch.add(result.events)
    assessment = found.assessment
    return Ruling(
        Decision(0, 0, reading.kind, result.outcome, result.reason, found.findings, result.memory_id, result.version),
        assessment.judge,
        tuple((memory.id, version.number) for memory, version in found.compared),
        assessment.supersedes,
        assessment.duplicates,
        assessment.disputes,
    )


def _admit(claim: Claim, found: Consultation) -> Result:
    if found.breaks_policy:
        return Result([], "refused", "policy")
    if found.assessment.findings["durable"].status == "FAIL":
        return Result([], "refused", "not_lasting")
    result = admit(claim, found.advice)
    return Result([], "refused", result.reason) if result.outcome == "held" else result


def _admit_keyed(draft: Draft, claim: Claim, found: Consultation) -> Result:
    """A key says that it is meant to last, and settles its subject, so the memory on that subject is adopted."""
    if found.breaks_policy:
        return Result([], "refused", "policy")
    advice = found.advice
    for place in (*advice.repeats, *advice.changes, *advice.disputes[: advice.surely_disputes], *advice.repeats_held):
        if place.memory.profile.key is None:
            choices = draft.profile.choices
            chosen = draft.value or stated_choice(draft.text, choices)
            same_words = place in advice.repeats and chosen == stated_choice(place.version.text, choices)
            return _write_to(place.memory, draft, claim, same_words=same_words)
    return admit(Claim(claim.profile, replace(claim.version, reason="explicit")), Advice())


def _write_to(memory: Memory, draft: Draft, claim: Claim, *, same_words: bool = False) -> Result:
    events = editing.overwrite(memory, draft, claim.said_at, same_words=same_words)
    return Result(events, "joined" if same_words else "updated", "explicit", memory.id)
