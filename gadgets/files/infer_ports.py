"""What a pasted picture leaves unsaid: its ports, its centre, and whether its rim counts unseen mines.

These are guesses, and the checker tests them like anything that a header declares.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, islice, product, takewhile
from math import prod

from minesmith.gadgets.check.embedding import OpenField
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.properties import check_labels
from minesmith.gadgets.files.read_wire import port_on_shown_wire, shown_wire
from minesmith.gadgets.gadget import Gadget, Port
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST, axis_phase, plain_wire, side_of, wires_from
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, in_reading_order
from minesmith.support.progress import warn

_MOST_READINGS = 256
_SIDE_ORDER = (WEST, NORTH, EAST, SOUTH, None)


def varying_cells(gadget: Gadget) -> set[Cell] | None:
    """The covered cells that are not the same in every layout, or None if there is no layout."""
    field = OpenField(gadget)
    with field.solver() as solver:
        base = solver.layout()
        return None if base is None else solver.varying(base, field.covered)


def _port_on(gadget: Gadget, wire: Wire, name: str) -> Port:
    """The port at the start of a plain wire."""
    return Port(name, wire.cell, wire, side_of(gadget.grid, wire))


def _plain_wires(gadget: Gadget, cell: Cell) -> list[Wire]:
    """Plain wire needs an empty background, and a rule that repeats with it."""
    if gadget.background.has_flags:
        return []
    return [wire for wire in wires_from(gadget.grid, cell) if gadget.is_plain or gadget.rule.keeps(wire.step)]


def ports_towards(gadget: Gadget, name: str, cell: Cell, side: int) -> list[Port]:
    """The readings of a port whose wire leaves the picture by a side, the likeliest first."""
    letter = gadget.covered[cell].letter

    def likelihood(wire: Wire) -> tuple[bool, bool, bool]:
        """A square wire's cell is the first or the second of a pair. The cell behind it tells which."""
        label = gadget.covered.get(wire.behind)
        adjacent = wire.behind in gadget.grid.neighbours(cell)
        return label is not None, label is not None and label.letter == letter, adjacent

    fitting = [
        wire
        for wire in _plain_wires(gadget, cell)
        if side_of(gadget.grid, wire) == side and all(at in gadget.covered for at in _inside(gadget, wire))
    ]
    fitting.sort(key=likelihood, reverse=True)
    is_evident = any(wire.behind in gadget.covered for wire in fitting)
    plain = [_port_on(gadget, wire, name) for wire in (fitting[:1] if is_evident else fitting)]
    if (
        is_evident
        and gadget.is_plain
        and gadget.flags.issuperset(filter(gadget.picture.__contains__, fitting[0].flags))
    ):
        return plain
    shown = port_on_shown_wire(gadget, name, cell, side)
    return plain if shown is None else [shown]


def _inside(gadget: Gadget, wire: Wire) -> list[Cell]:
    """A wire's covered cells, up to the edge of the picture."""
    return list(takewhile(lambda cell: gadget.bounds.holds(*cell), (cell for cell, _ in wire.line())))


def settled(gadget: Gadget, options: Sequence[Sequence[Port]], file: str) -> list[Port]:
    """One of each port's readings: the first choice, unless the numbers let more ports vary with another.

    A tightly cropped picture shows one cell of a wire, and only its numbers tell how the wire goes on.
    """
    first = [readings[0] for readings in options]
    doubtful = [readings[0].cell for readings in options if len(readings) > 1]
    if not doubtful:
        return first

    def varying(ports: Sequence[Port]) -> int:
        cells = varying_cells(replace(gadget, ports=tuple(ports)))
        return -1 if cells is None else len(cells.intersection(doubtful))

    as_first = varying(first)
    if as_first == len(set(doubtful)):
        return first
    places, advice = " ".join(map(gadget.place, doubtful)), "show one more period of each wire"
    if prod(map(len, options)) > _MOST_READINGS:
        warn(f"cannot tell how wires go on from {places}: {advice}", file)
        return first
    scores = {ports: varying(ports) for ports in product(*options)}
    most = max(scores.values())
    if most == as_first or (most == 0 and not all(port.wire for port in first)):
        return first
    best = [ports for ports, score in scores.items() if score == most]
    best.sort(key=lambda ports: sum(not port.wire for port in ports))
    wired = [ports for ports in best if all(port.wire for port in ports)]
    if len(wired) > 1:
        warn(f"wires can go on from {places} in {len(wired)} ways, and the first is taken: {advice}", file)
    return list(best[0])


def with_rim(gadget: Gadget, rim: str) -> Gadget:
    return replace(gadget, notes={**gadget.notes, "rim": rim})


