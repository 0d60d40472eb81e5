"""What must hold before any proof can start. A manifest that was made in Python has met no reader."""

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.rule import BLANK, FLAG, Rule
from minesmith.grids.rules.named import rule_from
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Shape
from minesmith.manifests.ranges import ManifestFault, check_ranges
from minesmith.support.errors import InputError, LimitError
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import one_word, rule_name

MAX_PORTS = 12


def check_well_formed(construction: Construction) -> None:
    board, manifest = construction.board, construction.manifest
    if manifest.grid != board.grid:
        own, claimed = one_word(board.grid.name), one_word(manifest.grid.name)
        raise Refusal(f"the board's grid is {own}, and the manifest's {claimed}")
    _check_rule(board, manifest.rule)
    for shape in manifest.shapes:
        _check_shape(shape, "parsimonious" not in manifest.waived)
    try:
        check_ranges(manifest, board)
    except ManifestFault as fault:
        raise Refusal(f"in the manifest's {fault}", fault.cell) from None


def _check_rule(board: Board, claimed: Rule) -> None:
    rule = board.rule
    if claimed != rule:
        names = rule_name(rule), rule_name(claimed)
        raise Refusal(f"the board's rule, {names[0]}, is not the manifest's, {names[1]}")
    try:
        named = rule_from(rule.name, claimed.sources, board.grid)
    except InputError:
        named = None
    # The statement gives the rule by its name and formulas, so those must give its tables.
    if named != rule:
        raise Refusal(f"the tables of the board's rule are not those of the rule {rule_name(rule)}")
    # Bytes wrap round, so this puts the states that exist first, from BLANK on.
    shifted, stop = board.cells - np.uint8(BLANK), 256 - BLANK + len(rule.clues)
    if shifted.max() >= stop or board.cells.max() > FLAG:
        odd = cells_of((shifted >= stop) | (board.cells > FLAG))
        raise Refusal("this cell is no number, flag or covered cell", odd[0])


def _check_shape(shape: Shape, parsimonious: bool) -> None:
    name = one_word(shape.name)
    if len(shape.ports) > MAX_PORTS:
        raise LimitError(f"the gadget {name} has more than {MAX_PORTS} ports")
    if not shape.rows or (parsimonious and len(set(shape.rows)) != len(shape.rows)):
        raise Refusal(f"the gadget {name} does not have distinct rows with one layout each")
    if not set(shape.covered) <= set(shape.body):
        raise Refusal(f"the gadget {name} has a covered cell outside its body")
