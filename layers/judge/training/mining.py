"""Finds the pairs that the judge will meet, by playing histories through the real pipeline.

The labels stand in for the reader and the judge, so the ledger fills as it should, while retrieval and wording are the
product's own. Every pair that the pipeline asks about becomes an example.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from difflib import SequenceMatcher
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, get_args

from steadfact.local.runtime import local_settings
from steadfact.local.stores import folder_store
from steadfact_core.domain.owners import Owner
from steadfact_core.models import Models
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.deciding import Decider
from steadfact_core.refinement.statements import read_turns
from steadfact_core.refinement.turns import turns_of
from steadfact_core.schemas.requests import AddMessages, NewMessage
from steadfact_core.service import Service
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.remembering.adding import add_messages
from steadfact_judge import Category, Fact, Gate, Kind, Reading, Relation, Statement, Turn
from steadfact_judge.embedded.inputs import pair
from steadfact_judge.judge import occasion_of
from training.histories import History, Mark, Message

_FALSE_ALARMS = 0.3
"""The share of other statements that are taken for changes, and so are compared with more memories."""


class Marked(NamedTuple):
    message: Message
    mark: Mark

    @property
    def text(self) -> str:
        return self.message.text[slice(*self.mark.span)]


class Oracle:
    """A reader and a judge that answer from one history's labels, and note what they were asked."""

    name = "labels"

    def __init__(self, history: History) -> None:
        self.marked = [Marked(each, mark) for each in history.messages for mark in each.marks if mark.is_lasting]
        self.asked: dict[tuple[int, int], tuple[str, str]] = {}
        self._random = Random(history.id)
        self.message = history.messages[0]

    def read(self, turns: Sequence[Any]) -> list[Any]:
        return [list(self._statements(turn)) for turn in turns]

    def relate(self, pairs: Sequence[tuple[str, str]]) -> list[Mapping[Relation, float]]:
        relations = []
        for old, new in pairs:
            places = self._place(old), self._place(new)
            self.asked[places] = pair(old, new)
            relations.append(self.relation(*places) or "compatible")
        return [{name: float(name == relation) for name in get_args(Relation)} for relation in relations]

    def names(self, request: str, memories: Sequence[str]) -> list[float]:
        return [0.0] * len(memories)

    def answer(self, questions: Sequence[str], candidate: Fact, existing: Sequence[Fact]) -> list[float]:
        return [0.0] * len(questions)

    def relation(self, earlier: int, later: int) -> str | None:
        """None where the labels do not say, as when the earlier statement was itself disputed or over."""
        old, new = self.marked[earlier].mark, self.marked[later].mark
        if old.key != new.key and old.key not in new.ends:
            return "compatible"
        between = [each.mark for each in self.marked[earlier + 1 : later]]
        if earlier >= later or any(old.key in each.ends for each in between):
            return None
        if old.key in new.ends:
            return "update" if old.relation != "conflict" else None
        is_disputed = any(each.key == old.key and each.relation == "conflict" for each in (old, *between))
        return None if is_disputed else new.relation

    def _statements(self, turn: Turn) -> Iterator[Statement]:
        if turn.text == self.message.text:
            yield from (self._statement(mark, 0) for mark in self.message.marks if mark.is_lasting)
        elif stored := next((each for each in self.marked if each.text in turn.text), None):
            yield self._statement(stored.mark, turn.text.index(stored.text) - stored.mark.span[0])

    def _statement(self, mark: Mark, shift: int) -> Statement:
        kind = "fact" if mark.letter == "f" else "preference"
        reading = Reading(
            {name: float(name == kind) for name in get_args(Kind)},
            dependent=float("dep" in mark.labels),
            changes=float(bool(mark.ends) or self._random.random() < _FALSE_ALARMS),
            categories={name: float(name in mark.labels) for name in get_args(Category)},
        )
        subject = mark.subject and (mark.subject[0] + shift, mark.subject[1] + shift)
        return Statement((mark.span[0] + shift, mark.span[1] + shift), reading, subject=subject)

    def _place(self, text: str) -> int:
        """A wording ends with its statement's own words, though dates may have been put among them."""

        def likeness(at: int) -> float:
            own = self.marked[at].text
            return 2 if text.endswith(own) else SequenceMatcher(None, own, text[-len(own) - 24 :]).ratio()

        said_at = occasion_of(text).said_at
        return max((at for at, each in enumerate(self.marked) if each.message.said_at == said_at), key=likeness)


def mine(history: History, models: Models) -> list[dict[str, Any]]:
    """Rows as in `data/pairs-*.jsonl`. Related pairs that retrieval missed are among them, marked as `missed`."""
    oracle = Oracle(history)
    models.judge, models.tagger, models.gate = oracle, oracle, Gate(oracle)
    with TemporaryDirectory() as folder, folder_store(Path(folder)) as store:
        _play(history, oracle, Service(store.backend, local_settings(indexes_messages=False), models))
    met = {later for earlier, later in oracle.asked if oracle.relation(earlier, later) not in (None, "compatible")}
    missed = {
        (earlier, later): (oracle.marked[earlier].text, oracle.marked[later].text)
        for later in set(range(len(oracle.marked))) - met
        for earlier in range(later)
        if oracle.relation(earlier, later) not in (None, "compatible")
    }
    rows = []
    for places, (old, new) in (oracle.asked | missed).items():
        if relation := oracle.relation(*places):
            first, second = (oracle.marked[at] for at in places)
            row = {"old": old, "new": new, "relation": relation, "lang": history.language, "missed": places in missed}
            is_akin = first.mark.key.split("/")[0] == second.mark.key.split("/")[0]
            rows.append(row | {"akin": is_akin, "message": _all_of(second)})
    return rows


def _all_of(marked: Marked) -> str | None:
    """The whole message, where it states nothing else: a reader may take more of it than was marked."""
    return marked.message.text if len(marked.message.marks) == 1 and len(marked.message.text) < 240 else None


def _play(history: History, oracle: Oracle, service: Service) -> None:
    now = max(datetime.now(UTC), *(message.said_at for message in history.messages))
    call = Call(service, Owner.of("training", history.id), now, now + timedelta(hours=1))
    for number, conversation in enumerate(filter(None, history.conversations)):
        sent = [
            NewMessage(id=m.id, role=m.role, name=m.name, content=m.text, chat_time=m.said_at) for m in conversation
        ]
        task_id = add_messages(call, AddMessages(conversation_id=str(number), messages=sent)).task_id
        batch = Batch(service, call.owner)
        for oracle.message in (message for message in conversation if message.marks):
            with batch.look() as fold:
                task, turns = fold.state.task(task_id), turns_of(fold.state, [fold.state.message(oracle.message.id)])
            for statement in read_turns(turns, oracle)[0]:
                Decider(batch, task).decide(statement)
            batch.save()
