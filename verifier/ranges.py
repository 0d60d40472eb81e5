"""The range of every index in a manifest. One that was made in Python has met no reader's checks."""

from itertools import chain

from minesmith.grids.board import FLAG, cells_of
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Shape
from minesmith.support.errors import LimitError
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import one_word

MAX_PORTS = 12


def check_ranges(construction: Construction) -> None:
    board, manifest = construction.board, construction.manifest
    if manifest.grid != board.grid:
        own, claimed = one_word(board.grid.name), one_word(manifest.grid.name)
        raise Refusal(f"the board's grid is {own}, and the manifest's {claimed}")
    if board.cells.max() > FLAG:
        raise Refusal("this cell is no number, flag or covered cell", cells_of(board.cells > FLAG)[0])
    for shape in manifest.shapes:
        _check_shape(shape, "parsimonious" not in manifest.waived)
    origins = [shape.origins(board.width, board.height) for shape in manifest.shapes]
    for part in manifest.parts:
        if not 0 <= part.shape < len(manifest.shapes):
            raise Refusal("the part has no shape", (part.x, part.y))
        if len(part.signals) != len(manifest.shapes[part.shape].ports):
            raise Refusal("the part does not have one signal for each port", (part.x, part.y))
        columns, rows = origins[part.shape]
        if part.x not in columns or part.y not in rows:
            raise Refusal("the part does not lie on the board", (part.x, part.y))
    literals = _literals(manifest)
    if literals and not 0 <= min(literals) <= max(literals) < 2 * manifest.netlist.node_count:
        raise Refusal("the manifest names a signal that its netlist does not have")
    pairs = [peek.cells for peek in manifest.peeks] + ([] if manifest.bets is None else [manifest.bets])
    if any(len(pair) != 2 for pair in pairs):
        raise Refusal("a peek, like the bets, needs one cell for 0 and one for 1")
    cells = [*manifest.inputs.values(), *manifest.outputs.values(), *chain(*pairs)]
    cells += [cell for cell in (manifest.start, manifest.target, *manifest.settled) if cell is not None]
    for cell in cells:
        if cell not in board:
            raise Refusal("the manifest names this cell, which is off the board", cell)


def _check_shape(shape: Shape, parsimonious: bool) -> None:
    name = one_word(shape.name)
    if len(shape.ports) > MAX_PORTS:
        raise LimitError(f"the gadget {name} has more than {MAX_PORTS} ports")
    repeats = parsimonious and len(set(shape.rows)) != len(shape.rows)
    if not shape.rows or repeats or len(shape.layouts) != len(shape.rows):
        raise Refusal(f"the gadget {name} does not have distinct rows with one layout each")
    for rows, cells in ((shape.rows, shape.ports), (shape.layouts, shape.covered)):
        if any(len(row) != len(cells) or not set(row) <= {0, 1} for row in rows):
            raise Refusal(f"a row of the gadget {name} does not give 0 or 1 for each of its cells")
    if not set(shape.covered) <= set(shape.body):
        raise Refusal(f"the gadget {name} has a covered cell outside its body")


def _literals(manifest: Manifest) -> list[int]:
    literals = [*manifest.ties, *(literal for _, literal in manifest.steps)]
    for peek in manifest.peeks:
        literals += (peek.guard, peek.shown)
    for part in manifest.parts:
        literals += (*part.signals, 2 * (part.gate or 0), part.tie or 0)
    return literals
