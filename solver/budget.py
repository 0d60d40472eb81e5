"""The time and memory that one question may take, and the ways in which a method gives up."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from minesmith.support import sat
from minesmith.support.errors import InputError, LimitError
from minesmith.support.progress import Progress

SECONDS = 120.0
MEGABYTES = 2000
_ITEMS_A_TICK = 64
_TOO_WIDE = "the position is too entangled to count in the memory allowed; raise --megabytes"

Item = TypeVar("Item")


class NoLayout(Exception):
    """Raised by a step of counting or searching that finds its constraints contradictory."""


class TooWide(LimitError):
    """The error of a counting method that ran out of room. Another may still succeed."""

    def __init__(self, cause: str = _TOO_WIDE, *place: Any) -> None:
        # Unpickling, as from a worker process, passes the arguments back.
        super().__init__(cause, *place)


class Budget:
    """Limits on one call's time and memory. The clock never chooses a method, so results repeat."""

    def __init__(self, seconds: float | None = SECONDS, megabytes: int = MEGABYTES) -> None:
        if (seconds is not None and not seconds > 0) or megabytes <= 0:
            raise InputError("the limits on time and memory must be positive")
        self.seconds = seconds
        self.deadline = None if seconds is None else time.monotonic() + seconds
        self.bytes = megabytes << 20
        self._progress = Progress("solving")

    def tick(self, state: str) -> None:
        """Report progress, and stop if the time is up."""
        self._progress.update(state)
        if self.deadline is not None and time.monotonic() > self.deadline:
            raise self._out_of_time()

    def ticking(self, items: Iterable[Item], state: str) -> Iterator[Item]:
        """The items, with a tick every so often."""
        items = iter(items)
        while batch := list(islice(items, _ITEMS_A_TICK)):
            self.tick(state)
            yield from batch

    def satisfiable(self, solver: Any, assumptions: Sequence[int] = ()) -> bool:
        """A SAT solver's answer, if it comes in time."""
        self.tick("searching")
        answer = sat.solve(solver, assumptions, self.deadline, lambda: self.tick("searching"))
        if answer is None:
            raise self._out_of_time()
        return answer

    def _out_of_time(self) -> LimitError:
        return LimitError(f"no exact answer within the limit of {self.seconds:g} s; raise --seconds")

    def require(self, size: float) -> None:
        """Refuse to build something of this many bytes if it cannot fit."""
        if size > self.bytes:
            raise TooWide
