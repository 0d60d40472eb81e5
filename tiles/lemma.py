"""The hypotheses of the composition lemma, checked tile by tile, and the theorems that follow from them."""

import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from itertools import chain, islice, product
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np

from minesmith.gadgets.cases import MAX_CASES
from minesmith.gadgets.check.embedding import Assumed
from minesmith.gadgets.check.properties import (
    check_mine_count,
    check_parsimony,
    check_relation,
    check_self_evidence,
    check_silence,
    peek_fault,
)
from minesmith.gadgets.check.report import Counterexample, GadgetCheck
from minesmith.gadgets.check.solver import SECONDS, LayoutSolver
from minesmith.gadgets.check.theorems import (
    BALANCED,
    BOARD_PROPERTIES,
    NEEDS,
    PARSIMONIOUS,
    PEEK,
    SELF_EVIDENT,
    SILENT,
    STATEMENTS,
    unmet_needs,
)
from minesmith.gadgets.gadget import Gadget, row_text
from minesmith.gadgets.standard import SIDES
from minesmith.grids.background import Background
from minesmith.grids.board import cells_of
from minesmith.grids.grid import Cell, in_reading_order
from minesmith.grids.rule import BLANK, COVERED, FLAG, Rule
from minesmith.grids.rules.number_sets import codes_within, numbers_text
from minesmith.support.errors import MinesmithError
from minesmith.support.notebook import Table, Tabled
from minesmith.tiles.stamping import blank_cells, smallest_board
from minesmith.tiles.tile import Tile, TileSet, blank_tile

# The hypothesis that every theorem needs: the tile fits the others, and forces its relation.
SOUND = "sound"


class Flaw(NamedTuple):
    """`lacks` is `SOUND` or a property of boards. Cells count from the top left of the tile's picture."""

    tile: str
    lacks: str
    cell: Cell
    detail: str
    # The mines of each layout that shows it.
    layouts: tuple[tuple[Cell, ...], ...] = ()

    def __str__(self) -> str:
        return f"tile {self.tile}, cell {self.cell[0]},{self.cell[1]}: {self.detail}"


def flaw_of(gadget: Gadget, lacks: str, detail: str, example: Counterexample | None) -> Flaw:
    """The flaw at a counterexample's first cell."""
    cells, layouts, _ = example or Counterexample(())
    bounds = gadget.bounds
    inside = (in_reading_order(cell for cell in layout if bounds.holds(*cell)) for layout in layouts)
    mines = tuple(tuple(map(bounds.local, layout)) for layout in inside)
    return Flaw(gadget.name, lacks, bounds.local(cells[0]) if cells else (0, 0), detail, mines)


def failed(gadget: Gadget, lacks: str, check: GadgetCheck) -> Flaw:
    return flaw_of(gadget, lacks, f"{check.name}: {check.detail}", check.counterexample)


class UnsoundTile(MinesmithError):
    """A tile that no theorem can use."""

    def __init__(self, flaw: Flaw, file: str | None = None) -> None:
        super().__init__(str(flaw), file)
        self.args = flaw, file
        self.flaw = flaw


@dataclass(frozen=True, repr=False)
class TileReport(Tabled):
    """What the lemma gives for a tile set. It is true if the set proves NP-hardness."""

    tile_set: TileSet
    flaws: tuple[Flaw, ...]
    # What is known of the reason, if the set has no peek.
    no_peek: str = "the set has none"
    # The files that `prove` wrote.
    files: tuple[Path, ...] = ()
    # The theorems that Lean's kernel accepted in this run.
    lean: tuple[str, ...] = ()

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

    @property
    def claims(self) -> list[str]:
        """The properties that the set has, and the theorems that it proves."""
        return [*self.properties, *(theorem for theorem in NEEDS if theorem not in self.reasons)]

    def _table(self) -> Table:
        rows = [
            (name, "no" if name in self.reasons else "proved", self.reasons.get(name, STATEMENTS[name]))
            for name in NEEDS
        ]
        return Table(repr(self.tile_set), ("theorem", "verdict", "statement, or why not"), rows)

    def __bool__(self) -> bool:
        return self.theorems["np"]

    def __repr__(self) -> str:
        proved = [theorem for theorem, holds in self.theorems.items() if holds]
        return f"<TileReport {self.tile_set.grid.name}: proves {', '.join(proved) or 'nothing'}>"


def check_tiles(tile_set: TileSet) -> TileReport:
    """Check each tile of a set against the lemma's hypotheses, and the blank tile and a board's rim too."""
    frame, numbers = tile_set.frame, tile_set.numbers
    flaws = [flaw for tile in (blank_tile(frame), *tile_set.tiles) for flaw in check_tile(tile, numbers)]
    return TileReport(tile_set, (*flaws, *check_rim(frame.rule, frame.background, numbers)))


