"""Routing all the wires between placed bodies, and cancelling each net's weight."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import dist, inf
from typing import NamedTuple

from minesmith.gadgets.motions import motion
from minesmith.gadgets.plain_wire import wires_from
from minesmith.gadgets.standard import SIDES, WEST, standard_for
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.manual.bodies import Body
from minesmith.placement.manual.geometry import halo, joint
from minesmith.placement.manual.moves import moves_on
from minesmith.placement.manual.nets import End, Form, Link, WiredBody, mine_count, parts_of, port_name
from minesmith.placement.manual.router import Destination, Route, route
from minesmith.support.errors import InputError

# How many steps a wire may stray from its ends. Failing that, it may go twice as far from all the bodies.
_MARGIN = 14
# How many units beyond the bodies a wire must have reached its axis.
_EXIT_ROOM = 12
# How many cells of straight wire are kept free, where possible, before a port that awaits its wire.
_RUNWAY = 3
_MAX_FAILURES = 4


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


_ANY_WIRES = RoutingTerms()


class LiveWire(NamedTuple):
    """A head, and the literal that makes its cell a mine."""

    head: Wire
    literal: int


class Wired(NamedTuple):
    """Bodies with all their wires routed, and their mine count."""

    # The bodies that were given, then the wires' fittings and plain cells.
    parts: list[WiredBody]
    # For each opening, where its wire starts to run straight out.
    stubs: list[LiveWire]
    mines: Form

    def signal(self, end: End) -> int:
        return self.parts[end.body].signals[end.port] ^ end.negated

    def numbers(self) -> dict[Cell, int]:
        """The number of mines round each cell that touches a part."""
        return {cell: number for part in self.parts for cell, number in part.body.numbers().items()}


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
    slide = motion(grid, (0, 0), centre)
    if slide is None:
        raise InputError(
            f"no wires can meet at {centre[0]},{centre[1]}: take the cell beside it as the centre"
        )
    return next(
        wire
        for wire in wires_from(grid, slide(line[index][0]))
        if wire.following == slide(line[index + 1][0])
    )


def wire_up(
    bodies: Sequence[Body],
    links: Sequence[Link],
    openings: Sequence[OpenPort] = (),
    centre: Cell = (0, 0),
    terms: RoutingTerms = _ANY_WIRES,
) -> Wired:
    """Every port must be on one link or opening. A net that has no opening gets the weight 0."""
    wiring = _Rerouter(bodies, parts_of(bodies, links), terms)
    for link in links:
        wiring.add_link(link)
    exits = [wiring.add_opening(opening, centre) for opening in openings]
    wiring.route_all()
    weights: dict[int, int | None] = {signal >> 1: 0 for part in wiring.parts for signal in part.signals}
    for opening in reversed(openings):
        signal = wiring.parts[opening.end.body].signals[opening.end.port] ^ opening.end.negated
        weights[signal >> 1] = opening.weight and opening.weight * (-1) ** (signal & 1)
    mines = wiring.balance({net: weight for net, weight in weights.items() if weight is not None})
    stubs = [way.without_straight_end() if isinstance(way, _WireToRoute) else way for way in exits]
    return Wired(wiring.all_parts(), stubs, mines)


def wire_what_fits(
    bodies: Sequence[Body], links: Sequence[Link], *, balance: bool
) -> tuple[list[WiredBody], dict[Link, str]]:
    """The bodies with the wires that can be routed, and the reason for each link that fails.

    Ports may be left open. Weights are cancelled only on request, and only if every link has its wire.
    """
    parts, failed = parts_of(bodies, links), dict[Link, str]()
    while True:
        wiring = _Rerouter(bodies, parts, _ANY_WIRES)
        for link in links:
            if link not in failed:
                wiring.add_link(link)
        try:
            wiring.route_all()
            if balance and not failed:
                wiring.balance({signal >> 1: 0 for part in parts for signal in part.signals})
        except Unroutable as error:
            assert error.link is not None
            failed[error.link] = error.cause
        else:
            return wiring.all_parts(), failed


class _Rerouter:
    """Rip-up and reroute for the wires between some bodies."""

    def __init__(self, bodies: Sequence[Body], parts: list[WiredBody], terms: RoutingTerms) -> None:
        self._bodies, self.parts, self._grid = bodies, parts, bodies[0].grid
        self._moves, self._deadline = moves_on(self._grid, terms.unfolding), terms.deadline
        self._fixed = {cell for body in bodies for cell in body.halo}
        self._frame = Rectangle.around(self._fixed)
        self._wires: list[_WireToRoute] = []

    def all_parts(self) -> list[WiredBody]:
        return self.parts + [part for wire in self._wires for part in wire.parts]

    def _stub(self, end: End) -> LiveWire:
        part = self.parts[end.body]
        return LiveWire(part.body.mouths[end.port], part.at_mouth(end.port))

    def add_link(self, link: Link) -> None:
        start, end = map(self._stub, link)
        name = " to ".join(port_name(self._bodies, one) for one in link)
        self._wires.append(
            _WireToRoute(name, start, Destination(end.head.facing, start.literal ^ end.literal ^ 1), link)
        )

    def add_opening(self, opening: OpenPort, centre: Cell) -> _WireToRoute | LiveWire:
        start, name = self._stub(opening.end), port_name(self._bodies, opening.end)
        if opening.side is None:
            self._reserve_ray(start.head, name)
            return start
        side, standard = opening.side, standard_for(self._grid)
        units = [
            standard.unit(cell)[side % 2] - standard.unit(centre)[side % 2]
            for body in self._bodies
            for cell in body.halo
        ]
        reach = max(0, max(units) if side < WEST else -min(units)) + _EXIT_ROOM
        head, flip = axis_head(self._grid, centre, side, reach), None
        if opening.phase is not None:
            negated = self._bodies[opening.end.body].negated_at(opening.end.port) ^ opening.end.negated
            flip = negated ^ opening.phase ^ (side < WEST)
        self._reserve_ray(head, name)
        self._wires.append(_WireToRoute(f"{name} to the {SIDES[side]} side", start, Destination(head, flip)))
        return self._wires[-1]

    def _reserve_ray(self, head: Wire, name: str) -> None:
        frame = self._frame.grown_by_steps(self._grid, _EXIT_ROOM + 3 * _MARGIN)
        length = frame.width + frame.height - 2
        ray = halo(self._grid, (cell for cell in head.ahead(min(length, 1 << 16)) if frame.holds(*cell)))
        if clash := (ray - joint(self._grid, head)) & self._fixed:
            x, y = min(clash, key=lambda cell: (dist(cell, head.cell), cell))
            raise Unroutable(f"the wire that leaves {name} runs into something at {x},{y}")
        self._fixed |= ray

    def route_all(self) -> None:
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
            if not any(
                self._route(wire, wire.goal, reserved) for reserved in self._reservations(wire, order[done:])
            ):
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
        far = Rectangle.around(
            [*ends, self._frame.corner, (self._frame.right - 1, self._frame.bottom - 1)]
        ).grown_by_steps(self._grid, 2 * _MARGIN)
        for area in (near, far):
            if time.monotonic() > self._deadline:
                raise TimeoutError
            if (moves := route(self._moves, area, blocked, wire.start.head, goal)) is not None:
                wire.take(moves)
                return True
        return False

    def balance(self, weights: dict[int, int]) -> Form:
        """Route wires again until these nets have these weights. Returns the mine count."""
        mines = mine_count(self.all_parts(), [net for net, weight in weights.items() if not weight])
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
