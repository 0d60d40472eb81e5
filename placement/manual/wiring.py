"""Routing all the wires between placed bodies, and cancelling each net's weight."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import dist, inf
from typing import NamedTuple

from minesmith.gadgets.from_rows import framed, sketched
from minesmith.gadgets.gadget import Case, Gadget, wired_port
from minesmith.gadgets.motions import holding, motion
from minesmith.gadgets.standard import SIDES, WEST, side_of, standard_for, wires_from
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, Grid, cell_name
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.manual.bodies import Body, halo, joint
from minesmith.placement.manual.moves import moves_on
from minesmith.placement.manual.nets import (
    End,
    Form,
    Link,
    WiredBody,
    mine_count,
    net_values,
    parts_of,
    port_name,
)
from minesmith.placement.manual.router import Destination, Route, route
from minesmith.support.errors import InputError

# How many steps a wire may stray from its ends. Failing that, it may go twice as far from all the bodies.
_MARGIN = 14
# How many units beyond the bodies a wire must have reached its axis.
_EXIT_ROOM = 12
# How many cells of straight wire are kept free, where possible, before a port that awaits its wire.
_RUNWAY = 3
_MAX_FAILURES = 4
# How many covered cells of each open wire a gadget's picture shows, at least.
_SHOWN_CELLS = 2


class OpenPort(NamedTuple):
    """A port whose wire leaves the assembly: straight on, or along an axis through the centre."""

    end: End
    side: int | None = None
    # With a side: the level of the wire when the port is 0, and the weight that its net must have.
    phase: int | None = None
    weight: int | None = None


class RoutingTerms(NamedTuple):
    """Whether wires must unfold from one click, and the `time.monotonic()` at which routing is given up."""

    unfolding: bool = False
    deadline: float = inf


class LiveWire(NamedTuple):
    """A head, and the literal that makes its cell a mine."""

    head: Wire
    literal: int


class Unroutable(InputError):
    """A wire found no way. `link` is the connection that it was for, if it was for one."""

    link: Link | None = None


@dataclass(eq=False)
class _WireToRoute:
    """A wire to be routed, and its route once it has one."""

    name: str
    start: LiveWire
    goal: Destination
    link: Link | None = None
    route: Route = field(default_factory=list)
    parts: list[WiredBody] = field(default_factory=list)
    halo: set[Cell] = field(default_factory=set)
    # How often it has found no way. Each time, more room is kept for it.
    failures: int = 0

    def failure(self, cause: str) -> Unroutable:
        error = Unroutable(cause)
        error.link = self.link
        return error

    def take(self, moves: Route) -> None:
        self.route, self.parts, literal = moves, [], self.start.literal
        for tip, move in moves:
            body = move.laid(tip.cell)
            entry = literal ^ 1 ^ body.negated_at(move.entry)
            signals = tuple(entry ^ value ^ body.rows[0][move.entry] for value in body.rows[0])
            self.parts.append(WiredBody(body, signals))
            literal ^= move.flip
        self.halo = {cell for part in self.parts for cell in part.body.halo}

    def without_straight_end(self) -> LiveWire:
        while self.route and self.route[-1][1].body.plain:
            self.route.pop()
        self.take(self.route)
        if not self.route:
            return self.start
        port = 1 - self.route[-1][1].entry
        return LiveWire(self.parts[-1].body.mouths[port], self.parts[-1].at_mouth(port))


def axis_head(grid: Grid, centre: Cell, side: int, reach: int) -> Wire:
    """The head on an axis at the end of the last whole period within `reach` units of a centre."""
    line = [item for item in standard_for(grid).wire(side, reach).items() if item[1] is not None]
    index = len(line) - 2 if line[-2][1] == (side < WEST) else len(line) - 3
    if (slide := motion(grid, (0, 0), centre)) is None:
        raise InputError(f"no wires can meet at {cell_name(centre)}: take the cell beside it as the centre")
    cell, following = (slide(cell) for cell, _ in line[index : index + 2])
    return next(wire for wire in wires_from(grid, cell) if wire.following == following)


class Wiring:
    """The wires between some bodies, found by rip-up and reroute."""

    def __init__(
        self, bodies: Sequence[Body], links: Sequence[Link], terms: RoutingTerms | None = None
    ) -> None:
        self._bodies = bodies
        self._given = parts_of(bodies, links)
        self._grid = bodies[0].grid
        unfolding, self._deadline = terms or RoutingTerms()
        self._moves = moves_on(self._grid, unfolding)
        self._fixed = {cell for body in bodies for cell in body.halo}
        self._frame = Rectangle.around(self._fixed)
        self._wires: list[_WireToRoute] = []
        for link in links:
            start, end = map(self._stub, link)
            goal = Destination(end.head.facing, start.literal ^ end.literal ^ 1)
            name = " to ".join(port_name(bodies, one) for one in link)
            self._wires.append(_WireToRoute(name, start, goal, link))

    @property
    def parts(self) -> list[WiredBody]:
        """The bodies that were given, then the wires' fittings and plain cells."""
        return self._given + [part for wire in self._wires for part in wire.parts]

    def _signal(self, end: End) -> int:
        return self._given[end.body].signals[end.port] ^ end.negated

    def close(self) -> int:
        """Route every link, and give each net the weight 0. Returns the mine count."""
        self._route_all()
        return self._balance({})[0]

    def route_what_fits(self, balance: bool) -> dict[Link, str]:
        """Route the links that can be, and say why each other fails. If none does, `balance` them."""
        failed: dict[Link, str] = {}
        while True:
            try:
                self._route_all()
                if balance and not failed:
                    self._balance({})
                return failed
            except Unroutable as error:
                assert error.link is not None
                failed[error.link] = error.cause
                self._wires = [replace(wire, failures=0) for wire in self._wires if wire.link != error.link]

    def gadget(
        self, name: str, openings: Mapping[str, OpenPort], centre: Cell | None, covered: Collection[Cell] = ()
    ) -> Gadget:
        """Route every wire, and draw the whole as one gadget, whose ports are the openings.

        A cell that never changes becomes a flag or a number, unless it is among `covered`.
        """
        exits = [self._add_opening(opening, centre or (0, 0)) for opening in openings.values()]
        signals = [self._signal(opening.end) for opening in openings.values()]
        self._route_all()
        weights: dict[int, int | None] = {}
        for signal, opening in zip(signals, openings.values(), strict=True):
            weights.setdefault(signal >> 1, opening.weight and opening.weight * (-1) ** (signal & 1))
        self._balance(weights)
        stubs = [way.without_straight_end() if isinstance(way, _WireToRoute) else way for way in exits]
        ports = tuple(
            wired_port(port, head.negated(literal ^ signal), side_of(self._grid, head))
            for port, (head, literal), signal in zip(openings, stubs, signals, strict=True)
        )
        cases = _cases(name, self.parts, signals)
        peeks = _peeks(name, self.parts, signals[0])
        outline = Gadget(name, self._grid, ports=ports, peeks=peeks, centre=centre)
        shown = [cell for part in self.parts for cell in part.body.halo]
        shown += [cell for stub in stubs for cell in stub.head.ahead(_SHOWN_CELLS)]
        return framed(sketched(outline, cases, covered), [*shown, centre] if centre else shown)

    def _stub(self, end: End) -> LiveWire:
        part = self._given[end.body]
        return LiveWire(part.body.mouths[end.port], part.at_mouth(end.port))

    def _add_opening(self, opening: OpenPort, centre: Cell) -> _WireToRoute | LiveWire:
        start = self._stub(opening.end)
        name = port_name(self._bodies, opening.end)
        side = opening.side
        if side is None:
            self._reserve_ray(start.head, name)
            return start
        standard = standard_for(self._grid)
        box = standard.box_around(cell for body in self._bodies for cell in body.halo)
        reach = box[side] - standard.box_around([centre])[side]
        head = axis_head(self._grid, centre, side, max(0, reach) + _EXIT_ROOM)
        flip = None
        if opening.phase is not None:
            flip = start.literal ^ self._signal(opening.end) ^ opening.phase ^ (side < WEST)
        self._reserve_ray(head, name)
        self._wires.append(_WireToRoute(f"{name} to the {SIDES[side]} side", start, Destination(head, flip)))
        return self._wires[-1]

    def _reserve_ray(self, head: Wire, name: str) -> None:
        frame = self._frame.grown_by_steps(self._grid, _EXIT_ROOM + 3 * _MARGIN)
        length = frame.width + frame.height - 2
        ray = halo(self._grid, (cell for cell in head.ahead(min(length, 1 << 16)) if frame.holds(*cell)))
        if clash := (ray - joint(self._grid, head)) & self._fixed:
            nearest = min(clash, key=lambda cell: (dist(cell, head.cell), cell))
            raise Unroutable(f"the wire that leaves {name} runs into something at {cell_name(nearest)}")
        self._fixed |= ray

    def _route_all(self) -> None:
        """Short wires go first. One that finds no way goes to the front, and all start again."""
        order = sorted(self._wires, key=lambda wire: dist(wire.start.head.cell, wire.goal.head.cell))
        while (failed := self._route_in_turn(order)) is not None:
            failed.failures += 1
            if failed is order[0] or failed.failures > _MAX_FAILURES:
                raise failed.failure(
                    f"no wire fits from {failed.name}: leave more room, and cross wires only in crossovers"
                )
            order = [failed, *(wire for wire in order if wire is not failed)]

    def _route_in_turn(self, order: list[_WireToRoute]) -> _WireToRoute | None:
        for wire in order:
            wire.take([])
        for done, wire in enumerate(order, 1):
            reservations = self._reservations(wire, order[done:])
            if not any(self._route(wire, wire.goal, reserved) for reserved in reservations):
                return wire
        return None

    def _reservations(self, wire: _WireToRoute, waiting: list[_WireToRoute]) -> Iterator[set[Cell]]:
        """Less and less room to keep before the ports of the wires that are still waiting."""
        own = self._runways(wire, 0)
        for most in range(max((other.failures for other in waiting), default=-1), -1, -1):
            reserved = {cell for other in waiting for cell in self._runways(other, min(most, other.failures))}
            yield reserved - own
        yield set()

    def _runways(self, wire: _WireToRoute, extra: int) -> set[Cell]:
        heads = wire.start.head, wire.goal.head.facing
        cells = {cell for head in heads for cell in head.ahead(_RUNWAY + 2 * extra)}
        for _ in range(1 + extra):
            cells = halo(self._grid, cells)
        return cells

    def _route(self, wire: _WireToRoute, goal: Destination, reserved: set[Cell]) -> bool:
        taken = self._fixed - joint(self._grid, goal.head)
        blocked = taken.union(reserved, *(other.halo for other in self._wires if other is not wire))
        ends = [wire.start.head.cell, goal.head.cell]
        near = Rectangle.around(ends).grown_by_steps(self._grid, _MARGIN)
        far = holding(self._frame, ends).grown_by_steps(self._grid, 2 * _MARGIN)
        for area in (near, far):
            if time.monotonic() > self._deadline:
                raise TimeoutError
            if (moves := route(self._moves, area, blocked, wire.start.head, goal)) is not None:
                wire.take(moves)
                return True
        return False

    def _balance(self, asked: Mapping[int, int | None]) -> Form:
        """Route wires again until each net has its weight: 0, unless another is asked; None is any."""
        every = {signal >> 1: 0 for part in self._given for signal in part.signals} | dict(asked)
        weights = {net: weight for net, weight in every.items() if weight is not None}
        mines = mine_count(
            self.parts if weights else (), [net for net, weight in weights.items() if not weight]
        )
        for net, weight in weights.items():
            while mines[net] != weight:
                self._lighten(net, mines[net] - weight, mines)
        return mines

    def _lighten(self, net: int, excess: int, mines: Form) -> None:
        """Shed all of a net's excess on one of its wires, or else as much as fits."""
        wires = sorted((w for w in self._wires if w.start.literal >> 1 == net), key=lambda w: -len(w.halo))
        for amount in range(excess, 0, -1 if excess > 0 else 1):
            for wire in wires:
                before = mine_count(wire.parts, ())
                weight = (before[net] - amount) * (-1) ** (wire.start.literal & 1)
                if self._route(wire, wire.goal._replace(weight=weight), set()):
                    mines.subtract(before)
                    mines.update(mine_count(wire.parts, ()))
                    return
        raise wires[0].failure(
            f"no room for the ballast that the wire from {wires[0].name} needs: make it longer"
        )


