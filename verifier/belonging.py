"""Noticing a manifest that belongs to another board, for code that uses a manifest without proving it.

A hash would not do: older manifests have none, and a position stays its manifest's while it is played.
"""

from contextlib import suppress
from operator import add
from weakref import WeakValueDictionary

import numpy as np

from minesmith.circuits.relation import Row
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG
from minesmith.manifests import manifest_file
from minesmith.manifests.area import Area, measured_area
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Part, Shape
from minesmith.solver.budget import SECONDS
from minesmith.support.errors import InputError, LimitError
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike
from minesmith.verifier.conditions import Conditions
from minesmith.verifier.layouts import check_numbers, check_parsimony
from minesmith.verifier.network import Network
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.well_formed import check_well_formed
from minesmith.verifier.wording import Refusal, part_name

# Constructions that have passed, by their ids. One command may ask about the same one many times.
_MATCHED: WeakValueDictionary[int, Construction] = WeakValueDictionary()


def load(path: PathLike) -> Construction:
    """The board at `path`, with the manifest beside it.

    A manifest that does not describe the board gets a warning. `verify` then says what is wrong.
    """
    construction = manifest_file.load(path)
    warn_if_foreign(construction, path)
    return construction


def load_matching(path: PathLike) -> Construction:
    """As `load`, but a manifest that does not describe the board is an error."""
    construction = manifest_file.load(path)
    check_belongs(construction, path)
    return construction


def area_of(construction: Construction) -> Area:
    """How many of a board's cells go to gates, crossings, wire and nothing.

    Ties and peeks count as gates; curves, splitters, inverters and ballast as wire; the background as empty.
    """
    check_belongs(construction)
    return measured_area(construction)


def warn_if_foreign(construction: Construction, path: PathLike | None = None) -> None:
    try:
        check_belongs(construction, path)
    except InputError as error:
        warn(error.cause, error.file)


def check_belongs(construction: Construction, path: PathLike | None = None) -> None:
    """Raise InputError unless the board's layouts are those of the manifest's parts. `path` names it."""
    if _MATCHED.get(id(construction)) is construction:
        return
    try:
        # Gadgets that are too intricate for the verifier are no sign of a wrong manifest.
        with suppress(LimitError):
            _check_match(construction)
    except Refusal as refusal:
        file = None if path is None else str(manifest_file.manifest_path(path))
        raise InputError(f"the manifest belongs to another board ({refusal})", file) from None
    _MATCHED[id(construction)] = construction


def _check_match(construction: Construction) -> None:
    check_well_formed(construction)
    try:
        network = Network(construction, SatTime(SECONDS))
        check_numbers(network)
        check_parsimony(network)
    except Refusal:
        # Moves cut the wires, so a position in play is compared by its parts alone.
        if not _shows_moves(construction.unsettled().board, construction.manifest):
            raise
        _check_parts_remain(construction.board, construction.manifest)


def _shows_moves(board: Board, manifest: Manifest) -> bool:
    """Whether a part's cell is no longer covered, or one condition settles a cell that is no constant's."""
    varying = board.cells == COVERED
    for part in manifest.parts:
        shape = manifest.shapes[part.shape]
        for x, y in _placed(part, shape.covered + shape.ports):
            if board.cells[y, x] != COVERED:
                return True
            if len(shape.rows) == 1:
                varying[y, x] = False
    conditions = Conditions(board, board.cells == COVERED)
    is_varying = conditions.spread(varying, False)
    forced = (conditions.forced(keys, mine) for keys in conditions.bands() for mine in (0, 1))
    return any(is_varying[places].any() for places in forced)


def _check_parts_remain(board: Board, manifest: Manifest) -> None:
    """Refuse a part that no moves could have turned into what the board shows."""
    margin = 2 * max(board.rule.reach)
    radii = [margin + np.abs([(0, 0), *shape.body, *shape.ports]).max() for shape in manifest.shapes]
    seen = set()
    for part in manifest.parts:
        radius = radii[part.shape]
        columns, rows = (slice(max(at - radius, 0), at + radius + 1) for at in part.origin)
        view = part.shape, board.cells[rows, columns].tobytes()
        if view not in seen and not _has_a_row(board, part, manifest.shapes[part.shape]):
            raise Refusal(f"the board does not hold {part_name(manifest, part)}")
        seen.add(view)


def _has_a_row(board: Board, part: Part, shape: Shape) -> bool:
    """Whether the part's flags stand, and one of its rows agrees with the open cells in and next to it."""
    cells = _placed(part, shape.covered + shape.ports)
    flags = set(_placed(part, shape.body)) - set(cells)
    near = {other for cell in cells for other in (cell, *board.rule.near(cell)) if other in board}
    constraints = [one for cell in near for one in board.constraints(cell)]

    def could_be(values: Row) -> bool:
        mines = dict(zip(cells, values, strict=True))
        for cell, mine in mines.items():
            if board[cell] != COVERED and (board[cell] == FLAG) != mine:
                return False
        return all(one.given(mines).allowed for one in constraints)

    rows = map(add, shape.layouts, shape.rows)
    return all(board[flag] == FLAG for flag in flags) and any(map(could_be, rows))


def _placed(part: Part, offsets: tuple[Cell, ...]) -> list[Cell]:
    return [(part.x + dx, part.y + dy) for dx, dy in offsets]