def needs_open_rim(gadget: Gadget) -> bool:
    """Whether the picture makes sense only if its rim counts mines that no plain wire explains."""
    closed = varying_cells(gadget)
    bare = {port.cell for port in gadget.ports if not port.wire}
    if closed is not None and bare <= closed:
        return False
    opened = with_rim(gadget, "open")
    varying = varying_cells(opened)
    if varying is None or (closed is not None and bare & varying <= closed):
        return False
    # A slip in a number can pass for an open rim, but then the labels seldom hold.
    layouts = Layouts(OpenField(opened))
    return not layouts.unlisted and bool(check_labels(layouts).ok)


class Exits:
    """Where signals leave a picture."""

    def __init__(self, gadget: Gadget, file: str) -> None:
        self._gadget, self._file = gadget, file
        # The cells that may carry a signal: those with a letter, and those that vary beside a number.
        self._live = {cell for cell, label in gadget.covered.items() if label.letter}
        if len(self._live) < len(gadget.covered):
            varying = varying_cells(gadget if "rim" in gadget.notes else with_rim(gadget, "open")) or ()
            self._live |= {c for c in varying if any(n in gadget.numbers for n in gadget.rule.seen_by(c))}
        inner = gadget.bounds.grown_by_steps(gadget.grid, -2)
        # Each starts at its last covered cell in the picture, and has another behind that.
        self._wires = [
            wire
            for cell in in_reading_order(cell for cell in self._live if not inner.holds(*cell))
            for wire in self._leaving(cell)
            if wire.behind in self._live
            and self._live.intersection(gadget.grid.neighbours(cell)) <= {wire.behind}
        ]

    def _leaving(self, cell: Cell) -> Iterator[Wire]:
        """The plain wires whose only covered cell in the picture is this one, and whose flags are there."""
        gadget, bounds = self._gadget, self._gadget.bounds
        for wire in _plain_wires(gadget, cell):
            flags = [
                at for at, level in wire.through(bounds).cells.items() if level is None and bounds.holds(*at)
            ]
            if _inside(gadget, wire) == [cell] and gadget.flags.issuperset(flags):
                yield wire

    def _backwards(self, wire: Wire) -> Iterator[Cell]:
        """A wire's covered cells, from the edge inwards."""
        yield wire.cell
        for period in count(-1, -1):
            yield from [cell for cell, _ in islice(wire.line(period), 2)][::-1]

    def readings_at(self, name: str, cell: Cell) -> list[Port]:
        """What a port at a cell may be: on the wire that plainly leaves there, or else bare or cropped."""
        gadget = self._gadget
        lines = {wire: _inside(gadget, wire) for wire in _plain_wires(gadget, cell)}
        fitting = [
            wire
            for wire, line in lines.items()
            for leaving in self._wires
            if wire == leaving or line[-2:] == [leaving.behind, leaving.cell]
            if self._live.issuperset(line)
        ]
        if fitting:
            return [_port_on(gadget, min(fitting, key=lambda one: len(lines[one])), name)]
        if shown := [port for side in range(4) if (port := port_on_shown_wire(gadget, name, cell, side))]:
            return [min(shown, key=lambda port: _distance(cell, port))]
        cropped = () if gadget.has_open_rim else self._leaving(cell)
        return [Port(name, cell), *(_port_on(gadget, wire, name) for wire in cropped)]

    def outermost(self, letter: str) -> Cell | None:
        """The unprimed cell with this letter that is nearest to the edge."""
        bounds = self._gadget.bounds

        def depth(cell: Cell) -> int:
            x, y = bounds.local(cell)
            return min(x, bounds.width - 1 - x, y, bounds.height - 1 - y)

        cells = in_reading_order(c for c, label in self._gadget.covered.items() if label == (letter, False))
        return min(cells, key=depth, default=None)

    @cached_property
    def ports(self) -> list[Port]:
        """One for each wire, and for each other cluster of cells on the rim. Letters name them."""
        gadget = self._gadget
        options = [[self._port_of(wire)] for wire in self._wires]
        options += [[port] for port in self._on_other_wires]
        for cell, *others in self._rim_clusters():
            options.append([Port("", cell)] if others else self.readings_at("", cell))
        ports = list(dict.fromkeys(map(self._unprimed, settled(gadget, options, self._file))))
        ports.sort(key=lambda port: (gadget.covered[port.cell].letter, _SIDE_ORDER.index(port.side)))
        return _named(gadget, ports)

    @cached_property
    def _on_other_wires(self) -> list[Port]:
        """The ports whose wires are not plain, but can be read off the picture."""
        gadget, ports = self._gadget, []
        letters = sorted({label.letter for label in gadget.covered.values()})
        plain = {cell for wire in self._wires for cell in (wire.cell, wire.behind)}
        for letter, side in product(letters, range(4)):
            wire = shown_wire(gadget, letter, side)
            if wire and plain.isdisjoint(wire.cells) and 1 in wire.cells.values():
                ones = [cell for cell, level in wire.cells.items() if level == 1]
                ports.append(port_on_shown_wire(gadget, "", ones[0 if side >= WEST else -1], side))
        return list(filter(None, ports))

    def _port_of(self, wire: Wire) -> Port:
        """The port of a wire that leaves: at its last cell in the picture, or at the one behind."""
        cell, gadget = self._port_cell(wire), self._gadget
        if cell != wire.cell:
            wire = next(
                one
                for one in wires_from(gadget.grid, cell)
                if (one.following, one.step) == (wire.cell, wire.step)
            )
        return _port_on(gadget, wire, "")

    def _unprimed(self, port: Port) -> Port:
        """A port without a wire moves to a cell that bears its letter unprimed, if there is one."""
        label = self._gadget.covered[port.cell]
        if port.wire or not label.primed:
            return port
        return port._replace(cell=self.outermost(label.letter) or port.cell)

    def _port_cell(self, wire: Wire) -> Cell:
        """An unprimed cell; without letters, the first of a pair in reading order."""
        last, following = wire.cell, wire.following
        label, nearby = self._gadget.covered[last], self._gadget.grid.neighbours(last)
        partners = [cell for cell in (wire.behind, following) if cell in nearby]
        second = len(partners) == 1 and partners[0][::-1] < last[::-1]
        return wire.behind if (label.primed if label.letter else second) else last

    def _rim_clusters(self) -> list[list[Cell]]:
        """The groups of neighbouring live cells on the rim that belong to no wire, unprimed cells first."""
        gadget = self._gadget
        neighbours = gadget.rule.near
        rim = {
            cell for cell in self._live if not all(gadget.bounds.holds(*near) for near in neighbours(cell))
        }
        for wire in self._wires:
            rim.difference_update(takewhile(self._live.__contains__, self._backwards(wire)))
        for port in self._on_other_wires:
            rim = {cell for cell in rim if gadget.covered[cell].letter != gadget.covered[port.cell].letter}
        if not rim:
            return []
        import networkx as nx

        graph = nx.Graph({cell: rim.intersection(neighbours(cell)) for cell in in_reading_order(rim)})
        return [
            sorted(in_reading_order(cluster), key=lambda cell: gadget.covered[cell].primed)
            for cluster in nx.connected_components(graph)
        ]


