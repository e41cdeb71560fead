"""Finds the exchanges in a provider's message list. One model turn, with all its parallel calls, is one exchange."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from steadfact_judge.planner.exchange import BadHistory, Exchange, Plan, as_text, check_count
from steadfact_judge.planner.formats import DIALECTS, Dialect, Format, Message, Parts
from steadfact_judge.planner.history import Entry
from steadfact_judge.planner.thinking import Request, Thinking

FETCH_TOOL = "fetch_archived_exchange"


def fetch_tool(format: Format) -> Message:
    """The definition of the tool that placeholders point to, ready for the provider's list of tools."""
    schema = {
        "type": "object",
        "properties": {"exchange_id": {"type": "string", "description": "The id that the placeholder gives."}},
        "required": ["exchange_id"],
        "additionalProperties": False,
    }
    description = "Read an earlier tool result that was archived to save space. The tool is not run again."
    return _dialect(format).tool(FETCH_TOOL, description, schema)


def placeholder(exchange_id: str) -> str:
    # It names no plan, so that it reads the same after each replanning and the prompt cache holds.
    return f"[Archived. To read it, call {FETCH_TOOL} with exchange_id {as_text([exchange_id])[1:-1]}.]"


@dataclass(frozen=True)
class Turn:
    id: str
    """The id of its first call."""
    span: range
    waiting: bool
    anchored: bool
    """Its messages cannot be removed, though its results can give way to placeholders."""


