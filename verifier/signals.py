"""One layout of a board: checking it, reading the circuit's signals off it, and finding it from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from minesmith.grids.board import Board, layout_fault
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.manifests.construction import Construction
from minesmith.solver.budget import MEGABYTES, SECONDS
from minesmith.solver.layouts import find_layout
from minesmith.support.errors import InputError
from minesmith.support.text import counted
from minesmith.verifier.belonging import check_belongs
from minesmith.verifier.report import Check, Report
from minesmith.verifier.wording import rule_name, some_names


@dataclass(frozen=True)
class Decoded:
    """The signals in one layout."""

    inputs: dict[str, int]
    outputs: dict[str, int]
    layout: Mask = field(repr=False, compare=False)


def decode(
    construction: Construction,
    *,
    layout: Mask | None = None,
    seconds: float | None = SECONDS,
    megabytes: int = MEGABYTES,
) -> Decoded | None:
    """Read the signals off the given layout, or off one that is found. None if the board has no layout.

    >>> from minesmith import parse_expression, reduce
    >>> decode(reduce("np", parse_expression("a & ~b")))
    Decoded(inputs={'a': 1, 'b': 0}, outputs={'f': 1})
    """
    check_belongs(construction)
    board, manifest = construction.board, construction.manifest
    if layout is not None and (fault := layout_fault(board, layout)):
        raise InputError(f"the layout does not fit the board: {fault}")
    mines = find_layout(board, seconds=seconds, megabytes=megabytes) if layout is None else layout
    if mines is None:
        return None
    inputs, outputs = (
        {name: int(mines[y, x]) for name, (x, y) in cells.items()}
        for cells in (manifest.inputs, manifest.outputs)
    )
    return Decoded(inputs, outputs, mines)


def encode(
    construction: Construction,
    values: Mapping[str, int],
    *,
    seconds: float | None = SECONDS,
    megabytes: int = MEGABYTES,
) -> Mask | None:
    """The layout, `[y, x]`, in which the inputs have these values. None if the board forbids them.

    A fixed input may be left out. A pspace board has many such layouts, and one of them is returned.

    >>> from minesmith import parse_expression, reduce
    >>> both = reduce("count", parse_expression("a & b"))
    >>> decode(both, layout=encode(both, {"a": 1, "b": 1})).outputs
    {'f': 1}
    """
    check_belongs(construction)
    board, cells = construction.board, construction.manifest.inputs
    for name, value in values.items():
        if name not in cells:
            raise InputError(f"the board has no input {name!r}; its inputs: {some_names(cells)}")
        if value not in (0, 1):
            raise InputError(f"input {name!r} needs a value, 0 or 1")
    given = {**construction.manifest.options.fix, **values}
    if missing := [name for name, cell in cells.items() if name not in given and board[cell] == COVERED]:
        raise InputError(f"these inputs need a value: {some_names(missing)}")
    mines: dict[Cell, bool] = {cell: board[cell] == FLAG for cell in cells.values() if board[cell] != COVERED}
    for name, value in values.items():
        if mines.setdefault(cells[name], bool(value)) != value:
            return None
    assumed = {cell: mine for cell, mine in mines.items() if board[cell] == COVERED}
    return find_layout(board, assumed, seconds=seconds, megabytes=megabytes)


def verify_layout(board: Board, layout: Mask) -> Report:
    """Whether these mines, `layout[y, x]`, agree with every number, every flag, the rule and the total.

    >>> from minesmith.grids.board_file import parse_board
    >>> verify_layout(parse_board("3x1x1\\nH1H"), np.array([[True, False, True]])).statement
    'The layout does not fit the board: it disagrees with the number at 1,0.'
    """
    layout = np.asarray(layout, np.bool_)
    fault = layout_fault(board, layout)
    total = "" if board.mines is None else ", and with the total"
    mines = counted(int(np.count_nonzero(layout)), "mine")
    rule = "" if board.rule.is_plain else f"under the rule {rule_name(board.rule)} "
    agreement = f"it has {mines}, and {rule}agrees with every number and flag{total}"
    check = Check("layout", fault is None, "counting each cell's neighbours", fault or agreement)
    return Report(f"The layout {'fits' if check.ok else 'does not fit'} the board: {check.detail}.", (check,))
