"""The range of every index in a manifest, so that its users need not check them."""

from collections.abc import Iterable, Iterator

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, cell_name
from minesmith.manifests.manifest import Manifest, Shape
from minesmith.support.errors import InputError

# Sums of two such offsets fit the 32-bit arrays that hold coordinates.
_FARTHEST = (1 << 30) - 1


class ManifestFault(Exception):
    """`place` leads to the value at fault, as in `parts[3]`. `cell` is where that lies on the board."""

    def __init__(self, place: str, cause: str, cell: Cell | None = None) -> None:
        super().__init__(f"`{place}`: {cause}" if place else cause)
        self.place = place
        self.cell = cell


def check_ranges(manifest: Manifest, board: Board) -> None:
    """Raise ManifestFault for a cell off the board, a signal outside its circuit, or a ragged table."""
    _check_parts(manifest, board)
    for place, literal in _literals(manifest):
        if not 0 <= literal < 2 * manifest.netlist.node_count:
            raise ManifestFault(place, "the netlist has no such signal")
    pairs = {f"peeks[{index}].cells": peek.cells for index, peek in enumerate(manifest.peeks)}
    if manifest.bets is not None:
        pairs["bets"] = manifest.bets
    for place, pair in pairs.items():
        if len(pair) != 2:
            raise ManifestFault(place, "there must be one cell for 0 and one for 1")
    named: dict[str, Iterable[Cell | None]] = {
        "inputs": manifest.inputs.values(),
        "outputs": manifest.outputs.values(),
        **pairs,
        "start": [manifest.start],
        "target": [manifest.target],
        "settled": manifest.settled,
    }
    for place, cells in named.items():
        for cell in cells:
            if cell is not None and cell not in board:
                raise ManifestFault(place, f"the cell {cell_name(cell)} is off the board", cell)
    if not set(manifest.options.fix.values()) <= {0, 1}:
        raise ManifestFault("options.fix", "a signal is fixed at 0 or 1")


def check_source(manifest: Manifest) -> None:
    """Raise ManifestFault unless the steps and the prefix speak of the source's own signals."""
    source = manifest.source or Circuit((), (), ())
    if manifest.source is None and manifest.kind != "assembled":
        raise ManifestFault("source", "only an assembled board can do without it")
    for index, (node, _) in enumerate(manifest.steps):
        if not 0 <= node < source.node_count:
            raise ManifestFault(f"steps[{index}]", "the source has no such signal")
    # A fixed input may be left out, so the prefix is checked against its own variables.
    variables = tuple(dict.fromkeys(quantifier.variable for quantifier in manifest.prefix))
    if not set(variables) <= set(source.inputs):
        raise ManifestFault("prefix", "it names a variable that is no input of the source")
    try:
        Formula(manifest.prefix, Circuit(variables, (), ()))
    except InputError as error:
        raise ManifestFault("prefix", error.cause) from None


def _literals(manifest: Manifest) -> Iterator[tuple[str, int]]:
    for index, tie in enumerate(manifest.ties):
        yield f"ties[{index}]", tie
    for index, (_, literal) in enumerate(manifest.steps):
        yield f"steps[{index}]", literal
    for index, peek in enumerate(manifest.peeks):
        yield f"peeks[{index}].guard", peek.guard
        yield f"peeks[{index}].shown", peek.shown


def _origins(shape: Shape, board: Board, place: str) -> tuple[range, range]:
    """The columns and rows from which a shape lies within the board, once its tables are checked."""
    for rows, cells in ((shape.rows, shape.ports), (shape.layouts, shape.covered)):
        if any(len(row) != len(cells) or not set(row) <= {0, 1} for row in rows):
            raise ManifestFault(place, "a row of the gadget does not give 0 or 1 for each of its cells")
    if len(shape.layouts) != len(shape.rows):
        raise ManifestFault(place, "the gadget does not have one layout for each row")
    xs, ys = zip(*(shape.body + shape.covered + shape.ports or [(0, 0)]), strict=True)
    if max(map(abs, xs + ys)) > _FARTHEST:
        raise ManifestFault(place, "a cell of the gadget is too far from its origin")
    return range(-min(xs), board.width - max(xs)), range(-min(ys), board.height - max(ys))


def _check_parts(manifest: Manifest, board: Board) -> None:
    origins = [_origins(shape, board, f"shapes[{index}]") for index, shape in enumerate(manifest.shapes)]
    literal_count = 2 * manifest.netlist.node_count
    for index, (shape, x, y, signals, gate, tie) in enumerate(manifest.parts):
        literals = (*signals, 2 * (gate or 0), tie or 0)
        if not 0 <= shape < len(origins):
            cause = "the part has no shape"
        elif len(signals) != len(manifest.shapes[shape].ports):
            cause = "the part does not have one signal for each port"
        elif x not in origins[shape][0] or y not in origins[shape][1]:
            cause = "the part does not lie on the board"
        elif min(literals) < 0 or max(literals) >= literal_count:
            cause = "the part names a signal that the netlist does not have"
        else:
            continue
        raise ManifestFault(f"parts[{index}]", cause, (x, y))
