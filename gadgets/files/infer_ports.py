"""What a pasted picture leaves unsaid: its ports, its centre, and whether its rim counts unseen mines.

These are guesses, and the checker tests them like anything that a header declares.
"""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice, takewhile

from minesmith.gadgets.check.check import SECONDS, check_gadget
from minesmith.gadgets.check.surroundings import Constraints, Scene, in_reading_order
from minesmith.gadgets.from_rows import ONWARD_UNITS
from minesmith.gadgets.gadget import Gadget, Port
from minesmith.gadgets.plain_wire import Wire
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.gadgets.wires import axis_phase, frame_of, wires_from
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell

_SIDE_ORDER = (WEST, NORTH, EAST, SOUTH, None)


def port_on(wire: Wire, name: str, frame: Rectangle) -> Port:
    """The port at the start of a wire."""
    beyond = (item for item in wire.cells() if not frame.holds(*item[0]))
    return Port(name, wire.period[0][0], tuple(islice(beyond, 2 * ONWARD_UNITS)), wire.side)


def wire_towards(gadget: Gadget, frame: Rectangle, cell: Cell, side: int) -> Wire | None:
    """The plain wire that runs from a cell out of the picture towards a side, if there is one."""
    letter = gadget.covered[cell].letter
    fitting = [
        wire
        for wire in wires_from(gadget.grid, cell)
        if wire.side == side and all(at in gadget.covered for at in _inside(wire, frame))
    ]

    def likelihood(wire: Wire) -> tuple[bool, bool, bool]:
        """A square wire's cell is the first or the second of a pair. The cell behind it tells which."""
        label = gadget.covered.get(wire.behind)
        adjacent = wire.behind in gadget.grid.neighbours(cell)
        return label is not None, label is not None and label.letter == letter, adjacent

    return max(fitting, key=likelihood, default=None)


def _inside(wire: Wire, frame: Rectangle) -> list[Cell]:
    return list(takewhile(lambda cell: frame.holds(*cell), (cell for cell, _ in wire.line())))


def with_rim(gadget: Gadget, rim: str) -> Gadget:
    return replace(gadget, notes={**gadget.notes, "rim": rim})


def varying_cells(gadget: Gadget) -> set[Cell] | None:
    """The covered cells that are not the same in every layout, or None if there is no layout."""
    scene = Scene(gadget)
    with Constraints(scene, scene.numbers, time.monotonic() + SECONDS) as constraints:
        base = constraints.layout()
        return None if base is None else constraints.varying(base, scene.covered)


def needs_open_rim(gadget: Gadget) -> bool:
    """Whether the picture makes sense only if its rim counts mines that no plain wire explains."""
    closed = varying_cells(gadget)
    bare = {port.cell for port in gadget.ports if not port.onward}
    if closed is not None and bare <= closed:
        return False
    opened = with_rim(gadget, "open")
    varying = varying_cells(opened)
    if varying is None or (closed is not None and bare & varying <= closed):
        return False
    # A slip in a number can pass for an open rim, but then the labels seldom hold.
    return bool(check_gadget(replace(opened, relation=None, peeks=()), unfolding=False)["labels"].ok)


