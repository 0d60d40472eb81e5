"""Noticing a manifest that belongs to another board, for code that uses a manifest without proving it.

A hash would not do: older manifests have none, and a position stays its manifest's while it is played.
"""

import os
from weakref import WeakValueDictionary

import numpy as np

from minesmith.grids.board import COVERED, FLAG, Board, Mask
from minesmith.grids.tiling import Cell
from minesmith.manifests import manifest_file
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Part, Shape
from minesmith.solver.unfold.clues import Clues
from minesmith.support.errors import InputError, LimitError
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike
from minesmith.verifier.nearby import Nearby
from minesmith.verifier.network import CellNetwork
from minesmith.verifier.numbers_hold import check_numbers
from minesmith.verifier.parsimony import check_joined
from minesmith.verifier.parts import Parts
from minesmith.verifier.ranges import check_ranges
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import part_name

# Constructions that have passed, by their ids. One command may ask about the same one many times.
_MATCHED: WeakValueDictionary[int, Construction] = WeakValueDictionary()


def load(path: PathLike) -> Construction:
    """The board at `path`, with the manifest beside it.

    A manifest that does not describe the board gets a warning. `verify` then says what is wrong, and
    the other functions refuse the pair.
    """
    construction = manifest_file.load(path)
    try:
        check_belongs(construction, path)
    except InputError as error:
        warn(error.cause, error.file)
    return construction


def load_matching(path: PathLike) -> Construction:
    """As `load`, but a manifest that does not describe the board is an error."""
    construction = manifest_file.load(path)
    check_belongs(construction, path)
    return construction


def manifest_beside(board: Board, path: PathLike, otherwise: str) -> Construction | None:
    """A board read from `path`, with its manifest if it has one. A bad one gets a warning, `otherwise`."""
    if os.fspath(path) == "-" or not (beside := manifest_file.manifest_path(path)).is_file():
        return None
    try:
        construction = Construction(board, manifest_file.read_manifest(beside, board))
        check_belongs(construction, path)
    except InputError as error:
        warn(f"{error.cause}; {otherwise}", error.file, error.line)
        return None
    return construction


def check_belongs(construction: Construction, path: PathLike | None = None) -> None:
    """Raise InputError unless the manifest's parts and wires are those of the board, read from `path`."""
    if _MATCHED.get(id(construction)) is construction:
        return
    try:
        _check_match(construction)
    except Refusal as refusal:
        file = None if path is None else str(manifest_file.manifest_path(path))
        raise InputError(f"the manifest belongs to another board ({refusal})", file) from None
    except LimitError:
        # Gadgets that are too intricate for the verifier are no sign of a wrong manifest.
        pass
    _MATCHED[id(construction)] = construction


def _check_match(construction: Construction) -> None:
    check_ranges(construction)
    try:
        network = CellNetwork(Parts(construction))
        check_numbers(network, Nearby(network))
        check_joined(network)
    except Refusal:
        # Moves cut the wires, so a position in play is compared by its parts alone.
        if not _is_in_play(construction):
            raise


def _is_in_play(construction: Construction) -> bool:
    """Whether the board shows signs of moves. Refuses a part that moves cannot have left as it is."""
    board, manifest = construction.board, construction.manifest
    plain, moved = board.cells == COVERED, False
    for part in manifest.parts:
        shape = manifest.shapes[part.shape]
        cells = _placed(part, shape.covered + shape.ports)
        flags = set(_placed(part, shape.body)) - set(cells)
        fits = all(cell in board for cell in (*cells, *flags)) and all(board[cell] == FLAG for cell in flags)
        if fits and any(board[cell] != COVERED for cell in cells):
            fits, moved = _has_a_row(board, part, shape, flags), True
        if not fits:
            raise Refusal(f"the board does not hold {part_name(manifest, part)}")
        for x, y in cells:
            plain[y, x] = False
    return moved or _settles_one_of(board, plain)


def _has_a_row(board: Board, part: Part, shape: Shape, flags: set[Cell]) -> bool:
    """Whether a row of the part leaves its open cells safe, and could meet the numbers next to it."""
    cells = _placed(part, shape.covered + shape.ports)
    near = {*cells, *(other for cell in cells for other in board.neighbours(cell))}
    numbers = [cell for cell in near if board[cell] < COVERED]

    def could_hold(number: Cell, mines: dict[Cell, int]) -> bool:
        hidden = [cell for cell in board.neighbours(number) if board[cell] >= COVERED]
        least, most = (sum(mines.get(cell, unknown) for cell in hidden) for unknown in (0, 1))
        return not mines.get(number) and least <= board[number] <= most

    rows = (
        dict.fromkeys(flags, 1) | dict(zip(cells, layout + row, strict=True))
        for layout, row in zip(shape.layouts, shape.rows, strict=True)
    )
    return any(all(could_hold(number, mines) for number in numbers) for mines in rows)


def _settles_one_of(board: Board, cells: Mask) -> bool:
    """Whether a single number settles one of these covered cells, as it does next to a move on a wire."""
    clues = Clues(board, board.cells != COVERED)
    decisive = (clues.need == 0) | (clues.need == np.bitwise_count(clues.unknown))
    numbers = np.flatnonzero(decisive & (clues.cells < COVERED) & (clues.unknown != 0))
    return bool(clues.spread(cells, False)[clues.around(numbers)].any())


def _placed(part: Part, offsets: tuple[Cell, ...]) -> list[Cell]:
    return [(part.x + dx, part.y + dy) for dx, dy in offsets]
