"""Leading a gadget's wires to the lattice, so that the placer can use it with its ports on other sides."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from math import atan2
from typing import NamedTuple

from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import minus, plus
from minesmith.gadgets.piece import Piece, piece_of
from minesmith.gadgets.standard import Box, standard_for
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.adapt.families import PortMap, Requirement, roles
from minesmith.placement.manual.bodies import Body, body_of, heading
from minesmith.placement.manual.moves import WireMoves, moves_on
from minesmith.placement.manual.nets import End, Link
from minesmith.placement.manual.router import Flood, RoutingArea, Tip
from minesmith.placement.manual.wiring import OpenPort, RoutingTerms, Unroutable, Wiring, axis_head
from minesmith.placement.supply.stock import Stock, bulk
from minesmith.support.errors import LimitError
from minesmith.support.progress import Progress

# For all of a folder's gadgets.
SECONDS = 300
# The smallest of so many wrappings is taken, and the search ends after so many attempts.
_COMPARED = 6
_MAX_ATTEMPTS = 40
# In units: how far off the centre the gadget may stand, and how far beyond it the estimates look.
_OFF_CENTRE = 5
_ROOM = 16


class _PosedGadget(NamedTuple):
    """One way to wrap: an image of the gadget, with its centre on a cell, in a role."""

    estimate: tuple[int, int]
    image: Body
    cell: Cell
    requirement: Requirement
    role: PortMap


def wrapped(gadget: Gadget, requirements: Sequence[Requirement], terms: RoutingTerms) -> Piece | None:
    """A small piece that holds a gadget and meets one of the requirements, if the search finds one."""
    stocks = ((piece, Stock([piece], terms.unfolding)) for piece in wrappings(gadget, requirements, terms))
    pieces = (piece for piece, stock in stocks if any(one.met_by(stock) for one in requirements))
    return min(islice(pieces, _COMPARED), key=bulk, default=None)


def wrappings(gadget: Gadget, requirements: Sequence[Requirement], terms: RoutingTerms) -> Iterator[Piece]:
    """Pieces that hold a gadget, routed for one of the requirements. The most promising come first."""
    progress = Progress("leading a gadget's wires to the lattice")
    try:
        for attempt, pose in enumerate(_poses(body_of(gadget), requirements, terms)[:_MAX_ATTEMPTS], 1):
            progress.update(f"{gadget.name}, attempt {attempt}")
            if piece := _wrapping_for(pose, terms):
                yield piece
    except TimeoutError:
        advice = "a gadget whose wires lie on the axes through its centre needs less routing, or none"
        raise LimitError(
            f"the time ran out while the wires of gadget {gadget.name} were routed: {advice}"
        ) from None


def _poses(body: Body, requirements: Sequence[Requirement], terms: RoutingTerms) -> list[_PosedGadget]:
    """The likeliest first, judged by what their wires would cost if nothing were in the way."""
    grid = body.grid
    standard = standard_for(body.grid)
    images = list(body.images())
    reach = max(standard.box_around(cell for image in images for cell in image.halo)) + _OFF_CENTRE + _ROOM
    floods = [_flood_from(moves_on(grid, terms.unfolding), side, reach) for side in range(4)]
    parts = [(requirement, role) for requirement in requirements for role in _roles(body, requirement)]
    poses = []
    for image in images:
        if time.monotonic() > terms.deadline:
            raise TimeoutError
        ring = _clockwise(image)
        planar = [(one, role) for one, role in parts if _is_planar(ring, role, one.relation.sides)]
        for cell in standard.cells_in(Box(*[_OFF_CENTRE] * 4)):
            if grid.parity(cell) != grid.parity(image.centre):
                continue
            offset = minus(cell, image.centre)
            east, south = standard.unit(cell)
            tips = [Tip(plus(mouth.cell, offset), heading(grid, mouth)) for mouth in image.mouths]
            # Standing nearer to a side shortens that wire, but not the piece.
            nearer = east, south, -east, -south
            for requirement, role in planar:
                sides = requirement.relation.sides
                costs = [floods[side].cost(tips[port]) for port, side in zip(role.ports, sides, strict=True)]
                if None not in costs:
                    cost = sum(filter(None, costs)) + sum(nearer[side] for side in sides)
                    estimate = cost, abs(east) + abs(south)
                    poses.append(_PosedGadget(estimate, image, cell, requirement, role))
    return sorted(poses, key=lambda pose: pose.estimate)


def _roles(body: Body, requirement: Requirement) -> list[PortMap]:
    """Negations give other wires only where phases or weights are asked for."""
    every = list(roles(body, requirement.relation))
    return (
        every
        if requirement.phases or requirement.weights
        else [*{role.ports: role for role in every}.values()]
    )


def _flood_from(moves: WireMoves, side: int, reach: int) -> Flood:
    grid = moves.grid
    area = Rectangle.around(axis_head(grid, (0, 0), any_side, reach + 4).cell for any_side in range(4))
    space, head = RoutingArea(moves, area.grown_by_steps(grid, 4), None), axis_head(grid, (0, 0), side, reach)
    return Flood(space, space.all_but(()), [Tip(head.cell, heading(grid, head), flip) for flip in (0, 1)])


def _clockwise(body: Body) -> list[int]:
    """The ports in the order in which their wires leave."""

    def bearing(port: int) -> float:
        far = body.mouths[port].later(50)
        x, y = minus(body.grid.centre(far.cell), body.grid.centre(body.centre))
        return atan2(y, x)

    return sorted(range(len(body.ports)), key=bearing)


def _is_planar(ring: list[int], role: PortMap, wanted: Sequence[int]) -> bool:
    """Whether the wires can reach their sides without crossing."""
    sides = [wanted[role.ports.index(port)] for port in ring if port in role.ports]
    first = sides.index(min(sides))
    return sides[first:] + sides[:first] == sorted(sides)


def _wrapping_for(pose: _PosedGadget, terms: RoutingTerms) -> Piece | None:
    body = pose.image.slid(pose.image.centre, pose.cell)
    requirement = pose.requirement
    role = pose.role
    bodies, links = [body], []
    for port in sorted(set(range(len(body.ports))) - set(role.ports)):
        if (cap := _terminal_for(bodies, port)) is None:
            return None
        links.append(Link(End(0, port), End(len(bodies), 0, cap[1])))
        bodies.append(cap[0])
    phases, weights = (some or repeat(None) for some in (requirement.phases, requirement.weights))
    openings = {
        body.ports[port].name: OpenPort(End(0, port, negated), *demands)
        for port, negated, *demands in zip(*role, requirement.relation.sides, phases, weights, strict=False)
    }
    try:
        whole = Wiring(bodies, links, terms).gadget(body.name, openings, (0, 0), body.covered)
    except Unroutable:
        return None
    return piece_of(whole)


def _terminal_for(bodies: list[Body], port: int) -> tuple[Body, int] | None:
    """A terminal on the wire of one of the first body's ports, as near as it fits, and 1 if it is negated."""
    mouth, grid = bodies[0].mouths[port], bodies[0].grid
    images = list(body_of(catalogue(grid)["terminal"]).images())
    for between, head in enumerate((mouth, *islice(mouth.onwards(), 8))):
        for image in images:
            if heading(grid, image.mouths[0]) == heading(grid, head.facing):
                cap = image.slid(image.mouths[0].cell, head.following)
                if not any(map(cap.overlap, bodies)):
                    return cap, bodies[0].negated_at(port) ^ cap.negated_at(0) ^ (between + 1) % 2
    return None