def check_tile(tile: Tile, numbers: Collection[int] | None = None) -> list[Flaw]:
    """The flaw that makes a tile unsound, or else one flaw for each property that it lacks.

    A safe cell that can show anything but `numbers` makes it unsound.
    """
    return list(_tile_flaws(tile, None if numbers is None else frozenset(numbers)))


# A set's images are checked when they are made, and again with the set.
@lru_cache(maxsize=256)
def _tile_flaws(tile: Tile, numbers: frozenset[int] | None) -> tuple[Flaw, ...]:
    for flaw in misfits(tile, tile.picture_states):
        return (flaw,)
    layouts = tile.layouts
    # They may have been listed long ago.
    layouts.embedding.deadline = time.monotonic() + SECONDS
    unsound = (
        relation_flaws(tile),
        _seam_flaws(tile, "flags"),
        _peek_flaws(tile),
        _number_flaws(tile, numbers),
    )
    for flaw in chain(*unsound):
        return (flaw,)
    checks = {
        PARSIMONIOUS: check_parsimony(layouts),
        BALANCED: check_mine_count(layouts, balanced=True)[0],
        SELF_EVIDENT: check_self_evidence(layouts),
        SILENT: check_silence(layouts),
    }
    flaws = [failed(tile, lacks, check) for lacks, check in checks.items() if not check.ok]
    if checks[SELF_EVIDENT].ok and layouts.embedding.given > tile.flags:
        # The flags round the tile are not its to prove, so its seams must hold without them.
        flaws += islice(_seam_flaws(tile, "nothing"), 1)
    return tuple(flaws)


def numbers_shown(tile_set: TileSet) -> frozenset[int]:
    """All that a safe cell shows or may show, on any board of these tiles."""
    rule, background = tile_set.rule, tile_set.frame.background
    rim = blank_cells(rule, background, smallest_board(rule, background))
    codes = set(rim[rim < BLANK].tolist())
    codes.update(*(some for tile in tile_set.tiles for some in _shown(tile).values()))
    return frozenset(number for code in codes for number in rule.clues[code])


def _shown(tile: Tile) -> dict[Cell, set[int]]:
    """The clues that each cell of a tile shows, or may show in a case where it is safe."""
    shown = {cell: {code} for cell, code in tile.numbers.items()}
    layouts = [tile.layout(case) for case in tile.cases]
    for cell in tile.covered:
        shown[cell] = {
            code for mines in layouts if cell not in mines for code in tile.rule.shows(cell, mines)
        }
    return shown


def _unsound(tile: Tile, cell: Cell, detail: str) -> Flaw:
    return flaw_of(tile, SOUND, detail, Counterexample((cell,)))


def misfits(tile: Tile, states: Mapping[Cell, int]) -> Iterator[Flaw]:
    """The cells in which a picture of a tile and those of the tiles next door would disagree."""
    frame = tile.frame
    unsound = partial(_unsound, tile)
    words = {FLAG: "a flag", COVERED: "covered"}
    if len(set(tile.sides)) < len(tile.ports):
        yield unsound(frame.cells[0], "each port needs a side of its own")
    for place, cells in frame.collars.items():
        if max(map(abs, place)) > 1:
            cause = "it lies in the picture of a tile that does not touch this one: the tile is too small"
            yield unsound(cells[0], cause)
    regions = [
        ("in the collar", cells, frame.collar_cells(tile.sides, at)) for at, cells in frame.collars.items()
    ]
    regions.append(
        ("beyond the tile", [*frame.outer], {c: level for c, (_, level) in tile.surroundings.items()})
    )
    for where, cells, closed in regions:
        for cell in cells:
            wanted = "open" if cell not in closed else words[FLAG if closed[cell] is None else COVERED]
            found = words.get(states.get(cell, BLANK), "open")
            if found != wanted:
                yield unsound(cell, f"it lies {where}, so it must be {wanted}, but it is {found}")
    for cell, code in frame.shared_clues(tile.sides).items():
        if code == BLANK or states.get(cell, BLANK) not in (code, BLANK):
            wanted = "one number at both levels of the wire" if code == BLANK else frame.rule.clue_text(code)
            yield unsound(cell, f"it stands in the picture of the next tile too, so it must show {wanted}")
    for cell in frame.inner:
        if states.get(cell, BLANK) == BLANK:
            yield unsound(cell, "this cell needs a number")


