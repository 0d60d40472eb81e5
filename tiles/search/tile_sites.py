"""The sites of a tile's search: a core at the wires' crossing, or a window on one arm of a tile in hand."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from minesmith.circuits.relation import Row
from minesmith.gadgets.motions import plus, within
from minesmith.gadgets.search.sites import Candidate, Site, Stub, bans_within
from minesmith.gadgets.standard import STEPS, WEST
from minesmith.gadgets.wire import Wire
from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.search.axes import Axes, nearest_first, times
from minesmith.tiles.search.topology import colour


@dataclass(frozen=True)
class TileSites:
    """For a frame and the sides of some ports. Places are doubled, so that the wires' crossing is whole."""

    axes: Axes
    frame: TileFrame
    sides: tuple[int, ...]
    rows: tuple[Row, ...]

    @cached_property
    def _interior(self) -> set[Cell]:
        return set(self.frame.cells).difference(*self.frame.collars.values())

    @cached_property
    def _crossing(self) -> Cell:
        return self.axes.doubled_crossing(self.frame)

    @cached_property
    def _bans(self) -> list[Constraint]:
        return bans_within(self.frame.rule, self.frame.picture)

    def _distance(self, cell: Cell, side: int) -> int:
        """Twice how far beyond the crossing, towards a side, a cell lies."""
        return (2 * self.axes.place(cell)[side % 2] - self._crossing[side % 2]) * (1 if side < WEST else -1)

    def outwards(self, towards: Collection[int] = (), distance: int = 2) -> list[Cell]:
        """The cells inside the collar, outwards from the crossing moved so far towards some sides."""
        east, south = self._crossing
        for side in towards:
            east, south = plus((east, south), times(distance, STEPS[side]))
        middle = [self.axes.cell(0, (east + dx) // 2, (south + dy) // 2) for dx in (0, 1) for dy in (0, 1)]
        return nearest_first(self.frame.grid, self._interior, middle)

    def _arm(self, side: int, start: int) -> Wire:
        """All of a side's wire in the picture that lies further than `start` from the crossing."""
        line = self.frame.periods[side % 2].across(self.frame.bounds)
        shown = self.frame.picture.intersection([*line.cells, *line.opened])
        arm = {cell for cell in shown if self._distance(cell, side) > start}
        cells = {cell: level for cell, level in line.cells.items() if cell in arm}
        return Wire(line.step, cells, line.opened & arm)

    def _ring(self, core: Collection[Cell]) -> set[Cell]:
        """A core, and the cells round it that may be flags."""
        rule, numbers = self.axes.rule, self.axes.numbers
        # Flags may need more flags round them, to obey the rule or to keep to the numbers.
        is_bound = (rule.forbids or numbers is not None) and max(rule.reach) == 1
        return within(rule, core, 1 + is_bound) & self._interior

    def _stub(self, side: int, cells: Mapping[Cell, int | None], phase: int | None) -> Stub:
        mouth = next(cell for cell, level in self.frame.mouth(side).items() if level is not None)
        return Stub(cells, mouth, phase)

    def hub(self, cells: Sequence[Cell], phase: int | None) -> Site | None:
        """A core of free cells, a ring round it, and straight wire from there to each port.

        None if two wires meet outside the core.
        """
        core = set(cells)
        ring = self._ring(cells)
        stubs = []
        taken = set[Cell]()
        for side in self.sides:
            arm = self._arm(side, 0)
            kept = {c: level for c, level in arm.cells.items() if c not in (ring if level is None else core)}
            if not taken.isdisjoint(kept.keys() | (arm.opened - ring)):
                return None
            taken.update(kept, arm.opened - ring)
            stubs.append(self._stub(side, kept, phase))
        flags = set(filter(self.frame.background.is_mine, self.frame.picture)) - taken - ring
        return self._site(stubs, core, ring - taken, flags, {})

    def apart(self, site: Site, mixed: Collection[Cell]) -> Site:
        """The site in which each cell but a few depends only on the port that it lies towards."""

        def nearest_port(cell: Cell) -> int:
            return max(range(len(self.sides)), key=lambda port: self._distance(cell, self.sides[port]))

        return replace(site, follows={cell: nearest_port(cell) for cell in site.free if cell not in mixed})

    def window(self, base: Candidate, port: int, size: int, phase: int | None) -> Site:
        """A solution with so many cells of one arm set free, beyond which the port's wire has this phase.

        They may depend only on that port, so the search is as easy as that for an inverter.
        """
        side, covered = self.sides[port], base.covered & self.frame.picture
        closed = covered | (base.layouts[0] & self.frame.picture)
        values = {cell: tuple(int(cell in mines) for mines in base.layouts) for cell in covered}
        others = {cell for cell in covered if not self._follows(values[cell], port) or cell in base.peeks}
        first = max((self._distance(cell, side) for cell in others & self._interior), default=0)
        middle = (first + max(self._distance(cell, side) for cell in self._interior)) // 2
        core = {cell for cell in self.outwards([side], middle)[:size] if cell not in others}
        arm = self._arm(side, middle)
        wire = {cell: level for cell, level in arm.cells.items() if level is not None and cell not in core}
        free = core | (self._ring(core) - covered - wire.keys())
        stubs = [
            self._stub(one, self._outside(self._arm(one, 0)), its_phase)
            for one, its_phase in zip(self.sides, base.phases, strict=True)
        ]
        stubs[port] = self._stub(side, self._outside(arm) | wire, phase)
        rest = set(closed) - free - {cell for stub in stubs for cell in stub.cells}
        fixed = {cell: values[cell] for cell in sorted(rest & covered)}
        site = self._site(stubs, core, free, rest - covered, fixed)
        return replace(site, follows=dict.fromkeys(core, port), telling=base.peeks)

    def _outside(self, arm: Wire) -> dict[Cell, int | None]:
        return {cell: level for cell, level in arm.cells.items() if cell not in self._interior}

    def _follows(self, values: Row, port: int) -> bool:
        """Whether a cell's values in the rows depend on one port alone."""
        pairs = {(row[port], value) for row, value in zip(self.rows, values, strict=True)}
        return len(pairs) == len(dict(pairs))

    def _site(
        self, stubs: list[Stub], core: set[Cell], free: set[Cell], flags: set[Cell], fixed: dict[Cell, Row]
    ) -> Site:
        frame, rule = self.frame, self.frame.rule
        closed = free.union(flags, fixed, *(stub.cells for stub in stubs))
        changed = within(rule, (closed - flags) | (flags.intersection(frame.cells) ^ frame.blank_flags))
        own = [cell for cell in frame.cells if cell in closed]
        beyond = (frame.beyond(side).items() for side in self.sides)
        return Site(
            self.axes,
            stubs,
            free={cell: cell in core and not colour(rule, cell) for cell in sorted(free)},
            room=sorted(free),
            own=own,
            watched=[cell for cell in frame.inner if not closed.isdisjoint(rule.sees(cell))],
            showing=[cell for cell in frame.inner if cell in changed],
            counted=own,
            bans=self._bans,
            flags=sorted(flags),
            fixed=fixed,
            ties=[[c for c, level in cells if level is not None and c in frame.picture] for cells in beyond],
            telling=sorted(core & free),
        )
