"""What must be so afterwards. Each statement has a word of its own, and the model follows the fate of each word.

It learns of a request at the moment when its commit lands, whether or not the caller hears of that.
"""

import re
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from steadfact_core.domain.remembering.instructions import UNSCOPED_LIFETIME
from tests.promises.simulation.schedules import SENSITIVE

WORD = re.compile(r"zq\d{3}x")


class Fate(Enum):
    KEPT = auto()
    GONE = auto()
    ASKED = auto()
    """Gone, once the message that asked to forget it has been judged."""
    EITHER = auto()
    """A race or a partial deletion has left both outcomes right."""


@dataclass
class Word:
    subject: str
    last_said: datetime
    fate: Fate = Fate.KEPT
    carriers: dict[str, str] = field(default_factory=dict)
    """The role of each message that holds it. A user's question only echoes it, as the assistant does."""
    asked_in: str | None = None
    draft: int | None = None
    """The commit that accepted it as a memory's draft."""
    is_one_off: bool = False
    is_old: bool = False
    """Whether a message that holds it was too old to retain when it arrived."""
    is_hushed: bool = False
    """Whether it was in a memory when it was asked to go, so that a reply to the request must not bring it back."""


class Model:
    def __init__(self):
        self.subjects = {}
        """Of every word that was made, landed or not."""
        self.words = {}
        self.messages = {}
        """The conversation of each message that may be stored."""
        self.removed = set()
        self.erasures = 0
        self.policy = {}
        self.confided = set()
        """The words that were first sent when the policy already forbade them."""
        self._deleted_until = {}

    def new_word(self, subject):
        self.subjects[text := f"zq{len(self.subjects):03}x"] = subject
        return text

    def fated(self, fate):
        return {text: word for text, word in self.words.items() if self._fate(word) is fate}

    def forbidden(self):
        """Less those whose statement was deleted unread, which may have left an echo that tells no category."""
        is_restricted = bool(self.policy.get("never_store"))
        stated = (text for text, word in self.words.items() if word.fate is Fate.KEPT and not self._may_expire(word))
        return {text for text in stated if is_restricted and self.subjects[text] == SENSITIVE}

    def _fate(self, word):
        is_forbidden = word.subject == SENSITIVE and self.policy.get("never_store")
        return Fate.EITHER if self._may_expire(word) or (is_forbidden and word.fate is not Fate.GONE) else word.fate

    def _may_expire(self, word):
        """An expired message bars nothing, so a resend may bring it back for a moment."""
        return word.is_old and "retain_messages" in self.policy

    def said(self, message, conversation, *, is_old):
        if message.id in self.messages or message.id in self.removed:
            return
        self.messages[message.id] = conversation
        for text in WORD.findall(message.content):
            word = self.stated(text, message.chat_time, message.chat_time)
            word.carriers[message.id] = "assistant" if message.content.endswith("?") else message.role
            word.is_old |= is_old
            word.is_one_off |= f"once my {word.subject} is {text}" in message.content

    def stated(self, text, earliest, latest):
        word = self.words.setdefault(text, Word(self.subjects[text], latest))
        word.last_said = max(word.last_said, latest)
        until = self._deleted_until.get(word.subject)
        if word.fate is not Fate.KEPT or (until and earliest <= until):
            word.fate = Fate.EITHER
        return word

    def sent_again(self, texts):
        """Even a send that never lands may leave a blob behind."""
        for text in self.words.keys() & texts:
            if self.words[text].fate is not Fate.KEPT:
                self.words[text].fate = Fate.EITHER

    def memory_deleted(self, state, memory_id, at):
        named = words_of(state.memories[memory_id].versions)
        others = words_of(v for memory in state.memories.values() if memory.id != memory_id for v in memory.versions)
        for text, word in self._reached(self.subjects[min(named)], at):
            word.fate = Fate.GONE if text in named - others and word.last_said <= at else Fate.EITHER

    def outlived_forgotten(self, state, conversation, at):
        """With no message left to name, a memory is deleted as a fact, and takes queued paraphrases with it."""
        for version in (version for memory in state.memories.values() for version in memory.versions):
            if any(s.conversation_id == conversation and s.message_id not in state.messages for s in version.sources):
                for _, word in self._reached(self.subjects[min(words_of([version]))], at):
                    word.fate = Fate.EITHER

    def taken_back(self, text, message):
        if (word := self.words.get(text)) and word.fate is Fate.KEPT:
            word.fate, word.asked_in = Fate.ASKED, message.id

    def asked_to_forget(self, state, message, subject):
        remembered = words_of(version for memory in state.memories.values() for version in memory.versions)
        for text, word in self._reached(subject, message.chat_time):
            word.is_hushed = word.fate is Fate.KEPT and text in remembered
            has_lapsed = word.is_one_off and word.last_said + UNSCOPED_LIFETIME <= message.chat_time
            word.fate = Fate.ASKED if word.last_said <= message.chat_time and not has_lapsed else Fate.EITHER
            word.asked_in = message.id

    def messages_forgotten(self, state, ids):
        versions = (version for memory in state.memories.values() for version in memory.versions)
        remembered = words_of(versions)
        for text, word in self.words.items():
            if word.fate in (Fate.KEPT, Fate.ASKED) and not ids.isdisjoint(word.carriers):
                roles_left = {role for message_id, role in word.carriers.items() if message_id not in ids}
                # The assistant's echoes go with a memory, and stay when there was none.
                is_gone = not roles_left or (roles_left == {"assistant"} and text in remembered)
                word.fate = Fate.GONE if is_gone else Fate.EITHER
        self.removed |= ids
        self.messages = {each: where for each, where in self.messages.items() if each not in ids}

    def erased(self):
        self.erasures += 1
        self.messages, self.removed = {}, set()
        for word in self.words.values():
            word.fate, word.carriers = Fate.GONE, {}

    def _reached(self, subject, at):
        self._deleted_until[subject] = max(at, self._deleted_until.get(subject, at))
        living = (Fate.KEPT, Fate.ASKED)
        return [(text, word) for text, word in self.words.items() if word.subject == subject and word.fate in living]


def words_of(versions):
    return {text for version in versions for text in WORD.findall(version.text)}
