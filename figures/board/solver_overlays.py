"""Overlays that show what the solver finds: a layout, probabilities, a hint, an unfolding."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from minesmith.figures.board.layers import COVERED_FILL, Callout, Fill, Layers, Priority
from minesmith.figures.board.view import BoardView
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.marks import INK, ORIGIN, PAPER
from minesmith.figures.scene.theme import along, tint
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board, first_cell, layout_fault
from minesmith.grids.grid import Cell, cell_name
from minesmith.grids.rule import COVERED, Mask
from minesmith.manifests.construction import Construction
from minesmith.solver.hint import hint
from minesmith.solver.layouts import find_layout
from minesmith.solver.solve import solve
from minesmith.solver.unfold.unfold import NEVER, unfold
from minesmith.support.errors import InputError
from minesmith.verifier.signals import encode

_SHADES = 60
_STAYS_COVERED = "#383838"
_NO_LAYOUT = "the board has no layout"


def layout_for(view: BoardView, values: Mapping[str, int], seconds: float | None) -> Mask:
    """The layout in which a construction's inputs, or some of a gadget's ports, have these values."""
    subject = view.subject
    if isinstance(subject, Board):
        raise InputError("a board with no manifest has no inputs to set")
    if isinstance(subject, Construction):
        if (layout := encode(subject, values, seconds=seconds)) is None:
            raise InputError(f"{_NO_LAYOUT} with these inputs")
        return layout
    ports = list(view.ports)
    if unknown := [name for name in values if name not in ports]:
        raise InputError(f"the gadget has no port {unknown[0]!r}; its ports: {', '.join(ports)}")
    fitting = [
        mines
        for row, mines in check_gadget(subject, unfolding=False).row_layouts.items()
        if all(row[ports.index(name)] == value for name, value in values.items())
    ]
    if len(fitting) != 1:
        raise InputError(f"{len(fitting)} rows of the gadget have these values, and a layout needs just one")
    return view.mask(fitting[0])


def add_layout(layers: Layers, layout: Mask) -> None:
    layers.mines = layout
    layers.explain("mine", glyphs.mine().placed(ORIGIN, 1.3))


def add_solution(layers: Layers, layout: Mask | None, seconds: float | None) -> None:
    """Show what lies under each covered cell in one layout, and which cells are the same in all."""
    view, theme = layers.view, layers.theme
    board = _whole_board(view, "a solution")
    if layout is None:
        layout = find_layout(board, seconds=seconds)
    if layout is None:
        raise InputError(f"{_NO_LAYOUT}, so it has no solution")
    if fault := layout_fault(board, layout):
        raise InputError(f"the layout is no solution: {fault}")
    add_layout(layers, layout)
    covered = view.states == COVERED
    layers.contents = board.rule.numbers(layout)[view.window.slices][covered]
    layers.sign = lambda code, *_: glyphs.clue(board.rule.clues[code], theme)
    certain = np.array([chance.denominator == 1 for chance in _chances(view, seconds)], np.bool_)
    layers.shade(covered, [Fill("certain", theme.highlight, theme.accent)], np.where(certain, 0, -1))
    if certain.any():
        layers.explain("follows from the position", legend.swatch(theme.highlight))
    if not certain.all():
        layers.explain("differs in another solution", legend.swatch(theme.covered))


def add_probabilities(layers: Layers, seconds: float | None) -> None:
    """Shade each covered cell by its chance of a mine, and write that in it."""
    chances = _chances(layers.view, seconds)
    heat = layers.theme.heat
    # Cells of one wire share a Fraction, and long ones are slow to divide.
    distinct = {id(chance): chance for chance in chances}
    shades = {identity: round(chance * _SHADES) for identity, chance in distinct.items()}
    choices = np.array([shades[id(chance)] for chance in chances], np.int32)
    layers.shade(layers.view.states == COVERED, _shades(heat, "chance shade"), choices)
    layers.contents, layers.sign = chances, glyphs.chance
    layers.ribbons = []
    layers.key["chances"] = [legend.scale(heat, "chance of a mine", "0", "1")]


def _shades(scale: Sequence[str], role: str) -> list[Fill]:
    return [Fill(f"{role} {shade}", along(scale, shade / _SHADES)) for shade in range(_SHADES + 1)]


def _chances(view: BoardView, seconds: float | None) -> list[Fraction]:
    """The chance of a mine in each covered cell of the window."""
    cells = [(x, y) for x, y in view.window.cells(view.states == COVERED).tolist()]
    if isinstance(view.subject, Gadget):
        report = check_gadget(view.subject, unfolding=False)
        rows = [view.mask(mines) for mines in report.row_layouts.values()]
        if not rows or report.layouts != len(rows):
            raise InputError("probabilities need a gadget that has just one layout for each row")
        return [Fraction(sum(int(layout[y, x]) for layout in rows), len(rows)) for x, y in cells]
    solution = solve(view.board, cells=None if len(cells) == len(view.covered) else cells, seconds=seconds)
    if not solution.layouts:
        raise InputError(f"{_NO_LAYOUT}, so its cells have no probabilities")
    return list(solution.probabilities.values())


def add_hint(layers: Layers, seconds: float | None) -> None:
    """Ring the next move, frame the numbers that prove it, and give the reason."""
    move = hint(_whole_board(layers.view, "a hint"), seconds=seconds)
    if move is None:
        raise InputError(f"there is no hint: {_NO_LAYOUT}, or no covered cell")
    words = f"{move.action} {cell_name(move.cell)}"
    layers.highlight(move.numbers, "proof")
    layers.point_at(move.cell, words, Priority.MOVE)
    layers.coordinates = True
    if not layers.view.board.grid.has_square_cells:
        # Columns are not straight here, so the rulers alone are hard to follow.
        layers.callouts += [Callout(cell, cell_name(cell), Priority.INPUT) for cell in move.numbers]
    layers.notes.append([legend.words(f"{words.capitalize()}: {move.reason}.")])
    if move.numbers:
        layers.explain("the numbers that prove it", legend.swatch(layers.theme.highlight, INK, 0.1))


def add_unfolding(layers: Layers, start: Cell | None) -> None:
    """Shade each cell by the step at which play from one click reaches it."""
    view, theme = layers.view, layers.theme
    board = _whole_board(view, "an unfolding")
    start = start or _first_click(view)
    unfolding = unfold(board, start)
    order = unfolding.order[view.window.slices]
    steps = unfolding.steps
    never = tint(theme.accent, 0.6)
    fills = [Fill("never reached", never), layers.palette[0], *_shades(theme.steps, "step shade")]
    # A cell that is never reached has the order -1, and so takes the last of these.
    by_step = np.r_[1, 2 + np.linspace(0, _SHADES, steps).round(), 0].astype(np.int16)
    layers.shade(view.states != COVERED, fills, by_step[order[view.states != COVERED]])
    layers.theme = replace(theme, digits=(INK,))
    # Covered cells must not pass for a step, in grey least of all.
    layers.palette[COVERED_FILL] = Fill("covered", _STAYS_COVERED)
    layers.ribbons = []
    layers.point_at(start, "first click", Priority.MOVE)
    layers.explain("opened by the click", legend.swatch(PAPER))
    if steps:
        layers.key["steps"] = [legend.scale(theme.steps, "step", "1", str(steps))]
    if (layers.fills == COVERED_FILL).any():
        layers.explain("stays covered", legend.swatch(_STAYS_COVERED))
    if ((order == NEVER) & unfolding.stuck[view.window.slices]).any():
        layers.explain("never reached", legend.swatch(never))


def _first_click(view: BoardView) -> Cell:
    if isinstance(view.subject, Construction) and view.subject.manifest.start:
        return view.subject.manifest.start
    if view.board.cells.all():
        raise InputError("the board has no zero to start from: name the first click")
    return first_cell(view.board.cells == 0)


def _whole_board(view: BoardView, overlay: str) -> Board:
    if isinstance(view.subject, Gadget):
        raise InputError(f"{overlay} needs a board, and a gadget is only a piece of one")
    return view.board
