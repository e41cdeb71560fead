"""Three short stories, told again for each fault at each point: nothing here is left to chance."""

from dataclasses import replace
from itertools import product

from tests.promises.simulation.places import on_sqlite
from tests.promises.simulation.schedules import Fault, Step

# The variants give two facts and their echoes in a blob, and long deadlines. 14 picks the first fact, and 5 the second.
_SAY, _WORK, _DELETE = Step("say", 1, 49), Step("work", 0, 5), Step("delete_memory", 3, 14)
_EDIT, _RESEND_FIRST_EDIT = Step("edit", 1, 5), Step("resend", 3, 6)

DELETION = (_SAY, _WORK, _DELETE, Step("search", 2), Step("sweep", 1))
QUEUED_REPEAT = (_SAY, _WORK, _EDIT, _EDIT, _RESEND_FIRST_EDIT, Step("repeat", 2, 14), _DELETE, _WORK)
# Something is confided before there is a policy, and something after.
POLICY = (
    *(Step("confide", 1, 11), _WORK, Step("restrict"), Step("retain", 0, 5), Step("sweep", 1), _WORK),
    *(Step("confide", 3, 49), Step("search", 2), _WORK),
)
RIVALS = (Step("delete_memory", 1, 5), Step("work", 1, 5), Step("erase", 1, 5))


def retellings(kind, story=DELETION):
    with on_sqlite() as world:
        points = world.run(story)
    for at, step in enumerate(story):
        # Only an error differs between the end of one call and the start of the next.
        places = range(0, points[at], 1 if kind == "error" else 2)
        for point, rival in product(places, RIVALS if kind == "interleave" else [None]):
            yield (*story[:at], replace(step, faults=(Fault(point, kind, rival),)), *story[at + 1 :])
