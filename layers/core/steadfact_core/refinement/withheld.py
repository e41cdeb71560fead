"""Catches a statement that was queued before the deletion of what it repeats."""

from steadfact_core.domain import policy
from steadfact_core.domain.folding.state import Withheld
from steadfact_core.forgetting.doubts import is_of_another_kind
from steadfact_core.forgetting.fingerprints import essence
from steadfact_core.models import Models
from steadfact_core.recall.memories import Probe, Probes

_COMPARED = 6


def catching_purge(models: Models, text: str, probe: Probe, withheld: dict[Withheld, str]) -> str | None:
    """The task whose purge must take the statement too. It would have been a version of what was deleted."""
    for each, task_id in withheld.items():
        if _names(models, each.text, text) if each.is_request else _is_verbatim(each, text):
            return task_id
    if not (facts := [each for each in withheld if not each.is_request]):
        return None
    encoder = models.encoder
    scores, *_ = Probes(Probe.of([each.text for each in facts], encoder), encoder).compare(probe)
    nearest = [facts[row] for row in (-scores).argsort()[:_COMPARED]]
    relations = models.judge.relate([(each.text, text) for each in nearest])
    related = (
        each
        for each, odds in zip(nearest, relations, strict=True)
        if 1 - odds["compatible"] >= policy.REPEATS_WITHHELD_AT
    )
    return next((withheld[each] for each in related), None)


def _names(models: Models, request: str, text: str) -> bool:
    return not is_of_another_kind(request, text) and models.judge.names(request, [text])[0] >= policy.NAMES_AT


def _is_verbatim(withheld: Withheld, text: str) -> bool:
    return essence(withheld.text) == essence(text)
