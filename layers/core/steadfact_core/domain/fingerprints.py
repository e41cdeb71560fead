"""Recognises a forgotten statement when it is replayed, without keeping its words."""

import unicodedata
from datetime import datetime
from hashlib import blake2b

from msgspec.structs import replace

from steadfact_core.domain.events import Fingerprints
from steadfact_core.domain.messages import Message, Span
from steadfact_core.text.sentences import clauses, sentences


def essence(text: str) -> str:
    """The text without what varies from one export or keyboard to the next: case, width, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def fingerprint(salt: bytes, text: str) -> bytes:
    return blake2b(essence(text).encode(), key=salt, digest_size=16).digest()


def dated(message: Message) -> str:
    """A whole message is barred only at its own time, so that deleting one "thanks" does not bar the others."""
    return f"{int(message.chat_time.timestamp())} {message.content}"


def is_barred(fingerprints: Fingerprints, text: str, said_at: datetime) -> bool:
    if not essence(text):
        return False
    limits = (digests.get(fingerprint(salt, text)) for salt, digests in fingerprints.items())
    return any(until and said_at <= until for until in limits)


def without_barred(fingerprints: Fingerprints, message: Message) -> Message | None:
    """The message less the forgotten statements that it replays; None when nothing is left."""
    if not fingerprints:
        return message
    if is_barred(fingerprints, dated(message), message.chat_time):
        return None
    content = message.content
    barred = [span for span in parts(content) if is_barred(fingerprints, content[slice(*span)], message.chat_time)]
    rest = message.without(barred)
    if message.tool_calls and is_barred(fingerprints, message.tool_calls, message.chat_time):
        rest = replace(rest, tool_calls=None)
    if rest == message:
        return message
    # It may have lost a sentence first, and been removed whole later.
    return rest if rest.has_words and not is_barred(fingerprints, dated(rest), message.chat_time) else None


def parts(text: str) -> list[Span]:
    """Every span that could have been taken for a statement."""
    return list(dict.fromkeys(span for sentence in sentences(text) for span in (sentence, *clauses(text, sentence))))
