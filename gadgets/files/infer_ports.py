"""What a pasted picture leaves unsaid: its ports, its centre, and whether its rim counts unseen mines.

These are guesses, and the checker tests them like anything that a header declares.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, product, takewhile
from math import prod

from minesmith.gadgets.check.embedding import OpenField
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.properties import check_labels
from minesmith.gadgets.gadget import Gadget, Label, Port
from minesmith.gadgets.motions import clusters, corners, keeps, minus, plus, within
from minesmith.gadgets.standard import (
    EAST,
    NORTH,
    SOUTH,
    WEST,
    axis_phase,
    leaving_picture,
    plain_wire,
    side_of,
    wires_from,
)
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, in_reading_order
from minesmith.grids.rectangle import Rectangle
from minesmith.support.errors import InputError
from minesmith.support.progress import warn
from minesmith.support.reading import quoted

_MOST_READINGS = 256
# How many cells of a letter, from the edge inwards, are tried as the twin of the outermost.
_MOST_TWINS = 24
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
    wires = [] if gadget.background.has_flags else wires_from(gadget.grid, cell)
    return [wire for wire in wires if gadget.is_plain or gadget.rule.keeps(wire.step)]


def ports_towards(gadget: Gadget, name: str, cell: Cell, side: int) -> list[Port]:
    """The readings of a port whose wire leaves the picture by a side, the likeliest first."""

    def is_there(wire: Wire) -> bool:
        inside = takewhile(gadget.picture.__contains__, (at for at, _ in wire.line()))
        return side_of(gadget.grid, wire) == side and all(at in gadget.covered for at in inside)

    def likelihood(wire: Wire) -> tuple[bool, bool, bool]:
        """A square wire's cell is the first or the second of a pair. The cell behind it tells which."""
        label = gadget.covered.get(wire.behind)
        is_alike = label is not None and label.letter == gadget.covered[cell].letter
        return label is not None, is_alike, wire.behind in gadget.grid.neighbours(cell)

    wires = sorted(filter(is_there, _plain_wires(gadget, cell)), key=likelihood, reverse=True)
    if wires and wires[0].behind in gadget.covered:
        del wires[1:]
        if gadget.is_plain and gadget.flags >= gadget.picture.intersection(wires[0].flags):
            return [_port_on(gadget, wires[0], name)]
    shown = _port_on_shown_wire(gadget, name, cell, side)
    return [shown] if shown else [_port_on(gadget, wire, name) for wire in wires]


def _shown_wire(gadget: Gadget, letter: str, side: int) -> Wire | None:
    """The last period in the picture of a wire with this letter, if the one before it is the same.

    Its unprimed cells have level 1. It may be any wire, on any grid and under any rule.
    """
    axis, sign = side % 2, 1 if side < WEST else -1
    lettered = [cell for cell, label in gadget.covered.items() if letter and label.letter == letter]
    lettered.sort(key=lambda cell: (-sign * cell[axis], cell))
    for twin in lettered[1 : 1 + _MOST_TWINS]:
        step = minus(lettered[0], twin)
        is_straight = step[axis] and (axis or not step[1])
        may_repeat = is_straight and keeps(gadget.rule, gadget.background, step)
        if may_repeat and (wire := _last_period(gadget, lettered[0], step)):
            return wire
    return None