class Exits:
    """Where signals leave a picture."""

    def __init__(self, gadget: Gadget) -> None:
        self._gadget, self._frame = gadget, frame_of(gadget)
        self._live = {cell for cell, label in gadget.covered.items() if label.letter}
        if len(self._live) < len(gadget.covered):
            varying = varying_cells(gadget if "rim" in gadget.notes else with_rim(gadget, "open")) or ()
            self._live |= {c for c in varying if any(n in gadget.numbers for n in gadget.grid.neighbours(c))}
        inner = self._frame.grown_by_steps(gadget.grid, -2)
        # Each starts at its last covered cell in the picture.
        self._wires = [
            wire
            for cell in in_reading_order(cell for cell in self._live if not inner.holds(*cell))
            for wire in wires_from(gadget.grid, cell)
            if self._leaves(cell, wire)
        ]

    def _leaves(self, cell: Cell, wire: Wire) -> bool:
        gadget, frame = self._gadget, self._frame
        flags = [at for at, value in wire.within(frame) if value is None and frame.holds(*at)]
        return (
            _inside(wire, frame) == [cell]
            and wire.behind in self._live
            and self._live.intersection(gadget.grid.neighbours(cell)) <= {wire.behind}
            and gadget.flags.issuperset(flags)
        )

    def _backwards(self, wire: Wire) -> Iterator[Cell]:
        """A wire's covered cells, from the edge inwards."""
        yield wire.period[0][0]
        for period in count(-1, -1):
            yield from [cell for cell, _ in islice(wire.line(period), 2)][::-1]

    def port_at(self, name: str, cell: Cell) -> Port:
        """The port at a cell, with the plain wire that leaves from there if there is one."""
        lines = {wire: _inside(wire, self._frame) for wire in wires_from(self._gadget.grid, cell)}
        fitting = [
            wire
            for wire, line in lines.items()
            for leaving in self._wires
            if wire == leaving or line[-2:] == [leaving.behind, leaving.period[0][0]]
            if self._live.issuperset(line)
        ]
        wire = min(fitting, key=lambda one: len(lines[one]), default=None)
        return Port(name, cell) if wire is None else port_on(wire, name, self._frame)

    def outermost(self, letter: str) -> Cell | None:
        """The unprimed cell with this letter that is nearest to the edge."""
        (left, top), right, bottom = self._frame.corner, self._frame.right - 1, self._frame.bottom - 1
        cells = in_reading_order(c for c, label in self._gadget.covered.items() if label == (letter, False))
        return min(
            cells, key=lambda c: min(c[0] - left, right - c[0], c[1] - top, bottom - c[1]), default=None
        )

    def ports(self) -> list[Port]:
        """One for each plain wire, and for each other cluster of cells on the rim. Letters name them."""
        cells = [*map(self._port_cell, self._wires), *self._bare_cells()]
        ports = [self.port_at("", cell) for cell in dict.fromkeys(cells)]
        ports.sort(key=lambda port: (self._gadget.covered[port.cell].letter, _SIDE_ORDER.index(port.side)))
        taken = {label.letter for label in self._gadget.covered.values()}
        spare = (f"{letter}{n if n > 1 else ''}" for n in count(1) for letter in "abcdefgh")
        seen: Counter[str] = Counter()
        for index, port in enumerate(ports):
            name = letter = self._gadget.covered[port.cell].letter
            if seen[letter] or not letter:
                names = (f"{letter}{n}" for n in count(2)) if letter else spare
                name = next(one for one in names if one not in taken)
            seen[letter] += 1
            taken.add(name)
            ports[index] = port._replace(name=name)
        return ports

    def _port_cell(self, wire: Wire) -> Cell:
        """An unprimed cell; without letters, the first of a pair in reading order."""
        last, following = (cell for cell, _ in islice(wire.line(), 2))
        label, nearby = self._gadget.covered[last], self._gadget.grid.neighbours(last)
        partners = [cell for cell in (wire.behind, following) if cell in nearby]
        second = len(partners) == 1 and partners[0][::-1] < last[::-1]
        return wire.behind if (label.primed if label.letter else second) else last

    def _bare_cells(self) -> Iterator[Cell]:
        neighbours, covered = self._gadget.grid.neighbours, self._gadget.covered
        rim = {cell for cell in self._live if not all(self._frame.holds(*near) for near in neighbours(cell))}
        for wire in self._wires:
            rim.difference_update(takewhile(self._live.__contains__, self._backwards(wire)))
        for start in in_reading_order(rim):
            if start in rim:
                cluster = [start]
                for cell in cluster:
                    rim.discard(cell)
                    cluster += [near for near in neighbours(cell) if near in rim and near not in cluster]
                first = min(cluster, key=lambda cell: covered[cell].primed)
                yield (covered[first].primed and self.outermost(covered[first].letter)) or first


def centre_of(gadget: Gadget) -> Cell | None:
    """The cell nearest to a picture's middle through which all its wires run as the lattice's axes do."""
    scene = Scene(gadget)
    wires = [wire for wire in scene.wires if wire is not None and wire.side is not None]
    if scene.open_rim or not wires or len({wire.side for wire in wires}) < len(gadget.ports):
        return None
    (x, y), (dx, dy) = wires[0].period[0][0], wires[0].step
    steps = max(scene.frame.width, scene.frame.height) - 1
    axis = takewhile(
        lambda cell: scene.frame.holds(*cell), ((x - step * dx, y - step * dy) for step in range(steps))
    )
    centres = [
        cell
        for cell in in_reading_order({near for one in axis for near in gadget.grid.ball(one, 2)})
        if scene.frame.holds(*cell) and all(axis_phase(gadget.grid, cell, w) is not None for w in wires)
    ]
    plain = {cell for wire in wires for cell, _ in wire.within(scene.frame)}
    xs, ys = zip(*({*gadget.flags, *gadget.covered} - plain or plain), strict=True)
    middle_x, middle_y = min(xs) + max(xs), min(ys) + max(ys)
    return min(centres, key=lambda c: abs(2 * c[0] - middle_x) + abs(2 * c[1] - middle_y), default=None)
