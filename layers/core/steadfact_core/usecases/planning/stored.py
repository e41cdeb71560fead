"""Restoring and deleting plans, and what erasure, export, import and the local sweep need of them."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic import ValidationError

from steadfact_core.domain.errors import BadInput, NotFound, TooLarge
from steadfact_core.domain.owners import Owner
from steadfact_core.forgetting.plans import Replays
from steadfact_core.plans.archive import NO_SUCH_PLAN, ROOT, Archive, is_manifest, path_of
from steadfact_core.plans.records import LIFETIME, RECORD, REPLY_BYTES, Manifest, Pack, batches, digest
from steadfact_core.plans.resealing import located, moved
from steadfact_core.plans.schemas import History, PlansDeleted
from steadfact_core.service import Service
from steadfact_core.usecases.call import Call

_EVER = datetime.min.replace(tzinfo=UTC)


def archive_of(call: Call) -> Archive:
    return Archive(call.service.backend.blobs, call.owner, call.now)


def replays_of(call: Call, since: datetime) -> Replays:
    with call.service.ledger.open(call.owner) as ledger:
        return Replays(ledger.state, since)


def restore(call: Call, plan_id: str, cursor: str | None) -> History:
    archive = archive_of(call)
    place = located(archive, plan_id)
    manifest = archive.manifest(place)
    refs = [entry.body for entry in manifest.history]
    if cursor and cursor not in map(str, range(len(refs))):
        raise BadInput("cursor is not one that this route gave out")
    start = int(cursor or 0)
    page = next(batches((ref, ref.size) for ref in refs[start:]), [])
    bodies = archive.bodies(manifest, page, place)
    return History(
        exchanges=[] if manifest.transcript else bodies,
        messages=bodies if manifest.transcript else [],
        format=manifest.transcript,
        expires_at=manifest.expires_at,
        cursor=str(start + len(page)) if start + len(page) < len(refs) else None,
    )


def fetch_exchange(call: Call, plan_id: str, exchange_id: str) -> dict[str, Any]:
    """In a transcript's exchange, `call` and `result` are lists of its messages."""
    archive = archive_of(call)
    place = located(archive, plan_id)
    manifest = archive.manifest(place)
    entries = [entry for entry in manifest.history if entry.exchange_id == exchange_id]
    if not entries:
        raise NotFound("this plan has no exchange with this id")
    refs = [entry.body for entry in entries]
    if sum(ref.size for ref in refs) > REPLY_BYTES:
        raise TooLarge("this exchange is too large for one reply; restore the plan, which comes in pages")
    bodies = archive.bodies(manifest, refs, place)
    if not manifest.transcript:
        return bodies[0]
    calls = [body for entry, body in zip(entries, bodies, strict=True) if not entry.is_result]
    results = [body for entry, body in zip(entries, bodies, strict=True) if entry.is_result]
    return {"id": exchange_id, "call": calls, "result": results}


def delete_plan(call: Call, plan_id: str, *, lineage: bool) -> PlansDeleted:
    archive = archive_of(call)
    place = located(archive, plan_id)
    # Deleting needs no key, so that a plan which is known only from an export can go too.
    if place.key and (manifest := archive.find(place.lineage, place.name)) and not place.opens(manifest):
        raise NotFound(NO_SUCH_PLAN)
    deleted = archive.delete_lineage(place.lineage) if lineage else archive.delete(place.lineage, place.name)
    if not deleted:
        raise NotFound(NO_SUCH_PLAN)
    return PlansDeleted(plans=deleted)


def erase_plans(call: Call) -> int:
    """Removes all that this user's plans stored, and counts the plans."""
    archive = archive_of(call)
    paths = archive.paths()
    archive.remove(paths)
    return sum(map(is_manifest, paths))


def export_plans(call: Call, after: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each record past the key `after`, with its own key. Packs come before the plans that need them."""
    archive = archive_of(call)
    for path in archive.paths():
        record = archive.read(path) if path > after else None
        if isinstance(record, Pack):
            yield path, RECORD.dump_python(record, mode="json") | {"checksum": digest(record.bodies)}
        elif record and archive.is_live(record):
            yield path, RECORD.dump_python(record, mode="json")


def import_plans(call: Call, given: Sequence[dict[str, Any]]) -> tuple[int, int]:
    """How many plans were stored, and how many skipped as known or expired. Each keeps its id and its expiry."""
    archive = archive_of(call)
    records = [_checked(index, each) for index, each in enumerate(given)]
    stored = 0
    for record in records:
        if record.format == 1 and archive.paths(f"{moved(record.lineage).lineage}/"):
            continue  # it is here already, sealed
        if isinstance(record, Pack):
            here = archive.read(path_of(record))
            bodies = replays_of(call, since=_EVER).cut_from(record.bodies) | (
                here.bodies if isinstance(here, Pack) else {}
            )
            archive.write(record.model_copy(update={"bodies": bodies, "written_at": call.now}))
        elif archive.is_live(record) and not archive.find(record.lineage, record.name):
            archive.write(record.model_copy(update={"expires_at": min(record.expires_at, call.now + LIFETIME)}))
            stored += 1
    return stored, sum(isinstance(record, Manifest) for record in records) - stored


def _checked(index: int, given: dict[str, Any]) -> Manifest | Pack:
    try:
        record = RECORD.validate_python(given)
    except ValidationError:
        raise BadInput(f"plans[{index}] is not a record from an export") from None
    if isinstance(record, Pack):
        # An export of format 1 has no checksum, and its digests need no key.
        whole = given.get("checksum") == digest(record.bodies) or all(
            digest(body) == key for key, body in record.bodies.items()
        )
    else:
        packed = {key for pack in record.packs.values() for key in pack.digests}
        whole = packed == {entry.body.digest for entry in record.history}
    if not whole:
        raise BadInput(f"plans[{index}] was changed after it was exported")
    return record


def sweep_plans(service: Service) -> int:
    """Removes every user's expired plans from a store that has no lifecycle rule, and counts them."""
    blobs, now = service.backend.blobs, service.clock.now()
    lineages = {tuple(key.split("/")[1:3]) for key in blobs.keys(ROOT)}
    return sum(Archive(blobs, Owner.from_key(owner), now).sweep(lineage) for owner, lineage in lineages)
