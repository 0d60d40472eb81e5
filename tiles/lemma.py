"""The hypotheses of the composition lemma, checked tile by tile, and the theorems that follow from them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from minesmith.gadgets.check.check import check_parsimony, check_relation
from minesmith.gadgets.check.embedding import Assumed, in_reading_order, row_text
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.mine_count import check_mine_count
from minesmith.gadgets.check.self_evidence import check_self_evidence
from minesmith.gadgets.check.silence import check_silence, peek_fault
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
from minesmith.gadgets.standard import SIDES
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK
from minesmith.grids.rules.number_sets import codes_within, numbers_text
from minesmith.support.notebook import Table, Tabled
from minesmith.tiles.flaw import SOUND, Flaw, flaw_of
from minesmith.tiles.frame import STEPS
from minesmith.tiles.rim import blank_cells, check_rim, smallest_board
from minesmith.tiles.tile import MAX_CASES, Tile, TileSet, blank_tile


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
    if flaw := next(misfits(tile), None):
        return [flaw]
    layouts, bounds = tile.layouts(), tile.frame.bounds
    if flaw := relation_flaw(tile, layouts):
        return [flaw]
    unsound = (
        _seam_flaws(tile, layouts, "flags"),
        _peek_flaws(tile, layouts),
        _number_flaws(tile, layouts, numbers),
    )
    if flaw := next(chain(*unsound), None):
        return [flaw]
    checks = {
        PARSIMONIOUS: check_parsimony(layouts),
        BALANCED: check_mine_count(layouts, balanced=True)[0],
        SELF_EVIDENT: check_self_evidence(layouts),
        SILENT: check_silence(layouts),
    }
    flaws = [flaw_of(tile.name, lacks, check, bounds) for lacks, check in checks.items() if not check.ok]
    if checks[SELF_EVIDENT].ok and layouts.embedding.given > tile.flags:
        # The flags round the tile are not its to prove, so its seams must hold without them.
        flaws += filter(None, [next(_seam_flaws(tile, layouts, "nothing"), None)])
    return flaws


def numbers_shown(tile_set: TileSet) -> frozenset[int]:
    """All that a safe cell shows or may show, on any board of these tiles."""
    rule, background = tile_set.rule, tile_set.frame.background
    rim = blank_cells(rule, background, smallest_board(rule, background))
    codes = set(rim[rim < BLANK].tolist())
    for tile in tile_set.tiles:
        codes.update(tile.numbers.values())
        for mines in map(tile.layout, tile.cases):
            codes.update(*(rule.shows(cell, mines) for cell in tile.covered if cell not in mines))
    return frozenset(number for code in codes for number in rule.clues[code])


def _flaw(tile: Tile, lacks: str, cell: Cell, detail: str, layouts: Sequence[Collection[Cell]] = ()) -> Flaw:
    local, picture = tile.frame.bounds.local, tile.frame.picture
    shown = tuple(tuple(map(local, in_reading_order(picture.intersection(layout)))) for layout in layouts)
    return Flaw(tile.name, lacks, local(cell), detail, shown)


def misfits(tile: Tile) -> Iterator[Flaw]:
    """The cells in which a tile's picture and those of the tiles next door would disagree."""
    frame, gadget = tile.frame, tile.gadget
    if len(set(tile.sides)) < len(gadget.ports):
        yield _flaw(tile, SOUND, frame.cells[0], "each port needs a side of its own")
    for place, cells in frame.collars.items():
        if max(map(abs, place)) > 1:
            cause = "it lies in the picture of a tile that does not touch this one: the tile is too small"
            yield _flaw(tile, SOUND, cells[0], cause)
    mouths, blank = {STEPS[side]: frame.mouth(side) for side in tile.sides}, dict.fromkeys(frame.blank_flags)
    regions = [("in the collar", cells, mouths.get(place, blank)) for place, cells in frame.collars.items()]
    regions.append(
        ("beyond the tile", [*frame.outer], {c: level for c, (_, level) in tile.surroundings.items()})
    )
    for where, cells, closed in regions:
        for cell in cells:
            found = "a flag" if cell in gadget.flags else "covered" if cell in gadget.covered else "open"
            wanted = "open" if cell not in closed else "a flag" if closed[cell] is None else "covered"
            if found != wanted:
                yield _flaw(tile, SOUND, cell, f"it lies {where}, so it must be {wanted}, but it is {found}")
    for cell in frame.inner:
        if cell not in gadget.picture or gadget.numbers.get(cell) == BLANK:
            yield _flaw(tile, SOUND, cell, "this cell needs a number")
    for cell, code in frame.shared_clues(tile.sides).items():
        if gadget.numbers.get(cell) != code:
            wanted = "one number at both levels of the wire" if code == BLANK else frame.rule.clue_text(code)
            yield _flaw(
                tile, SOUND, cell, f"it stands in the picture of the next tile too, so it must show {wanted}"
            )


