"""Runs the requests of one call side by side, under one time limit that includes their retries.

An SDK's timeouts count each attempt or each read apart, so a slow reply can outlast them all. Here the caller
waits on a clock instead, and a request that it has left behind may not start another attempt.
"""

import logging
import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextvars import ContextVar, copy_context
from typing import TypeVar

from steadfact_judge.judge import JudgeError

PARALLEL_REQUESTS = 8

Reply = TypeVar("Reply")

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


def within(seconds: float, requests: Sequence[Callable[[], Reply]]) -> list[Reply]:
    """Every reply, in order. The first failure is raised at once, and `TimeoutError` when the time is up."""
    context = copy_context()  # with the caller's meter
    context.run(_deadline.set, time.monotonic() + seconds)
    pool = ThreadPoolExecutor(PARALLEL_REQUESTS, "judge")
    try:
        futures = [pool.submit(context.copy().run, request) for request in requests]
        done, unfinished = wait(futures, seconds, FIRST_EXCEPTION)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    replies = [future.result() for future in futures if future in done]
    if unfinished:
        raise TimeoutError
    return replies


def time_left() -> float:
    """The seconds that the running request may still take. It raises if there are none."""
    seconds = _deadline.get() - time.monotonic()
    if seconds <= 0:
        raise JudgeError("TIMEOUT")
    return seconds


def keep_bodies_out_of(*loggers: str) -> None:
    """SDKs log whole bodies at DEBUG. Drop those records for a judge's requests, and leave other callers' alone."""
    for name in loggers:
        logging.getLogger(name).addFilter(_may_log)


def _may_log(record: logging.LogRecord) -> bool:
    return record.levelno > logging.DEBUG or _deadline.get() == math.inf
