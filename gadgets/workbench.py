"""Making a user's gadget smaller, or mending it, by searching again in parts of its picture.

Both keep the picture's size, the ports and their wires, and the relation. The search gives each row one
layout, so every result is parsimonious. Each has passed the checker, but none is proved the best.
"""

import time
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from minesmith.gadgets.check.check import check_gadget, required_checks
from minesmith.gadgets.check.report import GadgetReport
from minesmith.gadgets.check.theorems import BALANCED, CHECK_FOR, PARSIMONIOUS
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import in_reading_order, within
from minesmith.gadgets.redrawing import Redrawing
from minesmith.gadgets.search.proposing import MOST_CHANGES, Effort, Proposer
from minesmith.gadgets.search.refinement import StrayLayouts
from minesmith.gadgets.search.sites import Candidate, Demands
from minesmith.grids.grid import Cell
from minesmith.support.errors import InputError, LimitError
from minesmith.support.limits import check_limit
from minesmith.support.progress import Progress

SECONDS = 600
MAX_CELLS = 2_500
MAX_ROWS = 16
# The conflicts that one search may take at effort 1: to mend a picture, and to shrink a window of it.
_REPAIR_WORK = 40_000
_WINDOW_WORK = 4_000
# How many steps from its middle a window reaches, in the order in which they are tried.
_WINDOWS = (2, 3)


@dataclass(frozen=True, repr=False)
class Reworked:
    """A gadget, and what `shrink_gadget` or `repair_gadget` made of it. It is true if they found anything."""

    original: Gadget
    gadget: Gadget | None
    # `timeout` or `interrupted` if the search was stopped, and this is the best so far.
    stopped: str | None = None

    def __bool__(self) -> bool:
        return self.gadget is not None

    def __repr__(self) -> str:
        outcome = f"{len(self.changed)} cells changed" if self else "nothing found"
        return f"<Reworked {self.original.name}: {outcome}>"

    @property
    def changed(self) -> tuple[Cell, ...]:
        """The cells that are of another kind than before, or show another clue."""
        old, new = self.original, self.gadget or self.original
        cells = (old.flags ^ new.flags).union(old.covered.keys() ^ new.covered.keys())
        return in_reading_order(
            cells.union(c for c, code in old.numbers.items() if new.numbers.get(c) != code)
        )


def size_of(gadget: Gadget) -> int:
    """Its covered cells, and the other cells in which its picture is not the background."""
    flagged = (cell for cell in gadget.flags if cell not in gadget.background)
    opened = (cell for cell in gadget.numbers if cell in gadget.background)
    return len([*gadget.covered, *flagged, *opened])


def repair_gadget(
    gadget: Gadget,
    *,
    require: Iterable[str] | None = None,
    balanced: bool = False,
    effort: int = 1,
    seed: int = 0,
    seconds: float = SECONDS,
) -> Reworked:
    """The gadget with as few cells changed as the search finds, so that it has the properties required.

    `require` and `balanced` are as for `check_gadget`. It keeps those of the four that it has.

    >>> from minesmith.gadgets.files.gadget_file import parse_gadget
    >>> repair_gadget(parse_gadget("1 1 1 1 1 1 1\\n1 x X 1 x X 1\\n1 1 1 1 1 1 1")).changed
    ()
    """
    required = required_checks(require)
    if "unfolding" in required:
        raise InputError("a repair cannot give unfolding: `gadget find --unfolds` searches for that")
    balanced |= "balance" in required
    wanted = {name for name, check in CHECK_FOR.items() if check in required}
    bench = _Bench(gadget, wanted, balanced, Effort(effort * _REPAIR_WORK, seed), time.monotonic() + seconds)
    return bench.outcome(bench.repairs())


def shrink_gadget(gadget: Gadget, *, effort: int = 1, seed: int = 0, seconds: float = SECONDS) -> Reworked:
    """The gadget with as few flags and covered cells as the search finds, and the properties that it has."""
    bench = _Bench(gadget, (), False, Effort(effort * _REPAIR_WORK, seed), time.monotonic() + seconds)
    for check in (bench.first["relation"], bench.first["ports"]):
        if not check.ok:
            raise InputError(f"gadget {gadget.name} fails {check.name}, so repair it first: {check.detail}")
    smaller = bench.shrunk(Effort(effort * _WINDOW_WORK, seed))
    return bench.outcome(report for report in smaller if size_of(report.gadget) < size_of(gadget))


