"""Making a user's gadget smaller, or mending it, by searching again in parts of its picture.

Both keep the picture's size, the ports and their wires, and the relation. The search gives each row one
layout, so every result is parsimonious. Each has passed the checker, but none is proved the best.
"""

import time
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Annotated, Any

from minesmith.gadgets.check.check import check_gadget, required_checks
from minesmith.gadgets.check.embedding import OpenField
from minesmith.gadgets.check.report import GadgetReport
from minesmith.gadgets.check.theorems import BALANCED, CHECK_FOR, PARSIMONIOUS
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import within
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.options import SearchOptions
from minesmith.gadgets.search.proposing import Effort, Proposer
from minesmith.gadgets.search.sites import Candidate, Demands, Setting, Site, Stub, bans_within
from minesmith.grids.grid import Cell, in_reading_order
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
        clues = (cell for cell, code in old.numbers.items() if new.numbers.get(cell) != code)
        kinds = (old.flags ^ new.flags).union(old.covered.keys() ^ new.covered.keys())
        return tuple(in_reading_order(kinds.union(clues)))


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
    **search: Annotated[Any, SearchOptions],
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
    wanted = {name for name, check in CHECK_FOR.items() if check in required}
    bench = _Bench(gadget, wanted, balanced or "balance" in required, search)
    return _last_of(gadget, bench.repairs())


def shrink_gadget(gadget: Gadget, **search: Annotated[Any, SearchOptions]) -> Reworked:
    """The gadget with as few flags and covered cells as the search finds, and the properties that it has."""
    bench = _Bench(gadget, (), False, search)
    for check in (bench.first["relation"], bench.first["ports"]):
        if not check.ok:
            raise InputError(f"gadget {gadget.name} fails {check.name}, so repair it first: {check.detail}")
    return _last_of(gadget, (report for report in bench.shrunk() if size_of(report.gadget) < size_of(gadget)))


def _last_of(original: Gadget, better: Iterator[GadgetReport]) -> Reworked:
    """The last of some ever better gadgets, or the last before the search was stopped."""
    best = None
    try:
        for report in better:
            best = report.require()
    except TimeoutError:
        if best is None:
            raise LimitError("the time ran out before anything was found: raise --seconds") from None
        return Reworked(original, best, "timeout")
    except KeyboardInterrupt:
        if best is None:
            raise
        return Reworked(original, best, "interrupted")
    return Reworked(original, best)