def relation_flaws(tile: Tile) -> Iterator[Flaw]:
    """Just the tile's rows must have layouts with each wire at one level, and few enough to list."""
    if set(tile.layouts.rows) != set(tile.rows) or not tile.rows:
        yield failed(tile, SOUND, check_relation(tile.layouts))
    for row, found in tile.layouts.rows.items():
        if found.count > MAX_CASES:
            detail = f"there are over {MAX_CASES} layouts for {row_text(tile, row)}"
            yield _unsound(tile, min(frozenset.union(*found.groups)), detail)


def _seam_flaws(tile: Tile, assuming: Assumed) -> Iterator[Flaw]:
    """With the wires unknown, the clues must force a case, and tie each port to the next tile."""
    lacks, own = SOUND if assuming == "flags" else SELF_EVIDENT, tile.covered
    cases = [(case.row, tile.layout(case)) for case in tile.cases]
    with tile.layouts.embedding.solver(assuming=assuming) as solver:
        no_case = solver.other_than((mines for _, mines in cases), own)
        if (stray := solver.layout([no_case])) is not None:
            differences = min(((stray ^ mines).intersection(own) for _, mines in cases), key=len)
            detail = "the numbers allow a layout in which a wire is not at one level"
            yield flaw_of(tile, lacks, detail, Counterexample((*in_reading_order(differences),), (stray,)))
        for (port, side), (row, mines) in product(enumerate(tile.sides), cases):
            beyond = [
                c for c, (index, level) in tile.surroundings.items() if index == port and level is not None
            ]
            against = [solver.literal(cell, cell in mines) for cell in own]
            against += [solver.literal(cell, cell not in mines) for cell in beyond]
            if (stray := solver.layout(against)) is not None:
                detail = f"no number ties the {SIDES[side]} wire to the next tile for {row_text(tile, row)}"
                yield flaw_of(
                    tile, lacks, detail, Counterexample((*beyond, *tile.frame.mouth(side)), (stray,))
                )


def _peek_flaws(tile: Tile) -> Iterator[Flaw]:
    if tile.peeks and (tile.kind != PEEK or len(tile.peeks) != 2 or not set(tile.peeks) <= set(tile.covered)):
        yield _unsound(tile, tile.peeks[0], "a peek has two free ports and two covered telling cells")
    elif check := peek_fault(tile.layouts):
        yield failed(tile, SOUND, check)


def _number_flaws(tile: Tile, numbers: Collection[int] | None) -> Iterator[Flaw]:
    if numbers is None:
        return
    allowed = codes_within(tile.rule, numbers)
    for cell, codes in _shown(tile).items():
        if others := codes - allowed:
            clue = tile.rule.clue_text(max(others))
            yield _unsound(tile, cell, f"it can show {clue}, which is not among {numbers_text(numbers)}")


def check_rim(rule: Rule, background: Background, numbers: Collection[int] | None = None) -> list[Flaw]:
    """The flaw that makes a background unfit for any board, or else the one that costs self-evidence.

    A board's corner and sides are multiples of the common period, so all boards look alike near their edges.
    One small board of background shows every way in which a cell can stand to them.
    """
    board = smallest_board(rule, background)
    size, cells = f"a {board.width}x{board.height} board of background", blank_cells(rule, background, board)
    for cell in cells_of(rule.broken(cells == FLAG)):
        return [Flaw("rim", SOUND, cell, f"{size} breaks the rule {rule.name} here")]
    for x, y in cells_of(~np.isin(cells, [FLAG, *codes_within(rule, numbers)])):
        shown, allowed = rule.clue_text(cells[y, x]), numbers_text(numbers or ())
        return [Flaw("rim", SOUND, (x, y), f"on {size} it shows {shown}, which is not among {allowed}")]
    if (doubtful := _unproved_flag(rule, background)) is not None:
        return [Flaw("rim", SELF_EVIDENT, doubtful, f"on {size}, what reads this flag does not prove it")]
    return []


@cache
def _unproved_flag(rule: Rule, background: Background) -> Cell | None:
    """A flag that could be safe, for all that the clues and forbidden patterns which read it say."""
    board = smallest_board(rule, background)
    cells = blank_cells(rule, background, board)
    flags = cells_of(cells == FLAG)
    for flag in flags:
        nearby = [cell for cell in (flag, *rule.near(flag)) if board.holds(*cell)]
        constraints = [one for cell in nearby for one in rule.forbidden(cell, board)]
        constraints += [rule.clue((x, y), int(cells[y, x])) for x, y in nearby if cells[y, x] != FLAG]
        with LayoutSolver(flags, (), (one for one in constraints if flag in one.cells), inf) as solver:
            if solver.layout([solver.literal(flag, False)]) is not None:
                return flag
    return None
