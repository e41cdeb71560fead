"""Judges a memory that was written through the API. One that is not admitted leaves no text behind."""

from msgspec.structs import replace

from steadfact_core.domain.records.memories import Memory, Version
from steadfact_core.domain.records.reasons import NEVER_STORE
from steadfact_core.domain.records.tasks import Decision, Draft, Ruling, Task
from steadfact_core.domain.remembering import editing
from steadfact_core.domain.remembering.admission import Advice, Claim, Result, admit
from steadfact_core.domain.remembering.choices import stated_choice
from steadfact_core.recall.memories import Probe, memory_index
from steadfact_core.refinement.advising import Consultation, consult
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.deciding import describe
from steadfact_core.refinement.embedding import stored
from steadfact_core.refinement.neighbours import Clues, neighbours
from steadfact_core.refinement.screening import headings
from steadfact_core.refinement.sensitivity import Sieve
from steadfact_core.refinement.withheld import catching_purge


def rule_on(batch: Batch, task: Task, draft: Draft) -> Ruling:
    if ruling := _screened(batch, draft):
        return ruling
    models, audience, at = batch.service.models, draft.profile.labels.audience, task.created_at
    [probe] = Probe.of([draft.text], models.encoder)
    with batch.look() as fold:
        index = memory_index(fold, models.encoder)
        keyed = fold.state.keyed(draft.profile.key, audience) if draft.profile.key else None
        withheld = fold.state.withheld_from(task.revision, at)

    [reading] = models.judge.read([draft.text])
    vector = stored(probe.vector, models.encoder)
    since = draft.valid_from or at
    version = Version(0, draft.text, "active", "new", since, None, at, draft.origin, value=draft.value, vector=vector)
    claim = Claim(describe(draft.profile, reading, draft.kind), version)
    near = neighbours(
        index, Clues(probe, claim.profile.categories or ()), audiences=(audience,), speaker=None, at=since
    )
    found = consult(models.gate, claim, draft.text, reading, near, is_hosted=models.is_hosted)

    if catching_purge(models, draft.text, probe, withheld):
        result = Result([], "refused", "deleted")
    elif keyed:  # another write took the key while this one waited, or it had to be screened
        is_outdone = keyed.current.recorded_at > at
        result = Result([], "backfilled", "late", keyed.id) if is_outdone else _write_to(keyed, draft, claim)
    else:
        result = _admit_keyed(draft, claim, found) if draft.profile.key else _admit(claim, found)
    batch.add(editing.keep_as_asked(index.memories.get(result.memory_id or ""), draft, result.events))
    assessment = found.assessment
    return Ruling(
        Decision(0, 0, reading.kind, result.outcome, result.reason, found.findings, result.memory_id, result.version),
        assessment.judge,
        tuple((memory.id, version.number) for memory, version in found.compared),
        assessment.supersedes,
        assessment.duplicates,
        assessment.disputes,
    )


def _screened(batch: Batch, draft: Draft) -> Ruling | None:
    """None when the draft is to go on to the judge. Its caller is waiting, so it is refused whole, not trimmed."""
    with batch.look() as fold:
        never_store = fold.state.never_store
    if never_store:
        sieve, profile = Sieve(batch.service.models, never_store), draft.profile
        [reading] = sieve.caught_in([draft.text]) if draft.text else [None]
        if reading or sieve.labels_among([*headings(profile), *profile.labels.entries().values()]):
            return Ruling(Decision(0, 0, reading.kind if reading else profile.kind, "refused", NEVER_STORE))
    return Ruling(Decision(0, 0, draft.profile.kind, "history", "may_be_stored")) if draft.is_a_trial else None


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
    events = editing.overwrite(memory, draft, claim.version.recorded_at, same_words=same_words)
    return Result(events, "joined" if same_words else "updated", "explicit", memory.id)
