"""Catches a statement that was queued before the deletion of what it repeats."""

from steadfact_core.domain.fingerprints import essence
from steadfact_core.domain.state import Withheld
from steadfact_core.models import Models
from steadfact_core.recall.memories import Probe, Probes
from steadfact_core.refinement.naming import NAMES_AT

_COMPARED = 6
_RELATED_AT = 0.5


def catching_purge(models: Models, text: str, probe: Probe, withheld: dict[Withheld, str]) -> str | None:
    """The task whose purge must take the statement too. It would have been a version of what was deleted."""
    for each, task_id in withheld.items():
        if models.judge.names(each.text, [text])[0] >= NAMES_AT if each.is_request else _is_verbatim(each, text):
            return task_id
    if not (facts := [each for each in withheld if not each.is_request]):
        return None
    encoder = models.encoder
    scores, *_ = Probes(Probe.of([each.text for each in facts], encoder), encoder).compare(probe)
    nearest = [facts[row] for row in (-scores).argsort()[:_COMPARED]]
    relations = models.judge.relate([(each.text, text) for each in nearest])
    related = (each for each, odds in zip(nearest, relations, strict=True) if 1 - odds["compatible"] >= _RELATED_AT)
    return next((withheld[each] for each in related), None)


def _is_verbatim(withheld: Withheld, text: str) -> bool:
    return essence(withheld.text) == essence(text)
