"""Selects by where and when things were said. A memory may have outlived the messages that stated it."""

from datetime import datetime

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.memories import Version
from steadfact_core.forgetting.reach import Selection, every_version


def all_said(state: State, conversation_id: str | None, before: datetime | None) -> Selection:
    """What was said in that conversation and before that time. Either may be left open."""

    def is_within(conversation: str | None, time: datetime) -> bool:
        return conversation_id in (None, conversation) and (before is None or time < before)

    def goes_by_itself(version: Version) -> bool:
        """Any other goes with its messages, if at all."""
        if not version.sources:
            return is_within(None, version.recorded_at)
        has_lost_one = any(source.message_id not in state.messages for source in version.sources)
        is_all_within = all(is_within(source.conversation_id, source.said_at) for source in version.sources)
        return has_lost_one and is_all_within and (bool(version.worded_by) or is_within(None, version.recorded_at))

    messages = state.conversation(conversation_id) if conversation_id else state.messages.values()
    return Selection(
        [place for place in every_version(state.memories.values()) if goes_by_itself(place.version)],
        messages=frozenset(each.id for each in messages if is_within(each.conversation_id, each.chat_time)),
        echoes_among=all_but_the_users_since(state, before) if before else None,
    )


def all_but_the_users_since(state: State, time: datetime) -> frozenset[str]:
    """Where to look for the echoes of what goes for its age. What the user has said again since then is not old."""
    return frozenset(each.id for each in state.messages.values() if each.role != "user" or each.chat_time < time)