def _distance(cell: Cell, port: Port) -> int:
    """How far from a cell a port's wire is where it leaves the picture."""
    assert port.wire is not None
    return min(abs(x - cell[0]) + abs(y - cell[1]) for x, y in port.wire.cells)


def _named(gadget: Gadget, ports: Sequence[Port]) -> list[Port]:
    """Each port takes its cell's letter, with a number from the second on, or else a spare letter."""
    taken = {label.letter for label in gadget.covered.values()}
    spare = (f"{letter}{n if n > 1 else ''}" for n in count(1) for letter in "abcdefgh")
    named: list[Port] = []
    for port in ports:
        name, primed = gadget.covered[port.cell]
        if not name or primed or any(other.name == name for other in named):
            names = (f"{name}{n}" for n in count(2)) if name else spare
            name = next(one for one in names if one not in taken)
        taken.add(name)
        named.append(port._replace(name=name))
    return named


def centre_of(gadget: Gadget) -> Cell | None:
    """The cell nearest to a picture's middle through which all its wires run as the lattice's axes do."""
    bounds, grid = gadget.bounds, gadget.grid
    wires = [
        port.wire for port in gadget.ports if port.wire and port.side is not None and plain_wire(grid, port)
    ]
    if (
        gadget.has_open_rim
        or not gadget.is_plain
        or not 0 < len({wire.step for wire in wires}) == len(gadget.ports)
    ):
        return None
    (x, y), (dx, dy) = wires[0].cell, wires[0].step
    backwards = ((x - step * dx, y - step * dy) for step in count())
    axis = takewhile(lambda cell: bounds.holds(*cell), backwards)
    centres = [
        cell
        for cell in in_reading_order({near for one in axis for near in grid.ball(one, 2)})
        if bounds.holds(*cell) and all(axis_phase(grid, cell, wire) is not None for wire in wires)
    ]
    plain = {cell for wire in wires for cell in wire.through(bounds).cells}
    xs, ys = zip(*({*gadget.flags, *gadget.covered} - plain or plain), strict=True)
    middle_x, middle_y = min(xs) + max(xs), min(ys) + max(ys)
    return min(centres, key=lambda c: abs(2 * c[0] - middle_x) + abs(2 * c[1] - middle_y), default=None)
