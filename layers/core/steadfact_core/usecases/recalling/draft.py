"""All that could go into a prompt, and the part of it that fits."""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

from steadfact_core.recall import prompt
from steadfact_core.recall.budget import Claim, Offer, spend
from steadfact_core.recall.history import Quote
from steadfact_core.recall.messages.passages import excerpt
from steadfact_core.recall.quoting import Passage
from steadfact_core.schemas.replies import Hit, Notice
from steadfact_core.schemas.requests import Part
from steadfact_core.text.prompt_block import block
from steadfact_core.usecases.recalling.hits import message_hit

_GAP = " … "
_ORDER: tuple[Part, ...] = ("notices", "items", "standing", "profile", "history")

Line = tuple[Hit | Notice, str]


class Fitted(NamedTuple):
    notices: list[Notice]
    hits: dict[Part, list[Hit]]
    prompt: str


class Draft:
    """Within a part, lines keep the order in which they were offered."""

    def __init__(self) -> None:
        self._offers: list[Offer] = []
        self._lines: defaultdict[Part, list[tuple[Offer, Callable[[Collection[Offer]], Line]]]] = defaultdict(list)

    def offer_notice(self, notice: Notice) -> None:
        self._offer("notices", (notice, prompt.notice_line(notice)), 1.0, Claim.BINDING)

    def offer_hit(self, part: Part, hit: Hit, worth: float, claim: Claim, label: str | None = None) -> None:
        self._offer(part, (hit, prompt.line(hit, label)), worth, claim)

    def offer_quote(self, quote: Quote) -> None:
        """Its best passage pays for the line, and each further one only for its own words."""
        message = quote.message
        (best, _), *more = quote.passages
        is_outdated = any(passage.is_outdated for passage, _ in quote.passages)
        notes = message.chat_time, message.role, message.name, quote.in_reply_to
        line = prompt.passage_line(excerpt(message.content, best.span), *notes, is_outdated=is_outdated)
        head = Offer(len(line) + 1, quote.worth)
        offers = {head: best}
        for passage, share in more:
            size = len(excerpt(message.content, passage.span)) + len(_GAP) + 1
            offers[Offer(size, quote.worth * share, after=head)] = passage
        self._offers += offers
        self._lines["history"].append((head, lambda taken: _quoted(quote, [offers[o] for o in offers if o in taken])))

    def fit(self, max_chars: int) -> Fitted:
        taken = spend(self._offers, max_chars - prompt.FRAME)
        lines = {part: [word(taken) for offer, word in self._lines[part] if offer in taken] for part in _ORDER}
        return Fitted(
            [each for each, _ in lines["notices"] if isinstance(each, Notice)],
            {part: [each for each, _ in lines[part] if isinstance(each, Hit)] for part in _ORDER},
            block(text for part in _ORDER for _, text in lines[part]),
        )

    def _offer(self, part: Part, line: Line, worth: float, claim: Claim) -> None:
        self._offers.append(offer := Offer(len(line[1]) + 1, worth, claim))
        self._lines[part].append((offer, lambda _: line))


def _quoted(quote: Quote, passages: list[Passage]) -> Line:
    text, last = "", None
    for passage in sorted(passages, key=lambda each: each.number):
        gap = "" if last is None else " " if passage.number == last + 1 else _GAP
        text, last = text + gap + excerpt(quote.message.content, passage.span), passage.number
    hit = message_hit(quote.message, quote.score)
    hit.text, hit.in_reply_to, hit.superseded = text, quote.in_reply_to, any(each.is_outdated for each in passages)
    return hit, prompt.line(hit)
