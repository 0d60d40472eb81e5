"""The position unfolds from the manifest's start, and a first click does so as often as it says."""

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.rule import BLANK
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest
from minesmith.solver.unfold.unfold import RADIUS, Unfolding, unfold
from minesmith.support.text import counted
from minesmith.verifier.first_click import first_click_chance
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import at


def has_simple_rules(board: Board) -> bool:
    """Whether the one- and two-number rules of `unfold` hold of a board."""
    return board.rule.is_plain and board.grid.is_mutual and BLANK not in board.cells


def claims_one_click(manifest: Manifest) -> bool:
    keys = manifest.start, manifest.first_click_chance, manifest.options.first_click
    return manifest.options.one_click or any(key is not None for key in keys)


def run_unfolding(construction: Construction) -> Unfolding:
    start = construction.manifest.start
    if start is None:
        raise Refusal("the manifest promises one click, but has no start")
    if not has_simple_rules(construction.board):
        raise Refusal("one click is proved only of plain boards with mutual neighbours and no `-` cell")
    if construction.board[start] != 0:
        raise Refusal("the start is not a zero", start)
    return unfold(construction.board, start)


def check_one_click(construction: Construction, unfolding: Unfolding) -> str:
    board, manifest = construction.board, construction.manifest
    assert manifest.start is not None
    if not unfolding.complete:
        y, x = divmod(int(unfolding.stuck.argmax()), board.width)
        left = counted(int(np.count_nonzero(unfolding.stuck)), "cell")
        raise Refusal(
            f"from {at(manifest.start)}, local reasoning never reaches this cell ({left} in all)", (x, y)
        )
    detail = (
        f"from {at(manifest.start)} the position opens in {counted(unfolding.steps, 'step')},"
        f" each from the numbers within {RADIUS} cells"
    )
    claimed, asked = manifest.first_click_chance, manifest.options.first_click
    if claimed is None and asked is None:
        return detail
    chance = first_click_chance(board, manifest.start)
    finding = f"a random first click is a zero that unfolds it with chance {chance}"
    if claimed != chance:
        raise Refusal(f"{finding}, and the manifest says {claimed}", manifest.start)
    if asked is not None and chance < asked:
        raise Refusal(f"{finding}, less than the {asked} asked for", manifest.start)
    return f"{detail}; {finding}"
