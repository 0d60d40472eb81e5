"""The hypotheses of the composition lemma, checked tile by tile, and the theorems that follow from them."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from minesmith.gadgets.check.constraints import SECONDS, Constraints
from minesmith.gadgets.check.embedding import in_reading_order
from minesmith.gadgets.check.theorems import (
    BALANCED,
    BOARD_PROPERTIES,
    NEEDS,
    PARSIMONIOUS,
    PEEK,
    SELF_EVIDENT,
    SILENT,
    unmet_needs,
)
from minesmith.gadgets.standard import SIDES
from minesmith.grids.tiling import Cell
from minesmith.tiles.flaw import SOUND, Flaw
from minesmith.tiles.frame import STEPS, TileFrame
from minesmith.tiles.tile import Case, Tile, TileSet


@dataclass(frozen=True, repr=False)
class TileReport:
    """What the lemma gives for a tile set. It is true if the set proves NP-hardness."""

    tile_set: TileSet
    flaws: tuple[Flaw, ...]
    # What is known of the reason, if the set has no peek.
    no_peek: str = "the set has none"
    # The files that `prove` wrote.
    files: tuple[Path, ...] = ()

    @cached_property
    def properties(self) -> tuple[str, ...]:
        """The properties that every matched arrangement of the tiles has."""
        lacking = {flaw.lacks for flaw in self.flaws}
        return () if SOUND in lacking else tuple(name for name in BOARD_PROPERTIES if name not in lacking)

    @cached_property
    def reasons(self) -> dict[str, str]:
        """For each theorem that does not follow, why not."""
        causes = {flaw.lacks: str(flaw) for flaw in reversed(self.flaws)}
        if SOUND in causes:
            return dict.fromkeys(NEEDS, causes[SOUND])
        if missing := self.tile_set.missing():
            return dict.fromkeys(NEEDS, f"the set is not universal: it lacks {', '.join(missing)}")
        causes = {name: f"it needs {name} tiles; {cause}" for name, cause in causes.items()}
        causes[PEEK] = f"it needs a peek: {self.no_peek}"
        held = [*self.properties, *(PEEK for tile in self.tile_set.tiles if tile.kind == PEEK)]
        return {theorem: causes[unmet[0]] for theorem in NEEDS if (unmet := unmet_needs(theorem, held))}

    @property
    def theorems(self) -> dict[str, bool]:
        """Whether each of np, count, inference, solvable, pp and pspace follows."""
        return {theorem: theorem not in self.reasons for theorem in NEEDS}

    def __bool__(self) -> bool:
        return self.theorems["np"]

    def __repr__(self) -> str:
        proved = [theorem for theorem, holds in self.theorems.items() if holds]
        return f"<TileReport {self.tile_set.grid.name}: proves {', '.join(proved) or 'nothing'}>"


def check_tiles(tile_set: TileSet, numbers: int | None = None) -> TileReport:
    """Check each tile of a set against the lemma's hypotheses. No cell may show more than `numbers`."""
    flaws = [flaw for tile in tile_set.tiles for flaw in check_tile(tile)]
    for tile in tile_set.tiles:
        largest, cell = _largest_shown(tile)
        if numbers is not None and largest > numbers:
            flaws.append(_flaw(tile, SOUND, cell, f"it can show {largest}, which is more than {numbers}"))
    return TileReport(tile_set, tuple(flaws))


def check_tile(tile: Tile) -> list[Flaw]:
    """The flaw that makes a tile unsound, or else one flaw for each property that it lacks."""
    for flaws in (_collar_flaws(tile), _number_flaws(tile), _forcing_flaws(tile, SOUND), _peek_flaws(tile)):
        if flaw := next(flaws, None):
            return [flaw]
    optional = _parsimony_flaws(tile), _balance_flaws(tile), _forcing_flaws(tile, SELF_EVIDENT), _leaks(tile)
    return [flaw for flaws in optional if (flaw := next(flaws, None))]


