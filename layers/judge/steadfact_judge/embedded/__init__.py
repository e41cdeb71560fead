"""The judge and the reader that need no account: one multilingual model, which runs in this process."""

from steadfact_judge.embedded.judge import EmbeddedJudge
from steadfact_judge.embedded.reader import EmbeddedReader

__all__ = ["EmbeddedJudge", "EmbeddedReader"]
