"""Three servers on one PostgreSQL, with a `kill -9` and a database crash: `python -m tests.benchmarks.fleet`."""

import argparse
import sys

from tests.support.fleet import ordeal
from tests.support.postgres import postgres_cluster
from tests.support.servers import ON_REAL_MODELS, ON_TOY_MODELS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=8, help="two clients write for each")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--pause", type=float, default=2, help="a client's wait between messages, in seconds")
    parser.add_argument("--toy", action="store_true", help="use the tests' models, which leave the time to the store")
    options = vars(parser.parse_args())
    program = ON_TOY_MODELS if options.pop("toy") else ON_REAL_MODELS
    with postgres_cluster(durable=True) as cluster:
        outcome = ordeal(cluster, program=program, **options)
    print(f"{outcome.acknowledged:,} messages acknowledged, {outcome.resent:,} requests sent again")
    print(f"{outcome.deletions:,} deletions, each checked on every living server")
    print(*(f"{count} {fault}" for fault, count in outcome.faults.items()), sep="\n")
    return int(bool(+outcome.faults))


if __name__ == "__main__":
    sys.exit(main())
