"""Many searches for one gadget: quick settings first, growing boxes, and restarts with more and more work.

Work is counted by the SAT solver and results are taken in order, so the gadget does not depend on the
clock or on the number of workers.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.search.request import Request
from minesmith.gadgets.search.search import search
from minesmith.gadgets.search.space import SearchSpace
from minesmith.gadgets.standard import SIDES, Box, standard_for
from minesmith.gadgets.weights import port_dependence
from minesmith.support.parallel import ordered_map
from minesmith.support.progress import Progress

# Propagations for a search's first try: about three seconds.
_FIRST_WORK = 10_000_000
_QUICK_CHANGES = 2
# Sides further down the list than this are all tried as rarely.
_FAVOURED_SIDES = 3


class _Attempt(NamedTuple):
    request: Request
    name: str
    # Added to the request's seed.
    restart: int
    # None for no limit.
    work: int | None
    # A time of `time.time()`, which other machines share.
    deadline: float


class _Result(NamedTuple):
    request: Request
    gadget: Gadget | None
    finished: bool
    work: int


class _Spent(Exception):
    pass


def box_text(box: Box) -> str:
    return f"{box.west + box.east + 1}x{box.north + box.south + 1}"


def _describe(request: Request) -> str:
    cells = "" if request.most_cells is None else f", at most {request.most_cells} cells"
    return f"{box_text(request.box)} box, sides {','.join(SIDES[side] for side in request.sides)}{cells}"


def _try(attempt: _Attempt) -> _Result:
    request, done = attempt.request, 0
    progress = Progress(f"  trying a {_describe(request)}")

    def tick(work: int) -> None:
        nonlocal done
        done = work
        progress.update(f"{work // 10**6} million propagations")
        if attempt.work is not None and work > attempt.work:
            raise _Spent

    deadline = time.monotonic() + attempt.deadline - time.time()
    try:
        answer = search(replace(request, seed=request.seed + attempt.restart), attempt.name, deadline, tick)
    except _Spent:
        return _Result(request, None, False, done)
    return _Result(request, answer.gadget, answer.finished, done)


def is_complete(request: Request) -> bool:
    """Whether a search that finds nothing proves that there is nothing."""
    rows = request.relation.rows
    # The search puts whole weights on the first independent ports. A half adder may need them elsewhere.
    fits = (port_dependence(rows, port) for port in range(len(rows[0])))
    whole = all(share.denominator == 1 for fit in fits for share in fit)
    return whole and request.most_changes is None and request.symmetry == "none" and not request.unfolds


def _with_quick(request: Request) -> list[Request]:
    """A quick, incomplete form of a request before the request itself."""
    return list(
        dict.fromkeys([replace(request, most_changes=request.most_changes or _QUICK_CHANGES), request])
    )


@dataclass
class Finder:
    """Runs a space's searches in turns. Each better gadget goes to `keep`, and becomes `best`.

    Its methods raise TimeoutError at the deadline.
    """

    space: SearchSpace
    name: str
    deadline: float
    jobs: int = 1
    scheduler: str | None = None
    keep: Callable[[Gadget], None] = lambda gadget: None
    best: tuple[Request, Gadget] | None = None
    # The requests that were searched to the end and have no answer.
    refuted: set[Request] = field(default_factory=set)
    _progress: Progress = field(default_factory=lambda: Progress("searching"))

    @property
    def cells(self) -> int:
        """The best gadget's flags and covered cells in its box."""
        assert self.best is not None
        request, gadget = self.best
        inside = standard_for(request.grid).cells_in(request.box)
        return sum(cell in gadget.flags or cell in gadget.covered for cell in inside)

    def find(self, most_work: int | None = None) -> bool:
        """Search until there is a gadget, every request is refuted, or the work is spent."""
        space = self.space
        if space.pinned:
            return self._first({space.request: 0}, most_work, restarts=False)
        delays = {
            request: box_rank + min(side_rank, _FAVOURED_SIDES) + 2 * slow
            for box_rank, box in enumerate(space.boxes)
            for side_rank, sides in enumerate(space.arrangements())
            for slow, request in enumerate(_with_quick(replace(space.request, box=box, sides=sides)))
        }
        return self._first(delays, most_work)

    def proved_none(self) -> bool:
        """Whether complete searches have refuted the largest box, with every choice of sides."""
        requests = [replace(self.space.request, sides=sides) for sides in self.space.arrangements()]
        return all(is_complete(request) and request in self.refuted for request in requests)

    def shrink(self) -> bool:
        """Ask for fewer cells in the same box until that fails. True if the failure is a proof."""
        assert self.best is not None
        while True:
            found, _ = self.best
            fewer = replace(self.space.request, box=found.box, sides=found.sides, most_cells=self.cells - 1)
            if not self._first(dict.fromkeys(_with_quick(fewer), 0), None):
                return is_complete(fewer) and fewer in self.refuted

    def _first(self, delays: Mapping[Request, int], most_work: int | None, restarts: bool = True) -> bool:
        """Take turns among requests. One that starts a round later always gets half the work."""
        left, work = dict(delays), 0

        def attempts() -> Iterator[_Attempt]:
            for turn in count() if restarts else [0]:
                for request, delay in sorted(delays.items(), key=lambda item: -item[1]):
                    if request in left and delay <= turn:
                        limit = _FIRST_WORK << (turn - delay) if restarts else None
                        yield _Attempt(request, self.name, turn - delay, limit, self.deadline)
                if not left:
                    return

        with closing(ordered_map(_try, attempts(), jobs=self.jobs, scheduler=self.scheduler)) as results:
            for request, gadget, finished, spent in results:
                # Workers run ahead, so this request may have been closed meanwhile.
                if request not in left:
                    continue
                if gadget is not None and _passes(request, gadget):
                    self.keep(gadget)
                    self.best = request, gadget
                    return True
                if finished:
                    del left[request]
                    if gadget is None:
                        self.refuted.add(request)
                work += spent
                if not left or (most_work is not None and work > most_work):
                    return False
                if time.time() > self.deadline:
                    break
                self._progress.update(f"{self.cells} cells so far" if self.best else "no gadget yet")
        raise TimeoutError


def _passes(request: Request, gadget: Gadget) -> bool:
    """Whether the checker accepts a gadget. A shifter has no centre, so its weights cannot be measured."""
    balanced = request.weights is not None and set(request.weights) == {0} and not any(request.shift)
    return check_gadget(gadget, balanced=balanced, unfolding=request.unfolds).ok
