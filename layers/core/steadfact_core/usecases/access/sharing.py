"""Whose memories a caller may read beside its user's."""

from collections.abc import Sequence
from dataclasses import replace

from steadfact_core.domain.errors import Forbidden
from steadfact_core.domain.owners import Owner
from steadfact_core.usecases.call import Call


def calls_for(call: Call, also: Sequence[str]) -> list[Call]:
    """The same request for each other owner, who is always of the caller's own project."""
    others = [name for name in dict.fromkeys(also) if name != call.user_id]
    if call.spaces is not None and not call.spaces.issuperset(others):
        raise Forbidden("also may name only the owners in this token's steadfact_spaces claim")
    return [replace(call, owner=Owner.of(call.owner.project, name), user_id=name) for name in others]
