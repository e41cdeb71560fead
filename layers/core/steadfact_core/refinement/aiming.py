"""What a plain command to forget is surely aimed at, among what was said before it."""

from collections.abc import Sequence
from typing import NamedTuple

from steadfact_core.domain import policy
from steadfact_core.domain.records.memories import Instruction, Memory, Version
from steadfact_core.domain.records.messages import Source
from steadfact_core.domain.records.tombstones import Tombstone
from steadfact_core.domain.remembering.admission import Place
from steadfact_core.forgetting.doubts import beyond_doubt, is_of_another_kind, meant_versions
from steadfact_core.recall.memories import Probe, memory_index
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.naming import Named, in_its_setting, meant_memories, name_memories
from steadfact_core.refinement.neighbours import shares_voice
from steadfact_core.refinement.turns import Turn
from steadfact_core.spans import BLANK, Span
from steadfact_core.text.commands import Command, is_drafting
from steadfact_core.text.sentences import sentences

_INSTRUCTIONS_READ = 16
_TURNS_OF_A_DRAFT = 4
_NEAREST_CANDIDATES = 3
_TEXTS_READ_AGAIN = 4
_SHORT_COMMAND_BYTES = 36


class Target(NamedTuple):
    versions: Sequence[Place] = ()
    sentences: Sequence[Source] = ()
    may_name_what_waits: bool = False


class Aim:
    def __init__(self, batch: Batch, turn: Turn) -> None:
        self._models, self._message, self._before = batch.service.models, turn.message, turn.before
        self._audiences = (None, turn.message.labels.agent_id)
        self._named_by: dict[str, list[Named]] = {}
        with batch.look() as fold:
            self._index = memory_index(fold, self._models.encoder)
            self._instructions = [
                each
                for each in fold.state.instructions.values()
                if each.source.said_at <= turn.message.chat_time < each.expires_at
                and each.labels.audience in self._audiences
            ]

    def of(self, command: Command) -> Target:
        if command.may_be_an_edit and not command.is_literal and self._is_drafting(command):
            return Target()
        if command.may_be_a_reproach and any(each.role == "assistant" for each in self._before[-1:]):
            return Target()
        pointed_at = self._pointed_at(command)
        if pointed_at and pointed_at.versions:
            return pointed_at
        named = self._named(command)
        if not pointed_at or named.versions or named.sentences:
            return named
        return Target() if self._may_recall_a_memory(command) else pointed_at

    def candidates(self, request: str) -> tuple[str, ...]:
        """For someone to confirm: those that it may name, or else the nearest."""
        named = self._likeliest(request)
        possible = [each for each in named if each.probability >= policy.MAY_NAME_AT]
        nearest = sorted(named, key=lambda each: -each.relevance)[:_NEAREST_CANDIDATES]
        return tuple(each.memory.id for each in possible or nearest)

    def _is_drafting(self, command: Command) -> bool:
        turns = [each.content for each in self._before[-_TURNS_OF_A_DRAFT:] if each.role in ("user", "assistant")]
        return any(map(is_drafting, (*turns, self._message.without([command.span]).content)))

    def _pointed_at(self, command: Command) -> Target | None:
        """A bare "delete that" is sure only of words that stated one thing."""
        own_words = list(map(self._message.source, command.pointed_at))
        words = self._last_turn() if command.means_the_last_turn else own_words
        is_among_them = Tombstone(cuts={each.message_id: tuple(w.span for w in words) for each in words}).reaches
        memories = filter(self._is_in_reach, self._index.memories.values())
        versions = [Place(m, v) for m in memories for v in self._said_before(m) if any(map(is_among_them, v.sources))]
        stated = len(versions) + sum(is_among_them(each.source) for each in self._instructions)
        # "That" may as well be a statement which has been taken out already.
        said = (self._message, *self._before)
        is_whole = not any(BLANK in each.content for each in said if each.id in {w.message_id for w in words})
        return Target(versions, words) if words and (command.is_literal or (stated == 1 and is_whole)) else None

    def _may_recall_a_memory(self, command: Command) -> bool:
        """In "My debt? Forget I mentioned it", taking out only the question would pass for a deletion."""
        behind = [start for start, end in command.pointed_at if end <= command.span[0]]
        if not behind:
            return False
        named = self._likeliest(self._message.content[behind[0] : command.span[1]])
        return any(each.is_near and each.probability >= policy.NAMES_IN_ITS_WORDS_AT for each in named)

    def _last_turn(self) -> list[Source]:
        """Not after a question, when "that" may as well be the answer."""
        own = [each for each in self._before if (each.role, each.name) == ("user", self._message.name)]
        if not own or own[-1].labels.audience not in self._audiences:
            return []
        spans = sentences(own[-1].content)
        is_answered = self._before[-1].role != "user" and all(own[-1].content[end - 1] in "?？" for _, end in spans)
        return [] if is_answered else list(map(own[-1].source, spans))

    def _named(self, command: Command) -> Target:
        if not command.naming:
            return Target()
        request = self._message.content[slice(*command.naming)]
        likeliest = self._likeliest(request)
        if self._models.is_hosted:  # the lower bars fit the embedded judge's scores; from this one, 0.5 is a doubt
            likeliest = [each for each in likeliest if each.probability >= policy.NAMES_AT]
        named = meant_memories(command, likeliest)
        memories = beyond_doubt(command, named)
        versions = [Place(m, v) for m in memories for v in meant_versions(command, self._said_before(m))]
        instructions = [] if command.is_about_the_past else self._instructions_named(request)
        texts = [version.text for _, version in versions] + [each.text for each in instructions]
        if not self._is_in_earnest(command.naming, command.what, texts):
            return Target()
        may_name_what_waits = not command.is_about_the_past and (bool(memories) or not named)
        return Target(versions, [each.source for each in instructions], may_name_what_waits)

    def _instructions_named(self, request: str) -> list[Instruction]:
        instructions = [each for each in self._instructions if not is_of_another_kind(request, each.text)]
        instructions = instructions[-_INSTRUCTIONS_READ:]
        odds = self._models.judge.names(request, [each.text for each in instructions]) if instructions else []
        return [each for each, probability in zip(instructions, odds, strict=True) if probability >= policy.NAMES_AT]

    def _is_in_earnest(self, naming: Span, what: str, texts: Sequence[str]) -> bool:
        """Only the words around "Delete my salary" can show that it is about a CV, or a joke, or taken back."""
        said = in_its_setting(self._message.content, naming)
        command = self._message.content[slice(*naming)]
        # Without punctuation, a long command may have run on into such words.
        if len(command.encode()) <= _SHORT_COMMAND_BYTES and not any(map(str.isalnum, said.replace(command, "", 1))):
            return True
        of_its_object, *of_memories = self._models.judge.names(said, [what, *texts[:_TEXTS_READ_AGAIN]])
        return policy.is_in_earnest(of_its_object, max(of_memories, default=of_its_object))

    def _likeliest(self, request: str) -> list[Named]:
        if request not in self._named_by:
            [probe] = Probe.of([request], self._models.encoder)
            self._named_by[request] = name_memories(self._models.judge, request, self._index, probe, self._is_in_reach)
        return self._named_by[request]

    def _is_in_reach(self, memory: Memory) -> bool:
        return shares_voice(memory, self._audiences, self._message.name) and bool(self._said_before(memory))

    def _said_before(self, memory: Memory) -> list[Version]:
        return [version for version in memory.versions if version.last_said <= self._message.chat_time]
