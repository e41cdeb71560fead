"""Making a plan. In `enforce` the whole history is stored before anything is called archived."""

from collections.abc import Sequence
from hashlib import sha256
from secrets import token_hex
from typing import Any

from steadfact_core.domain.errors import BadInput, Conflict, NotFound, TooLarge, Unavailable
from steadfact_core.observability import log_failure
from steadfact_core.plans import schemas
from steadfact_core.plans.archive import Archive, locate
from steadfact_core.plans.records import DIGEST_BYTES, LIFETIME, RECORD, REPLY_BYTES, Manifest, Ref, digest, reply_size
from steadfact_core.plans.schemas import MAX_ENTRIES, NewPlan
from steadfact_core.usecases.call import Call
from steadfact_judge import ExchangeJudge
from steadfact_judge.planner import BadHistory, Diverged, Exchange, Mode, Plan, Planner, fetch_tool
from steadfact_judge.planner.history import Entry, stitch
from steadfact_judge.planner.transcript import Transcript

MAX_HISTORY_BYTES = 50_000_000
NO_PREVIOUS = "previous_plan_id names no plan; it may have expired or been deleted"

Bodies = dict[str, dict[str, Any]]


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
    archive = Archive.of(call)
    try:
        if request.mode == "shadow":
            previous = _previous(archive, request)
            return _reply(request, _decide(request, "shadow", call.service.models.exchange_judge, previous))
        return _enforce(call, archive, request)
    except Unavailable as error:
        log_failure("a plan was not stored", error, owner=call.owner.key)
        return _reply(request, _decide(request, "off")).model_copy(update={"error": "STORAGE"})


def _enforce(call: Call, archive: Archive, request: NewPlan) -> schemas.Plan:
    lineage, name = _place(call, request)
    asked = call.ticket.request.hex() if call.ticket else None
    if asked and (first := archive.find(lineage, name)):
        if first.request != asked:
            raise Conflict("this Idempotency-Key was already used for a different request")
        return _reply(request, first.plan, first)

    previous = _previous(archive, request)
    history, bodies = _history(request, previous)
    manifest = Manifest(
        lineage=lineage,
        name=name,
        expires_at=call.now + LIFETIME,
        request=asked,
        transcript=request.format,
        plan=_decide(request, "enforce", call.service.models.exchange_judge, previous),
        history=history,
        packs={},
    )
    reply = _reply(request, manifest.plan, manifest)
    _check_size(manifest)
    manifest.packs = archive.pack(
        lineage, name, previous.packs if previous else {}, (entry.body for entry in history), bodies
    )
    archive.write(manifest)
    # A deletion expires its plan and then looks for others that share its packs. So it saw this one, or is seen here.
    if previous and not archive.find(lineage, previous.name):
        archive.delete(lineage, name)
        raise NotFound(NO_PREVIOUS)
    return reply


def _place(call: Call, request: NewPlan) -> tuple[str, str]:
    """The new plan's lineage and name. With an Idempotency-Key, a retry arrives at the same."""
    fresh = sha256(call.owner.key.encode() + call.ticket.key).hexdigest() if call.ticket else token_hex(16)
    return locate(request.previous_plan_id)[0] if request.previous_plan_id else fresh[:16], fresh[16:32]


def _previous(archive: Archive, request: NewPlan) -> Manifest | None:
    if request.previous_plan_id is None:
        return None
    if not (previous := archive.find(*locate(request.previous_plan_id))):
        raise NotFound(NO_PREVIOUS)
    if previous.transcript != request.format:
        raise Conflict(f"format must be as in the previous plan, which holds {previous.transcript or 'exchanges'}")
    return previous


def _decide(request: NewPlan, mode: Mode, judge: ExchangeJudge | None = None, previous: Manifest | None = None) -> Plan:
    planner, earlier = Planner(judge), previous.plan if previous else None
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


def _history(request: NewPlan, previous: Manifest | None) -> tuple[list[Entry[Ref]], Bodies]:
    """The whole history, and the bodies of the part that was sent."""
    bodies: Bodies = {}

    def refer(body: dict[str, Any], marks: dict[str, Any]) -> Ref:
        bodies[key := digest(body)] = body
        return Ref(key, reply_size(body | marks), marks)

    earlier = previous.history if previous else []
    if request.format is None:
        sent = [
            Entry(refer({"id": each.id, "call": each.call, "result": each.result}, each.marks), "exchange", each.id)
            for each in request.exchanges or ()
        ]
        return _merged(earlier, sent), bodies
    entries = Transcript(request.messages or (), request.format).entries()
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


def _reply(request: NewPlan, plan: Plan, stored: Manifest | None = None) -> schemas.Plan:
    messages = tool = None
    if request.format:
        transcript = Transcript(request.messages or (), request.format)
        shortened = transcript.without(plan.reasons if stored else (), placeholders=request.placeholders)
        messages, tool = list(map(dict, shortened)), dict(fetch_tool(request.format))
    reply = schemas.Plan(
        plan_id=stored.id if stored else None,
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
