"""A gadget in its surroundings: all that the checker may use, and the cells that it must judge."""

import time
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import Literal

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.solver import SECONDS, LayoutSolver
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import cells_in, holding
from minesmith.gadgets.standard import EAST, SOUTH, axis_phase, plain_wire, side_of
from minesmith.gadgets.wire import Wire
from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell, in_reading_order
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK

# In steps beyond the picture: how far a wire's cells are proved, and how far the field's clues are used.
STUB_STEPS = 2
FIELD_STEPS = 4
# That flags are mines and the wires follow their ports; or only the first; or neither.
Assumed = Literal["wires", "flags", "nothing"]


class Embedding:
    """What is known of a gadget's cells and of those round it: in an open field, or in a tile's frame.

    A cell that it does not mention is safe. Its solvers stop after `seconds`.
    """

    # The clues that may be used.
    numbers: Mapping[Cell, int]
    # The cells whose forbidden patterns may be used, and the cells that those may read; None for any.
    anchors: Iterable[Cell]
    readable: Set[Cell] | None = None
    # Every flag that is in sight, the wires' and the background's too.
    given: frozenset[Cell]
    # The wires' covered cells, which are claimed to follow a port: its index, and the level of a mine.
    following: Mapping[Cell, tuple[int, int]]
    # Those of them for which that is to be proved, and which must be silent too.
    stubs: Mapping[Cell, tuple[int, int]] = {}
    # The cells that may hold any mines.
    unknown: Set[Cell] = frozenset()

    def __init__(self, gadget: Gadget, seconds: float = SECONDS) -> None:
        self.gadget = gadget
        self.rule = gadget.rule
        self.deadline = time.monotonic() + seconds
        # The gadget's own covered cells, and the flags that the clues must prove.
        self.covered = in_reading_order(gadget.covered)
        self.flags = in_reading_order(gadget.flags)

    @cached_property
    def period_ends(self) -> tuple[Cell, ...]:
        """The wires' cells beyond the gadget that count among its mines."""
        return ()

    @cached_property
    def outer_cells(self) -> list[Cell]:
        """Open cells without a clue in `numbers`, whose clues may be worked out from the layouts and used."""
        return []

    @cached_property
    def _closed(self) -> frozenset[Cell]:
        return self.given.union(self.covered, self.following, self.unknown)

    def _on_closed(self, constraint: Constraint) -> Constraint:
        return constraint.given({cell: 0 for cell in constraint.cells if cell not in self._closed})

    @cached_property
    def forbidden(self) -> list[tuple[Cell, Constraint]]:
        """What forbidden patterns say of the cells that may hold mines, each with the cell that says it."""
        return [
            (cell, rest)
            for cell in (self.anchors if self.rule.forbids else ())
            for one in self.rule.forbidden(cell)
            if self.readable is None or self.readable >= set(one.cells)
            if not (rest := self._on_closed(one)).is_trivial
        ]

    @cached_property
    def constraints(self) -> list[tuple[Cell, Constraint]]:
        """The same of its clues, and then `forbidden`."""
        return self.constraints_of(self.numbers)

    def constraints_of(self, numbers: Mapping[Cell, int]) -> list[tuple[Cell, Constraint]]:
        """`constraints`, with these clues for its own."""
        rule, with_no_mine = self.rule, [table.shown[0] for table in self.rule.tables]
        watching = {near for cell in self._closed for near in rule.seen_by(cell)}
        clues = [
            (cell, self._on_closed(rule.clue(cell, code)))
            for cell, code in numbers.items()
            if code != BLANK and (cell in watching or code not in with_no_mine[rule.kind(*cell)])
        ]
        return clues + self.forbidden

    def solver(self, numbers: Mapping[Cell, int] | None = None, assuming: Assumed = "wires") -> LayoutSolver:
        """A solver for `constraints`, or for those of some clues, in which each covered cell is unknown."""
        constraints = (
            self.constraints if numbers in (None, self.numbers) else self.constraints_of(numbers or {})
        )
        return self.solver_of((one for _, one in constraints), assuming)

    def solver_of(self, constraints: Iterable[Constraint], assuming: Assumed = "wires") -> LayoutSolver:
        ports = [port.cell for port in self.gadget.ports]
        cells = (*self.covered, *self.following, *ports, *sorted(self.unknown))
        if assuming == "nothing":
            return LayoutSolver((*cells, *sorted(self.given)), (), constraints, self.deadline)
        solver = LayoutSolver(cells, self.given, constraints, self.deadline)
        for cell, (port, level) in self.following.items() if assuming == "wires" else ():
            solver.tie(cell, ports[port], level)
        return solver

    def fixing(self, solver: LayoutSolver, row: Row) -> list[int]:
        """The assumptions that give the ports these values."""
        return [solver.literal(port.cell, value) for port, value in zip(self.gadget.ports, row, strict=True)]

    def clash(self, row: Row | None) -> set[Cell]:
        """Cells whose constraints leave no layout, or none for a row."""
        with self.solver_of(()) as solver:
            further = sorted(self.constraints, key=itemgetter(0))
            return solver.refuting(further, self.fixing(solver, row) if row else [])

    def sees_unknown(self, cell: Cell) -> bool:
        return bool(self.unknown) and not self.unknown.isdisjoint(self.rule.sees(cell))