def _cases(name: str, parts: Sequence[WiredBody], signals: Sequence[int]) -> list[Case]:
    """The layouts of some parts, flags included, by the values of some literals."""
    layouts = [{row: body.flags | mines for row, mines in body.cases} for body, _ in parts]
    cases = []
    for values in net_values(parts):
        row = tuple(values[signal >> 1] ^ signal & 1 for signal in signals)
        mines = (own[part.row(values)] for part, own in zip(parts, layouts, strict=True))
        cases.append(Case(row, frozenset().union(*mines)))
    if not cases:
        raise InputError(f"gadget {name} would have no layout")
    if len({case.row for case in cases}) < len(cases):
        raise InputError(f"gadget {name} would not be parsimonious: its ports leave a signal inside it free")
    return sorted(cases, key=lambda case: case.row)


def _peeks(name: str, parts: Sequence[WiredBody], guard: int) -> tuple[Cell, ...]:
    peeks: tuple[Cell, ...] = ()
    for body, signals in (part for part in parts if part.body.peeks):
        if peeks or signals[0] >> 1 != guard >> 1:
            raise InputError(
                f"gadget {name} may hold one peek, whose guard is its first port: not the {body}"
            )
        peeks = body.peeks if signals[0] == guard else body.peeks[::-1]
    return peeks
