"""`/context`: what applies to this task, now."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from steadfact_core.domain.folding.state import State
from steadfact_core.ledger.folds import Fold
from steadfact_core.recall.budget import Claim
from steadfact_core.recall.following import message_index
from steadfact_core.recall.history import Quote, quotes
from steadfact_core.recall.memories import memory_index
from steadfact_core.recall.messages import MessageIndex
from steadfact_core.recall.quoting import Quoting
from steadfact_core.recall.task import Task
from steadfact_core.schemas.replies import Context
from steadfact_core.schemas.requests import AskContext
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.cleaning import clean, utc
from steadfact_core.usecases.recalling import live
from steadfact_core.usecases.recalling.draft import Draft
from steadfact_core.usecases.recalling.notices import about_open_periods, notices
from steadfact_core.usecases.recalling.owners import Memories, filter_of, indexed, of_others
from steadfact_core.usecases.recalling.placing import place
from steadfact_core.usecases.recalling.searching import QUERY_CHARS

_MEMORIES_WEIGHED = 100


def context(call: Call, request: AskContext) -> Context:
    encoder = call.service.models.encoder
    task = Task.read(clean(request.query), encoder, QUERY_CHARS)
    past = None if request.at_revision is None else call.service.ledger.replay(call.owner, request.at_revision)
    now = utc(request.chat_time) or (past[1] if past else call.now)
    where = filter_of(request.filter, request.agent_id)
    others = of_others(call, request.also, where, now)
    with call.open() as ledger:
        state = past[0] if past else ledger.state
        if past:  # what waits to be screened now is not to be seen through the past
            state.unscreened |= ledger.state.unscreened
            state.unscreened_memories |= ledger.state.unscreened_memories
        where = replace(where, left_out=frozenset(state.unscreened.values()))
        index = memory_index(Fold(state, None), encoder) if past else indexed(call, ledger.fold)
        own = Memories(None, index, replace(where, before_position=state.next_position) if past else where, now)
        task = task.after(live.last_turns(state, request))
        return _answer(request, task, state, message_index(ledger.fold), [own, *others], now)


def _answer(
    request: AskContext, task: Task, state: State, messages: MessageIndex, owners: list[Memories], now: datetime
) -> Context:
    own, include, draft = owners[0], request.include, Draft()
    needed = [each.index.needed(task, each.admits, _MEMORIES_WEIGHED) for each in owners]
    quoted = []
    if "history" in include and not own.where.kind:
        quoted = quotes(task, needed[0], Quoting.of(task, needed[0], state, own.index, messages, now), own.where)
    lent = _lent(quoted)
    placed = [
        each
        for memories, needs in zip(owners, needed, strict=True)
        for each in place(memories, needs, lent, request, task.query)
    ]
    fresh = []
    if "items" in include:
        fresh = live.pending(state, request, task, own.where) + live.instructions(state, request, task, own.where, now)

    if "notices" in include:
        concerned = {each.hit.id for each in placed if each.part == "items"}
        for notice in notices(state, own.index.prominent.with_held_versions.values(), request, concerned, now):
            draft.offer_notice(notice)
        for notice in about_open_periods(fresh, now):
            draft.offer_notice(notice)
    for hit in fresh:
        draft.offer_hit("items", hit, 1.0, Claim.BINDING)
    for each in placed:
        draft.offer_hit(*each)
    shown = {each.hit.id for each in placed} | {each for hit in fresh for each in (hit.id, *hit.message_ids)}
    for quote in _unrepeated(quoted, shown):
        draft.offer_quote(quote)

    fitted = draft.fit(request.max_chars)
    return Context(
        items=fitted.hits["items"],
        standing=fitted.hits["standing"],
        notices=fitted.notices,
        profile=fitted.hits["profile"],
        history=fitted.hits["history"],
        prompt=fitted.prompt,
        unrefined=len(state.unjudged.union(state.unscreened)),
        revision=state.revision,
    )


def _lent(quoted: Sequence[Quote]) -> dict[str, float]:
    """The words around a statement may match a task that the statement does not, so a quote's worth is its memory's."""
    lent: dict[str, float] = {}
    for quote in quoted:
        for passage, share in quote.passages:
            lent |= {memory.id: max(quote.worth * share, lent.get(memory.id, 0.0)) for memory in passage.stated}
    return lent


def _unrepeated(quoted: Sequence[Quote], shown: Collection[str]) -> Iterator[Quote]:
    """Less what another part holds, and less all but the best of several that say the same."""
    said: set[tuple[str, str]] = set()
    for quote in quoted:
        message = quote.message
        news = [
            (passage, share)
            for passage, share in quote.passages
            if not (passage.adds_nothing and all(memory.id in shown for memory in passage.stated))
        ]
        if news and message.id not in shown and (key := (quote.in_reply_to or "", message.content)) not in said:
            said.add(key)
            yield replace(quote, worth=quote.worth * news[0][1], passages=[(p, s / news[0][1]) for p, s in news])