def largest_number(tile: Tile) -> int:
    """The most that an open cell of a tile shows, or a covered one when it is safe."""
    return _largest_shown(tile)[0]


def _largest_shown(tile: Tile) -> tuple[int, Cell]:
    shown = [(number, cell) for cell in tile.covered for number in shown_by(tile, cell)]
    return max(shown + [(number, cell) for cell, number in tile.numbers.items()], default=(0, (0, 0)))


def flaw_at(
    frame: TileFrame, name: str, lacks: str, cell: Cell, detail: str, layouts: Sequence[Collection[Cell]] = ()
) -> Flaw:
    """A flaw whose cells are given as the frame addresses them."""
    local = frame.bounds.local
    shown = tuple(tuple(map(local, in_reading_order(layout))) for layout in layouts)
    return Flaw(name, lacks, local(cell), detail, shown)


def _flaw(tile: Tile, lacks: str, cell: Cell, detail: str, *cases: Case) -> Flaw:
    return flaw_at(tile.frame, tile.name, lacks, cell, detail, [*map(tile.layout, cases)])


def _levels(tile: Tile, case: Case) -> str:
    return " ".join(f"{port}={level}" for port, level in zip(tile.ports, case.row, strict=True))


def collar_faults(
    frame: TileFrame, sides: Sequence[int], flags: Collection[Cell], covered: Collection[Cell]
) -> Iterator[tuple[Cell, str]]:
    """The cells of a collar that are not what the picture of the tile next door takes them for."""
    for place, cells in frame.collars.items():
        if max(map(abs, place)) > 1:
            yield (
                cells[0],
                "it lies in the picture of a tile that does not touch this one: the tile is too small",
            )
    mouths = {STEPS[side]: frame.mouth(side) for side in sides}
    for place, cells in frame.collars.items():
        wire = mouths.get(place, {})
        for cell in cells:
            found = "a flag" if cell in flags else "covered" if cell in covered else "open"
            wanted = "open" if cell not in wire else "a flag" if wire[cell] is None else "covered"
            if found != wanted:
                yield cell, f"it lies in the collar, so it must be {wanted}, but it is {found}"


def _collar_flaws(tile: Tile) -> Iterator[Flaw]:
    for cell, detail in collar_faults(tile.frame, tile.sides, tile.flags, set(tile.covered)):
        yield _flaw(tile, SOUND, cell, detail)
    for port, side in enumerate(tile.sides):
        for cell, level in tile.frame.mouth(side).items():
            for case in tile.cases:
                if level is not None and (cell in case.mines) != (level == case.row[port]):
                    yield _flaw(tile, SOUND, cell, f"it does not follow the {SIDES[side]} wire", case)


def _number_flaws(tile: Tile) -> Iterator[Flaw]:
    """Each case, with the surrounding wires at its levels, must fit the numbers."""
    neighbours = tile.frame.grid.neighbours
    for case in tile.cases[1:]:
        mines = tile.layout(case)
        for cell, number in tile.picture_numbers.items():
            if (count := len(mines.intersection(neighbours(cell)))) != number:
                detail = f"it shows {number}, but has {count} mines round it for {_levels(tile, case)}"
                yield _flaw(tile, SOUND, cell, detail, tile.cases[0], case)


def picture_constraints(
    frame: TileFrame, cells: Collection[Cell], numbers: Mapping[Cell, int]
) -> Constraints:
    """A picture's numbers, over these cells that may hold mines."""
    return Constraints(frame.grid, in_reading_order(cells), numbers, time.monotonic() + SECONDS)


