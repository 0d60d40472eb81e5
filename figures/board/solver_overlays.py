"""Overlays that show what the solver finds: a layout, probabilities, a hint, an unfolding."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from minesmith.figures.board.layers import COVERED_FILL, Callout, Fill, Layers, Priority
from minesmith.figures.board.view import BoardView
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.scene import INK, PAPER, paragraph, points
from minesmith.figures.scene.theme import along, tint
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board, layout_fault
from minesmith.grids.grid import UNIT_SQUARES, Cell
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
_REASON_WIDTH = 232.0


def layout_for(view: BoardView, values: Mapping[str, int], seconds: float | None) -> Mask:
    """The layout in which a construction's inputs, or some of a gadget's ports, have these values."""
    subject = view.subject
    if isinstance(subject, Board):
        raise InputError("a board with no manifest has no inputs to set")
    if isinstance(subject, Construction):
        layout = encode(subject, values, seconds=seconds)
        if layout is None:
            raise InputError(f"{_NO_LAYOUT} with these inputs")
        return layout
    ports = [port.name for port in subject.ports]
    for name in values.keys() - set(ports):
        raise InputError(f"the gadget has no port {name!r}; its ports: {', '.join(ports)}")
    fitting = [
        mines
        for row, mines in check_gadget(subject, unfolding=False).row_layouts.items()
        if all(row[ports.index(name)] == value for name, value in values.items())
    ]
    if len(fitting) != 1:
        raise InputError(f"{len(fitting)} rows of the gadget have these values, and a layout needs just one")
    return view.mask(fitting[0])


def add_layout(layers: Layers, layout: Mask) -> None:
    """Show a layout's mines, and the values that it gives the inputs and outputs."""
    view = layers.view
    layers.mines = layout[view.window.slices]
    signals = view.subject.manifest if isinstance(view.subject, Construction) else None
    named = {*signals.inputs.values(), *signals.outputs.values()} if signals else set()
    layers.callouts = [
        callout._replace(value=f" = {int(layout[callout.cell[::-1]])}", in_cell=False)
        if callout.cell in named and view.board[callout.cell] == COVERED
        else callout
        for callout in layers.callouts
    ]
    layers.key["mines"] = [legend.entry([glyphs.mines(points((0, 0)), 1.3 * legend.SAMPLE)], "mine")]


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
    numbers = board.rule.numbers(layout).ravel()[view.covered[view.covered_in_window[0]]].tolist()
    layers.contents = lambda: numbers
    certain = np.array([chance.denominator == 1 for chance in _chances(view, seconds)], np.bool_)
    fill = layers.add_fills([Fill("certain", theme.highlight, theme.accent)])
    layers.fill_covered(np.full(len(certain), fill), certain)
    layers.key["solution"] = [
        legend.entry([legend.swatch(colour)], words)
        for colour, words, cells in (
            (theme.highlight, "follows from the position", certain),
            (theme.covered, "differs in another solution", ~certain),
        )
        if cells.any()
    ]


def add_probabilities(layers: Layers, seconds: float | None) -> None:
    """Shade each covered cell by its chance of a mine, and write that in it."""
    chances = _chances(layers.view, seconds)
    # Cells of one wire share a Fraction, and long ones are slow to divide.
    distinct = {id(chance): chance for chance in chances}
    shades = {identity: round(chance * _SHADES) for identity, chance in distinct.items()}
    first = layers.add_fills(_shades(layers.theme.heat, "chance shade"))
    fills = first + np.array([shades[id(chance)] for chance in chances], np.int32)
    layers.fill_covered(fills, np.ones(len(fills), np.bool_))
    layers.contents = lambda: chances
    layers.callouts = [callout._replace(gloss="", in_cell=False) for callout in layers.callouts]
    layers.ribbons = None
    layers.key["chances"] = [legend.scale(layers.theme.heat, "chance of a mine", "0", "1")]


def _shades(scale: Sequence[str], role: str) -> list[Fill]:
    colours = [along(scale, shade / _SHADES) for shade in range(_SHADES + 1)]
    return [Fill(f"{role} {shade}", colour, colour) for shade, colour in enumerate(colours)]


