"""Replies that can only be about what is forgotten, whatever words they use for it.

"I won't mention your autoimmune condition" shares no word with "I have lupus", and the encoder finds such a pair no
more alike than two unrelated sentences. So these replies are known by what they answer.
"""

from collections.abc import Collection

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.messages import Message, Source
from steadfact_core.text.commands import commands
from steadfact_core.text.words import words

_LONGEST_REMARK = 200


def retracted_turns(state: State, request: Source, stating: Collection[str]) -> set[str]:
    """The request, and with "forget what I just said" also the messages that stated what goes."""
    text = state.messages[request.message_id].content if request.message_id in state.messages else ""
    takes_back = any(command.means_the_last_turn for command in commands(text, within=request.span))
    return {request.message_id, *(stating if takes_back else ())}


def is_a_remark(reply: Message, answered: Message) -> bool:
    """`answered` is the user's turn, less the words that go. A long reply has gone on to some task."""
    return reply.role == "assistant" and len(reply.content) <= _LONGEST_REMARK and not words(answered.content)
