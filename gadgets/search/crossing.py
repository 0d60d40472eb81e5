"""Where a gadget stands: two wires that cross, and the units in which a box round them is measured."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count, product
from typing import Protocol

from minesmith.gadgets.motions import keeps, minus
from minesmith.gadgets.search.sites import Setting
from minesmith.gadgets.standard import EAST, SOUTH, STEPS, WEST, Box, Standard, standard_for
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell
from minesmith.grids.rules.number_sets import codes_within

# A slide by so many units keeps every grid with a symmetry.
_FAR = 12


class Units(Protocol):
    """Coordinates along the two wires, from where they cross. A `Standard` has them."""

    def unit(self, cell: Cell) -> Cell: ...

    def slid(self, cell: Cell, east: int, south: int) -> Cell:
        """A cell's image when the plane slides by so many units."""

    def cells_in(self, box: Box) -> list[Cell]:
        """In reading order."""


@dataclass(frozen=True)
class Crossing:
    """The wires that run east and south, each by one of its periods. A wire's *even* cells have level 1."""

    setting: Setting
    wires: tuple[Wire, Wire]
    units: Units
    # The cell of unit 0,0.
    centre: Cell = (0, 0)

    @property
    def standard(self) -> Standard | None:
        """The port standard, if these are its wires, and so fit the catalogue's gadgets."""
        return self.units if isinstance(self.units, Standard) else None

    @cached_property
    def reach(self) -> int:
        """How many units apart a cell and one that it reads can be."""
        unit, near = self.units.unit, self.setting.rule.near
        cells = self.units.cells_in(Box(*[max(self.setting.rule.period)] * 4))
        steps = (minus(unit(one), unit(cell)) for cell in cells for one in near(cell))
        return max(abs(units) for step in steps for units in step)

    @cached_property
    def period(self) -> int:
        """The units in the longer of the wires' periods."""
        return max(self._period_of(0), self._period_of(1))

    def distance(self, cell: Cell, side: int) -> int:
        """How many units towards a side a cell lies."""
        return self.units.unit(cell)[side % 2] * (1 if side < WEST else -1)

    def is_kept_by(self, east: int, south: int) -> bool:
        """Whether a slide by so many units keeps the grid, the rule and the background."""
        step = minus(self.units.slid(self.centre, east, south), self.centre)
        return keeps(self.setting.rule, self.setting.background, step)

    @property
    def least_shift(self) -> Cell:
        """That of a gadget which is just called a shifter."""
        if self.standard:
            # Where a wire's covered cells are evenly spaced, a shift along it is no gadget at all.
            return (1, 0) if self.standard.period > 2 else (0, 1)
        return 0, next(south for south in count(1) if self.is_kept_by(0, south))

    def keeps_to_numbers(self) -> bool:
        """Whether the cells round its wires, on an empty background, show only the setting's numbers."""
        rule, shown = self.setting.rule, set[int]()
        near = set(self.units.cells_in(Box(*[self.period + 2] * 4)))
        for side, level in product((EAST, SOUTH), (0, 1)):
            cells = (item for wire in self.periods(side, _FAR) for item in wire.cells.items())
            mines = {cell for cell, own in cells if own in (None, level)}
            shown.update(*(rule.shows(cell, mines) for cell in near - mines))
        return shown <= codes_within(rule, self.setting.numbers)

    def moved_sides(self, image: Callable[[Cell], Cell]) -> tuple[int, ...] | None:
        """The side to which a map of the cells takes each side, if it takes the axes to the axes."""
        ends = [self.units.slid(self.centre, east * _FAR, south * _FAR) for east, south in STEPS]
        images = [*map(image, ends)]
        return tuple(map(ends.index, images)) if set(images) == set(ends) else None

    def periods(self, side: int, length: int) -> Iterator[Wire]:
        """Periods of a side's wire, from west or north on, that hold all its cells within so many units."""
        wire = self.wires[side % 2]
        farthest = length + abs(self.distance(wire.cell, side))
        most = farthest // self._period_of(side % 2) + 2
        return map(wire.later, range(-most, most + 1))

    def _period_of(self, axis: int) -> int:
        wire = self.wires[axis]
        return self.distance(wire.later(1).cell, axis) - self.distance(wire.cell, axis)


@cache
def standard_crossing(setting: Setting) -> Crossing:
    """That of the plain wires of a grid with a catalogue."""
    standard = standard_for(setting.rule.grid)
    east, south = (
        Wire(step, {even: 1, odd: 0} | dict.fromkeys(flags))
        for step, (even, odd, *flags) in zip(standard.steps, standard.periods, strict=True)
    )
    return Crossing(setting, (east, south), standard)