def _chances(view: BoardView, seconds: float | None) -> list[Fraction]:
    """The chance of a mine in each covered cell of the window."""
    ys, xs = np.divmod(view.covered[view.covered_in_window[0]], view.board.width)
    cells = list(zip(xs.tolist(), ys.tolist(), strict=True))
    if isinstance(view.subject, Gadget):
        report = check_gadget(view.subject, unfolding=False)
        rows = [view.mask(mines) for mines in report.row_layouts.values()]
        if not rows or report.layouts != len(rows):
            raise InputError("probabilities need a gadget that has just one layout for each row")
        return [Fraction(int(count), len(rows)) for count in np.sum(rows, axis=0)[ys, xs]]
    everything = len(cells) == len(view.covered)
    solution = solve(view.board, cells=None if everything else cells, seconds=seconds)
    if not solution.layouts:
        raise InputError(f"{_NO_LAYOUT}, so its cells have no probabilities")
    return list(solution.probabilities.values())


def add_hint(layers: Layers, seconds: float | None) -> None:
    """Ring the next move, frame the numbers that prove it, and give the reason in the key."""
    view, theme = layers.view, layers.theme
    move = hint(_whole_board(view, "a hint"), seconds=seconds)
    if move is None:
        raise InputError(f"there is no hint: {_NO_LAYOUT}, or no covered cell")
    layers.highlight(move.numbers, "proof")
    layers.rings.append(move.cell)
    layers.coordinates = True
    place = "{},{}".format(*move.cell)
    layers.callouts.append(Callout(move.cell, f"{move.action} {place}", Priority.MOVE, theme.accent))
    if view.board.grid.faces != UNIT_SQUARES:
        # Columns are not straight here, so the rulers alone are hard to follow.
        layers.callouts += [Callout((x, y), f"{x},{y}", Priority.INPUT) for x, y in move.numbers]
    layers.notes.append([paragraph(f"{move.action.title()} {place}: {move.reason}.", _REASON_WIDTH, 8)])
    if move.numbers:
        layers.key["hint"] = [
            legend.entry([legend.swatch(theme.highlight, INK, 0.9)], "the numbers that prove it")
        ]


def add_unfolding(layers: Layers, start: Cell | None) -> None:
    """Shade each cell by the step at which play from one click reaches it."""
    view, theme = layers.view, layers.theme
    board = _whole_board(view, "an unfolding")
    start = start or _first_click(view)
    unfolding = unfold(board, start)
    order, steps = unfolding.order[view.window.slices], unfolding.steps
    never = tint(theme.accent, 0.6)
    first = layers.add_fills(
        [Fill("never reached", never, never), layers.palette[0], *_shades(theme.steps, "step shade")]
    )
    by_step = np.r_[first + 1, first + 2 + np.linspace(0, _SHADES, steps).round(), first].astype(np.uint8)
    layers.fills = np.where(board.cells[view.window.slices] == COVERED, layers.fills, by_step[order])
    layers.theme = replace(theme, digits=(INK,) * len(theme.digits))
    # Covered cells must not pass for a step, in grey least of all.
    layers.palette[COVERED_FILL] = Fill("covered", _STAYS_COVERED, _STAYS_COVERED)
    layers.ribbons = None
    layers.rings.append(start)
    layers.callouts.append(Callout(start, "first click", Priority.MOVE, theme.accent))
    key = layers.key["unfolding"] = [legend.entry([legend.swatch(PAPER)], "opened by the click")]
    if steps:
        key.append(legend.scale(theme.steps, "step", "1", str(steps)))
    if (layers.fills == COVERED_FILL).any():
        key.append(legend.entry([legend.swatch(_STAYS_COVERED)], "stays covered"))
    if ((order == NEVER) & unfolding.stuck[view.window.slices]).any():
        key.append(legend.entry([legend.swatch(never)], "never reached"))


def _first_click(view: BoardView) -> Cell:
    if isinstance(view.subject, Construction) and view.subject.manifest.start:
        return view.subject.manifest.start
    y, x = divmod(int(view.board.cells.argmin()), view.board.width)
    if view.board[x, y] != 0:
        raise InputError("the board has no zero to start from: name the first click")
    return x, y


def _whole_board(view: BoardView, overlay: str) -> Board:
    if isinstance(view.subject, Gadget):
        raise InputError(f"{overlay} needs a board, and a gadget is only a piece of one")
    return view.board