class OpenField(Embedding):
    """A gadget set in the background, with its wires continued beyond the picture."""

    def __init__(self, gadget: Gadget, seconds: float = SECONDS) -> None:
        super().__init__(gadget, seconds)
        picture = gadget.picture
        ports = gadget.ports
        is_open = gadget.has_open_rim
        self.wires = gadget.wires
        self.plain = {
            index: wire for index, wire in self.wires.items() if plain_wire(gadget.grid, ports[index])
        }
        # Nothing is known of any other wire, so two whole periods of it are proved.
        core = gadget.bounds
        for index in self.wires.keys() - self.plain.keys():
            outside = self.wires[index].beyond(gadget.bounds)
            core = holding(core, outside.repeated(2).cells)
        self.field = self._grown(core, FIELD_STEPS)
        # The wires go on past the field, so that none of its clues sees a wire's end.
        self._lay_wires(self._grown(self.field, 2))
        self.numbers = {**self._unwritten_clues(), **gadget.numbers}
        self.anchors = cells_in(self.field) if self.rule.forbids else ()
        if is_open:
            self.anchors, self.readable = in_reading_order(picture), picture
            beside_wires = self.outside(self.beyond)
            self.unknown = self.outside([*picture, *self.numbers]).difference(self.numbers, beside_wires)
            self.given -= self.unknown
        # Further out than this a wire meets only its own clues. Beyond an open rim those are unknown,
        # so a stub ends once the wire is clear of the picture.
        proved = self._grown(core, 1 if is_open else STUB_STEPS)
        firsts = {
            next(cell for cell, _ in wire.line() if cell not in picture) for wire in self.wires.values()
        }
        self.stubs = {c: claim for c, claim in self.following.items() if proved.holds(*c) or c in firsts}
        known = gadget.flags.union(self.beyond) & self.given if is_open else self.given
        self.flags = in_reading_order(cell for cell in known if proved.holds(*cell))

    def _grown(self, area: Rectangle, steps: int) -> Rectangle:
        columns, rows = map(max, self.rule.reach, self.gadget.grid.reach)
        return area.grown(steps * columns, steps * rows)

    def _lay_wires(self, area: Rectangle) -> None:
        gadget, opened = self.gadget, set[Cell]()
        # The wires' cells beyond the picture, each with its port and its level, or None for a flag.
        self.beyond: dict[Cell, tuple[int, int | None]] = {}
        self.collisions: list[Cell] = []
        for index, wire in self.wires.items():
            whole = wire.through(area)
            opened |= whole.opened
            for cell, level in whole.cells.items():
                if cell not in gadget.picture:
                    owner, _ = self.beyond.setdefault(cell, (index, level))
                    if owner != index and self.field.holds(*cell):
                        self.collisions.append(cell)
        self.collisions += opened.intersection(self.beyond)
        self.following = {c: (port, level) for c, (port, level) in self.beyond.items() if level is not None}
        self.given = gadget.flags.union(self.beyond.keys() - self.following.keys())
        if gadget.background.has_flags:
            pattern = set(filter(gadget.background.is_mine, cells_in(area)))
            self.given |= pattern.difference(gadget.picture, self.beyond, opened)

    def _unwritten_clues(self) -> dict[Cell, int]:
        """The background's clues where a gadget leaves cells out of its rectangle, but not beside a wire."""
        gadget, bounds = self.gadget, self.gadget.bounds
        if len(gadget.picture) == bounds.width * bounds.height:
            return {}
        wires = [
            *self.beyond,
            *(cell for wire in self.plain.values() for cell in wire.later(-1).repeated(3).cells),
        ]
        gaps = self.outside([*self.covered, *gadget.flags])
        gaps -= self.outside(wires) | self.given
        shown = {cell: self.rule.shows(cell, gadget.background) for cell in gaps if bounds.holds(*cell)}
        return {cell: min(codes, default=BLANK) for cell, codes in shown.items()}

    def outside(self, cells: Iterable[Cell]) -> set[Cell]:
        """The cells near these that belong neither to the picture nor to a wire."""
        nearby = {near for cell in cells for near in self.rule.near(cell)}
        return nearby.difference(self.gadget.picture, self.beyond)

    @cached_property
    def period_ends(self) -> tuple[Cell, ...]:
        return tuple(filter(None, map(self._period_end, self.plain.values())))

    def _period_end(self, wire: Wire) -> Cell | None:
        """The covered cell beyond the picture that finishes a plain wire's last period, if one is needed.

        Where covered cells are evenly spaced, only a centre says where periods end. Else any cut does.
        """
        gadget, grid = self.gadget, self.gadget.grid
        heads = chain([wire], wire.onwards())
        head = next(head for head in heads if head.cell not in gadget.picture)
        if gadget.centre and (phase := axis_phase(grid, gadget.centre, head)) is not None:
            return head.cell if phase == (side_of(grid, wire) in (EAST, SOUTH)) else None
        nearby = grid.neighbours(head.cell)
        return head.cell if head.behind in nearby and head.following not in nearby else None

    @cached_property
    def outer_cells(self) -> list[Cell]:
        """The field's cells beside flags and wires. Beyond an open rim, only those beside wires are known."""
        beside = self.outside(self.beyond if self.gadget.has_open_rim else [*self.given, *self.beyond])
        return in_reading_order(cell for cell in beside - self.given if self.field.holds(*cell))
