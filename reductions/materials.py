"""Choosing what a board is built from: the grid's catalogue if that serves, and otherwise a tile set."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from minesmith.circuits.circuit import Circuit
from minesmith.gadgets.search.options import SearchOptions
from minesmith.gadgets.standard import has_standard
from minesmith.grids.grid import Grid
from minesmith.grids.rule import Rule
from minesmith.grids.rules.named import rule_named
from minesmith.grids.rules.number_sets import Numbers
from minesmith.manifests.manifest import Promise
from minesmith.placement.options import PlacerOptions
from minesmith.placement.supply.catalogue import catalogue_lattice
from minesmith.placement.supply.tiles import tile_lattice
from minesmith.reductions.assemble import Supply
from minesmith.support.errors import InputError, MinesmithError
from minesmith.support.limits import MAX_CELLS
from minesmith.support.reading import PathLike
from minesmith.tiles.tile import TileSet


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    """What the user has said of the game, of the gadgets, and of the board's size."""

    grid: Grid | str | None = None
    rules: Rule | PathLike | None = None
    numbers: Numbers | None = None
    tiles: TileSet | PathLike | None = None
    gadgets: PathLike | None = None
    textbook: bool = False
    effort: int = 1
    fit: tuple[int, int] | str | None = None
    max_cells: int = MAX_CELLS
    # The time for a search for tiles, and for leading the gadgets' wires.
    seconds: float = SearchOptions.seconds

    @cached_property
    def placing(self) -> PlacerOptions:
        return PlacerOptions.parse(self.effort, self.max_cells, self.fit)

    def check_room(self, circuit: Circuit, fix: Mapping[str, int]) -> None:
        """Refuse a circuit whose free inputs alone, at two covered cells each, would pass the limit."""
        self.placing.check_cells(2 * (len(circuit.inputs) - len(fix)), "at least ")

    def supply(self, kind: str, one_click: bool, peeks: bool = False) -> Supply:
        """What builds a construction of this kind. `peeks` says whether a custom board has any."""
        if self.tiles is None and self.numbers is None and not self.textbook:
            rule = rule_named(self.rules, self.grid)
            if rule.is_plain and has_standard(rule.grid):
                return self._catalogue(rule.grid, one_click)
        if one_click:
            raise InputError(
                "this board would be built from tiles, which are not proved to unfold: --one-click needs "
                "the plain rule on the square or tri grid, and no --textbook, --tiles or --numbers"
            )
        return self._tiles(kind, peeks)

    def _catalogue(self, grid: Grid, one_click: bool) -> Supply:
        if self.gadgets is None:
            return Supply(catalogue_lattice(grid, one_click))
        from minesmith.placement.adapt.user_gadgets import read_gadgets, stock_with

        own = read_gadgets(self.gadgets, grid, one_click)
        stock = stock_with(grid, own, one_click, self.seconds)
        return Supply(catalogue_lattice(grid, one_click, stock), gadgets=tuple(gadget.name for gadget in own))

    def _tiles(self, kind: str, peeks: bool) -> Supply:
        from minesmith.placement.adapt.loading import checked_tiles
        from minesmith.tiles.search.find import TileOptions

        theorem = kind if kind != "custom" else "pp" if peeks else "np"
        options = TileOptions(theorem=theorem, seconds=self.seconds)
        report = checked_tiles(
            self.grid,
            self.rules,
            tiles=self.tiles,
            gadgets=self.gadgets,
            numbers=self.numbers,
            options=options,
        )
        reason = report.reasons.get(theorem)
        if kind == "custom":
            # No theorem says which promises such a board can do without.
            reason = reason or next(map(str, report.flaws), None)
        if reason is not None:
            raise MinesmithError(f"these tiles give no {kind} board: {reason}")
        waived = tuple(promise for promise in get_args(Promise) if promise not in report.properties)
        return Supply(tile_lattice(report.tile_set), self.textbook, waived=waived)
