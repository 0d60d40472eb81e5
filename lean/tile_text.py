"""Tiles and their frame as Lean data: `Tile` and `Frame` of Proof/Tile.lean."""

from collections.abc import Iterator, Mapping
from math import lcm

from minesmith.gadgets.gadget import Case
from minesmith.gadgets.standard import STEPS
from minesmith.grids.grid import Cell, cells_in_block
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.lean import syntax
from minesmith.lean.syntax import bits, byte_rows, cell, index, listing, record, sides
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.tile import Tile, blank_tile, wire_tile

# The bytes of a picture that are no clue.
_BYTES = {BLANK: 0xFD, COVERED: 0xFE, FLAG: 0xFF}


def frame_text(frame: TileFrame) -> str:
    """The definitions of `box`, `blank` and `frame`."""
    box, blank, background = frame.bounds, blank_tile(frame), frame.background
    # Round a tile with four ports, each cell is as it is round one of the straight tiles.
    wires = [wire_tile(frame, axis) for axis in (0, 1)]
    ported = {at: wires[frame.locate(at)[0][0] == 0] for at in frame.outer}
    closed = {at: wire.surroundings[at][1] for at, wire in ported.items() if at in wire.surroundings}
    low, high = ({at for at, when in closed.items() if when in (None, level)} for level in (0, 1))
    flags = (int(background.is_mine(at)) for at in cells_in_block(*background.period))
    period = lcm(*frame.rule.period, *background.period)
    around = _picture(box, {at: wire.picture_states[at] for at, wire in ported.items()})
    return f"""\
def box : Box := {record(cell(box.corner), box.width, box.height)}

{tile_text("blank", blank)}
def frame : Frame where
  width := {frame.width}
  height := {frame.height}
  shear := {frame.shear}
  rule := rule
{syntax.wrapped(f"  background := {record(*background.period, listing(flags))}")}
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
    box = tile.frame.bounds
    cases = ",\n    ".join(record(_levels(tile, case), bits(box, tile.layout(case))) for case in tile.cases)
    order = syntax.search_order(list(_tests(tile)), (index(box, at) for at in tile.covered))
    return f"""\
/-- The tile `{syntax.commented(tile.name)}`. -/
def {name} : Tile where
  ports := {sides(tile.sides)}
  picture := box.pack {_picture(box, tile.picture_states)}
  cases := [
    {cases}]
  peek := {_peek(tile)}
{syntax.order_text(order)}
"""


def _levels(tile: Tile, case: Case) -> str:
    return sides([side for side, level in zip(tile.sides, case.row, strict=True) if level])


def _picture(box: Rectangle, states: Mapping[Cell, int]) -> str:
    return byte_rows(box, lambda at: _BYTES.get(state := states.get(at, BLANK), state))


def _tests(tile: Tile) -> Iterator[syntax.Trigger]:
    """The clues and bans that read only cells of the picture."""
    rule, box, states = tile.frame.rule, tile.frame.bounds, tile.picture_states
    for at in (at for row in box.rows() for at in row):
        windows = [constraint.cells for constraint in rule.forbidden(at)]
        if states.get(at, BLANK) < BLANK:
            windows.append(tuple(rule.sees(at)))
        for window in filter(tile.frame.picture.issuperset, windows):
            yield syntax.Trigger(
                at, frozenset(index(box, read) for read in window if states[read] == COVERED)
            )


def _peek(tile: Tile) -> str:
    if not tile.peeks:
        return "none"
    guard, shown = (cell(STEPS[side]) for side in tile.sides)
    low, high = map(cell, tile.peeks)
    return "some " + record(guard, shown, f"fun level => bif level then {high} else {low}")
