"""What the explorer's script is told about a board."""

import numpy as np

from minesmith.figures.board.geometry import centres, outline, pitch
from minesmith.figures.board.peeks import peek_numbers
from minesmith.figures.board.view import BoardView, view_of
from minesmith.figures.board.wire_overlays import TINTS
from minesmith.figures.explorer.circuit_data import formula_data
from minesmith.figures.explorer.formula_text import variable_text
from minesmith.figures.explorer.layout_diagram import layout_diagram
from minesmith.figures.explorer.packing import Data, packed, packed_gates
from minesmith.figures.explorer.samples import tied_inputs, varied_layouts
from minesmith.figures.explorer.signal_rows import signal_rows
from minesmith.figures.options import FigureOptions
from minesmith.figures.scene.names import HUES
from minesmith.figures.scene.theme import tint
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board, Mask
from minesmith.grids.tiling import Cell
from minesmith.manifests.manifest import Manifest
from minesmith.solver.count.presolve import presolve
from minesmith.solver.layouts import find_layout
from minesmith.solver.unfold.unfold import NEVER, unfold
from minesmith.support.errors import LimitError
from minesmith.support.progress import warn

_LAST_STEP = np.iinfo(np.uint16).max
# The roles of the signals on which bets are offered. A later group waits until the earlier ones are known.
_BET_ROLES = {
    "pp": [["output"]],
    "solvable": [["target"]],
    "inference": [["target"], ["input", "wire"]],
    "pspace": [["choice"], ["coin"]],
}


def page_data(view: BoardView, options: FigureOptions, layout: Mask | None) -> Data:
    """`layout` has the mines of the first game, if they are not to be drawn at random."""
    board, grid, theme = view.board, view.board.grid, options.theme
    wired = bool(options.wires) or not isinstance(view.subject, Board)
    return {
        "width": board.width,
        "height": board.height,
        "cells": packed(board.cells, np.uint8),
        "view": view.window,
        "window": view_of(view.subject, options.window).window,
        "shift": view.shift,
        "grid": {
            "period": grid.period,
            "pitch": pitch(grid).tolist(),
            "centres": centres(grid, grid.kinds).tolist(),
            "outlines": [outline(grid, kind).round(6).tolist() for kind in grid.kinds],
            "offsets": grid.steps,
        },
        "theme": {
            **{
                name: getattr(theme, name)
                for name in ("digits", "flag", "accent", "covered", "flagged", "edge", "rule")
            },
            "wires": [
                [theme.wire(hue), *(tint(theme.wire(hue), one) for one in TINTS)] for hue in range(HUES)
            ],
        },
        "wiring": _wiring(view, coloured=options.wires is not False) if wired else None,
        "mines": board.mines,
        "layout": None if layout is None else packed(layout.ravel()[view.covered], np.uint8),
        "signals": [
            row._asdict() | {"label": variable_text(row.name), "cell": _flat(view, row.cell)}
            for row in signal_rows(view)
        ],
        "values": dict(options.values or {}),
        "peeks": [(_flat(view, cell), words) for cell, words in peek_numbers(view).items()],
        **_modes(view, options),
        **_logic(view, options.seconds),
    }


def _modes(view: BoardView, options: FigureOptions) -> Data:
    """What the reader can do with the board, and the mode in which the page opens."""
    subject = view.subject
    if isinstance(subject, Gadget):
        # Its rim counts wires that the picture leaves out, so it is no board to play on.
        return {"mode": "explore", "playable": False}
    if isinstance(subject, Board):
        return {"mode": "explore" if options.wires else "play", "playable": True, "betRoles": []}
    manifest = subject.manifest
    unfolding = manifest.start and _unfolding(view, manifest.start)
    first = "unfold" if unfolding else "play" if manifest.kind == "solvable" else "explore"
    return {
        "mode": "explore" if options.values else first,
        "playable": True,
        "puzzle": manifest.kind == "np",
        "silent": manifest.kind != "assembled",
        "betRoles": _BET_ROLES.get(manifest.kind, [["input", "output"]]),
        "formula": manifest.source and formula_data(manifest, manifest.source),
        "unfolding": unfolding,
    }