def _last_period(gadget: Gadget, tip: Cell, step: Cell) -> Wire | None:
    """The wire round `tip` whose next period leaves the picture, if its cells and clues are copies."""

    def word(cell: Cell) -> Label | int | None:
        return gadget.covered.get(cell, gadget.numbers.get(cell))

    def last_near(cells: Iterable[Cell]) -> set[Cell]:
        nearby = {near for cell in cells for near in (cell, *gadget.rule.near(cell))}
        return {cell for cell in nearby & gadget.picture if not gadget.bounds.holds(*plus(cell, step))}

    def is_background(cell: Cell) -> bool:
        return cell in (gadget.flags if cell in gadget.background else gadget.numbers)

    period, found = set[Cell](), last_near([tip]) & {tip}
    while found != period:
        period, found = found, {cell for cell in last_near(last_near(found)) if not is_background(cell)}
    labels = {cell: gadget.covered[cell] for cell in period.intersection(gadget.covered)}
    twins = {cell: minus(cell, step) for cell in last_near(period)}
    if len({label.letter for label in labels.values()}) != 1 or any(
        twin not in gadget.picture or word(twin) != word(cell) for cell, twin in twins.items()
    ):
        return None
    levels = {cell: int(not label.primed) for cell, label in labels.items()}
    cells: dict[Cell, int | None] = {**levels, **dict.fromkeys(period & gadget.flags)}
    return Wire(step, dict(sorted(cells.items())), frozenset(period.difference(cells)))


def _port_on_shown_wire(gadget: Gadget, name: str, cell: Cell, side: int) -> Port | None:
    """The port at a cell, if the picture shows a wire with that cell's letter leaving by a side."""
    letter, primed = gadget.covered[cell]
    if (wire := _shown_wire(gadget, letter, side)) is None:
        return None
    return leaving_picture(gadget.grid, Port(name, cell, wire.negated(primed), side), gadget.bounds)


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


def with_open_rim(gadget: Gadget) -> Gadget:
    return replace(gadget, notes={**gadget.notes, "rim": "open"})


def needs_open_rim(gadget: Gadget) -> bool:
    """Whether the picture makes sense only if its rim counts mines that no plain wire explains."""
    closed = varying_cells(gadget)
    bare = {port.cell for port in gadget.ports if not port.wire}
    if closed is not None and bare <= closed:
        return False
    opened = with_open_rim(gadget)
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
            varying = varying_cells(gadget if "rim" in gadget.notes else with_open_rim(gadget)) or ()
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
        # Those wires from each of their live cells on. A cell that is on two takes the nearer way out.
        self._heads: dict[Cell, Wire] = {}
        heads = self._wires
        while heads:
            self._heads = {head.cell: head for head in reversed(heads)} | self._heads
            heads = [head.earlier for head in heads if head.behind in self._live]

    def _leaving(self, cell: Cell) -> Iterator[Wire]:
        """The plain wires whose only covered cell in the picture is this one, and whose flags are there."""
        gadget = self._gadget
        for wire in _plain_wires(gadget, cell):
            shown = gadget.picture.intersection(wire.through(gadget.bounds).cells)
            if wire.following not in shown and shown - {cell} <= gadget.flags:
                yield wire

    def readings_at(self, name: str, cell: Cell) -> list[Port]:
        """What a port at a cell may be: on the wire that plainly leaves there, or else bare or cropped."""
        gadget = self._gadget
        if cell in self._heads:
            return [_port_on(gadget, self._heads[cell], name)]
        by_side = (_port_on_shown_wire(gadget, name, cell, side) for side in range(4))
        if shown := list(filter(None, by_side)):
            return [min(shown, key=_distance_out)]
        cropped = () if gadget.has_open_rim else self._leaving(cell)
        return [Port(name, cell), *(_port_on(gadget, wire, name) for wire in cropped)]

    def named(self, name: str, side: int | None) -> Port:
        """The port that is declared without a cell."""
        found = [port for port in self.ports if side in (None, port.side)]
        named = [port for port in found if port.name == name] or (found if side is not None else [])
        if len(named) == 1:
            return named[0]._replace(name=name)
        if side is not None or (cell := outermost(self._gadget, name)) is None:
            raise InputError(f"cannot tell where port {quoted(name)} is: write NAME X,Y SIDE")
        return Port(name, cell)

    @cached_property
    def ports(self) -> list[Port]:
        """One for each wire, and for each other cluster of cells on the rim. Letters name them."""
        gadget, others = self._gadget, self._on_other_wires()
        options = [[port] for port in (*map(self._port_of, self._wires), *others)]
        taken = {gadget.covered[port.cell].letter for port in others}
        rim = {cell for cell in self._live - self._heads.keys() if gadget.covered[cell].letter not in taken}
        rim = {cell for cell in rim if not gadget.picture.issuperset(gadget.rule.near(cell))}
        pairs = ((cell, near) for cell in rim for near in gadget.rule.near(cell) if near in rim)
        for cluster in clusters(rim, pairs):
            cell = min(in_reading_order(cluster), key=lambda one: gadget.covered[one].primed)
            options.append([Port("", cell)] if len(cluster) > 1 else self.readings_at("", cell))
        ports = list(dict.fromkeys(map(self._unprimed, settled(gadget, options, self._file))))
        ports.sort(key=lambda port: (gadget.covered[port.cell].letter, _SIDE_ORDER.index(port.side)))
        return _named(gadget, ports)

    def _on_other_wires(self) -> list[Port]:
        """The ports whose wires are not plain, but can be read off the picture."""
        gadget, ports = self._gadget, []
        plain = {cell for wire in self._wires for cell in (wire.cell, wire.behind)}
        letters = sorted({label.letter for label in gadget.covered.values()})
        for letter, side in product(letters, range(4)):
            wire = _shown_wire(gadget, letter, side)
            if wire and plain.isdisjoint(wire.cells) and 1 in wire.cells.values():
                ones = [cell for cell, level in wire.cells.items() if level == 1]
                port = Port("", ones[0 if side >= WEST else -1], wire, side)
                ports.append(leaving_picture(gadget.grid, port, gadget.bounds))
        return ports

    def _port_of(self, wire: Wire) -> Port:
        """The port of a wire that leaves: at an unprimed cell, or without letters at the first of a pair."""
        label = self._gadget.covered[wire.cell]
        nearby = self._gadget.grid.neighbours(wire.cell)
        partners = [cell for cell in (wire.behind, wire.following) if cell in nearby]
        is_second = len(partners) == 1 and partners[0][::-1] < wire.cell[::-1]
        return _port_on(
            self._gadget, wire.earlier if (label.primed if label.letter else is_second) else wire, ""
        )

    def _unprimed(self, port: Port) -> Port:
        """A port without a wire moves to a cell that bears its letter unprimed, if there is one."""
        label = self._gadget.covered[port.cell]
        if port.wire or not label.primed:
            return port
        return port._replace(cell=outermost(self._gadget, label.letter) or port.cell)


