"""Seals the secrets in plans of format 1, whose ids carry no key.

Such an id does carry its lineage, which was the name of its folder. So the plans move to a folder that is named by a
digest of it, and a second digest is their key. The old id still finds and opens them, and the store no longer holds it.
"""

from hashlib import sha256

from steadfact_core.plans.archive import Archive, PlanId, path_of
from steadfact_core.plans.records import Manifest, Pack, Packed, Ref
from steadfact_core.plans.sealing import Seal
from steadfact_core.text.json_secrets import redact_json


def moved(lineage: str, name: str = "") -> PlanId:
    digest = sha256(f"format 1 {lineage}".encode()).hexdigest()
    return PlanId(digest[:16], name, digest[32:])


def located(archive: Archive, plan_id: str) -> PlanId:
    """Where the plan with this id is now."""
    given = PlanId.parse(plan_id)
    new = moved(given.lineage, given.name)
    return new if not given.key and archive.find(new.lineage, new.name) else given


def reseal(archive: Archive) -> None:
    """It may be interrupted and repeated. A lineage without a secret stays where it is."""
    for lineage in {path.partition("/")[0] for path in archive.paths()}:
        if manifests := [each for each in archive.manifests(lineage) if not each.lock]:
            packs = archive.packs(lineage, {name for each in manifests for name in each.packs})
            if any(redact_json(body) != body for pack in packs for body in pack.bodies.values()):
                _copy_sealed(archive, manifests, packs)
                # Packs go first, since it is by their plans that a later run finds them.
                archive.remove([*map(path_of, packs), *map(path_of, manifests)])


def _copy_sealed(archive: Archive, manifests: list[Manifest], packs: list[Pack]) -> None:
    new = moved(manifests[0].lineage)
    seal, place = Seal(new.key), {"format": 2, "lineage": new.lineage}
    # An unkeyed digest would confirm a guess at the secret.
    keyed = {key: seal.digest(body) for pack in packs for key, body in pack.bodies.items()}
    for pack in packs:
        bodies = {keyed[key]: seal.closed(body) for key, body in pack.bodies.items()}
        archive.write(pack.model_copy(update=place | {"bodies": bodies}))
    for manifest in filter(archive.is_live, manifests):
        if all(entry.body.digest in keyed for entry in manifest.history):  # else it is half deleted or half imported
            archive.write(manifest.model_copy(update=place | _rekeyed(manifest, keyed) | {"lock": seal.lock}))


def _rekeyed(manifest: Manifest, keyed: dict[str, str]) -> dict[str, object]:
    history = [
        entry.holding(Ref(keyed[entry.body.digest], entry.body.size, entry.body.marks)) for entry in manifest.history
    ]
    packs = {
        name: Packed(written_at=packed.written_at, digests=[keyed[key] for key in packed.digests])
        for name, packed in manifest.packs.items()
    }
    return {"history": history, "packs": packs, "request": None}