def _unfolding(view: BoardView, start: Cell) -> Data | None:
    """The step at which one click reaches each cell."""
    unfolding = unfold(view.board, start)
    if not unfolding.complete:
        warn("the board does not unfold from its manifest's start, so the page shows it open")
        return None
    order = np.where(unfolding.order == NEVER, _LAST_STEP, np.minimum(unfolding.order, _LAST_STEP - 1))
    steps = min(unfolding.steps, _LAST_STEP - 1)
    return {"start": _flat(view, start), "steps": steps, "order": packed(order, "<u2")}


def _flat(view: BoardView, cell: Cell) -> int:
    return cell[1] * view.board.width + cell[0]


def _wiring(view: BoardView, *, coloured: bool) -> Data:
    literals, _, names, hues, _ = view.signals
    nodes = [node in names and names[node] for node in range(len(hues))]
    return {
        "literals": packed(literals),
        "hues": packed(hues if coloured else np.full_like(hues, -1)),
        "names": [name and (name.full, *name.symbol, name.negated) for name in nodes],
    }


def _logic(view: BoardView, seconds: float | None) -> Data:
    subject = view.subject
    if isinstance(subject, Gadget):
        return _gadget_logic(view, subject)
    if isinstance(subject, Board):
        return {"shapes": [], "parts": packed([]), "paths": _paths(view, seconds)}
    manifest = subject.manifest
    parts = {
        "shapes": [
            {
                "name": one.name,
                "covered": one.covered,
                "rows": one.rows,
                "layouts": one.layouts,
                "ports": one.ports,
            }
            for one in manifest.shapes
        ],
        "parts": packed([number for part in manifest.parts for number in (*part[:3], *part.signals)]),
    }
    if manifest.kind == "assembled":
        return parts | {"paths": _paths(view, seconds)}
    return parts | {"netlist": _netlist(manifest)}


def _gadget_logic(view: BoardView, gadget: Gadget) -> Data:
    """One part, whose ports are the free wires."""
    rows = check_gadget(gadget, unfolding=False).row_layouts
    covered = sorted(gadget.covered)
    shape = {
        "name": gadget.name,
        "covered": [view.to_board(cell) for cell in covered],
        "rows": list(rows),
        "layouts": [[int(cell in mines) for cell in covered] for mines in rows.values()],
        "ports": [view.to_board(port.cell) for port in gadget.ports],
    }
    netlist = {"wires": len(gadget.ports), "gates": packed([]), "ties": [], "onlyListed": True}
    return {
        "shapes": [shape],
        "parts": packed([0, 0, 0, *range(2, 2 * len(gadget.ports) + 2, 2)]),
        "netlist": netlist | {"listed": ["".join(map(str, row)) for row in rows], "complete": True},
    }


def _netlist(manifest: Manifest) -> Data:
    netlist = manifest.netlist
    listed, complete = tied_inputs(netlist, manifest.ties) if manifest.ties else ([], False)
    return {
        "wires": len(netlist.inputs),
        "gates": packed_gates(netlist),
        "ties": manifest.ties,
        "listed": listed,
        "complete": complete,
    }


def _paths(view: BoardView, seconds: float | None) -> Data:
    """The diagram of a position's layouts, or a list of some if the diagram would be too large."""
    try:
        first = find_layout(view.board, seconds=seconds)
    except LimitError:
        return {"listed": [], "complete": False}
    if first is None:
        return {"listed": [], "complete": True}
    merged = presolve(view.board)
    equations = merged.equations()
    tied = {variable for variables, _, _ in equations for variable in variables}
    loose = np.setdiff1d(np.arange(1, len(merged.weights)), list(tied))
    single = merged.weights[loose] == 1
    diagram = layout_diagram(equations, loose[~single].tolist())
    found = [first] if diagram else varied_layouts(view.board, first, seconds)
    data = {"listed": [packed(one.ravel()[view.covered], np.uint8) for one in found], "complete": False}
    if diagram is None:
        return data
    return data | {
        "variables": packed(diagram.variables),
        "children": packed(diagram.children),
        "literals": packed(merged.literals),
        "weights": packed(merged.weights),
        "loose": packed(loose[single]),
        "mines": None if view.board.mines is None else view.board.mines - merged.base,
    }