class _Bench:
    """A gadget, what is demanded of it, and the searches that give ever better ones."""

    def __init__(
        self, gadget: Gadget, wanted: Collection[str], balanced: bool, search: dict[str, Any]
    ) -> None:
        self._options = options = replace(SearchOptions(seconds=SECONDS), **search)
        if options.effort < 1 or options.jobs > 1 or options.scheduler:
            raise InputError("shrinking and repairing take an effort of 1 or more, and run in one process")
        check_limit(len(gadget.picture), MAX_CELLS, "cells in a picture to search in")
        if gadget.has_open_rim or not gadget.ports or not all(port.wire for port in gadget.ports):
            raise InputError(f"gadget {gadget.name} needs a closed rim, and ports that each have a wire")
        self._deadline = time.time() + options.seconds
        self._progress = Progress("searching")
        self.first = first = check_gadget(gadget, unfolding=False, seconds=options.seconds)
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
        self._setting = Setting(gadget.rule, None, properties, gadget.background)
        weights = (0,) * len(order) if self._balanced else None
        self._demands = Demands(rows, weights, bool(gadget.peeks))

    def repairs(self) -> Iterator[GadgetReport]:
        """Gadgets that meet the demands, each with fewer changes: close to the faults, then anywhere."""
        original, report = self.first.gadget, self._checked(self.first.gadget)
        if report:
            yield report
            return
        most = len(original.picture)
        tries = [(cells, self._demands) for cells in self._growing_regions(report)]
        for cells, demands in (*tries, (original.picture, self._demands._replace(most_changes=None))):
            self._progress.update(f"in {len(cells)} cells")
            site = replace(self._site(self.first, cells), keeps_flags=True)
            with self._proposer(site, demands, _REPAIR_WORK) as proposer:
                differences = _differences(proposer.encoding, original)
                at_least: list[int] = []
                while most >= 0:
                    if not at_least and most < len(original.picture):
                        at_least = proposer.encoding.clauses.counter(differences, most)
                    solution = proposer.find([-at_least[most + 1]] if at_least else [])
                    if not (mended := self._redrawn(original, solution)):
                        break
                    changes = len(Reworked(original, mended.gadget).changed)
                    if changes <= most:
                        yield mended
                    most = min(most, changes) - 1

    def _growing_regions(self, report: GadgetReport) -> list[frozenset[Cell]]:
        """Ever more cells round a report's faults, and in the end the whole picture."""
        gadget = report.gadget
        faults = {check.name: check.counterexample for check in report.failures if check.counterexample}
        # A mine count is the fault of every cell that changes, so any other fault tells more.
        local = [example for name, example in faults.items() if name != CHECK_FOR[BALANCED]]
        at_fault = {cell for example in local or faults.values() for cell in example.cells}
        has_every_row = report.row_layouts.keys() >= set(self._demands.rows)
        steps = (1, 2, 3) if at_fault and has_every_row else ()
        regions = (gadget.picture & within(gadget.rule, at_fault, reach) for reach in steps)
        return list(dict.fromkeys([*filter(None, regions), gadget.picture]))

    def shrunk(self) -> Iterator[GadgetReport]:
        """Gadgets that meet the demands, each smaller: a large neighbourhood search, window by window."""
        best = next(self.repairs(), None)
        if best is None:
            return
        yield best
        # A window is searched again only when what lies in it or round it has changed.
        tried: set[object] = set()
        for sweep in count(1):
            before = best
            for cells, work in _windows(best.gadget):
                self._progress.update(f"sweep {sweep}, {size_of(best.gadget)} flags and covered cells")
                near = within(best.gadget.rule, cells, 2)
                contents = cells, *(mines & near for mines in best.row_layouts.values())
                if contents not in tried and (smaller := self._smaller(best, cells, work)):
                    best = smaller
                    yield best
                tried.add(contents)
            if best is before:
                return

    def _smaller(self, report: GadgetReport, cells: Collection[Cell], work: int) -> GadgetReport | None:
        gadget, site = report.gadget, self._site(report, cells)
        used = Candidate((gadget.flags,), frozenset(gadget.covered)).cells_used(site.room, gadget.background)
        with self._proposer(site, self._demands, work) as proposer:
            smaller = self._redrawn(gadget, proposer.fewest(used - 1))
        return smaller if smaller and size_of(smaller.gadget) < size_of(gadget) else None

    def _proposer(self, site: Site, demands: Demands, work: int) -> Proposer:
        effort = Effort(self._options.effort * work, self._options.seed)
        return Proposer(site, demands, effort, self._deadline)

    def _checked(self, gadget: Gadget) -> GadgetReport:
        checks = [CHECK_FOR[name] for name in self._setting.properties]
        return check_gadget(gadget, balanced=self._balanced, unfolding=False, require=checks)

    def _site(self, report: GadgetReport, cells: Collection[Cell]) -> Site:
        """That which frees some cells of a picture. The other covered cells keep their values in each row."""
        gadget = report.gadget
        rule, field = gadget.rule, OpenField(gadget)
        picture = in_reading_order(gadget.picture)
        stubs = [
            Stub({port.cell: 1, **wire.through(field.field).cells}, port.cell)
            for port, wire in zip(gadget.ports, field.wires.values(), strict=True)
        ]
        in_wires = {cell for stub in stubs for cell in stub.cells}
        in_wires.update(*(wire.through(gadget.bounds).opened for wire in field.wires.values()))
        room = [cell for cell in picture if cell in cells and cell not in in_wires]
        kept = [cell for cell in field.covered if cell not in cells and cell not in in_wires]
        rows = self._demands.rows
        return Site(
            self._setting,
            stubs,
            # No clue outside the picture may come to change, so a cell that one sees is a flag or open.
            free={cell: gadget.picture.issuperset(rule.seen_by(cell)) for cell in room},
            room=room,
            own=in_reading_order({*picture, *field.stubs, *field.flags}),
            watched=(*picture, *field.outer_cells),
            showing=in_reading_order({*picture, *field.stubs, *field.outside(picture)}),
            counted=(*picture, *field.period_ends),
            bans=bans_within(rule, {cell for row in field.field.rows() for cell in row}),
            flags=in_reading_order(field.given.difference(room, in_wires)),
            fixed={cell: tuple(int(cell in report.row_layouts[row]) for row in rows) for cell in kept},
            telling=in_reading_order({*room, *gadget.peeks}),
        )

    def _redrawn(self, old: Gadget, solution: Candidate | None) -> GadgetReport | None:
        """The report on a solution in an old picture, with the same ports."""
        if solution is None:
            return None
        new = solution.drawn(old, self._demands.rows, old.picture, old.picture)
        redrawn = replace(
            old,
            numbers={cell: code for cell, code in new.numbers.items() if cell in old.picture},
            flags=new.flags & old.picture,
            covered={cell: label for cell, label in new.covered.items() if cell in old.picture},
            relation=new.relation,
            peeks=new.peeks,
            notes={key: note for key, note in old.notes.items() if key != "found"},
        )
        return self._checked(redrawn)


def _windows(gadget: Gadget) -> Iterator[tuple[frozenset[Cell], int]]:
    """Overlapping balls that cover the picture, for each size, and then all of it, with their work."""
    for steps in _WINDOWS:
        reached: set[Cell] = set()
        for middle in in_reading_order([*gadget.covered, *gadget.flags]):
            if middle not in reached:
                reached |= within(gadget.rule, [middle], steps - 1)
                yield gadget.picture & within(gadget.rule, [middle], steps), _WINDOW_WORK
    yield gadget.picture, _REPAIR_WORK


def _differences(encoding: Encoding, original: Gadget) -> list[int]:
    """For each cell that could come to differ from a picture, a literal that is true if it does."""
    literals = [-encoding.is_flag(cell) for cell in sorted(original.flags)]
    literals += [-encoding.is_covered(cell) for cell in original.covered]
    watching = {near for cell in encoding.site.free for near in (cell, *original.rule.seen_by(cell))}
    for cell, code in original.numbers.items():
        if cell in watching:
            literals.append(differs := encoding.clauses.variable())
            encoding.clauses.add(differs, encoding.is_open(cell))
            encoding.restrict(cell, 0, {code}.issubset, unless=differs)
    return literals