def outermost(gadget: Gadget, letter: str) -> Cell | None:
    """The unprimed cell with this letter that is nearest to the edge."""
    first, last = corners(gadget.bounds)
    cells = in_reading_order(cell for cell, label in gadget.covered.items() if label == (letter, False))
    return min(cells, key=lambda cell: min(*minus(cell, first), *minus(last, cell)), default=None)


def _distance_out(port: Port) -> int:
    """How far from a port's cell its wire is where it leaves the picture."""
    assert port.wire is not None
    return min(sum(map(abs, minus(cell, port.cell))) for cell in port.wire.cells)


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
    wires = [wire for port in gadget.ports if port.side is not None and (wire := plain_wire(grid, port))]
    if (
        gadget.has_open_rim
        or not gadget.is_plain
        or not 0 < len({wire.step for wire in wires}) == len(gadget.ports)
    ):
        return None
    backwards = (wires[0].later(-periods).cell for periods in count())
    axis = takewhile(gadget.picture.__contains__, backwards)
    nearby = in_reading_order(gadget.picture & within(gadget.rule, axis, 2))
    plain = {cell for wire in wires for cell in wire.through(bounds).cells}
    own = {*gadget.flags, *gadget.covered} - plain
    twice_middle = plus(*corners(Rectangle.around(own or plain)))
    nearby.sort(key=lambda cell: sum(map(abs, minus(plus(cell, cell), twice_middle))))
    for cell in nearby:
        if all(axis_phase(grid, cell, wire) is not None for wire in wires):
            return cell
    return None
