"""Puts a claim to the gate, and reads its answer in terms of the stored versions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from steadfact_core.domain import policy
from steadfact_core.domain.records.memories import Memory, Profile, Version
from steadfact_core.domain.records.tasks import Finding
from steadfact_core.domain.remembering.admission import Advice, Claim, Place
from steadfact_core.refinement.neighbours import Neighbour
from steadfact_judge import Assessment, Fact, Gate, JudgeError, Occasion, Reading

_HELD_COMPARED = 3


@dataclass(frozen=True)
class Consultation:
    assessment: Assessment
    compared: Sequence[Place]
    advice: Advice

    @property
    def findings(self) -> tuple[Finding, ...]:
        return findings_of(self.assessment)

    @property
    def breaks_policy(self) -> bool:
        return "FAIL" in _policy_statuses(self.assessment)


def consult(
    gate: Gate, claim: Claim, text: str, reading: Reading, near: Sequence[Neighbour], *, is_hosted: bool
) -> Consultation:
    """A held version is only an allegation, so it is compared apart and never keeps a claim from being admitted."""
    memories = [each.memory for each in near]
    standing = [place for memory in memories for place in _standing(memory, claim)]
    if verbatim := [place for place in standing if _spelling(place.version.text) == _spelling(claim.version.text)]:
        standing, memories = verbatim[:1], [verbatim[0].memory]
    held = [Place(memory, version) for memory in memories for version in memory.held][:_HELD_COMPARED]
    candidate = Fact(text, claim.version.origin, occasion=_occasion(claim.profile, claim.version))
    found = assess(gate, candidate, [] if verbatim else standing, reading)
    about_held = assess(Gate(gate.judge), candidate, held, reading) if held else Assessment("PASS")
    # A statement that joins a version is not recalled in its own words, so the encoder must agree that it repeats it.
    alike = {each.memory.id for each in near if each.resembles}
    repeats = tuple(place for place in _pick(standing, found.duplicates) if place.memory.id in alike)
    rivals = _rivals(found, standing, near, policy.tells_of_a_change(reading.changes), is_hosted)
    changed = [list(rivals)[at] for at in policy.changed(list(rivals.values()))]
    advice = Advice(
        repeats=tuple(standing) if verbatim else repeats,
        changes=_pick(standing, changed),
        disputes=_pick(standing, [at for at in found.disputes if at in rivals and rivals[at].is_disputed]),
        surely_disputes=found.findings["conflict"].status == "FAIL",
        repeats_held=_pick(held, about_held.duplicates),
        disputes_held=_pick(held, about_held.disputes + about_held.supersedes),
        doubt=_doubt(found),
    )
    return Consultation(found, standing, advice)


def as_correction(consultation: Consultation) -> Advice:
    """Feedback needs no sign of change: it replaces the likeliest memory with which it cannot hold."""
    advice = replace(consultation.advice, changes=(), disputes=(), doubt=None)
    for place, odds in zip(consultation.compared, consultation.assessment.relations, strict=False):
        if odds["update"] + odds["conflict"] >= policy.CORRECTS_AT:
            return replace(advice, repeats=(), changes=(place,))
    return advice


def assess(gate: Gate, candidate: Fact, places: Sequence[Place], reading: Reading) -> Assessment:
    existing = [Fact(v.text, v.origin, occasion=_occasion(memory.profile, v)) for memory, v in places]
    found = gate.assess("user", candidate, existing, reading=reading)
    if found.error:
        raise JudgeError(found.error)
    return found


def findings_of(found: Assessment) -> tuple[Finding, ...]:
    return tuple(Finding(name, each.status, round(each.probability, 4)) for name, each in found.findings.items())


def _standing(memory: Memory, claim: Claim) -> list[Place]:
    """The version that stood when the claim was made comes first, so that a late repeat of it joins it."""
    versions = dict.fromkeys(filter(None, (memory.version_at(claim.said_at), memory.active)))
    return [Place(memory, version) for version in versions]


def _occasion(profile: Profile, version: Version) -> Occasion:
    conversation = version.sources[0].conversation_id if version.sources else None
    return Occasion(profile.speaker, version.valid_from, conversation)


def _rivals(
    found: Assessment, standing: Sequence[Place], near: Sequence[Neighbour], is_told: bool, is_hosted: bool
) -> dict[int, policy.Rival]:
    """A setting was chosen on purpose, so only a statement that is surely about it may change or dispute it."""
    clues = {each.memory.id: (each.pull, each.is_named) for each in near}
    return {
        at: policy.Rival(odds["update"], odds["conflict"], *clues[memory.id], is_told, is_hosted)
        for at, ((memory, _), odds) in enumerate(zip(standing, found.relations, strict=False))
        if at not in found.duplicates
        and (not memory.profile.key or 1 - odds["compatible"] >= policy.TOUCHES_A_SETTING_AT)
    }


def _spelling(text: str) -> list[str]:
    """Punctuation within the text counts: 1.5 is not 15."""
    return text.casefold().rstrip(".!。！ ").split()


def _pick(places: Sequence[Place], indexes: Sequence[int]) -> tuple[Place, ...]:
    return tuple(places[index] for index in indexes)


def _doubt(found: Assessment) -> str | None:
    if found.findings["durable"].status != "PASS":
        return "doubtful"
    return "policy_unsure" if "INCONCLUSIVE" in _policy_statuses(found) else None


def _policy_statuses(found: Assessment) -> set[str]:
    return {each.status for name, each in found.findings.items() if name not in ("durable", "conflict")}
