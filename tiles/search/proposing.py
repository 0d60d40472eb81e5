"""The CEGAR loop that searches for wires and tiles share, with a limit on its work."""

import random
import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from minesmith.gadgets.search.refinement import refine
from minesmith.gadgets.search.row_encoding import RowEncoding
from minesmith.grids.tiling import Cell
from minesmith.support import sat
from minesmith.support.progress import Progress

_CONFLICTS_A_SLICE = 1000
# One refinement takes about as long as so many conflicts.
_WORK_A_ROUND = 100
_QUIET_SECONDS = 8


class Settings(NamedTuple):
    """What all of one run's searches share."""

    most_number: int | None
    seed: int


class Proposal(NamedTuple):
    """A picture that passed refinement: each row's mines, and the model that gave them."""

    layouts: list[set[Cell]]
    model: set[int]


class Proposer:
    """Finds pictures for an encoding until its `work`, counted in conflicts, is spent.

    `optional` holds the cells whose needless flags are opened. `deadline` is a time of `time.time()`,
    at which TimeoutError is raised. Nothing else depends on the clock.
    """

    def __init__(
        self, encoding: RowEncoding, optional: Collection[Cell], work: int, seed: int, deadline: float
    ) -> None:
        self._encoding, self._optional, self._deadline = encoding, optional, deadline
        self.work = work
        self._progress = Progress("  in a long search", _QUIET_SECONDS)
        clauses = encoding.clauses.take()
        if seed:
            random.Random(seed).shuffle(clauses)
        self._solver = sat.new_solver(clauses)

    def __enter__(self) -> "Proposer":
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def find(self, assumptions: Sequence[int] = ()) -> Proposal | None:
        while self.work > 0:
            if time.time() > self._deadline:
                raise TimeoutError
            self._solver.append_formula(self._encoding.clauses.take())
            before = self._solver.accum_stats()["conflicts"]
            proposed = sat.solve(self._solver, assumptions, deadline=0.0, conflicts=_CONFLICTS_A_SLICE)
            self.work -= self._solver.accum_stats()["conflicts"] - before + _WORK_A_ROUND
            self._progress.update(f"{max(self.work, 0):,} conflicts to go")
            if proposed is False:
                break
            if proposed:
                model = set(self._solver.get_model())
                layouts = self._encoding.layouts(model, self._optional)
                if not refine(self._encoding, layouts):
                    return Proposal(layouts, model)
        return None

    def fewest(self, cells: Sequence[Cell], most: int) -> Proposal | None:
        """The picture with the fewest flags and covered cells among `cells` that is found, `most` at most."""
        if most < 0:
            return None
        used = self._encoding.clauses.counter([-self._encoding.is_open(cell) for cell in cells], most)
        best = None
        while most >= 0 and (found := self.find([-used[most + 1]])):
            best, most = found, count_used(found.layouts, cells) - 1
        return best


def count_used(layouts: Sequence[Collection[Cell]], cells: Collection[Cell]) -> int:
    """How many of these cells are a mine in some layout."""
    return len(set().union(*layouts).intersection(cells))
