"""Logs and metrics. They hold hashes, ids and counts, and never a user's text."""

import sys
from traceback import extract_tb

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

from steadfact_core.domain.errors import Unavailable

# Standard output is left to whatever program runs the service in its own process.
logger = Logger(service="steadfact", stream=sys.stderr)


def log_failure(event: str, error: BaseException, **fields: str) -> None:
    """An exception's message may quote its input, so only its type and its frames are logged."""
    cause = str(error) if isinstance(error, Unavailable) else type(error).__name__
    frames = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in extract_tb(error.__traceback__)]
    logger.error(event, extra={"cause": cause, "frames": frames, **fields})


def emit_count(name: str, value: int) -> None:
    metrics = EphemeralMetrics(service="steadfact")
    metrics.add_metric(name, MetricUnit.Count, value)
    metrics.flush_metrics()
