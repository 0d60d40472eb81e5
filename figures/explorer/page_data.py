"""What the explorer's script is told about a board."""

import numpy as np

from minesmith.figures.board.geometry import centres, outline, pitch
from minesmith.figures.board.peeks import peek_numbers
from minesmith.figures.board.view import BoardView, view_of
from minesmith.figures.board.wire_overlays import TINTS
from minesmith.figures.explorer.answers import Answer
from minesmith.figures.explorer.circuit_data import formula_data
from minesmith.figures.explorer.formula_text import variable_text
from minesmith.figures.explorer.packing import Data, packed
from minesmith.figures.explorer.part_data import gadget_data, netlist_data, parts_data
from minesmith.figures.explorer.rule_data import rule_data
from minesmith.figures.explorer.signal_rows import signal_rows
from minesmith.figures.explorer.signs import signs_data
from minesmith.figures.options import FigureOptions
from minesmith.figures.scene.names import HUES
from minesmith.figures.scene.theme import Theme, tint
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask
from minesmith.manifests.manifest import Manifest
from minesmith.solver.count.presolve import presolve
from minesmith.solver.games.moves import shown_clues
from minesmith.solver.layouts import find_layout
from minesmith.solver.unfold.unfold import NEVER, unfold
from minesmith.support.errors import LimitError
from minesmith.support.progress import warn

_LAST_STEP = np.iinfo(np.uint16).max
# On a board with more covered cells, the script does not count layouts after each move.
_MOST_COUNTED = 30_000
# The roles of the signals on which bets are offered. A later group waits until the earlier ones are known.
_BET_ROLES = {
    "pp": [["output"]],
    "solvable": [["target"]],
    "inference": [["target"], ["input", "wire"]],
    "pspace": [["choice"], ["coin"]],
}


def page_data(view: BoardView, options: FigureOptions, layout: Mask | None, answer: Answer | None) -> Data:
    """`layout` has the mines of the first game, if they are not to be drawn at random."""
    board, subject = view.board, view.subject
    wired = bool(options.wires) or not isinstance(subject, Board)
    data = {
        "width": board.width,
        "height": board.height,
        "states": {"BLANK": BLANK, "COVERED": COVERED, "FLAG": FLAG},
        "cells": packed(board.cells, np.uint8),
        "mines": board.mines,
        "view": view.window,
        "window": view_of(subject, options.window).window,
        "shift": view.shift,
        "grid": _grid(board.grid),
        "rule": rule_data(board.rule),
        "theme": _theme(options.colours) | {"signs": signs_data(board.rule, options.colours)},
        "wiring": _wiring(view, coloured=options.wires is not False) if wired else None,
        "hidden": None if layout is None else _hidden(view, layout),
        "countable": len(view.covered) <= _MOST_COUNTED,
        "signals": [
            row._asdict() | {"label": variable_text(row.name), "cell": _flat(view, row.cell)}
            for row in signal_rows(view)
        ],
        "values": dict(options.values or {}),
        "peeks": [(_flat(view, cell), words) for cell, words in peek_numbers(view).items()],
        "quiz": answer and {"choices": answer.choices, "right": answer.right, "witness": answer.witness},
        "provedSafe": [_flat(view, cell) for cell in answer.safe] if answer else [],
    }
    if isinstance(subject, Gadget):
        # Its rim counts wires that the picture leaves out, so it is no board to play on.
        return data | gadget_data(view, subject) | {"mode": "explore", "playable": False}
    if isinstance(subject, Board):
        mode = "explore" if options.wires and layout is None else "play"
        bare = {"mode": mode, "playable": True, "betRoles": [], "shapes": [], "parts": packed([])}
        return data | bare | _position(view, options.seconds, layout)
    return data | _construction(view, subject.manifest, options, layout)


def _construction(view: BoardView, manifest: Manifest, options: FigureOptions, layout: Mask | None) -> Data:
    unfolding = manifest.start and _unfolding(view, manifest.start)
    is_game = manifest.kind == "solvable" or layout is not None
    first = "unfold" if unfolding else "play" if is_game else "explore"
    # Gadgets that were placed by hand promise nothing of the whole board.
    is_assembled = manifest.kind == "assembled"
    data = parts_data(view, manifest) | {
        "construction": manifest.kind,
        "mode": "explore" if options.values else first,
        "playable": True,
        "silent": not is_assembled and "silent" not in manifest.waived,
        "balanced": not is_assembled and "balanced" not in manifest.waived,
        "betRoles": _BET_ROLES.get(manifest.kind, [["input", "output"]]),
        "formula": manifest.source and formula_data(manifest, manifest.source),
        "unfolding": unfolding,
    }
    if is_assembled:
        return data | _position(view, options.seconds, layout)
    ties = _ties(view.board) if len(view.covered) <= _MOST_COUNTED else None
    return data | {"netlist": netlist_data(view, manifest), "ties": ties}


def _position(view: BoardView, seconds: float | None, layout: Mask | None) -> Data:
    """What the script needs to deal layouts from the cells alone: one of them, and the cells' ties."""
    try:
        known = find_layout(view.board, seconds=seconds) if layout is None else layout
    except LimitError:
        return {"position": {"known": None, "complete": False}}
    if known is None:
        return {"position": {"known": None, "complete": True}}
    return {"position": {"known": _under_covers(view, known), "complete": False}, "ties": _ties(view.board)}


def _ties(board: Board) -> str | None:
    """For each covered cell a literal, where the cells of one variable are tied by the numbers."""
    merged = presolve(board)
    return packed(merged.literals) if merged.consistent else None


def _hidden(view: BoardView, layout: Mask) -> Data:
    """A dealt game's mines. A no-guess game may need the very clues that it was dealt with."""
    clues = shown_clues(view.board, layout)
    return {"mines": _under_covers(view, layout), "clues": _under_covers(view, clues)}


def _under_covers(view: BoardView, values: np.ndarray) -> str:
    return packed(values.ravel()[view.covered], np.uint8)


def _grid(grid: Grid) -> Data:
    return {
        "period": grid.period,
        "pitch": pitch(grid).tolist(),
        "centres": centres(grid, grid.kinds).tolist(),
        "outlines": [outline(grid, kind).round(6).tolist() for kind in grid.kinds],
    }


def _theme(theme: Theme) -> Data:
    colours = {name: getattr(theme, name) for name in ("accent", "covered", "flagged", "edge", "rule")}
    wires = [[theme.wire(hue), *(tint(theme.wire(hue), one) for one in TINTS)] for hue in range(HUES)]
    return colours | {"wires": wires}


def _unfolding(view: BoardView, start: Cell) -> Data | None:
    """The step at which one click reaches each cell."""
    unfolding = unfold(view.board, start)
    if not unfolding.complete:
        warn("the board does not unfold from its manifest's start, so the page shows it open")
        return None
    order = np.where(unfolding.order == NEVER, _LAST_STEP, np.minimum(unfolding.order, _LAST_STEP - 1))
    steps = min(unfolding.steps, _LAST_STEP - 1)
    return {"start": _flat(view, start), "steps": steps, "order": packed(order, "<u2")}


def _flat(view: BoardView, cell: Cell | None) -> int:
    return -1 if cell is None else cell[1] * view.board.width + cell[0]


def _wiring(view: BoardView, *, coloured: bool) -> Data:
    literals, _, names, hues, _ = view.signals
    nodes = [node in names and names[node] for node in range(len(hues))]
    return {
        "literals": packed(literals),
        "hues": packed(hues if coloured else np.full_like(hues, -1)),
        "names": [name and (name.full, *name.symbol, name.negated) for name in nodes],
    }
