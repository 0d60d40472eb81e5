"""Overlays that show structure: wires and their names, ports and peeks."""

import re
from functools import partial

import numpy as np

from minesmith.figures.board.callouts import shortened
from minesmith.figures.board.geometry import Ints, centres
from minesmith.figures.board.layers import Callout, Content, Fill, Layers, Priority, WireExit
from minesmith.figures.board.signal_tracing import INNER, links
from minesmith.figures.board.view import BoardView
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.names import HUES, Name
from minesmith.figures.scene.scene import INK, Points, Scene, points
from minesmith.figures.scene.theme import tint
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import plus
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rule import COVERED
from minesmith.manifests.construction import Construction

# The strength of a wire's colour in its true cells, in their complements, and between its cells.
TINTS = (0.58, 0.3, 0.2)
_BOLD_TINTS = (1.0, 0.9, 0.7)
_MOST_EXIT_CELLS = 200_000
_MOST_CONSTANTS = 6


def add_names(layers: Layers, *, coloured: bool) -> None:
    """Write each covered cell's signal in it, and the users' names beside their cells."""
    view, signals = layers.view, layers.view.signals
    layers.contents = partial(_contents, view, signals.literals[view.covered_in_window[0]])
    outputs = set(view.subject.manifest.outputs.values()) if isinstance(view.subject, Construction) else set()
    places = view.places(signals.named).tolist()
    for (cell, names), place in zip(signals.named.items(), places, strict=True):
        callout = Callout(cell, ", ".join(names), Priority.OUTPUT if cell in outputs else Priority.INPUT)
        if (literal := int(signals.literals[place])) != INNER:
            colour = layers.theme.pen(signals.hues[literal >> 1]) if coloured else INK
            callout = _glossed(callout._replace(colour=colour), signals.names[literal >> 1], literal)
        layers.callouts.append(callout)
        layers.frames.append(cell)
    layers.notes.append(_constants(view))


def _constants(view: BoardView) -> list[Scene]:
    """The inputs and outputs that are the same in every layout. They have no cell to point at."""
    values = [f"{shortened(name)} = {value}" for name, value in view.constants.items()]
    if len(values) > _MOST_CONSTANTS:
        values[_MOST_CONSTANTS:] = [f"and {len(values) - _MOST_CONSTANTS:,} more"]
    return [legend.words(f"In every layout, {', '.join(values)}.")] if values else []


def add_colours(layers: Layers) -> None:
    """Fill each wire's cells in its colour, and join them by a ribbon."""
    view, signals = layers.view, layers.view.signals
    if not len(signals.hues):
        return
    literals = signals.literals[view.covered_in_window[0]]
    first = layers.add_fills(
        Fill(
            f"wire {hue + 1}{role}",
            tint(layers.theme.wire(hue), strength),
            tint(layers.theme.wire(hue), bold),
        )
        for hue in range(HUES)
        for role, strength, bold in zip(("", " primed", " ribbon"), TINTS, _BOLD_TINTS, strict=True)
    )
    negated = np.zeros(len(signals.hues), np.int8)
    for node in signals.names.given:
        negated[node : node + 1] = signals.names[node].negated
    hues = signals.hues[literals >> 1]
    fills = first + 3 * hues + (negated[literals >> 1] ^ literals & 1)
    layers.fill_covered(fills, (literals != INNER) & (hues != INNER))
    if not isinstance(view.subject, Gadget):
        layers.ribbons = partial(_ribbons, view, first + 2)


def _glossed(callout: Callout, name: Name, literal: int) -> Callout:
    """A callout with the symbol that stands for its name in the cells, unless that is obvious."""
    written = f"{name.symbol}{'′' * (name.negated ^ literal & 1)}"
    plain = re.sub(r"[\W_]", "", callout.words).startswith(written)
    return callout._replace(
        gloss="" if plain else f" ({written})", in_cell=callout.words == written == name.symbol.letter
    )


def _contents(view: BoardView, literals: Ints) -> list[Content | None]:
    contents = {one: view.signals.names.symbol(one) for one in set(literals.tolist()) - {INNER}}
    return [contents.get(literal) for literal in literals.tolist()]


def _wire_links(view: BoardView) -> tuple[Ints, Ints]:
    """The links outside gadgets, in and about the window, as rows (x, y, x, y), and the node of each."""
    pairs = links(view.board, view.window.grown_by_steps(view.board.grid, 1))
    places = np.searchsorted(view.covered, pairs)
    literals, parts = view.signals.literals[places], view.signals.parts[places]
    plain = (literals[:, 0] == literals[:, 1] ^ 1) & ((parts[:, 0] != parts[:, 1]) | (parts[:, 0] < 0))
    ys, xs = np.divmod(pairs[plain], view.board.width)
    return np.column_stack((xs[:, 0], ys[:, 0], xs[:, 1], ys[:, 1])), literals[plain, 0] >> 1


def _ribbons(view: BoardView, first: int) -> tuple[Ints, Ints]:
    ends, nodes = _wire_links(view)
    inside = view.window.holds(ends[:, ::2], ends[:, 1::2]).all(axis=1)
    return ends[inside], first + 3 * view.signals.hues[nodes[inside]].astype(int)


def add_exits(layers: Layers, *, named: bool) -> None:
    """Mark where a gadget's wires go on, or where a window cuts a board's."""
    view, grid = layers.view, layers.view.board.grid
    if isinstance(view.subject, Gadget):
        for port in view.subject.ports:
            cell = view.to_board(port.cell)
            if port.wire is not None:
                direction = _towards(grid, port.cell, plus(port.cell, port.wire.step))
                last = cell if view.window.holds(*cell) else _last_shown(view, port.wire, cell)
                layers.exits.append(WireExit(last, direction, port.name if named else ""))
            elif named:
                layers.callouts.append(Callout(cell, port.name, Priority.INPUT))
            if named:
                layers.frames.append(cell)
    elif layers.fills.size < min(view.board.cells.size, _MOST_EXIT_CELLS):
        for x, y, far_x, far_y in _wire_links(view)[0].tolist():
            for near, far in (((x, y), (far_x, far_y)), ((far_x, far_y), (x, y))):
                if view.window.holds(*near) and not view.window.holds(*far):
                    layers.exits.append(WireExit(near, _towards(grid, near, far)))


def _last_shown(view: BoardView, wire: Wire, otherwise: Cell) -> Cell:
    """The outermost covered cell of a port's wire in a window that cuts it before the port."""
    periods = (wire.later(-count) for count in range(max(view.board.cells.shape)))
    cells = (view.to_board(cell) for period in periods for cell in period.cells)
    shown = [cell for cell in cells if view.window.holds(*cell) and view.board[cell] == COVERED]
    return max(shown, key=lambda cell: int(np.dot(cell, wire.step)), default=otherwise)


def _towards(grid: Grid, start: Cell, end: Cell) -> Points:
    step = np.diff(centres(grid, [start, end]), axis=0)[0]
    return step / np.hypot(*step)


def add_peeks(layers: Layers, shown: dict[Cell, str]) -> None:
    """Ring each peek cell, and write beside it the number that it shows."""
    for cell, words in shown.items():
        layers.rings.append(cell)
        layers.callouts.append(Callout(cell, words, Priority.PEEK, layers.theme.accent))
    ring = glyphs.rings(points((0, 0)), legend.SAMPLE / 2 - 0.5, layers.theme.accent, 0.9)
    words = "peek cell, and the number that it shows if it is safe" if shown else "no peek cells"
    layers.key[words] = [legend.entry(ring, words)]
