"""Overlays that show structure: wires and their names, and ports."""

import re

import numpy as np

from minesmith.figures.board.layers import Callout, Fill, Layers, Priority
from minesmith.figures.board.signals import INNER
from minesmith.figures.board.view import BoardView
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.marks import INK, Mark
from minesmith.figures.scene.names import HUES, shortened
from minesmith.figures.scene.theme import tint
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import plus
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED
from minesmith.manifests.construction import Construction

# The strength of a wire's colour in its true cells, in their complements, and between its cells.
TINTS = (0.58, 0.3, 0.2)
_MOST_EXIT_CELLS = 200_000
_MOST_CONSTANTS = 6


def add_colours(layers: Layers) -> None:
    """Fill each wire's cells in its colour, and join them by a ribbon."""
    view, signals = layers.view, layers.view.signals

    def fills(role: str, strength: float, bold: float) -> list[Fill]:
        colours = enumerate(map(layers.theme.wire, range(HUES)), 1)
        return [Fill(f"wire {number}{role}", tint(one, strength), tint(one, bold)) for number, one in colours]

    # The fill of each literal. The last place is for the inner cells.
    choices = np.append(signals.hues.repeat(2), INNER)
    primed = np.arange(len(choices)) & 1
    for node in signals.names.given:
        primed[2 * node : 2 * node + 2] ^= signals.names[node].negated
    choices = np.where(choices < 0, INNER, choices + HUES * primed).astype(np.int16)
    palette = fills("", TINTS[0], 1.0) + fills(" primed", TINTS[1], 0.9)
    layers.shade(view.states == COVERED, palette, choices[signals.literals[view.shown]])
    if not isinstance(view.subject, Gadget):
        layers.ribbons = fills(" ribbon", TINTS[2], 0.7)


def add_names(layers: Layers, *, coloured: bool) -> None:
    """Write the users' names beside their cells, and each covered cell's signal in it if it is empty."""
    view, signals = layers.view, layers.view.signals

    def sign(literal: int, colour: str, _: float) -> Mark | None:
        return None if literal == INNER else glyphs.symbol(*signals.names.symbol(literal), colour)

    if layers.sign is None:
        layers.contents = signals.literals[view.shown]
        layers.sign = sign
    outputs = set(view.subject.manifest.outputs.values()) if isinstance(view.subject, Construction) else ()
    ports = set(view.ports.values())
    for cell, names in signals.named.items():
        words = ", ".join(names)
        literal = view.literal_at(cell)
        colour, in_cell = INK, False
        gloss = value = ""
        if layers.mines is not None and cell in ports:
            value = f" = {layers.mines[cell[::-1]]:d}"
        if literal != INNER and coloured:
            colour = layers.theme.pen(signals.hues[literal >> 1])
        if literal != INNER and layers.sign is sign:
            letter, subscript, primed = signals.names.symbol(literal)
            written = letter + subscript + "′" * primed
            gloss = "" if re.sub(r"[\W_]", "", words).startswith(written) else f" ({written})"
            in_cell = words == written == letter and not value
        priority = Priority.OUTPUT if cell in outputs else Priority.INPUT
        layers.callouts.append(Callout(cell, words, priority, colour, gloss, value, in_cell))
        layers.frames.append(cell)
    # An input or output that is the same in every layout has no cell to point at.
    if values := [f"{shortened(name)} = {bit}" for name, bit in view.constants.items()]:
        if len(values) > _MOST_CONSTANTS:
            values[_MOST_CONSTANTS:] = [f"and {len(values) - _MOST_CONSTANTS:,} more"]
        layers.notes.append([legend.words(f"In every layout, {', '.join(values)}.")])


def add_exits(layers: Layers, *, named: bool) -> None:
    """Mark where a gadget's wires go on, or where a window cuts a board's."""
    view = layers.view

    def leave(cell: Cell, start: Cell, end: Cell, name: str = "") -> None:
        [step] = np.diff(view.centres([start, end]), axis=0)
        if cell in view:
            layers.exits.append((cell, step / np.hypot(*step), name))

    if isinstance(view.subject, Gadget):
        for port in view.subject.ports:
            cell = view.to_board(port.cell)
            if port.wire is not None:
                last = cell if cell in view else _last_shown(view, port.wire) or cell
                leave(last, port.cell, plus(port.cell, port.wire.step), port.name if named else "")
            elif named:
                layers.callouts.append(Callout(cell, port.name, Priority.INPUT))
            if named:
                layers.frames.append(cell)
    elif layers.fills.size < min(view.board.cells.size, _MOST_EXIT_CELLS):
        ends, _ = view.wire_links
        both_ways = np.concatenate((ends, ends[:, ::-1]))
        for (x, y), far in both_ways[~view.window.holds(*both_ways[:, 1].T)].tolist():
            leave((x, y), (x, y), far)


def _last_shown(view: BoardView, wire: Wire) -> Cell | None:
    """The outermost covered cell of a port's wire in a window that cuts it before the port."""
    periods = (wire.later(-count) for count in range(max(view.board.cells.shape)))
    cells = (view.to_board(cell) for period in periods for cell in period.cells)
    shown = [cell for cell in cells if cell in view and view.board[cell] == COVERED]
    return max(shown, key=lambda cell: int(np.dot(cell, wire.step)), default=None)
