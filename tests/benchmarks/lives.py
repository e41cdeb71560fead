"""`python -m tests.benchmarks.lives [--part tuning] [--misses] [--every N]`: the model card's figures.

It is `steadfact evaluate`, with the embedded judge whatever the environment says.
"""

import sys

from steadfact.cli import app

if __name__ == "__main__":
    app(["evaluate", "--judge", "embedded", *sys.argv[1:]])