class _Bench:
    """A gadget, what is demanded of it, and the searches that give ever better ones."""

    def __init__(
        self, gadget: Gadget, wanted: Collection[str], balanced: bool, effort: Effort, deadline: float
    ) -> None:
        check_limit(len(gadget.picture), MAX_CELLS, "cells in a picture to search in")
        if gadget.has_open_rim or not gadget.ports or not all(port.wire for port in gadget.ports):
            raise InputError(f"gadget {gadget.name} needs a closed rim, and ports that each have a wire")
        self._effort, self._deadline, self._progress = effort, deadline, Progress("searching")
        self.first = first = check_gadget(gadget, unfolding=False, seconds=deadline - time.monotonic())
        relation = gadget.relation or first.relation
        if not relation.rows:
            raise InputError(
                f"gadget {gadget.name} has no layout: say what it should do in a `relation` line"
            )
        check_limit(len(relation.rows), MAX_ROWS, "rows in a relation to search for")
        order = [relation.ports.index(port.name) for port in gadget.ports]
        rows = tuple(sorted(tuple(row[index] for index in order) for row in relation.rows))
        self._balanced = balanced or (first.mine_formula is not None and not any(first.mine_formula[1:]))
        properties = frozenset([PARSIMONIOUS, *wanted, *first.properties, *[BALANCED] * self._balanced])
        weights = (0,) * len(order) if self._balanced else None
        self._demands = Demands(rows, properties, weights, bool(gadget.peeks))

    def outcome(self, better: Iterator[GadgetReport]) -> Reworked:
        """The last of some ever better gadgets, or the last before the search was stopped."""
        best = Reworked(self.first.gadget, None)
        try:
            for report in better:
                best = replace(best, gadget=report.require())
        except TimeoutError:
            if not best:
                raise LimitError("the time ran out before anything was found: raise --seconds") from None
            return replace(best, stopped="timeout")
        except KeyboardInterrupt:
            if not best:
                raise
            return replace(best, stopped="interrupted")
        return best

    def _checked(self, gadget: Gadget) -> GadgetReport:
        checks = [CHECK_FOR[name] for name in self._demands.properties]
        return check_gadget(gadget, balanced=self._balanced, unfolding=False, require=checks)

    def _proposer(self, redrawing: Redrawing, effort: Effort) -> Proposer:
        deadline = time.time() + self._deadline - time.monotonic()
        return Proposer(redrawing.encoding, [StrayLayouts(redrawing.encoding)], effort, deadline)

    def repairs(self) -> Iterator[GadgetReport]:
        """Gadgets that meet the demands, each with fewer changes: close to the faults, then anywhere."""
        original, report = self.first.gadget, self._checked(self.first.gadget)
        if report:
            yield report
            return
        most = len(original.picture)
        quick = self._demands._replace(most_changes=MOST_CHANGES)
        tries = [(cells, quick) for cells in self._growing_regions(report)]
        for cells, demands in (*tries, (original.picture, self._demands)):
            self._progress.update(f"in {len(cells)} cells")
            redrawing = Redrawing(self.first, cells, demands, keeps_flags=True)
            differences, more_than = redrawing.differences(original), list[int]()
            with self._proposer(redrawing, self._effort) as proposer:
                while most >= 0:
                    if not more_than and most < len(original.picture):
                        more_than = redrawing.encoding.clauses.counter(differences, most)[1:]
                    solution = proposer.find([-more_than[most]] if more_than else [])
                    if solution is None or not (mended := self._checked(redrawing.gadget(solution))):
                        break
                    changes = len(Reworked(original, mended.gadget).changed)
                    if changes <= most:
                        yield mended
                    most = min(most, changes) - 1

    def _growing_regions(self, report: GadgetReport) -> Iterator[frozenset[Cell]]:
        gadget, cells = report.gadget, frozenset[Cell]()
        faults = {check.name: check.counterexample for check in report.failures if check.counterexample}
        # A mine count is the fault of every cell that changes, so any other fault tells more.
        local = [example for name, example in faults.items() if name != CHECK_FOR[BALANCED]]
        at_fault = {cell for example in local or faults.values() for cell in example.cells}
        has_every_row = report.row_layouts.keys() >= set(self._demands.rows)
        for steps in (1, 2, 3) if at_fault and has_every_row else ():
            if cells < (cells := gadget.picture & within(gadget.rule, at_fault, steps)) != gadget.picture:
                yield cells
        yield gadget.picture

    def shrunk(self, effort: Effort) -> Iterator[GadgetReport]:
        """Gadgets that meet the demands, each smaller: a large neighbourhood search, window by window."""
        best = next(self.repairs(), None)
        if best is None:
            return
        yield best
        demands = self._demands._replace(most_changes=MOST_CHANGES)
        # A window is searched again only when what lies in it or round it has changed.
        tried: set[object] = set()
        for sweep in count(1):
            before = best
            for cells, work in self._windows(best.gadget, effort):
                self._progress.update(f"sweep {sweep}, {size_of(best.gadget)} flags and covered cells")
                if (key := _contents(best, cells)) not in tried:
                    tried.add(key)
                    if smaller := self._smaller(best, cells, demands, work):
                        yield (best := smaller)
            if best is before:
                return

    def _windows(self, gadget: Gadget, effort: Effort) -> Iterator[tuple[frozenset[Cell], Effort]]:
        """Overlapping balls of cells that cover the picture, for each size, and then all of it."""
        for steps in _WINDOWS:
            reached: set[Cell] = set()
            for middle in in_reading_order([*gadget.covered, *gadget.flags]):
                if middle not in reached:
                    reached |= within(gadget.rule, [middle], steps - 1)
                    yield gadget.picture & within(gadget.rule, [middle], steps), effort
        yield gadget.picture, self._effort

    def _smaller(
        self, report: GadgetReport, cells: Collection[Cell], demands: Demands, effort: Effort
    ) -> GadgetReport | None:
        gadget, redrawing = report.gadget, Redrawing(report, cells, demands, keeps_flags=False)
        now = Candidate(tuple(map(tuple, report.row_layouts.values())), tuple(gadget.covered))
        with self._proposer(redrawing, effort) as proposer:
            solution = proposer.fewest(now.cells_used(redrawing.encoding.site.room, gadget.background) - 1)
        smaller = None if solution is None else self._checked(redrawing.gadget(solution))
        return smaller if smaller and size_of(smaller.gadget) < size_of(gadget) else None


def _contents(report: GadgetReport, cells: frozenset[Cell]) -> object:
    near = within(report.gadget.rule, cells, 2)
    return cells, *(mines & near for mines in report.row_layouts.values())
