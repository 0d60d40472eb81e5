"""Many searches for one gadget: quick settings first, growing boxes, and then ever fewer cells."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.check.theorems import CHECK_FOR, PARSIMONIOUS
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.search.box_search import BoxSearch
from minesmith.gadgets.search.proposing import FIRST_WORK, MOST_CHANGES, Effort
from minesmith.gadgets.search.request import Request
from minesmith.gadgets.search.runner import Runner, SearchResult
from minesmith.gadgets.search.schedule import Schedule
from minesmith.gadgets.search.space import SearchSpace
from minesmith.gadgets.standard import Box
from minesmith.gadgets.weights import port_dependence
from minesmith.support.progress import Progress

# Sides further down the list than this are all tried as rarely.
_FAVOURED_SIDES = 3


class Best(NamedTuple):
    """A checked gadget, the request that it answers, and its size in that request's box."""

    request: Request
    gadget: Gadget
    cells: int


def is_complete(request: Request) -> bool:
    """Whether a search that finds nothing proves that there is nothing."""
    rows = request.relation.rows
    # The search puts whole weights on the first independent ports. A half adder may need them elsewhere.
    fits = (port_dependence(rows, port) for port in range(len(rows[0])))
    whole = all(share.denominator == 1 for fit in fits for share in fit)
    # Where a cell may show several clues, the search gives it the least.
    has_choice = any(len(codes) > 1 for codes in request.crossing.setting.rule.clue_sets)
    is_limited = request.changes is not None or request.symmetry != "none" or request.unfolds
    return whole and not has_choice and not is_limited and PARSIMONIOUS in request.properties


def _with_quick(request: Request) -> list[Request]:
    """A quick, incomplete form of a request before the request itself."""
    return list(dict.fromkeys([replace(request, changes=request.changes or MOST_CHANGES), request]))


class Finder:
    """Runs a space's searches in turns. Each better gadget goes to `keep`, and becomes `best`.

    Its methods raise TimeoutError at the runner's deadline.
    """

    def __init__(self, space: SearchSpace, name: str, runner: Runner, keep: Callable[[Gadget], None]) -> None:
        self.space, self._name, self.runner, self._keep = space, name, runner, keep
        self.best: Best | None = None
        # The requests that were searched to the end and have no answer.
        self._refuted: set[Request] = set()
        # For each placing that `shrink` covers, the least size that is not ruled out: by any result, and by
        # a refutation that was checked in this run.
        self._bounds: dict[Request, int] = {}
        self._proved: dict[Request, int] = {}
        self._progress = Progress("searching")

    def find(self, most_work: int | None = None) -> bool:
        """Search until there is a gadget, every request is refuted, or the work is spent."""
        schedule = self._schedule()
        searches = (
            BoxSearch(request, self._effort(turn, self.space.is_pinned)) for request, turn in schedule
        )
        with closing(self.runner.results(searches)) as results:
            for search, result in results:
                # Workers run ahead, so this request may have been closed meanwhile.
                if search.request not in schedule:
                    continue
                if self._take(search, result):
                    return True
                if result.exhausted or result.solution:
                    schedule.drop(search.request)
                if result.exhausted and not self.runner.recalls(search):
                    self._refuted.add(search.request)
                if not schedule or (most_work is not None and self.runner.work > most_work):
                    break
        return False

    def _schedule(self) -> Schedule[Request]:
        space, schedule = self.space, Schedule[Request]()
        if space.is_pinned:
            schedule.add(space.request, 0)
            return schedule
        for box_rank, box in enumerate(space.boxes):
            for side_rank, sides in enumerate(space.arrangements()):
                for slow, request in enumerate(_with_quick(replace(space.request, box=box, sides=sides))):
                    schedule.add(request, box_rank + min(side_rank, _FAVOURED_SIDES) + 2 * slow)
        return schedule

    def _effort(self, turn: int, is_endless: bool = False) -> Effort:
        return Effort(None if is_endless else FIRST_WORK << turn, self.runner.options.seed + turn)

    def _take(self, search: BoxSearch, result: SearchResult) -> bool:
        """Make a result the best, if it has a gadget that the checker accepts and that is smaller."""
        self._progress.update(f"{self.best.cells} cells so far" if self.best else "no gadget yet")
        request, solution = search.request, result.solution
        if solution is None or (self.runner.recalls(search) and not search.confirms(solution)):
            return False
        best = Best(
            request, request.gadget(solution, self._name, search.effort.seed), request.size_of(solution)
        )
        if (self.best and self.best.cells <= best.cells) or not _passes(request, best.gadget):
            return False
        self._keep(best.gadget)
        self.best = best
        return True

    def proved_none(self) -> bool:
        """Whether complete searches have refuted the largest box, with every choice of sides."""
        requests = [replace(self.space.request, sides=sides) for sides in self.space.arrangements()]
        return all(is_complete(request) and request in self._refuted for request in requests)

    # Fewer cells

    @property
    def lower_bound(self) -> int:
        """No gadget in the placings that `shrink` covers has fewer cells, by checked refutations."""
        return min(self._proved.values(), default=0)

    def shrink(self, largest: Box) -> None:
        """Look for fewer cells in every box up to a size and on all sides, until that is refuted.

        Turns at beating the best alternate with turns at raising the lower bound, so both improve.
        """
        self._proved = dict.fromkeys(self.space.placings(largest), 0)
        self._close_gap()
        if is_complete(self.space.request) and self._proved != self._bounds:
            self.runner.forget_refutations()
            self._close_gap()

    def _close_gap(self) -> None:
        self._bounds = dict(self._proved)
        for turn in count():
            while self._any_with(self._least_cells - 1, turn, _with_quick):
                pass
            if min(self._bounds.values(), default=self._least_cells) >= self._least_cells:
                return
            while (least := min(self._bounds.values())) < self._least_cells - 1:
                if not self._any_with(least, turn, lambda one: [one]) and least in self._bounds.values():
                    break

    @property
    def _least_cells(self) -> int:
        assert self.best is not None
        return self.best.cells

    def _any_with(self, cells: int, turn: int, forms: Callable[[Request], Iterable[Request]]) -> bool:
        """Try each placing that could have so few cells. True as soon as one gives a better gadget."""

        def searches() -> Iterator[BoxSearch]:
            for placing in [placing for placing, bound in self._bounds.items() if bound <= cells]:
                for request in forms(replace(placing, cells=cells)):
                    yield BoxSearch(request, self._effort(turn), proves=is_complete(request))

        with closing(self.runner.results(searches())) as results:
            for search, result in results:
                if self._take(search, result):
                    return True
                placing = replace(search.request, cells=self.space.request.cells)
                if result.exhausted and placing in self._bounds:
                    self._bounds[placing] = cells + 1
                    if search.proves and not self.runner.recalls(search):
                        self._proved[placing] = cells + 1
        return False


def _passes(request: Request, gadget: Gadget) -> bool:
    """Whether the checker accepts a gadget. Without a centre, as for a shifter, it cannot measure weights."""
    balanced = request.weights is not None and set(request.weights) == {0} and gadget.centre is not None
    require = [CHECK_FOR[name] for name in sorted(request.properties)]
    return check_gadget(gadget, balanced=balanced, unfolding=request.unfolds, require=require).ok