def relation_flaw(tile: Tile, layouts: Layouts) -> Flaw | None:
    """Just the tile's rows must have layouts with each wire at one level, and few enough to list."""
    if not (check := check_relation(layouts)).ok:
        return flaw_of(tile.name, SOUND, check, tile.frame.bounds)
    for row, found in layouts.rows.items():
        if found.count > MAX_CASES:
            detail = f"there are over {MAX_CASES} layouts for {row_text(tile.gadget, row)}"
            return _flaw(tile, SOUND, min(frozenset.union(*found.groups)), detail)
    return None


def _seam_flaws(tile: Tile, layouts: Layouts, assuming: Assumed) -> Iterator[Flaw]:
    """With the wires unknown, the clues must force a case, and tie each port to the next tile."""
    lacks, own = SOUND if assuming == "flags" else SELF_EVIDENT, tile.covered
    cases = [(case, tile.layout(case)) for case in layouts.cases()]
    with layouts.embedding.solver(layouts.deadline, assuming=assuming) as solver:
        switch = solver.switch()
        for _, mines in cases:
            solver.demand_change(switch, mines, own)
        if (stray := solver.layout([switch])) is not None:
            differences = min(((stray ^ mines).intersection(own) for _, mines in cases), key=len)
            detail = "the numbers allow a layout in which a wire is not at one level"
            yield _flaw(tile, lacks, in_reading_order(differences)[0], detail, [stray])
        for port, side in enumerate(tile.sides):
            beyond = [
                c for c, (index, level) in tile.surroundings.items() if index == port and level is not None
            ]
            for case, mines in cases:
                against = [solver.literal(cell, cell in mines) for cell in own]
                against += [solver.literal(cell, cell not in mines) for cell in beyond]
                if (stray := solver.layout(against)) is not None:
                    levels = row_text(tile.gadget, case.row)
                    detail = f"no number ties the {SIDES[side]} wire to the next tile for {levels}"
                    yield _flaw(tile, lacks, (beyond or [*tile.frame.mouth(side)])[0], detail, [stray])


def _peek_flaws(tile: Tile, layouts: Layouts) -> Iterator[Flaw]:
    if tile.peeks and (tile.kind != PEEK or len(tile.peeks) != 2 or not set(tile.peeks) <= set(tile.covered)):
        yield _flaw(tile, SOUND, tile.peeks[0], "a peek has two free ports and two covered telling cells")
    elif check := peek_fault(layouts):
        yield flaw_of(tile.name, SOUND, check, tile.frame.bounds)


def _number_flaws(tile: Tile, layouts: Layouts, numbers: Collection[int] | None) -> Iterator[Flaw]:
    if numbers is None:
        return
    rule, allowed = tile.frame.rule, codes_within(tile.frame.rule, numbers)
    shown = {cell: {code} for cell, code in tile.numbers.items()}
    shown |= {cell: set().union(*layouts.shown_by(cell)) for cell in tile.covered}
    for cell, codes in shown.items():
        if others := codes - allowed:
            detail = f"it can show {rule.clue_text(max(others))}, which is not among {numbers_text(numbers)}"
            yield _flaw(tile, SOUND, cell, detail)
