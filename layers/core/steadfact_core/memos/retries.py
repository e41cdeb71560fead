"""Tells a client's retry, which is stored once, from a user who says the same again. The wire has no key for it.

In doubt it is a repeat: a message stored twice makes no second memory, while one that is dropped is lost.
"""

import re
from collections.abc import Sequence
from hashlib import blake2b
from secrets import token_hex

from msgspec.structs import replace

from steadfact_core.domain.records.messages import Message
from steadfact_core.memos import requests
from steadfact_core.schemas.requests import AddMessages
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.cleaning import clean, labels, stored_calls

_TO_THE_SECOND = re.compile(r":\d\d:\d\d|\d{10}")
_LAST_RETRY_SECONDS = 100
_RETRY_SECONDS = ((0, 1), (4.5, 6.5), (28.5, 32), (57.5, 62))
"""At once after an error; or after a timeout, of 5 seconds in the plugin, 29 in API Gateway and 30 in the SDK."""
_PROMPT_BYTES = 15
"""People do send "next" or "继续" again and again, as fast as they can."""


def new_id(message: requests.Message) -> str:
    """It ends in a digest of the time as written, since a time that is still to come is not stored."""
    return f"msg_{token_hex(8)}{_stamp(message)}"


def with_earlier_ids(call: Call, given: Sequence[requests.Message], request: AddMessages) -> AddMessages:
    """A retry gets the ids of its first try, which make it a resend."""
    with call.open() as ledger:
        last_ids = ledger.state.conversations.get(request.conversation_id, [])[-len(given) :]
        last = [ledger.state.message(each) for each in last_ids]
    if len(last) < len(given) or last[-1].labels != labels(request) or not all(map(_is_same, given, last)):
        return request
    if not _is_a_retry(given, (call.now - last[0].recorded_at).total_seconds()):
        return request
    resent = [each.model_copy(update={"id": first.id}) for each, first in zip(request.messages, last, strict=True)]
    return request.model_copy(update={"messages": resent})


def _is_a_retry(given: Sequence[requests.Message], seconds_later: float) -> bool:
    """Of messages that are the same as the last ones of their conversation."""
    # Nobody repeats a whole exchange, or says a thing twice in the same second.
    if len(given) > 1 or _TO_THE_SECOND.search(str(given[0].written_time)):
        return seconds_later < _LAST_RETRY_SECONDS
    is_on_time = any(first <= abs(seconds_later) <= last for first, last in _RETRY_SECONDS)
    return is_on_time and len(given[0].text.encode()) > _PROMPT_BYTES


def _is_same(given: requests.Message, stored: Message) -> bool:
    tool_calls = stored_calls(given.tool_calls)
    # The policy may have taken words out since the first try. With none left, there is no telling.
    is_resent = stored.has_words and replace(stored, content=clean(given.text)).resends(stored)
    return (
        stored.id.endswith(_stamp(given))
        and (is_resent or clean(given.text) == stored.content)
        and (given.role, given.name) == (stored.role, stored.name)
        and (given.tool_call_id, tool_calls) == (stored.tool_call_id, stored.tool_calls)
    )


def _stamp(message: requests.Message) -> str:
    return blake2b(repr(message.written_time).encode(), digest_size=4).hexdigest()