def _forcing_flaws(tile: Tile, lacks: str) -> Iterator[Flaw]:
    """The numbers must force one of the cases, and tie each port to the wire beyond it.

    The covered cells round the tile are unknown. So are all flags, if self-evidence is at stake.
    """
    own, layouts = [*tile.covered, *sorted(tile.flags)], [*map(tile.layout, tile.cases)]
    with picture_constraints(tile.frame, [*own, *tile.surroundings], tile.picture_numbers) as constraints:
        if lacks == SOUND:
            constraints.assume_mines(tile.flags)
            constraints.assume_mines(cell for cell, (_, level) in tile.surroundings.items() if level is None)
        switch = constraints.switch()
        for mines in layouts:
            constraints.demand_change(switch, mines, own)
        if (stray := constraints.layout([switch])) is not None:
            differences = min(((stray ^ mines).intersection(own) for mines in layouts), key=len)
            cell = in_reading_order(tile.flags - stray or differences)[0]
            detail = (
                "the numbers do not prove this flag"
                if cell in tile.flags
                else "the numbers allow a layout that is no case"
            )
            yield flaw_at(tile.frame, tile.name, lacks, cell, detail, [stray])
        for case, mines in zip(tile.cases, layouts, strict=True):
            for port, side in enumerate(tile.sides):
                beyond = [
                    c
                    for c, (index, level) in tile.surroundings.items()
                    if index == port and level is not None
                ]
                against = [constraints.literal(cell, cell in mines) for cell in own]
                against += [constraints.literal(cell, cell not in mines) for cell in beyond]
                if (stray := constraints.layout(against)) is not None:
                    detail = (
                        f"no number ties the {SIDES[side]} wire to the next tile for {_levels(tile, case)}"
                    )
                    cell = (beyond or list(tile.frame.mouth(side)))[0]
                    yield flaw_at(tile.frame, tile.name, lacks, cell, detail, [stray])


def shown_by(tile: Tile, cell: Cell) -> dict[int, Case]:
    """Each number that a covered cell can show, with a case for it."""
    nearby = tile.frame.grid.neighbours(cell)
    return {
        len(tile.layout(case).intersection(nearby)): case for case in tile.cases if cell not in case.mines
    }


def _peek_flaws(tile: Tile) -> Iterator[Flaw]:
    """Each telling cell is safe for one level of the guard, and then its number gives the second port."""
    if tile.peeks and (tile.kind != PEEK or len(tile.peeks) != 2):
        yield _flaw(tile, SOUND, tile.peeks[0], "a peek has two free ports and two telling cells")
    for level, cell in enumerate(tile.peeks):
        nearby, told = tile.frame.grid.neighbours(cell), set()
        for case in tile.cases:
            if cell not in tile.covered or (cell not in case.mines) != (case.row[0] == level):
                yield _flaw(tile, SOUND, cell, f"a telling cell must be safe just when g={level}", case)
            if case.row[0] == level:
                told.add((len(tile.layout(case).intersection(nearby)), case.row[1]))
        if len(told) != 2 or len(dict(told)) != 2:
            yield _flaw(tile, SOUND, cell, "it does not show one number for z=0 and another for z=1")


def _parsimony_flaws(tile: Tile) -> Iterator[Flaw]:
    for case, other in pairwise(sorted(tile.cases, key=lambda case: case.row)):
        if case.row == other.row:
            cell = in_reading_order(case.mines ^ other.mines)[0]
            yield _flaw(
                tile, PARSIMONIOUS, cell, f"two layouts for {_levels(tile, case)} differ here", case, other
            )


def _balance_flaws(tile: Tile) -> Iterator[Flaw]:
    for case, other in pairwise(tile.cases):
        if len(case.mines) != len(other.mines):
            counts = [
                f"{len(tile.flags) + len(one.mines)} mines for {_levels(tile, one)}" for one in (case, other)
            ]
            cell = in_reading_order(case.mines ^ other.mines)[0]
            yield _flaw(tile, BALANCED, cell, f"the tile has {counts[0]}, but {counts[1]}", case, other)


def _leaks(tile: Tile) -> Iterator[Flaw]:
    for cell in tile.covered:
        if cell not in tile.peeks and len(shown := shown_by(tile, cell)) > 1:
            detail = f"it can show {' or '.join(map(str, sorted(shown)))}"
            yield _flaw(tile, SILENT, cell, detail, *list(shown.values())[:2])
