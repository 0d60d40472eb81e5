"""Many searches for one gadget: quick settings first, growing boxes, and then ever fewer cells."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import count, permutations, product, starmap
from typing import Literal, NamedTuple

from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.check.theorems import CHECK_FOR, PARSIMONIOUS
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.search.proposing import FIRST_WORK, Effort
from minesmith.gadgets.search.request import BoxSearch, Request
from minesmith.gadgets.search.runner import Runner, Schedule, SearchResult
from minesmith.gadgets.search.sites import MOST_CHANGES
from minesmith.gadgets.search.wishes import Wishes
from minesmith.gadgets.standard import SIDES, Box
from minesmith.gadgets.weights import port_dependence
from minesmith.support.progress import Progress

# Sides further down the list than this are all tried as rarely.
_FAVOURED_SIDES = 3

_Sides = tuple[int, ...]
Ending = Literal["found", "smallest", "composed", "impossible", "not found", "timeout", "interrupted"]


class Found(NamedTuple):
    """How a search ended, and a `statement` of what is proved.

    After "timeout" and "interrupted" the gadget is the best so far.
    """

    gadget: Gadget | None
    outcome: Ending
    statement: str
    # With `smallest`: no gadget in the boxes that the statement names has fewer cells.
    lower_bound: int = 0


class Finder:
    """Runs the searches that would do for a request where the wishes leave its sides or its box open.

    Each better gadget goes to `keep`. `find` raises TimeoutError at the runner's deadline.
    """

    def __init__(
        self, request: Request, wishes: Wishes, runner: Runner[SearchResult], keep: Callable[[Gadget], Gadget]
    ) -> None:
        self._request, self._wishes = request, wishes
        self.runner, self._keep = runner, keep
        standard = request.crossing.standard
        # Where each symmetry of the wires takes the sides, the identity first.
        self._images = [*standard.symmetries.values()] if standard else [tuple(range(len(SIDES)))]
        # The best gadget so far, its box, and the cells that it uses there.
        self._gadget: Gadget | None = None
        self._box, self._cells = request.box, 0
        # For each placing, the fewest cells that no refutation rules out which was checked in this run.
        self._proved: dict[Request, int] = {}
        self._progress = Progress("searching")

    def find(self, most_work: float = math.inf) -> Found:
        """Search until there is a gadget, every request is refuted, or the work is spent."""
        schedule = self._schedule()
        refuted = set()
        with closing(self.runner.results(starmap(self._search, schedule))) as results:
            for search, result in results:
                # Workers run ahead, so this request may have been closed meanwhile.
                if search.request not in schedule.players:
                    continue
                if self._take(search, result):
                    return self._best("found")
                if result.exhausted or result.solution:
                    schedule.postpone(search.request, None)
                if result.exhausted and self.runner.has_run(search) and _is_complete(search.request):
                    refuted.add(search.request)
                if not schedule.players or self.runner.work > most_work:
                    break
        where = self._space(f"a {_box_text(self._request.box)} box")
        if all(replace(self._request, sides=sides) in refuted for sides in self._arrangements):
            return Found(None, "impossible", f"a complete search proved that no such gadget fits {where}")
        return Found(None, "not found", f"an incomplete search found no such gadget in {where}")

    def _schedule(self) -> Schedule[Request]:
        schedule = Schedule[Request]()
        boxes = self._wishes.boxes(self._request.crossing.reach)
        for box_rank, box in enumerate(boxes):
            for side_rank, sides in enumerate(self._arrangements):
                request = replace(self._request, box=box, sides=sides)
                for slow, form in enumerate([request] if self._is_pinned else _with_quick(request)):
                    schedule.add(form, box_rank + min(side_rank, _FAVOURED_SIDES) + 2 * slow)
        return schedule

    @property
    def _is_pinned(self) -> bool:
        """Whether the request is to be run just as it is, as a catalogue file records it."""
        return bool(self._wishes.box and self._wishes.sides)

    def _search(self, request: Request, turn: int) -> BoxSearch:
        effort = self._effort(turn)
        return BoxSearch(request, effort._replace(work=None) if self._is_pinned else effort)

    def _effort(self, turn: int) -> Effort:
        return Effort(FIRST_WORK << turn, self.runner.options.seed + turn)

    @cached_property
    def _arrangements(self) -> list[_Sides]:
        """The sides that the ports could take. Turns and mirror images of earlier ones come last."""
        usual = self._request.sides
        if self._wishes.sides:
            return [usual]
        every = [usual, *permutations(range(len(SIDES)), len(usual))]
        square = [Box(1, 1, 1, 1)]
        first = [one.sides for one in self._unlike(square, every, self._images)]
        others = [one.sides for one in self._unlike(square, every, self._images[:1])]
        return list(dict.fromkeys(first + sorted(others)))

    def _unlike(
        self, boxes: Sequence[Box], choices: Sequence[_Sides], images: Sequence[_Sides]
    ) -> list[Request]:
        """A request for each box and choice of sides, but for those that are an image of an earlier one."""
        first: dict[object, Request] = {}
        for box, sides in product(boxes, choices):
            key = frozenset(self._image(box, sides, image) for image in images)
            first.setdefault(key, replace(self._request, box=box, sides=sides))
        return list(first.values())

    def _image(self, box: Box, sides: _Sides, image: _Sides) -> object:
        """Equal for images that ask the same, as when a gate's inputs are swapped."""
        request = self._request
        reaches = frozenset(zip(image, box, strict=True))
        moved = tuple(image[side] for side in sides)
        has_weights = set(request.weights or ()) - {0}
        if request.phases or has_weights or request.peek or request.shift:
            return reaches, moved
        return reaches, frozenset(frozenset(zip(moved, row, strict=True)) for row in request.relation.rows)

    def _take(self, search: BoxSearch, result: SearchResult) -> bool:
        """Make a result the best, if it has a gadget that is smaller and that the checker accepts."""
        self._progress.update(f"{self._cells} cells so far" if self._gadget else "no gadget yet")
        request, solution = search.request, result.solution
        if solution is None or (self._gadget and self._cells <= request.size_of(solution)):
            return False
        gadget = request.gadget(solution, "gadget", search.effort.seed)
        if not _passes(request, gadget):
            return False
        self._gadget = self._keep(gadget)
        self._box, self._cells = request.box, request.size_of(solution)
        return True

    def _best(self, outcome: Ending, remark: str = "") -> Found:
        has_flags = self._request.crossing.setting.background.has_flags
        what = "changes to the background" if has_flags else "flags and covered cells"
        statement = f"{self._cells} {what} in a {_box_text(self._box)} box{remark}"
        return Found(self._gadget, outcome, statement, min(self._lower_bound, self._cells))

    def _space(self, boxes: str) -> str:
        sides = "those" if self._wishes.sides else "any"
        return f"{boxes}, with these straight wires on its axes and on {sides} sides"

    def shrink(self) -> Found:
        """Look for fewer cells in every box up to a size and on all sides, until that is refuted."""
        largest = self._request.box if self._wishes.size or self._wishes.box else self._box
        outcome: Ending = "found"
        why = "the search for fewer found none, but is not complete for this request"
        try:
            self._proved = dict.fromkeys(self._placings(largest), 0)
            self._close_gap(insists=False)
            if _is_complete(self._request):
                self._close_gap(insists=True)
        except TimeoutError:
            outcome = "timeout"
            why = f"shrinking timed out after {self.runner.options.seconds:g} s, so fewer may do"
        except KeyboardInterrupt:
            outcome, why = "interrupted", "shrinking was interrupted, so fewer may do"
        boxes = "that box" if self._wishes.box else f"any box of up to {_box_text(largest)}"
        where = self._space(boxes)
        if self._lower_bound >= self._cells:
            return self._best("smallest", f"; checked refutations prove it the smallest in {where}")
        if self._lower_bound:
            why += f"; checked refutations prove that none has fewer than {self._lower_bound} in {where}"
        return self._best(outcome, f"; {why}")

    @property
    def _lower_bound(self) -> int:
        return min(self._proved.values(), default=0)

    def _placings(self, largest: Box) -> list[Request]:
        """A request for each box up to a size and each choice of sides, small boxes first.

        Of those that a symmetry of the plain wires takes to each other, one stands for all.
        """
        request = self._request
        width, height = _size_of(largest)
        reaches = range(1 + max(map(abs, request.shift or [0])), max(width, height))
        boxes = [
            Box(east, south, west, north)
            for east, west, south, north in product(reaches, repeat=4)
            if east + west < width and south + north < height
        ]
        boxes.sort(key=lambda box: (sum(box), max(box)))
        is_fixed = request.phases or request.weights or request.shift or request.symmetry or request.unfolds
        images = self._images[:1] if is_fixed else self._images
        return self._unlike([largest] if self._wishes.box else boxes, self._arrangements, images)

    def _close_gap(self, insists: bool) -> None:
        """Turns at beating the best alternate with turns at raising the lower bound, so both improve.

        The journal's refutations steer the search, but prove nothing. If it `insists`, they are made again.
        """
        # Like `_proved`, but by any result.
        bounds = dict(self._proved)

        def finds_any_with(cells: int, effort: Effort, tries_quick: bool) -> bool:
            """Try each placing that could have so few cells, until one gives a better gadget."""
            requests = [replace(placing, cells=cells) for placing in bounds if bounds[placing] <= cells]
            if tries_quick:
                requests = [form for request in requests for form in _with_quick(request)]
            searches = (BoxSearch(request, effort, _is_complete(request), insists) for request in requests)
            with closing(self.runner.results(searches)) as results:
                for search, result in results:
                    if self._take(search, result):
                        return True
                    placing = replace(search.request, cells=self._request.cells)
                    if result.exhausted and placing in bounds:
                        bounds[placing] = cells + 1
                        if search.proves and self.runner.has_run(search):
                            self._proved[placing] = cells + 1
            return False

        for effort in map(self._effort, count()):
            while finds_any_with(self._cells - 1, effort, tries_quick=True):
                pass
            if min(bounds.values(), default=self._cells) >= self._cells:
                return
            while (least := min(bounds.values())) < self._cells - 1:
                if not finds_any_with(least, effort, tries_quick=False) and least in bounds.values():
                    break


