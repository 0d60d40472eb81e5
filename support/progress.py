"""Progress and warnings. They go through `logging`; the command line sends them to stderr."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("minesmith")


def warn(cause: str, file: str | None = None, line: int | None = None) -> None:
    """Report input that is odd but whose meaning is plain."""
    place = "".join(f"{part}:" for part in (file, line) if part is not None)
    log.warning("%s", f"{place} warning: {cause}".lstrip())


class Progress:
    """Says how long work is going, at most once an interval. Quick work stays silent."""

    def __init__(self, task: str, interval: float = 2.0) -> None:
        self._task = task
        self._interval = interval
        self._started = self._reported = time.monotonic()

    def update(self, state: str) -> None:
        now = time.monotonic()
        if now - self._reported >= self._interval:
            self._reported = now
            log.info("%s: %s (%.0f s)", self._task, state, now - self._started)


@contextmanager
def quietly() -> Iterator[None]:
    """Silence the progress of a block, which is one step of work that reports for itself."""
    level = log.level
    log.setLevel(logging.WARNING)
    try:
        yield
    finally:
        log.setLevel(level)
