"""The time that hard SAT questions may take. Easy ones are free, so a large board never runs out."""

import time
from collections.abc import Sequence
from typing import Any

from minesmith.support.errors import LimitError
from minesmith.support.progress import Progress
from minesmith.support.sat import solve


class SatTime:
    """Runs SAT searches, and charges only the undecided ones against a limit in seconds."""

    def __init__(self, seconds: float) -> None:
        self._seconds = self._left = seconds
        self._progress = Progress("proving")

    @property
    def spent(self) -> bool:
        return self._left <= 0

    def attempt(self, solver: Any, assumptions: Sequence[int] = ()) -> bool | None:
        """One short search. Its time counts only if it ends without an answer."""
        started = time.monotonic()
        answer = solve(solver, assumptions, deadline=float("-inf"))
        if answer is None:
            self._left -= time.monotonic() - started
            self._progress.update("a hard SAT question")
        return answer

    def solve(self, solver: Any, assumptions: Sequence[int] = ()) -> bool:
        while (answer := self.attempt(solver, assumptions)) is None:
            if self.spent:
                raise LimitError(f"undecided after {self._seconds:g} s of SAT search (--seconds raises it)")
        return answer