def _is_complete(request: Request) -> bool:
    """Whether a search that finds nothing proves that there is nothing."""
    rows, setting = request.relation.rows, request.crossing.setting
    # The search puts whole weights on the first independent ports. A half adder may need them elsewhere.
    fits = (port_dependence(rows, port) for port in range(len(rows[0])))
    whole = all(share.denominator == 1 for fit in fits for share in fit)
    # Where a cell may show several clues, the search gives it the least.
    has_choice = any(len(codes) > 1 for codes in setting.rule.clue_sets)
    is_limited = request.changes is not None or request.symmetry or request.unfolds
    return whole and not has_choice and not is_limited and PARSIMONIOUS in setting.properties


def _with_quick(request: Request) -> list[Request]:
    """A quick, incomplete form of a request before the request itself."""
    return list(dict.fromkeys([replace(request, changes=request.changes or MOST_CHANGES), request]))


def _passes(request: Request, gadget: Gadget) -> bool:
    """Whether the checker accepts a gadget. Without a centre, as for a shifter, it cannot measure weights."""
    balanced = request.weights is not None and set(request.weights) == {0} and gadget.centre is not None
    require = [CHECK_FOR[name] for name in sorted(request.crossing.setting.properties)]
    return check_gadget(gadget, balanced=balanced, unfolding=request.unfolds, require=require).ok


def _size_of(box: Box) -> tuple[int, int]:
    return box.west + box.east + 1, box.north + box.south + 1


def _box_text(box: Box) -> str:
    return "{}x{}".format(*_size_of(box))
