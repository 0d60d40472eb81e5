"""Timing in seconds of CPU, which a busy machine disturbs less than the clock."""

import time
from collections.abc import Callable
from typing import Any


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The time that some work took, and its result."""
    started = time.process_time()
    result = work()
    return time.process_time() - started, result
