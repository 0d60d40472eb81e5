"""The wires between which `gadget find` searches: a catalogue's, a shipped set's, or some that it finds."""

from dataclasses import dataclass

from minesmith.gadgets.motions import plus
from minesmith.gadgets.search.crossing import Crossing, standard_crossing
from minesmith.gadgets.search.runner import Runner
from minesmith.gadgets.search.sites import Setting
from minesmith.gadgets.standard import Box, has_standard
from minesmith.grids.grid import Cell
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.search.axes import Axes
from minesmith.tiles.search.partial_sets import SetSearch
from minesmith.tiles.search.pieces import TileSpec
from minesmith.tiles.search.wires import has_properties
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import wire_tile

# Wires that can end and turn are likely to suit other gadgets too.
_TRIAL = ("terminal-s", "curve-ne")


@dataclass(frozen=True)
class _Places:
    """A unit is a cell, counted along the axes from a centre."""

    axes: Axes
    centre: Cell

    def unit(self, cell: Cell) -> Cell:
        (east, south), (centre_east, centre_south) = self.axes.place(cell), self.axes.place(self.centre)
        return east - centre_east, south - centre_south

    def slid(self, cell: Cell, east: int, south: int) -> Cell:
        return self.axes.cell(0, *plus(self.axes.place(cell), (east, south)))

    def cells_in(self, box: Box) -> list[Cell]:
        souths, easts = range(-box.north, box.south + 1), range(-box.west, box.east + 1)
        return [self.slid(self.centre, east, south) for south in souths for east in easts]


def crossing_for(setting: Setting, properties: frozenset[str], runner: Runner) -> Crossing | None:
    """Wires with these properties under a rule and its numbers. None if a search runs out of wires to try."""
    rule, numbers, _ = setting
    if (
        rule.is_plain
        and has_standard(rule.grid)
        and (crossing := standard_crossing(setting)).keeps_to_numbers()
    ):
        return crossing
    shipped = shipped_tiles(rule, numbers)
    if shipped and all(
        has_properties(wire_tile(shipped.frame, axis), properties, numbers) for axis in (0, 1)
    ):
        return _crossing_of(shipped.frame, setting)
    search = SetSearch(setting, properties, runner)
    partial = search.run([*map(TileSpec.of_kind, _TRIAL)], work=None)
    return None if partial is None else _crossing_of(partial.frame, setting)


def _crossing_of(frame: TileFrame, setting: Setting) -> Crossing:
    axes = Axes(setting._replace(background=frame.background))
    east, south = axes.doubled_crossing(frame.periods)
    centre = axes.cell(0, east // 2, south // 2)
    return Crossing(axes.setting, frame.periods, _Places(axes, centre), centre)
