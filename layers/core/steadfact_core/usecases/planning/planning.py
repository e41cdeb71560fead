"""Making a plan. In `enforce` the whole history is stored before anything is called archived."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from secrets import token_hex
from typing import Any

from steadfact_core.domain.errors import BadInput, Conflict, NotFound, TooLarge, Unavailable
from steadfact_core.observability import log_failure
from steadfact_core.plans import schemas
from steadfact_core.plans.archive import Archive, PlanId
from steadfact_core.plans.records import DIGEST_BYTES, LIFETIME, RECORD, REPLY_BYTES, Manifest, Packed, Ref, reply_size
from steadfact_core.plans.resealing import located
from steadfact_core.plans.schemas import MAX_ENTRIES, NewPlan
from steadfact_core.plans.sealing import Seal
from steadfact_core.schemas.fields import canonical_json
from steadfact_core.text.secrets import redact
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.planning.stored import archive_of, replays_of
from steadfact_judge import ExchangeJudge
from steadfact_judge.planner import BadHistory, Diverged, Exchange, Mode, Plan, Planner, fetch_tool
from steadfact_judge.planner.history import Entry, stitch
from steadfact_judge.planner.transcript import Transcript

MAX_HISTORY_BYTES = 50_000_000
NO_PREVIOUS = "previous_plan_id names no plan; it may have expired or been deleted"

Bodies = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class _Discreet:
    """A hosted judge, which is shown no secret."""

    judge: ExchangeJudge

    def needed(self, task: str, exchanges: Sequence[str]) -> list[float]:
        return self.judge.needed(redact(task), list(map(redact, exchanges)))


def make_plan(call: Call, request: NewPlan) -> schemas.Plan:
    try:
        return _make(call, request)
    except Diverged as refusal:
        raise Conflict(str(refusal)) from None
    except BadHistory as refusal:
        raise BadInput(str(refusal)) from None


def _make(call: Call, request: NewPlan) -> schemas.Plan:
    if request.mode == "off":
        return _reply(request, _decide(request, "off"))
    archive = archive_of(call)
    try:
        if request.mode == "shadow":
            previous = _previous(archive, request)
            return _reply(request, _decide(request, "shadow", _judge(call), previous))
        return _enforce(call, archive, request)
    except Unavailable as error:
        log_failure("a plan was not stored", error, owner=call.owner.key)
        return _reply(request, _decide(request, "off")).model_copy(update={"error": "STORAGE"})


def _enforce(call: Call, archive: Archive, request: NewPlan) -> schemas.Plan:
    plan_id = _new_id(call, archive, request)
    lineage, name = plan_id.lineage, plan_id.name
    asked = call.ticket.request.hex() if call.ticket else None
    if asked and (first := archive.find(lineage, name)):
        if first.request != asked:
            raise Conflict("this Idempotency-Key was already used for a different request")
        return _reply(request, first.plan, first, plan_id if first.lock else plan_id._replace(key=""))

    previous = _previous(archive, request)
    history, bodies = _history(archive, request, previous, plan_id.key)
    manifest = Manifest(
        lineage=lineage,
        name=name,
        expires_at=call.now + LIFETIME,
        request=asked,
        transcript=request.format,
        plan=_decide(request, "enforce", _judge(call), previous, plan_id.key),
        history=history,
        packs={},
        lock=Seal(plan_id.key).lock,
    )
    reply = _reply(request, manifest.plan, manifest, plan_id)
    _check_size(manifest)
    _store(call, archive, plan_id, manifest, previous.packs if previous else {}, bodies)
    # A deletion expires its plan and then looks for others that share its packs. So it saw this one, or is seen here.
    if previous and not archive.find(lineage, previous.name):
        archive.delete(lineage, name)
        raise NotFound(NO_PREVIOUS)
    return reply


def _store(
    call: Call, archive: Archive, plan_id: PlanId, manifest: Manifest, earlier: Mapping[str, Packed], bodies: Bodies
) -> None:
    """An agent goes on sending its history after a deletion, and that must not bring the deleted words back."""
    replays = replays_of(call, since=call.now - LIFETIME)
    stored = {key for packed in earlier.values() for key in packed.digests}
    new = replays.cut_from({key: body for key, body in bodies.items() if key not in stored})
    manifest.packs = archive.pack(plan_id, earlier, (entry.body for entry in manifest.history), new)
    archive.write(manifest)
    # A deletion that came meanwhile may have looked through the plans before this one was among them.
    if (latest := replays_of(call, since=call.now - LIFETIME)).last_deletion != replays.last_deletion:
        for pack in archive.packs(plan_id.lineage, manifest.packs.keys() - earlier.keys()):
            archive.write(pack.model_copy(update={"bodies": latest.cut_from(pack.bodies)}))


def _new_id(call: Call, archive: Archive, request: NewPlan) -> PlanId:
    """With an Idempotency-Key, a retry arrives at the same."""
    fresh, key = token_hex(16), token_hex(16)
    if call.ticket:
        seed = call.owner.key.encode() + call.ticket.key
        fresh = sha256(seed).hexdigest()
        # An Idempotency-Key may be easy to guess, so the key also depends on all that was sent, secrets included.
        key = sha256(seed + canonical_json(request.model_dump()).encode()).hexdigest()[:32]
    if request.previous_plan_id is None:
        return PlanId(fresh[:16], fresh[16:32], key)
    previous = located(archive, request.previous_plan_id)
    return PlanId(previous.lineage, fresh[16:32], previous.key or key)


def _judge(call: Call) -> ExchangeJudge | None:
    judge = call.service.models.exchange_judge
    return _Discreet(judge) if judge else None


def _previous(archive: Archive, request: NewPlan) -> Manifest | None:
    if request.previous_plan_id is None:
        return None
    try:
        previous = archive.manifest(located(archive, request.previous_plan_id))
    except NotFound:
        raise NotFound(NO_PREVIOUS) from None
    if previous.transcript != request.format:
        raise Conflict(f"format must be as in the previous plan, which holds {previous.transcript or 'exchanges'}")
    return previous


def _decide(
    request: NewPlan, mode: Mode, judge: ExchangeJudge | None = None, previous: Manifest | None = None, key: str = ""
) -> Plan:
    planner, earlier = Planner(judge, digest_key=key), previous.plan if previous else None
    if request.format is None:
        exchanges = [Exchange(**dict(exchange)) for exchange in request.exchanges or ()]
        return planner.plan(request.task or "", exchanges, mode=mode, budget=request.budget, previous=earlier)
    return planner.shorten(
        request.messages or (),
        request.format,
        task=request.task,
        mode=mode,
        budget=request.budget,
        costs=request.costs,
        keep_last=request.keep_last,
        pinned=request.pinned,
        placeholders=request.placeholders,
        previous=earlier,
    ).plan


def _history(
    archive: Archive, request: NewPlan, previous: Manifest | None, plan_key: str
) -> tuple[list[Entry[Ref]], Bodies]:
    """The whole history, and the bodies of the part that was sent."""
    bodies: Bodies = {}
    seal = Seal(plan_key)

    def refer(body: dict[str, Any], marks: dict[str, Any]) -> Ref:
        bodies[key := seal.digest(body)] = body
        return Ref(key, reply_size(body | marks), marks)

    earlier = previous.history if previous else []
    if previous and not previous.lock:  # format 1 sealed nothing, so what it holds is stored anew
        unmarked = [Ref(entry.body.digest, entry.body.size) for entry in earlier]
        stored = archive.bodies(previous, unmarked, PlanId(previous.lineage, previous.name, key=""))
        earlier = [entry.holding(refer(body, entry.body.marks)) for entry, body in zip(earlier, stored, strict=True)]
    if request.format is None:
        sent = [
            Entry(refer({"id": each.id, "call": each.call, "result": each.result}, each.marks), "exchange", each.id)
            for each in request.exchanges or ()
        ]
        return _merged(earlier, sent), bodies
    entries = Transcript(request.messages or (), request.format, plan_key).entries()
    sent = [entry.holding(refer(dict(entry.body), {})) for entry in entries]
    return stitch(earlier, previous.plan.reasons if previous else (), sent), bodies


def _merged(earlier: Sequence[Entry[Ref]], sent: Sequence[Entry[Ref]]) -> list[Entry[Ref]]:
    known = {entry.exchange_id: entry for entry in earlier}
    for index, entry in enumerate(sent):
        if known.get(entry.exchange_id, entry).body.digest != entry.body.digest:
            raise Conflict(f"exchanges[{index}].id has another call or result in the previous plan")
    return list((known | {entry.exchange_id: entry for entry in sent}).values())


def _check_size(manifest: Manifest) -> None:
    """Whatever is stored must be able to come back, by a restore and by an export."""
    sizes = [entry.body.size for entry in manifest.history]
    if max(sizes, default=0) > REPLY_BYTES:
        raise TooLarge(f"one exchange or message may take at most {REPLY_BYTES:,} bytes of a reply")
    if sum(sizes) > MAX_HISTORY_BYTES or len(sizes) > MAX_ENTRIES:
        raise TooLarge(f"a history holds at most {MAX_ENTRIES:,} messages and {MAX_HISTORY_BYTES:,} bytes")
    if reply_size(RECORD.dump_python(manifest, mode="json")) + DIGEST_BYTES * len(sizes) > REPLY_BYTES:
        raise TooLarge(f"a plan's ids and reasons may take at most {REPLY_BYTES:,} bytes")


def _reply(request: NewPlan, plan: Plan, stored: Manifest | None = None, plan_id: PlanId | None = None) -> schemas.Plan:
    messages = tool = None
    if request.format:
        shortened: Sequence[Mapping[str, Any]] = request.messages or ()
        if plan_id:
            transcript = Transcript(shortened, request.format, plan_id.key)
            shortened = transcript.shortened(plan.reasons, plan.bindings, placeholders=request.placeholders).messages
        messages, tool = list(map(dict, shortened)), dict(fetch_tool(request.format))
    reply = schemas.Plan(
        plan_id=str(plan_id) if plan_id else None,
        mode=request.mode,
        retained=plan.retained,
        archived=plan.archived,
        reason={id: plan.reasons[id] for id in plan.archived},
        over_budget=plan.over_budget,
        error=plan.error,
        expires_at=stored.expires_at if stored else None,
        messages=messages,
        fetch_tool=tool,
    )
    if reply_size(reply.model_dump(mode="json")) > REPLY_BYTES:
        raise TooLarge(f"what stays would pass the {REPLY_BYTES:,} bytes of one reply; give a smaller budget")
    return reply
