"""Overlays that show what the solver finds: a layout, probabilities, a hint, an unfolding."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

import numpy as np

from minesmith.figures.board.painting import COVERED_FILL, Callout, Painting, Rank
from minesmith.figures.board.plate import Plate
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.scene import INK, PAPER, paragraph, points
from minesmith.figures.scene.theme import along, tint
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import COVERED, Board, Mask
from minesmith.grids.tiling import Cell
from minesmith.manifests.construction import Construction
from minesmith.solver.hint import hint
from minesmith.solver.solve import solve
from minesmith.solver.unfold.unfold import NEVER, unfold
from minesmith.support.errors import InputError
from minesmith.verifier.signals import encode

_SHADES = 60
_STAYS_COVERED = "#383838"
_NO_LAYOUT = "the board has no layout"
_REASON_WIDTH = 232.0


def layout_for(plate: Plate, values: Mapping[str, int], seconds: float | None) -> Mask:
    """The layout in which a construction's inputs, or some of a gadget's ports, have these values."""
    subject = plate.subject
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
    return plate.mask(fitting[0])


def paint_layout(painting: Painting, layout: Mask) -> None:
    plate = painting.plate
    painting.mines = layout[plate.view.slices]
    signals = plate.subject.manifest if isinstance(plate.subject, Construction) else None
    named = {*signals.inputs.values(), *signals.outputs.values()} if signals else set()
    painting.callouts = [
        callout._replace(value=f" = {int(layout[callout.cell[::-1]])}", in_cell=False)
        if callout.cell in named and plate.board[callout.cell] == COVERED
        else callout
        for callout in painting.callouts
    ]
    painting.key.append(legend.entry(glyphs.mines(points((0, 0)), 1.3 * legend.SAMPLE), "mine"))


def paint_probabilities(painting: Painting, seconds: float | None) -> None:
    chances = _chances(painting.plate, seconds)
    # Cells of one wire share a Fraction, and long ones are slow to divide.
    distinct = {id(chance): chance for chance in chances}
    shades = {identity: round(chance * _SHADES) for identity, chance in distinct.items()}
    first = painting.add_fills([along(painting.theme.heat, shade / _SHADES) for shade in range(_SHADES + 1)])
    fills = first + np.array([shades[id(chance)] for chance in chances], np.int32)
    painting.fill_covered(fills, np.ones(len(fills), np.bool_))
    painting.contents = lambda: chances
    painting.callouts = [callout._replace(gloss="", in_cell=False) for callout in painting.callouts]
    painting.bands = None
    painting.key.append(legend.scale(painting.theme.heat, "chance of a mine", "0", "1"))


def _chances(plate: Plate, seconds: float | None) -> list[Fraction]:
    """For the covered cells in view."""
    ys, xs = np.divmod(plate.covered[plate.shown[0]], plate.board.width)
    cells = list(zip(xs.tolist(), ys.tolist(), strict=True))
    if isinstance(plate.subject, Gadget):
        report = check_gadget(plate.subject, unfolding=False)
        rows = [plate.mask(mines) for mines in report.row_layouts.values()]
        if not rows or report.layouts != len(rows):
            raise InputError("probabilities need a gadget that has just one layout for each row")
        return [Fraction(int(count), len(rows)) for count in np.sum(rows, axis=0)[ys, xs]]
    everything = len(cells) == len(plate.covered)
    solution = solve(plate.board, cells=None if everything else cells, seconds=seconds)
    if not solution.layouts:
        raise InputError(f"{_NO_LAYOUT}, so its cells have no probabilities")
    return list(solution.probabilities.values())


def paint_hint(painting: Painting, seconds: float | None) -> None:
    plate, theme = painting.plate, painting.theme
    move = hint(_whole_board(plate, "a hint"), seconds=seconds)
    if move is None:
        raise InputError(f"there is no hint: {_NO_LAYOUT}, or no covered cell")
    fill = painting.add_fills([theme.highlight], [theme.accent])
    for x, y in move.numbers:
        if plate.view.holds(x, y):
            painting.fills[y - plate.view.y, x - plate.view.x] = fill
    painting.frames += move.numbers
    painting.rings.append(move.cell)
    painting.callouts.append(Callout(move.cell, move.action, Rank.MOVE, theme.accent))
    if move.numbers:
        painting.key.append(
            legend.entry([legend.swatch(theme.highlight, INK, 0.9)], "the numbers that prove it")
        )
    painting.key.append(
        paragraph(f"{move.action.title()} {move.cell[0]},{move.cell[1]}: {move.reason}.", _REASON_WIDTH, 8)
    )


def paint_unfolding(painting: Painting, start: Cell | None) -> None:
    plate, theme = painting.plate, painting.theme
    board = _whole_board(plate, "an unfolding")
    start = start or _first_click(plate)
    unfolding = unfold(board, start)
    order, steps = unfolding.order[plate.view.slices], unfolding.steps
    shades = [along(theme.steps, shade / _SHADES) for shade in range(_SHADES + 1)]
    never = tint(theme.accent, 0.6)
    first = painting.add_fills([never, PAPER, *shades])
    by_step = np.r_[first + 1, first + 2 + np.linspace(0, _SHADES, steps).round(), first].astype(np.uint8)
    painting.fills = np.where(board.cells[plate.view.slices] == COVERED, painting.fills, by_step[order])
    painting.theme = replace(theme, digits=(INK,) * len(theme.digits))
    # Covered cells must not pass for a step, in grey least of all.
    painting.palette[COVERED_FILL] = painting.bold_palette[COVERED_FILL] = _STAYS_COVERED
    painting.bands = None
    painting.rings.append(start)
    painting.callouts.append(Callout(start, "first click", Rank.MOVE, theme.accent))
    painting.key.append(legend.entry([legend.swatch(PAPER)], "opened by the click"))
    if steps:
        painting.key.append(legend.scale(theme.steps, "step", "1", str(steps)))
    if (painting.fills == COVERED_FILL).any():
        painting.key.append(legend.entry([legend.swatch(_STAYS_COVERED)], "stays covered"))
    if ((order == NEVER) & unfolding.stuck[plate.view.slices]).any():
        painting.key.append(legend.entry([legend.swatch(never)], "never reached"))


def _first_click(plate: Plate) -> Cell:
    if isinstance(plate.subject, Construction) and plate.subject.manifest.start:
        return plate.subject.manifest.start
    y, x = divmod(int(plate.board.cells.argmin()), plate.board.width)
    if plate.board[x, y] != 0:
        raise InputError("the board has no zero to start from: name the first click")
    return x, y


def _whole_board(plate: Plate, overlay: str) -> Board:
    if isinstance(plate.subject, Gadget):
        raise InputError(f"{overlay} needs a board, and a gadget is only a piece of one")
    return plate.board
