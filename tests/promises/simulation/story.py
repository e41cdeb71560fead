"""One short story, told again for each fault at each point: nothing here is left to chance."""

from dataclasses import replace

from tests.promises.simulation.places import on_sqlite
from tests.promises.simulation.schedules import Fault, Step

# The variants give two facts and their echoes in a blob, long deadlines, and one of the facts to each deletion.
STORY = (Step("say", 1, 49), Step("work", 0, 5), Step("delete_memory", 3, 14), Step("search", 2), Step("sweep", 1))
RIVAL = Step("delete_memory", 1, 5)


def retellings(kind):
    with on_sqlite() as world:
        points = world.run(STORY)
    for at, step in enumerate(STORY):
        # Only an error differs between the end of one call and the start of the next.
        for point in range(0, points[at], 1 if kind == "error" else 2):
            yield (*STORY[:at], replace(step, faults=(Fault(point, kind, RIVAL),)), *STORY[at + 1 :])
