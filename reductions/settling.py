"""Opening or flagging the cells of an inference board that are forced whatever the formula's answer."""

from dataclasses import replace
from itertools import compress

import numpy as np

from minesmith.circuits.circuit import TRUE
from minesmith.circuits.relation import Row
from minesmith.circuits.witnesses import Case, Findings, find_witnesses
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import FLAG
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Shape
from minesmith.reductions.zero_layout import zero_layout
from minesmith.solver.count.presolve import presolve


def settle_forced_cells(construction: Construction, target: int) -> Construction | None:
    """The board with its forced cells opened or flagged, which leaves its layouts as they were.

    `target` is the netlist's literal for o. The result is None if it is not plain which cells are forced,
    or if the target's is.
    """
    board = construction.board
    manifest = construction.manifest
    forced = _forced_in_parts(manifest, target)
    if forced is None or target <= TRUE:
        return None
    if any(signal <= TRUE for part in manifest.parts for signal in part.signals):
        forced |= _constant_wires(board)
    if manifest.target in forced:
        return None
    settled = tuple(sorted(forced, key=lambda cell: cell[::-1]))
    if not settled:
        return construction
    # The board is silent, so any one layout gives a clue that a safe cell can show in all.
    layout = zero_layout(construction)
    cells = board.cells.copy()
    where = tuple(np.transpose(settled)[::-1])
    cells[where] = np.where(layout[where], FLAG, board.rule.numbers(layout)[where])
    return Construction(board.with_cells(cells), replace(manifest, settled=settled))


def _forced_in_parts(manifest: Manifest, target: int) -> set[Cell] | None:
    wirings = {(part.shape, part.signals) for part in manifest.parts}
    cases = {wiring: manifest.shapes[wiring[0]].cases(wiring[1]) for wiring in sorted(wirings)}
    every_case = dict.fromkeys(case for rows in cases.values() for case in rows)
    findings = find_witnesses(manifest.netlist, target, manifest.masks, every_case)
    forced: set[Cell] = set()
    offsets = {
        wiring: _forced_offsets(manifest.shapes[wiring[0]], rows, findings) for wiring, rows in cases.items()
    }
    for part in manifest.parts:
        if (cells := offsets[part.shape, part.signals]) is None:
            return None
        forced.update((part.x + dx, part.y + dy) for dx, dy in cells)
    return forced


def _forced_offsets(shape: Shape, cases: list[Case], findings: Findings) -> list[Cell] | None:
    """A part's cells that are the same in all the rows that it can take. None if undecided rows matter."""
    rows = [
        (case, layout)
        for case, layout in zip(cases, shape.layouts, strict=True)
        if case not in findings.impossible
    ]
    forced = _constant_columns([layout for _, layout in rows])
    if forced != _constant_columns([layout for case, layout in rows if case not in findings.undecided]):
        return None
    return list(compress(shape.covered, forced))


def _constant_columns(rows: list[Row]) -> list[bool]:
    return [len(set(column)) == 1 for column in zip(*rows, strict=True)]


def _constant_wires(board: Board) -> set[Cell]:
    """The cells that the numbers fix outright, as on the wire of a fixed input."""
    presolved = presolve(board)
    ys, xs = np.divmod(presolved.covered[presolved.literals < 2], board.width)
    return set(zip(xs.tolist(), ys.tolist(), strict=True))
