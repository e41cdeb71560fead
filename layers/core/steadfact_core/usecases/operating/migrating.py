"""Copies one store into another, record for record, so that ids, tombstones, tasks and cursors all stay good.

Each run compares the two stores and writes only what differs. So it may be
interrupted anywhere, and a later run also carries over what was said and deleted since the one before.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import timedelta
from hashlib import sha256
from typing import get_args

from steadfact_core.backends import Backend, Listing, Record
from steadfact_core.clock import Clock
from steadfact_core.domain.errors import Conflict, Damaged
from steadfact_core.domain.owners import Owner
from steadfact_core.ledger.commits import Commits
from steadfact_core.ledger.snapshots import Snapshots
from steadfact_core.plans.archive import ROOT as PLANS
from steadfact_core.plans.archive import Archive, is_manifest
from steadfact_core.plans.resealing import moved
from steadfact_core.usecases.operating.rounds import restart_round
from steadfact_core.usecases.operating.upgrading import enter_users, seal_plans

_AT_ONCE = 8


@dataclass
class Report:
    copied: int = 0
    present: int = 0
    keys: int = 0
    left_out: dict[str, str] = field(default_factory=dict)
    """For each owner's key, why."""


class Migration:
    def __init__(self, source: Backend, target: Backend, origin: str = "") -> None:
        """`origin` tells this source from any other that is copied into the same target."""
        self._notes = f"migrations/{sha256(origin.encode()).hexdigest()[:16]}"
        self._source, self._target, self._now = source, target, Clock().now()
        self._have_work = {mark.owner_key for mark in source.log.marks(due_by=self._now + timedelta(days=1))}
        self._has_directory = source.directory.is_complete()
        self._plans = set(source.blobs.keys(PLANS))
        self.owners = sorted({*source.log.owners(), *(key.split("/")[1] for key in self._plans)})

    def run(self, after_each_user: Callable[[], object] = lambda: None) -> Report:
        self._carry_deletions("plans", self._plans, self._delete_plans)
        report, pool = Report(), ThreadPoolExecutor(_AT_ONCE)
        try:
            for owner_key, copy in [(key, pool.submit(self._copy_user, Owner.from_key(key))) for key in self.owners]:
                try:
                    has_copied = copy.result()
                    report.copied, report.present = report.copied + has_copied, report.present + (not has_copied)
                except (Conflict, Damaged) as error:
                    report.left_out[owner_key] = str(error)
                after_each_user()
        finally:
            pool.shutdown(cancel_futures=True)
        report.keys = self._copy_keys()
        if not self._has_directory:
            seal_plans(self._target)
        if not report.left_out and set(self._target.log.owners()) <= set(self.owners):
            self._target.directory.set_complete()
        restart_round(self._target.blobs)  # even if it copied nobody, since the run that did may have been stopped
        return report

    def _carry_deletions(self, kind: str, present: set[str], delete: Callable[[set[str]], None]) -> None:
        """Only a note of what was copied tells what the source has since deleted from what is the target's own."""
        note, blobs = f"{self._notes}/{kind}", self._target.blobs
        if gone := set((blobs.get(note) or b"").decode().split()) - present:
            delete(gone)
        blobs.put(note, " ".join(sorted(present)).encode())

    def _delete_plans(self, keys: set[str]) -> None:
        self._target.blobs.delete(keys)
        for _, owner_key, lineage, name in (key.split("/") for key in filter(is_manifest, keys)):
            sealed = moved(lineage, name.removeprefix("plan-"))
            Archive(self._target.blobs, Owner.from_key(owner_key), self._now).delete(sealed.lineage, sealed.name)
        self._target.log.shred()

    def _revoke(self, digests: set[str]) -> None:
        for digest in digests:
            self._target.keys.delete(digest)

    def _copy_keys(self) -> int:
        ours, keys = set(self._source.keys.all()), self._target.keys
        self._carry_deletions("keys", {key.digest for key in ours}, self._revoke)
        new = ours - set(keys.all())
        for key in new:
            keys.put(key)
        return len(new)

    def _copy_user(self, owner: Owner) -> bool:
        """Whether there was anything to copy."""
        ours, theirs = list(self._source.log.read(owner.key, 0)), list(self._target.log.read(owner.key, 0))
        if any(our.id != their.id for our, their in zip(ours, theirs, strict=False)):
            raise Conflict("the target has another history for this user")
        if len(theirs) > len(ours):
            if not ours:
                raise Conflict("the target has another history for this user")
            return False  # it has gone on from the copy, and may have deleted what the source still holds
        rewritten = [(our, their) for our, their in zip(ours, theirs, strict=False) if our.rewrites > their.rewrites]
        new = ours[len(theirs) :]

        has_copied = self._copy_blobs(f"{PLANS}{owner.key}/")
        if rewritten or new:
            self._copy_blobs(f"commits/{owner.key}/")
            self._copy_entries(owner, len(ours))
            for our, their in rewritten:
                self._rewrite(owner, our, their)
            for record in new:
                # The target's sweeper may be running, and must not set to work on half a ledger.
                is_marked = record is ours[-1] and owner.key in self._have_work
                if not self._target.log.append(owner.key, record, self._now if is_marked else None):
                    raise Conflict("the target took a write for this user while they were being copied")
        if ours:
            self._clear_up(owner, len(ours), was_rewritten=any(our.rewrites for our in ours[: len(theirs)]))
        return bool(has_copied or rewritten or new)

    def _copy_blobs(self, folder: str) -> bool:
        ours, theirs = self._source.blobs, self._target.blobs
        has_copied = False
        for key in list(ours.keys(folder)):
            if (data := ours.get(key)) is not None and data != theirs.get(key):
                theirs.put(key, data)
                has_copied = True
        return has_copied

    def _copy_entries(self, owner: Owner, revision: int) -> None:
        for listing in get_args(Listing):
            if entry := self._source.directory.get(listing, owner.key):
                self._target.directory.put(listing, entry)
            else:
                self._target.directory.remove(listing, owner.key, through=revision)

    def _rewrite(self, owner: Owner, our: Record, their: Record) -> None:
        """A blob's name counts its commit's rewrites, so the count must be the source's too."""
        for rewrites in range(their.rewrites + 1, our.rewrites + 1):
            self._target.log.rewrite(owner.key, our._replace(rewrites=rewrites))

    def _clear_up(self, owner: Owner, revision: int, *, was_rewritten: bool) -> None:
        """An earlier run may have been stopped just short of this."""
        Commits(self._target.log, self._target.blobs).tidy(owner, revision)
        if was_rewritten:
            Snapshots(self._target.blobs, None).discard(owner)
            self._target.log.shred()
        if not self._has_directory:
            enter_users(self._target, [owner.key])
