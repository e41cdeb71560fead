"""One user's plans in the blob store."""

import re
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from steadfact_core.backends import Blobs
from steadfact_core.domain.errors import NotFound, TooLarge
from steadfact_core.domain.owners import Owner
from steadfact_core.plans.records import (
    DIGEST_BYTES,
    RECORD,
    RENEW_AFTER,
    REPLY_BYTES,
    Manifest,
    Pack,
    Packed,
    Ref,
    batches,
    digest,
    reply_size,
)
from steadfact_core.plans.sealing import Seal

ROOT = "plans/"
NO_SUCH_PLAN = "there is no plan with this id; it may have expired"

_ID = re.compile(r"plan_([0-9a-f]{16})([0-9a-f]{16})([0-9a-f]{32})?")
_LONG_AGO = datetime.fromtimestamp(0, UTC)
_AT_ONCE = 8

Given = TypeVar("Given")
Got = TypeVar("Got")


class PlanId(NamedTuple):
    lineage: str
    name: str
    key: str
    """Empty for a plan of format 1."""

    @classmethod
    def parse(cls, plan_id: str) -> "PlanId":
        if not (match := _ID.fullmatch(plan_id)):
            raise NotFound(NO_SUCH_PLAN)
        return cls(*match.groups(default=""))

    def __str__(self) -> str:
        return f"plan_{self.lineage}{self.name}{self.key}"

    def opens(self, manifest: Manifest) -> bool:
        return manifest.lock == (Seal(self.key).lock if self.key else None)


