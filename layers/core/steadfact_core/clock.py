import time
from datetime import UTC, datetime


class Clock:
    """The service's only source of time, so that a test can bring its own."""

    def now(self) -> datetime:
        return datetime.now(UTC)

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)
