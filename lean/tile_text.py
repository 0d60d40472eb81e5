"""Tiles and their frame as Lean data: `Tile` and `Frame` of Proof/Tile.lean."""

from collections.abc import Iterator
from math import lcm

from minesmith.gadgets.gadget import Case
from minesmith.gadgets.standard import STEPS
from minesmith.grids.grid import Cell, cells_in_block
from minesmith.lean.order import Trigger, order_text, search_order
from minesmith.lean.syntax import bits, byte_rows, cell, commented, index, listing, record, sides, wrapped
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.tile import Tile, blank_tile, wire_tile

# The bytes of a picture that are no clue.
_UNUSED, _COVERED, _FLAG = 0xFD, 0xFE, 0xFF


def frame_text(frame: TileFrame) -> str:
    """The definitions of `box`, `blank` and `frame`."""
    box, blank, background = frame.bounds, blank_tile(frame), frame.background
    # Round a tile with four ports, each cell is as it is round one of the straight tiles.
    wires = [wire_tile(frame, axis) for axis in (0, 1)]
    ported = {at: wires[frame.locate(at)[0][0] == 0] for at in frame.outer}
    squares = {wire: _squares(wire) for wire in wires}
    closed = {at: wire.surroundings[at][1] for at, wire in ported.items() if at in wire.surroundings}
    low, high = ({at for at, when in closed.items() if when in (None, level)} for level in (0, 1))
    flags = (int(background.is_mine(at)) for at in cells_in_block(*background.period))
    period = lcm(*frame.rule.period, *background.period)
    around = byte_rows(box, lambda at: squares[ported[at]][at] if at in ported else _UNUSED)
    return f"""\
def box : Box := {record(cell(box.corner), box.width, box.height)}

{tile_text("blank", blank)}
def frame : Frame where
  width := {frame.width}
  height := {frame.height}
  shear := {frame.shear}
  rule := rule
{wrapped(f"  background := {record(*background.period, listing(flags))}")}
  unit := {period * -(-max(1, *frame.rule.reach) // period)}
  box := box
  shape := {bits(box, frame.picture)}
  around port := bif !port then blank.picture else box.pack {around}
  beyond
    | false, _ => {bits(box, blank.surroundings)}
    | true, false => {bits(box, low)}
    | true, true => {bits(box, high)}
  blank := blank
"""


def tile_text(name: str, tile: Tile) -> str:
    """The definition of one tile."""
    box, squares = tile.frame.bounds, _squares(tile)
    cases = ",\n    ".join(record(_levels(tile, case), bits(box, tile.layout(case))) for case in tile.cases)
    order = search_order(list(_tests(tile, squares)), (index(box, at) for at in tile.covered))
    return f"""\
/-- The tile `{commented(tile.name)}`. -/
def {name} : Tile where
  ports := {sides(tile.sides)}
  picture := box.pack {byte_rows(box, lambda at: squares.get(at, _UNUSED))}
  cases := [
    {cases}]
  peek := {_peek(tile)}
{wrapped(f"  order := {order_text(order)}")}
"""


def _levels(tile: Tile, case: Case) -> str:
    return sides([side for side, level in zip(tile.sides, case.row, strict=True) if level])


def _squares(tile: Tile) -> dict[Cell, int]:
    """The byte of each cell of a tile's picture."""
    beyond = {at: _FLAG if level is None else _COVERED for at, (_, level) in tile.surroundings.items()}
    closed = dict.fromkeys(tile.flags, _FLAG) | dict.fromkeys(tile.covered, _COVERED) | beyond
    return dict.fromkeys(tile.frame.picture, _UNUSED) | tile.picture_numbers | closed


def _tests(tile: Tile, squares: dict[Cell, int]) -> Iterator[Trigger]:
    """The clues and bans that read only cells of the picture."""
    rule, box = tile.frame.rule, tile.frame.bounds
    for at in (at for row in box.rows() for at in row):
        windows = [constraint.cells for constraint in rule.forbidden(at)]
        if squares.get(at, _UNUSED) < _UNUSED:
            windows.append(tuple(rule.sees(at)))
        for window in filter(tile.frame.picture.issuperset, windows):
            yield Trigger(at, frozenset(index(box, read) for read in window if squares[read] == _COVERED))


def _peek(tile: Tile) -> str:
    if not tile.peeks:
        return "none"
    guard, shown = (cell(STEPS[side]) for side in tile.sides)
    low, high = map(cell, tile.peeks)
    return "some " + record(guard, shown, f"fun level => bif level then {high} else {low}")
