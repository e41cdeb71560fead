"""What a request to forget would take, with nothing deleted."""

from steadfact_core.domain import policy
from steadfact_core.domain.errors import Unavailable
from steadfact_core.recall.memories import Probe, memory_index
from steadfact_core.recall.relevance import CONCERNS_AT
from steadfact_core.refinement.naming import name_memories
from steadfact_core.schemas import replies
from steadfact_core.text.secrets import redact
from steadfact_core.usecases import views
from steadfact_core.usecases.call import Call
from steadfact_judge import JudgeError


def preview_forgetting(call: Call, query: str) -> replies.Preview:
    """Someone confirms this list, so it also holds what a spoken request would leave in doubt."""
    encoder = call.service.models.encoder
    [probe] = Probe.of([query], encoder)
    with call.open() as ledger:
        index = memory_index(ledger.fold, encoder)
    try:
        named = name_memories(call.service.models.judge, redact(query), index, probe, lambda _: True)
    except JudgeError as error:
        raise Unavailable(f"the judge failed: {error.cause}") from None
    memories = [each.memory for each in named if each.probability >= policy.MAY_NAME_AT] or [
        each.memory for each in named if each.relevance >= CONCERNS_AT
    ]
    stating = dict.fromkeys(each for m in memories for v in m.versions for each in v.message_ids)
    with call.open(latest=False) as ledger:  # a memory keeps the ids of messages that have expired
        message_ids = list(filter(ledger.state.messages.__contains__, stating))
    return replies.Preview(
        memory_ids=[memory.id for memory in memories],
        message_ids=message_ids,
        memories=[views.memory(memory, call.now) for memory in memories],
    )
