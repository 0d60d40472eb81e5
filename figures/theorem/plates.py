"""The pictures of a set's tiles, each cropped to where it differs from background and straight wire."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from minesmith.figures.board import wire_overlays
from minesmith.figures.board.board_scene import board_scene
from minesmith.figures.board.gadget_notes import equation_text
from minesmith.figures.board.geometry import extent
from minesmith.figures.board.layers import Layers
from minesmith.figures.board.peeks import either
from minesmith.figures.board.view import gadget_view
from minesmith.figures.scene.legend import titled, words
from minesmith.figures.scene.scene import Scene, beside, in_lines, stacked
from minesmith.figures.scene.theme import Theme
from minesmith.gadgets.cases import Cases, cases_of
from minesmith.gadgets.standard import SIDES, STEPS
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.support.errors import LimitError
from minesmith.tiles.images import originals
from minesmith.tiles.tile import KINDS, Tile, TileSet, blank_tile, wire_tile

# In points: a plate fits the text of the narrowest common classes, and leaves room for its caption.
WIDTH = 345.0
_HEIGHT = 470.0
# The sizes of a cell that are tried.
_UNITS = (10.0, 9.5, 9.0, 8.5, 8.0, 7.5, 7.0)
# The cells are as large as keeps all plates together within this height, which with the text is two pages.
_TOTAL_HEIGHT = 700.0
# The room that a port's dots and name take, and a caption.
_PORT_ROOM = 19.0
_CAPTION_ROOM = 16.0
_GAP = 5.0
_RELATIONS = {
    "wire": "a = b",
    "curve": "a = b",
    "inverter": "a = ¬b",
    "splitter": "a = b = c",
    "constant": "a = 1",
    "junction": "a + b + c = 1",
    "and": "c = a ∧ b",
    "adder": "c = a ⊕ b",
    "crossover": "a = b, c = d",
}


class TilePicture(NamedTuple):
    """A tile with its table of cases, the part of it that is drawn, and the names of its other images."""

    tile: Tile
    cases: Cases
    window: Rectangle
    images: Sequence[str]

    @property
    def caption(self) -> str:
        """Its name and relation, and the letters of cells that stay covered though they never change."""
        tile, cases = self.tile, self.cases
        inner = list(zip(cases.columns, *cases.rows, strict=True))[len(tile.ports) :]
        facts = [_RELATIONS[tile.kind]] if tile.kind in _RELATIONS else []
        facts += [f"{letter} = {column[0]}" for letter, *column in inner if len(set(column)) == 1]
        return f"{tile.name}: {', '.join(facts)}" if facts else tile.name

    @property
    def ports(self) -> list[str]:
        return [
            f"{name} {SIDES[side]}" for name, side in zip(self.tile.port_names, self.tile.sides, strict=True)
        ]

    @property
    def totals(self) -> list[int]:
        return sorted({len(self.tile.flags) + len(case.mines) for case in self.tile.cases})

    @property
    def equations(self) -> list[str]:
        return [*map(equation_text, self.cases.equations)]

    def peek_clues(self) -> Iterator[list[str]]:
        """For each value of the guard, what its peek cell shows for each value of the signal."""
        rule = self.tile.frame.rule
        layouts = {case.row: self.tile.layout(case) for case in self.tile.cases}
        for guard, cell in enumerate(self.tile.peeks):
            yield [either(rule, rule.shows(cell, layouts[guard, shown])) for shown in (0, 1)]


def essential(tile_set: TileSet) -> TileSet:
    """The straight tiles, the curves, and the simplest tile of each other kind: all that a proof needs."""
    chosen: dict[object, Tile] = {}
    for tile in sorted(tile_set.tiles, key=lambda tile: len(tile.covered) + len(tile.flags)):
        if tile.kind:
            chosen.setdefault(frozenset(tile.sides) if tile.kind in ("wire", "curve") else tile.kind, tile)
    # The frame's wires are defined by these two, whatever other straight tiles there are.
    chosen |= {frozenset(tile.sides): tile for tile in tile_set.tiles if tile.name in ("wire-we", "wire-ns")}
    kept = [tile for tile in tile_set.tiles if tile in chosen.values()]
    tiles = [tile for kind in KINDS for tile in kept if tile.kind == kind]
    return replace(tile_set, tiles=tuple(tiles))


def tile_pictures(tile_set: TileSet) -> list[TilePicture]:
    """A picture of each tile that is not just another turned or mirrored."""
    blank = blank_tile(tile_set.frame)
    straights = [wire_tile(tile_set.frame, axis) for axis in (0, 1)]
    pictures = []
    for name, images in originals(tile_set).items():
        tile = tile_set[name]
        cases = _cases(tile)
        shown = _unusual_cells(tile, blank, straights).union(one.cell for one in cases.equations)
        pictures.append(TilePicture(tile, cases, Rectangle.around(shown), images))
    return pictures


def _cases(tile: Tile) -> Cases:
    """The cases with the equations that force them if there are such, or else a letter for each column."""
    if tile.frame.rule.is_plain:
        try:
            return cases_of(tile.pictured)
        except LimitError:
            pass
    inner = {letter: (cell, primed) for cell, (letter, primed) in tile.pictured.covered.items()}
    letters = sorted(inner.keys() - set(tile.port_names))
    rows = []
    for case in tile.cases:
        mines = tile.layout(case)
        bits = (int((cell in mines) != primed) for cell, primed in map(inner.__getitem__, letters))
        rows.append((*case.row, *bits))
    return Cases(tile.pictured, (*tile.port_names, *letters), tuple(rows), ())


def _unusual_cells(tile: Tile, blank: Tile, straights: Sequence[Tile]) -> set[Cell]:
    """The cells that are neither background nor straight wire, and a period of each wire beyond them.

    A wire is straight from the rim to where it first differs from the straight tile, or else to the middle.
    """
    frame = tile.frame
    own = tile.picture_states
    plain = blank.picture_states
    unusual = {cell for cell in own if own[cell] != plain[cell]}
    stubs = set()
    for side in tile.sides:
        axis, sign = side % 2, sum(STEPS[side])
        wire = straights[axis].picture_states
        depths = {cell: sign * cell[axis] for cell in wire if wire[cell] != plain[cell]}
        middle = sign * ((frame.width, frame.height)[axis] // 2)
        start = max((depths[cell] + 1 for cell in depths if own[cell] != wire[cell]), default=middle)
        unusual -= {cell for cell in depths if depths[cell] >= start}
        stubs |= {cell for cell in depths if 0 <= depths[cell] - start < frame.periods[axis].step[axis]}
    return unusual | stubs


def tile_plates(pictures: Sequence[TilePicture], theme: Theme) -> dict[str, Scene]:
    """The plates of some tiles, by the ends of their names."""

    def fits(unit: float) -> bool:
        blanks = [_blank_panel(picture, unit) for picture in pictures]
        return sum(plate.height for plate in _plates(blanks)) <= _TOTAL_HEIGHT

    unit = next(filter(fits, _UNITS), _UNITS[-1])
    plates = _plates([_panel(picture, theme, unit) for picture in pictures])
    return {f"tiles-{number}": plate for number, plate in enumerate(plates, 1)}


def _plates(panels: Sequence[Scene]) -> list[Scene]:
    rows = [beside(row, _GAP, 1) for row in in_lines(panels, "width", WIDTH, _GAP)]
    return [stacked(column, _GAP) for column in in_lines(rows, "height", _HEIGHT, _GAP)]


def _blank_panel(picture: TilePicture, unit: float) -> Scene:
    """A scene of about the size that a tile's panel will have."""
    cells = extent(picture.tile.frame.grid, picture.window).scaled(unit)
    across, down = (sum(side % 2 == axis for side in picture.tile.sides) for axis in (0, 1))
    width = max(cells.width + _GAP + across * _PORT_ROOM, words(picture.caption).width)
    return Scene((), width, cells.height + _CAPTION_ROOM + down * _PORT_ROOM)


def _panel(picture: TilePicture, theme: Theme, unit: float) -> Scene:
    view = gadget_view(picture.cases.gadget, picture.window)
    layers = Layers(view, theme)
    wire_overlays.add_colours(layers)
    wire_overlays.add_names(layers, coloured=True)
    wire_overlays.add_exits(layers, named=True)
    layers.frames.clear()
    layers.highlight([view.to_board(equation.cell) for equation in picture.cases.equations], "equation")
    layers.rings += map(view.to_board, picture.tile.peeks)
    tallest = (_HEIGHT - _CAPTION_ROOM - 2 * _PORT_ROOM) / view.frame.height
    return titled(board_scene(layers, WIDTH, min(unit, tallest)), picture.caption)
