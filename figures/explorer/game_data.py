"""What a page's script needs to deal a board's layouts, and to play and unfold it."""

import numpy as np

from minesmith.circuits.builder import Builder
from minesmith.figures.board.view import BoardView
from minesmith.figures.explorer.answers import Answer, target_literal, tied_inputs
from minesmith.figures.explorer.looks import Data, flat
from minesmith.figures.options import FigureOptions
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Mask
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
# How a free wire starts in Explore. The script picks the user's inputs.
_STARTS = {"input": None, "switch": 1}


def game_data(view: BoardView, options: FigureOptions, layout: Mask | None, answer: Answer | None) -> Data:
    """`layout` has the mines of the first game, if they are not to be drawn at random."""
    subject, board = view.subject, view.board
    data = {
        "mode": "explore",
        "countable": len(view.covered) <= _MOST_COUNTED,
        # A no-guess game may need the very clues that it was dealt with.
        "dealt": None if layout is None else {"mines": layout, "clues": shown_clues(board, layout)},
        "witness": answer and answer.witness,
        "provedSafe": [flat(board, cell) for cell in answer.safe] if answer else [],
    }
    if isinstance(subject, Gadget):
        return data | {"complete": True}
    if isinstance(subject, Board):
        mode = "explore" if options.wires and layout is None else "play"
        return data | {"mode": mode} | _position(board, options.seconds, layout)
    manifest = subject.manifest
    unfolding = manifest.start and _unfolding(board, manifest.start)
    if not options.values and (unfolding or manifest.kind == "solvable" or layout is not None):
        data["mode"] = "unfold" if unfolding else "play"
    data |= {"construction": manifest.kind, "unfolding": unfolding}
    # Gadgets that were placed by hand promise nothing of the whole board.
    if manifest.kind == "assembled":
        return data | _position(board, options.seconds, layout)
    promises = {name: name not in manifest.waived for name in ("silent", "balanced")}
    return data | promises | _netlist(view, manifest) | (_ties(board) if data["countable"] else {})


def _position(board: Board, seconds: float | None, layout: Mask | None) -> Data:
    """What the script needs to deal layouts from the cells alone: one of them, and the cells' ties."""
    try:
        known = find_layout(board, seconds=seconds) if layout is None else layout
    except LimitError:
        return {"complete": False}
    return {"complete": True} if known is None else {"known": known, **_ties(board)}


def _ties(board: Board) -> Data:
    """For each covered cell a literal, where the cells of one variable are tied by the numbers."""
    merged = presolve(board)
    return {"ties": merged.literals.astype(np.int32)} if merged.consistent else {}


def _netlist(view: BoardView, manifest: Manifest) -> Data:
    """`goals` are what the reader is asked to make true, and so what the first layout should miss."""
    listed, complete = tied_inputs(manifest.netlist, manifest.ties) if manifest.ties else ([], False)
    target = target_literal(view, manifest)
    netlist = {
        "gates": manifest.netlist,
        "ties": manifest.ties,
        "listed": listed,
        "goals": manifest.ties if manifest.kind == "np" else [] if target is None else [target],
        "start": [_STARTS.get(wire.role, 0) for wire in manifest.free_wires],
        "followers": _followers(manifest),
    }
    return {"netlist": netlist, "complete": complete}


def _followers(manifest: Manifest) -> Data | None:
    """The gates that an inference board's free wires stand for, so that those can follow the inputs."""
    source, fix = manifest.source, manifest.options.fix
    literals = [2 * int(wire.variable or 0) if wire.role == "gate" else None for wire in manifest.free_wires]
    if source is None or not any(literals):
        return None
    builder = Builder(name for name in source.inputs if name not in fix)
    signals = {**builder.inputs, **fix}
    builder.include(source, [int(signals[name]) for name in source.inputs])
    return {"inputs": len(builder.inputs), "gates": builder.build(()), "literals": literals}


def _unfolding(board: Board, start: Cell) -> Data | None:
    """The step at which one click reaches each cell."""
    unfolding = unfold(board, start)
    if not unfolding.complete:
        warn("the board does not unfold from its manifest's start, so the page shows it open")
        return None
    order = np.where(unfolding.order == NEVER, _LAST_STEP, np.minimum(unfolding.order, _LAST_STEP - 1))
    steps = min(unfolding.steps, _LAST_STEP - 1)
    return {"start": flat(board, start), "steps": steps, "order": order.astype(np.uint16)}
