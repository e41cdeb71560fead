"""What holds once a schedule has settled."""

from collections import Counter
from datetime import timedelta
from typing import get_args

from steadfact_core.backends import Listing
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Said
from steadfact_core.ledger.folds import Fold
from steadfact_core.ledger.snapshots import unpack
from steadfact_core.recall.following import FollowingIndex
from tests.promises.simulation.model import WORD, Fate
from tests.support.fakes import WordEncoder


def check(world, *, any_failed):
    commits = list(world.containers[0].service.ledger.commits.read(world.owner, after=0))
    fresh = Fold(State(), FollowingIndex(WordEncoder(), State(), None))
    fresh.apply(commits)
    all_work_has_ended(world)
    assert not fresh.state.unjudged, "a message was never judged"
    _nothing_happened_twice(commits, fresh.state)
    _nothing_is_lost(world.model, fresh.state)
    world.assert_nowhere(_deleted(world.model, fresh.state, any_failed))
    world.assert_nowhere(world.model.forbidden())
    _every_copy_equals(fresh, world)


def all_has_expired_but(world, memories):
    state = world.witness()
    all_work_has_ended(world)
    assert not state.messages, "a message has outstayed the policy"
    assert state.memories == memories, "a memory has outstayed the policy, or gone with its message"
    remembered = set(WORD.findall(str(memories)))
    # A plan has a lifetime of its own, and a relabelled memory's earlier commits hold the labels that it had.
    world.assert_nowhere(world.model.words.keys() - remembered - world.planned - world.noted)


def all_work_has_ended(world):
    assert not world.witness().has_work, "work is left, and nobody will come for it"
    assert not list(world.backend.log.marks(world.clock.now() + timedelta(days=1))), "a sweeper's mark is left"


def listings_of(world):
    return {name: entry for name in get_args(Listing) if (entry := world.backend.directory.get(name, world.owner.key))}


def nobody_is_missing_from_a_listing(world):
    state, listed = world.witness(), listings_of(world)
    if state.messages or state.memories:
        assert "users" in listed, "a user is not listed"
        assert listed["users"].user_id == "kim", "a user is listed without their id"
    assert "held" in listed or not any(each.held for each in state.memories.values()), "a review is not listed"
    assert "failed" in listed or not any(each.error for each in state.ended_tasks.values()), "a failure is not listed"


def _nothing_happened_twice(commits, state):
    assert [commit.number for commit in commits] == list(range(1, len(commits) + 1))
    stored = Counter(event.message.id for commit in commits for event in commit.events if isinstance(event, Said))
    assert stored == Counter(list(state.messages)), "a message is stored twice, or though it was deleted"
    for decisions in state.decisions.values():
        assert len({each.start for each in decisions}) == len(decisions), "a statement was decided twice"
    for memory in state.memories.values():
        assert sum(version.status == "active" for version in memory.versions) <= 1, "two versions are active"


def _nothing_is_lost(model, state):
    assert state.messages.keys() <= model.messages.keys(), "a deleted message is back"
    versions = [version for memory in state.memories.values() for version in memory.versions]
    for text, word in model.fated(Fate.KEPT).items():
        stating = [version for version in versions if text in version.text]
        if not word.carriers:
            assert len(stating) == (not _was_refused(word, state)), f"{text} is in {len(stating)} versions"
        sources = [source for version in stating for source in version.sources]
        sources += [each.source for each in state.instructions.values() if text in each.text]
        for message_id, role in word.carriers.items():
            assert message_id in state.messages, f"message {message_id} is lost"
            assert text in state.messages[message_id].content, f"message {message_id} has lost {text}"
            count = sum(source.message_id == message_id for source in sources)
            assert count == (role == "user"), f"{text} of {message_id} is remembered {count} times"


def _deleted(model, state, any_failed):
    # Without the judge, only the same words are recognised, and a request to forget names a subject.
    asked = [text for text, word in model.fated(Fate.ASKED).items() if word.asked_in in state.messages]
    refused = [text for text, word in model.words.items() if _was_refused(word, state)]
    return {*model.fated(Fate.GONE), *refused, *(() if any_failed else asked)}


def _was_refused(word, state):
    task = next((task for task in state.ended_tasks.values() if task.revision == word.draft), None)
    return bool(task) and (task.status == "failed" or task.ruling.decision.outcome == "refused")


def _every_copy_equals(fresh, world):
    newcomers = [world.service(world.backend, indexes=indexes) for indexes in (False, True)]
    for service in (*(container.service for container in world.containers), *newcomers):
        with service.ledger.open(world.owner) as ledger:
            assert ledger.state == fresh.state, "a cache or a snapshot differs from a fresh fold"
            assert list(ledger.state.messages) == list(fresh.state.messages)
            assert not ledger.fold.follower or ledger.fold.follower.to_bytes() == fresh.follower.to_bytes(), (
                "an index differs"
            )
    for key in world.backend.blobs.keys("snapshots/"):
        revision = unpack(world.backend.blobs.get(key))[0].revision
        assert revision >= fresh.state.last_deletion, "a snapshot from before a deletion is left"
