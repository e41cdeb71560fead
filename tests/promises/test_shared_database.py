"""Three servers on one PostgreSQL. `python -m tests.benchmarks.fleet` does the same for longer, on the real models."""

from tests.support.fleet import ordeal
from tests.support.postgres import postgres_cluster
from tests.support.servers import ON_TOY_MODELS


def test_nothing_is_lost_doubled_or_shown_after_deletion_through_kill_9_and_a_database_crash():
    with postgres_cluster() as cluster:
        outcome = ordeal(cluster, program=ON_TOY_MODELS, users=3, seconds=6, pause=0.1)

    assert +outcome.faults == {}
    assert min(outcome.acknowledged, outcome.resent, outcome.deletions) > 0
