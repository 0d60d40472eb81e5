"""Leading a gadget's wires to the lattice, so that the placer can use it with its ports on other sides."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from math import atan2
from typing import NamedTuple

from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import minus, plus
from minesmith.gadgets.piece import Piece, piece_of
from minesmith.gadgets.standard import Box, standard_for
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.adapt.families import Requirement, Role, roles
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
    """One way to wrap: an image of the gadget, moved by an offset, in a role."""

    estimate: tuple[int, int]
    image: Body
    offset: Cell
    requirement: Requirement
    role: Role


class Wrapping(NamedTuple):
    """A gadget with its wires led to the lattice, as a piece and as a picture."""

    piece: Piece
    gadget: Gadget


def wrapped(gadget: Gadget, requirements: Sequence[Requirement], terms: RoutingTerms) -> Piece | None:
    """A small piece that holds a gadget and meets one of the requirements, if the search finds one."""
    pieces = (wrapping.piece for wrapping in wrappings(gadget, requirements, terms))
    return min(islice(pieces, _COMPARED), key=bulk, default=None)


def wrappings(gadget: Gadget, requirements: Sequence[Requirement], terms: RoutingTerms) -> Iterator[Wrapping]:
    """Wrappings that meet one of the requirements, those that promise to be small first."""
    for wrapping in _attempts(gadget, body_of(gadget), requirements, terms):
        if any(one.met_by(Stock([wrapping.piece], terms.unfolding)) for one in requirements):
            yield wrapping


def unbalanced_wrappings(gadget: Gadget, requirement: Requirement, terms: RoutingTerms) -> Iterator[Wrapping]:
    """Wrappings with the sides and phases that are required, whatever their mine counts."""
    return _attempts(gadget, body_of(gadget), [requirement._replace(weights=None)], terms)


def _attempts(
    gadget: Gadget, body: Body, requirements: Sequence[Requirement], terms: RoutingTerms
) -> Iterator[Wrapping]:
    progress = Progress("leading a gadget's wires to the lattice")
    try:
        for attempt, pose in enumerate(_poses(gadget, body, requirements, terms)[:_MAX_ATTEMPTS], 1):
            progress.update(f"{gadget.name}, attempt {attempt}")
            if (wrapping := _wrapping_for(pose, terms)) is not None:
                yield wrapping
    except TimeoutError:
        advice = "a gadget whose wires lie on the axes through its centre needs less routing, or none"
        raise LimitError(
            f"the time ran out while the wires of gadget {gadget.name} were routed: {advice}"
        ) from None


def _poses(
    gadget: Gadget, body: Body, requirements: Sequence[Requirement], terms: RoutingTerms
) -> list[_PosedGadget]:
    """The likeliest first, judged by what their wires would cost if nothing were in the way."""
    standard, moves = standard_for(gadget.grid), moves_on(gadget.grid, terms.unfolding)
    images = list(body.images())
    reach = max(standard.box_around([cell for image in images for cell in image.halo])) + _OFF_CENTRE + _ROOM
    floods = [_flood_from(moves, side, reach) for side in range(4)]
    cells = standard.cells_in(Box(*[_OFF_CENTRE] * 4))
    parts = [
        (requirement, _distinct(roles(gadget, requirement.relation), requirement))
        for requirement in requirements
    ]
    poses = []
    for image in images:
        if time.monotonic() > terms.deadline:
            raise TimeoutError
        ring = _clockwise(image)
        cast = [
            (requirement, role)
            for requirement, some in parts
            for role in some
            if _planar(ring, role, requirement)
        ]
        tips = [Tip(mouth.cell, heading(body.grid, mouth)) for mouth in image.mouths]
        for cell in (cell for cell in cells if body.grid.parity(cell) == body.grid.parity(image.centre)):
            offset = minus(cell, image.centre)
            costs = [
                [flood.cost(tip._replace(cell=plus(tip.cell, offset))) for flood in floods] for tip in tips
            ]
            east, south = standard.unit(cell)
            # Standing nearer to a side shortens that wire, but not the piece.
            nearer = east, south, -east, -south
            for requirement, role in cast:
                each = [
                    costs[port][side]
                    for port, side in zip(role.ports, requirement.relation.sides, strict=True)
                ]
                if None not in each:
                    cost = sum(filter(None, each)) + sum(nearer[side] for side in requirement.relation.sides)
                    estimate = cost, abs(east) + abs(south)
                    poses.append(_PosedGadget(estimate, image, offset, requirement, role))
    return sorted(poses, key=lambda pose: pose.estimate)


def _distinct(all_roles: Iterator[Role], requirement: Requirement) -> list[Role]:
    """Negations give other wires only where phases or weights are asked for."""
    if requirement.phases or requirement.weights:
        return list(all_roles)
    return list({role.ports: role for role in all_roles}.values())


def _flood_from(moves: WireMoves, side: int, reach: int) -> Flood:
    grid = moves.grid
    area = Rectangle.around(axis_head(grid, (0, 0), any_side, reach + 4).cell for any_side in range(4))
    space, head = RoutingArea(moves, area.grown_by_steps(grid, 4), None), axis_head(grid, (0, 0), side, reach)
    return Flood(space, space.all_but(()), [Tip(head.cell, heading(grid, head), flip) for flip in (0, 1)])


def _clockwise(body: Body) -> list[int]:
    """The ports in the order in which their wires leave."""

    def bearing(port: int) -> float:
        far = next(islice(body.mouths[port].onwards(), 100, None))
        x, y = minus(body.grid.centre(far.cell), body.grid.centre(body.centre))
        return atan2(y, x)

    return sorted(range(len(body.ports)), key=bearing)


def _planar(ring: list[int], role: Role, requirement: Requirement) -> bool:
    """Whether the wires can reach their sides without crossing."""
    sides = [requirement.relation.sides[role.ports.index(port)] for port in ring if port in role.ports]
    first = sides.index(min(sides))
    return sides[first:] + sides[:first] == sorted(sides)


def _wrapping_for(pose: _PosedGadget, terms: RoutingTerms) -> Wrapping | None:
    body, requirement, role = pose.image.mapped(partial(plus, pose.offset)), pose.requirement, pose.role
    bodies, links = [body], []
    for port in sorted(set(range(len(body.ports))) - set(role.ports)):
        if (cap := _terminal_for(bodies, port)) is None:
            return None
        links.append(Link(End(0, port), End(len(bodies), 0, cap[1])))
        bodies.append(cap[0])
    free = [None] * len(role.ports)
    demands = zip(
        *role,
        requirement.relation.sides,
        requirement.phases or free,
        requirement.weights or free,
        strict=True,
    )
    openings = {
        body.ports[port].name: OpenPort(End(0, port, negated), *rest) for port, negated, *rest in demands
    }
    try:
        whole = Wiring(bodies, links, terms).gadget(body.name, openings, (0, 0), body.covered)
    except Unroutable:
        return None
    piece = piece_of(whole)
    return None if piece is None else Wrapping(piece, whole)


def _terminal_for(bodies: list[Body], port: int) -> tuple[Body, int] | None:
    """A terminal on the wire of one of the first body's ports, as near as it fits, and 1 if it is negated."""
    mouth, grid = bodies[0].mouths[port], bodies[0].grid
    images = list(body_of(catalogue(grid)["terminal"]).images())
    for between, head in enumerate((mouth, *islice(mouth.onwards(), 8))):
        for image in images:
            if heading(grid, image.mouths[0]) == heading(grid, head.facing):
                cap = image.mapped(partial(plus, minus(head.following, image.mouths[0].cell)))
                if not any(map(cap.overlap, bodies)):
                    return cap, bodies[0].negated_at(port) ^ cap.negated_at(0) ^ (between + 1) % 2
    return None
