"""What the explorer's script is told about a board."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minesmith.figures.board.geometry import centres, outline, pitch
from minesmith.figures.board.peeks import peek_numbers
from minesmith.figures.board.view import BoardView
from minesmith.figures.board.wire_overlays import TINTS
from minesmith.figures.explorer.layout_diagram import layout_diagram
from minesmith.figures.explorer.samples import tied_inputs, varied_layouts
from minesmith.figures.options import FigureOptions
from minesmith.figures.scene.names import HUES
from minesmith.figures.scene.theme import tint
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board
from minesmith.grids.tiling import Cell
from minesmith.manifests.manifest import Manifest
from minesmith.solver.count.presolve import presolve
from minesmith.solver.layouts import find_layout
from minesmith.support.errors import LimitError

Data = dict[str, Any]


def page_data(view: BoardView, options: FigureOptions, window: tuple[int, ...]) -> Data:
    board, grid, theme = view.board, view.board.grid, options.theme
    wired = bool(options.wires) or not isinstance(view.subject, Board)
    return {
        "width": board.width,
        "height": board.height,
        "cells": _packed(board.cells, np.uint8),
        "view": view.window,
        "window": window,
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
        "signals": _signals(view),
        "values": dict(options.values or {}),
        "peeks": [(_flat(view, cell), words) for cell, words in peek_numbers(view).items()],
        **_logic(view, options.seconds),
    }


def _packed(values: ArrayLike, kind: Any = "<i4") -> str:
    return base64.b64encode(zlib.compress(np.asarray(values, kind).tobytes(), 6)).decode()


def _flat(view: BoardView, cell: Cell) -> int:
    return cell[1] * view.board.width + cell[0]


def _wiring(view: BoardView, *, coloured: bool) -> Data:
    literals, _, names, hues, _ = view.signals
    nodes = [node in names and names[node] for node in range(len(hues))]
    return {
        "literals": _packed(literals),
        "hues": _packed(hues if coloured else np.full_like(hues, -1)),
        "names": [name and (name.full, *name.symbol, name.negated) for name in nodes],
    }


def _signals(view: BoardView) -> list[Data]:
    """The rows of the side panel. The construction's own free wires are listed with the inputs."""
    subject = view.subject
    if isinstance(subject, Board):
        return []
    if isinstance(subject, Gadget):
        named = [(port.name, view.to_board(port.cell), "port") for port in subject.ports]
    else:
        manifest = subject.manifest
        own = {*manifest.inputs.values(), *manifest.outputs.values()}
        named = [(name, cell, "input") for name, cell in manifest.inputs.items()]
        named += [(names[0], cell, "input") for cell, names in view.signals.named.items() if cell not in own]
        named += [(name, cell, "output") for name, cell in manifest.outputs.items()]
    return [{"name": name, "cell": _flat(view, cell), "role": role} for name, cell, role in named]


def _logic(view: BoardView, seconds: float | None) -> Data:
    subject = view.subject
    if isinstance(subject, Gadget):
        return _gadget_logic(view, subject)
    if isinstance(subject, Board):
        return {"shapes": [], "parts": _packed([]), "paths": _paths(view, seconds)}
    manifest = subject.manifest
    parts = {
        "shapes": [
            {
                "name": one.name,
                "covered": one.covered,
                "rows": one.rows,
                "layouts": one.layouts,
                "ports": len(one.ports),
            }
            for one in manifest.shapes
        ],
        "parts": _packed([number for part in manifest.parts for number in (*part[:3], *part.signals)]),
        "bets": [_flat(view, cell) for cell in manifest.bets or ()],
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
        "ports": len(gadget.ports),
    }
    netlist = {"wires": len(gadget.ports), "gates": _packed([]), "ties": [], "onlyListed": True}
    return {
        "shapes": [shape],
        "parts": _packed([0, 0, 0, *range(2, 2 * len(gadget.ports) + 2, 2)]),
        "netlist": netlist | {"listed": ["".join(map(str, row)) for row in rows], "complete": True},
    }


def _netlist(manifest: Manifest) -> Data:
    netlist = manifest.netlist
    listed, complete = tied_inputs(netlist, manifest.ties) if manifest.ties else ([], False)
    return {
        "wires": len(netlist.inputs),
        "gates": _packed([(gate.operator == "xor", *gate[1:]) for gate in netlist.gates]),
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
    data = {"listed": [_packed(one.ravel()[view.covered], np.uint8) for one in found], "complete": False}
    if diagram is None:
        return data
    return data | {
        "variables": _packed(diagram.variables),
        "children": _packed(diagram.children),
        "literals": _packed(merged.literals),
        "weights": _packed(merged.weights),
        "loose": _packed(loose[single]),
        "mines": None if view.board.mines is None else view.board.mines - merged.base,
    }
