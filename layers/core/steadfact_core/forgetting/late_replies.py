"""An assistant that still has the conversation before it says "Done, I no longer remember that you have lupus."

That arrives when the words are gone, so a spoken deletion leaves two bytes of a digest for each of its telling words.
"""

from collections.abc import Collection, Iterable, Iterator
from datetime import timedelta
from hashlib import blake2b

from msgspec.structs import replace

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.messages import Message
from steadfact_core.forgetting.gists import Gists, Nearness
from steadfact_core.forgetting.remarks import is_a_remark
from steadfact_core.text.words import Word, words

_HUSHED_FOR = timedelta(days=1)
_HINT_BYTES = 2


def hints(request_id: str, terms: Iterable[str]) -> frozenset[bytes]:
    return frozenset(_hint(request_id, term) for term in terms)


def hushed(state: State, reply: Message, sent_with_it: Collection[Message]) -> Message:
    """The reply less what its conversation asked to forget in the last day, unless the user has said that anew."""
    # What `never_store` took out is looked for when the reply is screened, which must see it whole.
    for request in hinting(state, reply):
        if any(made.kind == "forget" for made in state.decisions.get(request.id, ())) or not state.never_store:
            reply = _without_hinted(state, request, reply, sent_with_it)
    return reply


def hinting(state: State, later: Message) -> Iterator[Message]:
    """The messages whose hints still hold for a later one."""
    hinted = filter(state.hints.__contains__, state.conversations.get(later.conversation_id, ()) if state.hints else ())
    return (each for each in map(state.message, hinted) if later.recorded_at - each.recorded_at < _HUSHED_FOR)


def hinted_words(state: State, request_id: str, text: str) -> list[Word]:
    return [word for word in words(text) if _hint(request_id, word.term) in state.hints[request_id]]


def _without_hinted(state: State, request: Message, reply: Message, sent_with_it: Collection[Message]) -> Message:
    text = f"{reply.content}\n{reply.tool_calls or ''}"
    hinted = {word.term: word for word in hinted_words(state, request.id, text)}
    if not (hinted or is_a_remark(reply, request)):
        return reply
    conversation = (*state.conversation(request.conversation_id), *sent_with_it)
    since = [each for each in conversation if each.position > request.position and each.content]
    anew = [each.content for each in since if each.role == "user"]
    remembered = [version.text for memory in state.memories.values() for version in memory.versions]
    gists = Gists((text[word.start : word.end] for word in hinted.values()), kept=[*anew, *remembered])
    if reply.tool_calls and gists.cuts(reply.tool_calls, Nearness.REPLY):
        reply = replace(reply, tool_calls=None)
    is_the_answer = is_a_remark(reply, request) and all(each.role == "tool" for each in since)
    remarks = gists.cuts_of_remark(reply.content) if is_the_answer else []
    return reply.without([*gists.cuts(reply.content, Nearness.REPLY), *remarks])


def _hint(request_id: str, term: str) -> bytes:
    return blake2b(f"{request_id} {term}".encode(errors="replace"), digest_size=_HINT_BYTES).digest()
