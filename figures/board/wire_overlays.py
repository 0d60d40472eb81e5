"""Overlays that show structure: wires and their names, ports and peeks."""

import re
from functools import partial

import numpy as np

from minesmith.figures.board.geometry import Ints, centres
from minesmith.figures.board.painting import Callout, Content, Exit, Painting, Rank
from minesmith.figures.board.plate import Plate
from minesmith.figures.board.wires import INNER, links
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.names import HUES, Name
from minesmith.figures.scene.scene import INK, Points, points
from minesmith.figures.scene.theme import tint
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.tiling import Cell, Grid
from minesmith.manifests.construction import Construction

# The strength of a wire's colour in its true cells, in their complements, and between its cells.
TINTS = (0.58, 0.3, 0.2)
_BOLD_TINTS = (1.0, 0.9, 0.7)
_MOST_EXIT_CELLS = 200_000


def paint_wires(painting: Painting, *, coloured: bool) -> None:
    """Write each covered cell's signal in it, and the users' names beside their cells."""
    plate, wiring = painting.plate, painting.plate.wiring
    literals = wiring.literals[plate.shown[0]]
    painting.contents = partial(_contents, plate, literals)
    outputs = (
        set(plate.subject.manifest.outputs.values()) if isinstance(plate.subject, Construction) else set()
    )
    places = plate.places(wiring.named).tolist()
    for (cell, names), place in zip(wiring.named.items(), places, strict=True):
        callout = Callout(cell, ", ".join(names), Rank.OUTPUT if cell in outputs else Rank.INPUT)
        if place >= 0 and (literal := int(wiring.literals[place])) != INNER:
            colour = painting.theme.pen(wiring.hues[literal >> 1]) if coloured else INK
            callout = _glossed(callout._replace(colour=colour), wiring.names[literal >> 1], literal)
        painting.callouts.append(callout)
        painting.frames.append(cell)
    if not coloured or not len(wiring.hues):
        return
    colours = [painting.theme.wire(hue) for hue in range(HUES)]
    first = painting.add_fills(
        *(
            [tint(colour, strength) for colour in colours for strength in tints]
            for tints in (TINTS, _BOLD_TINTS)
        )
    )
    negated = np.zeros(len(wiring.hues), np.int8)
    for node in wiring.names.given:
        negated[node : node + 1] = wiring.names[node].negated
    hues = wiring.hues[literals >> 1]
    fills = first + 3 * hues + (negated[literals >> 1] ^ literals & 1)
    painting.fill_covered(fills, (literals != INNER) & (hues != INNER))
    if not isinstance(plate.subject, Gadget):
        painting.bands = partial(_bands, plate, first + 2)


def _glossed(callout: Callout, name: Name, literal: int) -> Callout:
    """With the symbol that stands for the name in the cells, unless that is plain."""
    written = f"{name.symbol}{'′' * (name.negated ^ literal & 1)}"
    plain = re.sub(r"[\W_]", "", callout.words).startswith(written)
    return callout._replace(
        gloss="" if plain else f" ({written})", in_cell=callout.words == written == name.symbol.letter
    )


def _contents(plate: Plate, literals: Ints) -> list[Content | None]:
    contents = {one: plate.wiring.names.symbol(one) for one in set(literals.tolist()) - {INNER}}
    return [contents.get(literal) for literal in literals.tolist()]


def _wire_links(plate: Plate) -> tuple[Ints, Ints]:
    """The links outside gadgets, in and about the view, as rows (x, y, x, y), and the node of each."""
    pairs = links(plate.board, plate.view.grown(2))
    places = np.searchsorted(plate.covered, pairs)
    literals, parts = plate.wiring.literals[places], plate.wiring.parts[places]
    plain = (literals[:, 0] == literals[:, 1] ^ 1) & ((parts[:, 0] != parts[:, 1]) | (parts[:, 0] < 0))
    ys, xs = np.divmod(pairs[plain], plate.board.width)
    return np.column_stack((xs[:, 0], ys[:, 0], xs[:, 1], ys[:, 1])), literals[plain, 0] >> 1


def _bands(plate: Plate, first: int) -> tuple[Ints, Ints]:
    ends, nodes = _wire_links(plate)
    inside = plate.view.holds(ends[:, ::2], ends[:, 1::2]).all(axis=1)
    return ends[inside], first + 3 * plate.wiring.hues[nodes[inside]].astype(int)


def paint_exits(painting: Painting) -> None:
    """Dots where a gadget's wires go on, and where a window cuts a board's."""
    plate, grid = painting.plate, painting.plate.board.grid
    if isinstance(plate.subject, Gadget):
        for port in plate.subject.ports:
            painting.frames.append(plate.own(port.cell))
            onward = [cell for cell, value in port.onward if value is not None]
            if onward:
                painting.exits.append(
                    Exit(plate.own(port.cell), _towards(grid, port.cell, onward[-1]), port.name)
                )
            else:
                painting.callouts.append(Callout(plate.own(port.cell), port.name, Rank.INPUT))
    elif painting.fills.size < min(plate.board.cells.size, _MOST_EXIT_CELLS):
        for x, y, far_x, far_y in _wire_links(plate)[0].tolist():
            for near, far in (((x, y), (far_x, far_y)), ((far_x, far_y), (x, y))):
                if plate.view.holds(*near) and not plate.view.holds(*far):
                    painting.exits.append(Exit(near, _towards(grid, near, far)))


def _towards(grid: Grid, start: Cell, end: Cell) -> Points:
    step = np.diff(centres(grid, [start, end]), axis=0)[0]
    return step / np.hypot(*step)


def paint_peeks(painting: Painting, shown: dict[Cell, str]) -> None:
    """`shown` gives each peek cell's number, as a sum."""
    for cell, words in shown.items():
        painting.rings.append(cell)
        painting.callouts.append(Callout(cell, words, Rank.PEEK, painting.theme.accent))
    ring = glyphs.rings(points((0, 0)), legend.SAMPLE / 2 - 0.5, painting.theme.accent, 0.9)
    words = "peek cell, and the number that it shows if it is safe" if shown else "no peek cells"
    painting.key.append(legend.entry(ring, words))