class Archive:
    def __init__(self, blobs: Blobs, owner: Owner, now: datetime) -> None:
        self._blobs, self._now = blobs, now
        self._folder = f"{ROOT}{owner.key}/"

    def find(self, lineage: str, name: str) -> Manifest | None:
        record = self.read(f"{lineage}/plan-{name}")
        return record if isinstance(record, Manifest) and self.is_live(record) else None

    def manifest(self, plan_id: PlanId) -> Manifest:
        if not (manifest := self.find(plan_id.lineage, plan_id.name)) or not plan_id.opens(manifest):
            raise NotFound(NO_SUCH_PLAN)
        return manifest

    def is_live(self, manifest: Manifest) -> bool:
        return manifest.expires_at > self._now

    def bodies(self, manifest: Manifest, refs: Collection[Ref], plan_id: PlanId) -> list[dict[str, Any]]:
        """As they were sent."""
        wanted = {ref.digest for ref in refs}
        names = [name for name, packed in manifest.packs.items() if not wanted.isdisjoint(packed.digests)]
        found = {key: body for pack in self.packs(manifest.lineage, names) for key, body in pack.bodies.items()}
        if not wanted <= found.keys():  # it is being deleted, or only partly imported
            raise NotFound(NO_SUCH_PLAN)
        bodies = [found[ref.digest] | ref.marks for ref in refs]
        return list(map(Seal(plan_id.key).opened, bodies)) if plan_id.key else bodies

    def pack(
        self,
        plan_id: PlanId,
        earlier: Mapping[str, Packed],
        refs: Iterable[Ref],
        sent: Mapping[str, dict[str, Any]],
    ) -> dict[str, Packed]:
        """Stores those bodies that the earlier packs lack, and returns all the packs that `refs` need."""
        lineage, seal = plan_id.lineage, Seal(plan_id.key)
        lacking = {ref.digest: ref for ref in refs}
        packs = {}
        for name, packed in earlier.items():
            if used := [key for key in packed.digests if lacking.pop(key, None)]:
                packs[name] = Packed(written_at=packed.written_at, digests=used)

        sealed = {key: seal.closed(sent[key]) for key in lacking}
        sizes = {key: reply_size(body) + DIGEST_BYTES for key, body in sealed.items()}
        if max(sizes.values(), default=0) > REPLY_BYTES + DIGEST_BYTES:
            raise TooLarge(f"one exchange or message may take at most {REPLY_BYTES:,} bytes with its secrets sealed")

        aged = [name for name, packed in packs.items() if packed.written_at + RENEW_AFTER <= self._now]
        writes = [pack.model_copy(update={"written_at": self._now}) for pack in self.packs(lineage, aged)]
        for name in aged:
            packs[name].written_at = self._now
        for digests in batches(sizes.items()):
            bodies = {key: sealed[key] for key in digests}
            name = digest([plan_id.name, *digests])[:16]  # a retry overwrites it, and leaves no stray
            writes.append(Pack(lineage=lineage, name=name, written_at=self._now, bodies=bodies))
            packs[name] = Packed(written_at=self._now, digests=digests)
        _each(self.write, writes)
        return packs

    def delete(self, lineage: str, name: str) -> bool:
        """Whether the plan was live. What another plan shares with it stays."""
        manifest = self.read(f"{lineage}/plan-{name}")
        if not isinstance(manifest, Manifest):
            return False
        # It expires first and goes last, so that a deletion cut short can be finished by the next.
        self.write(manifest.model_copy(update={"expires_at": _LONG_AGO}))
        self._prune(self.packs(lineage, manifest.packs), self.manifests(lineage))
        self.remove([path_of(manifest)])
        return self.is_live(manifest)

    def delete_lineage(self, lineage: str) -> int:
        live = sum(map(self.is_live, self.manifests(lineage)))
        self.remove(self.paths(f"{lineage}/"))
        return live

    def sweep(self, lineage: str) -> int:
        """Removes expired plans, and whatever only they, or a plan that was never finished, held."""
        manifests = self.manifests(lineage)
        expired = [manifest for manifest in manifests if not self.is_live(manifest)]
        theirs = {name for manifest in expired for name in manifest.packs}
        claimed = {name for manifest in manifests for name in manifest.packs}
        stored = {path.rpartition("-")[2] for path in self.paths(f"{lineage}/") if not is_manifest(path)}
        # A young pack without a plan may belong to one that is being written or imported.
        strays = [pack for pack in self.packs(lineage, stored - claimed) if pack.written_at + RENEW_AFTER <= self._now]
        self._prune([*self.packs(lineage, theirs), *strays], manifests)
        self.remove(map(path_of, expired))
        return len(expired)

    def paths(self, under: str = "") -> list[str]:
        return [key.removeprefix(self._folder) for key in self._blobs.keys(self._folder + under)]

    def read(self, path: str) -> Manifest | Pack | None:
        data = self._blobs.get(self._folder + path)
        return None if data is None else RECORD.validate_json(zlib.decompress(data))

    def write(self, record: Manifest | Pack) -> None:
        self._blobs.put(self._folder + path_of(record), zlib.compress(RECORD.dump_json(record), level=1))

    def remove(self, paths: Iterable[str]) -> None:
        self._blobs.delete([self._folder + path for path in paths])

    def manifests(self, lineage: str) -> list[Manifest]:
        records = _each(self.read, filter(is_manifest, self.paths(f"{lineage}/")))
        return [record for record in records if isinstance(record, Manifest)]

    def packs(self, lineage: str, names: Iterable[str]) -> list[Pack]:
        records = _each(self.read, (f"{lineage}/pack-{name}" for name in names))
        return [record for record in records if isinstance(record, Pack)]

    def _prune(self, packs: Iterable[Pack], manifests: Iterable[Manifest]) -> None:
        live = [manifest for manifest in manifests if self.is_live(manifest)]
        unused = []
        for pack in packs:
            used = {key for each in live if pack.name in each.packs for key in each.packs[pack.name].digests}
            if not used:
                unused.append(path_of(pack))
            elif pack.bodies.keys() - used:
                bodies = {key: body for key, body in pack.bodies.items() if key in used}
                self.write(pack.model_copy(update={"bodies": bodies}))
        self.remove(unused)


def is_manifest(path: str) -> bool:
    return "/plan-" in path


def path_of(record: Manifest | Pack) -> str:
    return f"{record.lineage}/{record.kind}-{record.name}"


def _each(act: Callable[[Given], Got], items: Iterable[Given]) -> list[Got]:
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return list(pool.map(act, items))
