"""What must hold before any proof can start. A manifest that was made in Python has met no reader."""

from minesmith.grids.board import BLANK, FLAG, cells_of
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Shape
from minesmith.manifests.ranges import ManifestFault, check_ranges
from minesmith.support.errors import LimitError
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import one_word

MAX_PORTS = 12


def check_well_formed(construction: Construction) -> None:
    board, manifest = construction.board, construction.manifest
    if manifest.grid != board.grid:
        own, claimed = one_word(board.grid.name), one_word(manifest.grid.name)
        raise Refusal(f"the board's grid is {own}, and the manifest's {claimed}")
    if not (board.rule.is_plain and manifest.rule.is_plain and board.grid.is_mutual) or BLANK in board.cells:
        raise LimitError("only plain boards on grids with mutual neighbours can be verified")
    if board.cells.max() > FLAG:
        raise Refusal("this cell is no number, flag or covered cell", cells_of(board.cells > FLAG)[0])
    for shape in manifest.shapes:
        _check_shape(shape, "parsimonious" not in manifest.waived)
    try:
        check_ranges(manifest, board)
    except ManifestFault as fault:
        raise Refusal(f"in the manifest's {fault}", fault.cell) from None


def _check_shape(shape: Shape, parsimonious: bool) -> None:
    name = one_word(shape.name)
    if len(shape.ports) > MAX_PORTS:
        raise LimitError(f"the gadget {name} has more than {MAX_PORTS} ports")
    if not shape.rows or (parsimonious and len(set(shape.rows)) != len(shape.rows)):
        raise Refusal(f"the gadget {name} does not have distinct rows with one layout each")
    if not set(shape.covered) <= set(shape.body):
        raise Refusal(f"the gadget {name} has a covered cell outside its body")