class Transcript:
    def __init__(self, messages: Sequence[Message], format: Format, key: str = "") -> None:
        self._messages = messages
        self._thinking = Thinking(key)
        self._dialect = _dialect(format)
        self._parts = [self._read(at) for at in range(len(messages))]
        self._turns = list(self._find_turns())
        check_count(len(self._turns))

    @property
    def task(self) -> str:
        """What the user said, and the model's latest words."""
        latest = next((parts.text for parts in reversed(self._parts) if parts.role == "assistant" and parts.text), "")
        return "\n".join([*(parts.text for parts in self._parts if parts.role == "user" and parts.text), latest])

    def entries(self) -> list[Entry[Message]]:
        entries = list(map(self._entry, self._messages, self._parts))
        for turn in self._turns:
            hollow = self._is_hollow(turn)
            for at in turn.span:
                entries[at] = replace(entries[at], exchange_id=turn.id, is_placeholder=hollow)
        return entries

    def weigh(
        self, keep_last: int, pinned: Collection[str], costs: Mapping[str, float] | None, *, placeholders: bool
    ) -> tuple[list[Exchange], float]:
        """The exchanges, each costing what archiving it would save; and the cost of what would be left behind."""
        answered = [turn for turn in self._turns if not turn.waiting]
        exchanges, left_behind = [], 0.0
        for age, turn in zip(range(len(answered), 0, -1), answered, strict=True):
            if costs is not None and turn.id not in costs:
                raise BadHistory(f"costs has no entry for the exchange at messages[{turn.span.start}]")
            size = _size(self._messages[turn.span.start : turn.span.stop])
            cost = size if costs is None else costs[turn.id]
            remains = min(size, _size(self._remains(turn, placeholders=placeholders)))
            stub = remains if costs is None else cost * remains / size
            left_behind += stub
            if not self._is_hollow(turn):  # else it is archived already
                stays = age <= keep_last or turn.id in pinned or remains == size
                exchanges.append(Exchange(turn.id, *self._readable(turn), pinned=stays, cost=max(0, cost - stub)))
        return exchanges, left_behind

    def bindings(self, previous: Plan, *, placeholders: bool) -> tuple[str, ...]:
        """Of what the model has seen: what the previous plan left, and whatever was added to it."""
        left = self._without(previous.reasons, placeholders=placeholders)
        return self._thinking.as_seen(left, previous.bindings).bindings

    def shortened(self, archived: Collection[str], bindings: Sequence[str], *, placeholders: bool) -> Request:
        return self._thinking.sendable(self._without(archived, placeholders=placeholders), bindings)

    def whole(self) -> Request:
        return self._thinking.as_seen(self._messages, ())

    def _entry(self, message: Message, parts: Parts) -> Entry[Message]:
        gist = self._thinking.gist(message) if parts.role == "assistant" else ""
        return Entry(message, parts.role, is_result=bool(parts.results), thinks=parts.thinks, gist=gist)

    def _without(self, archived: Collection[str], *, placeholders: bool) -> list[Message]:
        kept: list[Message] = []
        position = 0
        for turn in self._turns:
            if turn.id in archived and not turn.waiting:
                kept += [*self._messages[position : turn.span.start], *self._remains(turn, placeholders=placeholders)]
                position = turn.span.stop
        return [*kept, *self._messages[position:]]

    def _remains(self, turn: Turn, *, placeholders: bool) -> list[Message]:
        if not (placeholders or turn.anchored):
            return []
        note = placeholder(turn.id)
        return [
            self._dialect.hollow(self._messages[at], note) if self._parts[at].results else self._messages[at]
            for at in turn.span
        ]

    def _is_hollow(self, turn: Turn) -> bool:
        note = placeholder(turn.id)
        return any(text.removeprefix("Error: ") == note for at in turn.span for _, text in self._parts[at].results)

    def _readable(self, turn: Turn) -> tuple[str, str]:
        """Without call ids and signatures, which differ every time and would pass for information."""
        parts = self._parts[turn.span.start : turn.span.stop]
        return (
            "\n".join(text for part in parts for _, text in part.calls),
            "\n".join(text for part in parts for _, text in part.results),
        )

    def _read(self, at: int) -> Parts:
        try:
            parts = self._dialect.read(self._messages[at])
        except KeyError as missing:
            raise BadHistory(f"messages[{at}] lacks {missing}, which this format requires") from None
        except (TypeError, AttributeError):
            raise BadHistory(f"messages[{at}] is not a message of this format") from None
        if not all(
            isinstance(id, str) and id for id in (parts.role, *(id for id, _ in (*parts.calls, *parts.results)))
        ):
            raise BadHistory(f"messages[{at}]: a role or a call's id must be text that is not empty")
        if parts.role == "tool" and not parts.results:
            raise BadHistory(f"messages[{at}] is not a message of this format")
        return parts

    def _find_turns(self) -> Iterator[Turn]:
        seen: set[str] = set()
        unanswered: dict[str, int] = {}
        start, last_stop, first_id = 0, -1, ""
        for at, parts in enumerate(self._parts):
            for id, _ in parts.calls:
                if id in seen:
                    raise BadHistory(f"messages[{at}] has a duplicate call id")
                first_id = first_id or id
                seen.add(id)
                unanswered[id] = at
            for id, _ in parts.results:
                if unanswered.pop(id, None) is None:
                    raise BadHistory(f"messages[{at}] has a duplicate result, or one without its call")
            if first_id and not unanswered:
                yield self._turn(first_id, range(start, at + 1), opens_run=start != last_stop)
                start, last_stop, first_id = at + 1, at + 1, ""
            elif not first_id and not parts.leads:
                start = at + 1
        if unanswered:
            self._check_waiting(min(unanswered.values()))
            yield Turn(first_id, range(start, len(self._parts)), waiting=True, anchored=True)

    def _turn(self, id: str, span: range, *, opens_run: bool) -> Turn:
        parts = self._parts[span.start : span.stop]
        foreign = any(part.stays or not (part.leads or part.results) for part in parts)
        # A model may think only once for a run of calls, and providers refuse a run that has lost that thinking.
        turn = Turn(id, span, waiting=False, anchored=foreign or (opens_run and any(part.thinks for part in parts)))
        return replace(turn, anchored=True) if self._is_hollow(turn) else turn  # it stays as it was last sent

    def _check_waiting(self, call_at: int) -> None:
        """A call may wait only at the end: after it come the rest of its turn and then results, nothing else."""
        rest = dropwhile(lambda parts: parts.leads, self._parts[call_at:])
        if not all(parts.results for parts in rest):
            raise BadHistory(f"messages[{call_at}] has a call whose result is missing")


def _dialect(format: Format) -> Dialect:
    if format not in DIALECTS:
        raise BadHistory(f"format must be one of {', '.join(DIALECTS)}")
    return DIALECTS[format]


def _size(messages: Sequence[Message]) -> int:
    return sum(len(as_text(message)) for message in messages)
