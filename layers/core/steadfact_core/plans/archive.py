"""One user's plans in the blob store."""

import re
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any, Self, TypeVar

from steadfact_core.backends import Blobs
from steadfact_core.domain.errors import NotFound
from steadfact_core.domain.owners import Owner
from steadfact_core.plans.records import DIGEST_BYTES, RECORD, RENEW_AFTER, Manifest, Pack, Packed, Ref, batches, digest
from steadfact_core.usecases.call import Call

ROOT = "plans/"
NO_SUCH_PLAN = "there is no plan with this id; it may have expired"

_ID = re.compile(r"plan_([0-9a-f]{16})([0-9a-f]{16})")
_LONG_AGO = datetime.fromtimestamp(0, UTC)
_AT_ONCE = 8

Given = TypeVar("Given")
Got = TypeVar("Got")


def locate(plan_id: str) -> tuple[str, str]:
    """A plan's lineage and its name there."""
    if not (match := _ID.fullmatch(plan_id)):
        raise NotFound(NO_SUCH_PLAN)
    return match[1], match[2]


class Archive:
    def __init__(self, blobs: Blobs, owner: Owner, now: datetime) -> None:
        self._blobs, self._now = blobs, now
        self._folder = f"{ROOT}{owner.key}/"

    @classmethod
    def of(cls, call: Call) -> Self:
        return cls(call.service.backend.blobs, call.owner, call.now)

    def find(self, lineage: str, name: str) -> Manifest | None:
        record = self.read(f"{lineage}/plan-{name}")
        return record if isinstance(record, Manifest) and self.is_live(record) else None

    def manifest(self, plan_id: str) -> Manifest:
        if not (manifest := self.find(*locate(plan_id))):
            raise NotFound(NO_SUCH_PLAN)
        return manifest

    def is_live(self, manifest: Manifest) -> bool:
        return manifest.expires_at > self._now

    def bodies(self, manifest: Manifest, refs: Collection[Ref]) -> list[dict[str, Any]]:
        wanted = {ref.digest for ref in refs}
        names = [name for name, packed in manifest.packs.items() if not wanted.isdisjoint(packed.digests)]
        found = {key: body for pack in self._packs(manifest.lineage, names) for key, body in pack.bodies.items()}
        if not wanted <= found.keys():  # it is being deleted, or only partly imported
            raise NotFound(NO_SUCH_PLAN)
        return [found[ref.digest] | ref.marks for ref in refs]

    def pack(
        self,
        lineage: str,
        plan_name: str,
        earlier: Mapping[str, Packed],
        refs: Iterable[Ref],
        sent: Mapping[str, dict[str, Any]],
    ) -> dict[str, Packed]:
        """Stores those bodies that the earlier packs lack, and returns all the packs that `refs` need."""
        lacking = {ref.digest: ref.size + DIGEST_BYTES for ref in refs}
        packs = {}
        for name, packed in earlier.items():
            if used := [key for key in packed.digests if lacking.pop(key, None)]:
                packs[name] = Packed(written_at=packed.written_at, digests=used)

        aged = [name for name, packed in packs.items() if packed.written_at + RENEW_AFTER <= self._now]
        writes = [pack.model_copy(update={"written_at": self._now}) for pack in self._packs(lineage, aged)]
        for name in aged:
            packs[name].written_at = self._now
        for digests in batches(lacking.items()):
            bodies = {key: sent[key] for key in digests}
            name = digest([plan_name, *digests])[:16]  # a retry overwrites it, and leaves no stray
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
        self._prune(self._packs(lineage, manifest.packs), self._manifests(lineage))
        self.remove([path_of(manifest)])
        return self.is_live(manifest)

    def delete_lineage(self, lineage: str) -> int:
        live = sum(map(self.is_live, self._manifests(lineage)))
        self.remove(self.paths(f"{lineage}/"))
        return live

    def sweep(self, lineage: str) -> int:
        """Removes expired plans, and whatever only they, or a plan that was never finished, held."""
        manifests = self._manifests(lineage)
        expired = [manifest for manifest in manifests if not self.is_live(manifest)]
        theirs = {name for manifest in expired for name in manifest.packs}
        claimed = {name for manifest in manifests for name in manifest.packs}
        stored = {path.rpartition("-")[2] for path in self.paths(f"{lineage}/") if not is_manifest(path)}
        # A young pack without a plan may belong to one that is being written or imported.
        strays = [pack for pack in self._packs(lineage, stored - claimed) if pack.written_at + RENEW_AFTER <= self._now]
        self._prune([*self._packs(lineage, theirs), *strays], manifests)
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

    def _manifests(self, lineage: str) -> list[Manifest]:
        records = _each(self.read, filter(is_manifest, self.paths(f"{lineage}/")))
        return [record for record in records if isinstance(record, Manifest)]

    def _packs(self, lineage: str, names: Iterable[str]) -> list[Pack]:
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
