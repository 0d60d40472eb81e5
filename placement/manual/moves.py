"""The moves that a wire can make: a plain cell, or a curve, shifter, inverter or ballast."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from minesmith.gadgets.catalogue import routing_gadgets
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.check.ports import carries_one_signal
from minesmith.gadgets.motions import minus
from minesmith.gadgets.standard import wires_from
from minesmith.grids.grid import Cell, Grid
from minesmith.placement.manual.bodies import ANCHORS, Body, Heading, body_of, heading, joint, plain_body

# What a fitting costs beyond its room, so that wires run straight where they can.
_FITTING_COST = 2


class WireMove(NamedTuple):
    """A body that continues a wire. Offsets count from the cell of the head that it follows."""

    body: Body
    # The port that the wire enters by.
    entry: int
    before: Heading
    after: Heading
    offset: Cell
    # 1 if the new head's cell is opposite to the old one's.
    flip: int
    # The mines that it adds when the old head's cell is a mine, less those when it is not.
    weight: int
    # The part of its halo that is new, as runs (dx, dy, length).
    claim: tuple[tuple[int, int, int], ...]
    cost: int

    def laid(self, cell: Cell) -> Body:
        """Its body, following a head at this cell."""
        return self.body.slid(self.body.mouths[self.entry].following, cell)


class WireMoves(NamedTuple):
    """The moves from, and to, each heading. The plain cell comes last."""

    grid: Grid
    leaving: Mapping[Heading, list[WireMove]]
    arriving: Mapping[Heading, list[WireMove]]


@cache
def moves_on(grid: Grid, unfolding: bool) -> WireMoves:
    """The cheapest move to each outcome. With `unfolding`, only gadgets that unfold from outside."""
    steps = [plain_body(grid, wire) for anchor in ANCHORS for wire in wires_from(grid, anchor)]
    unit = min(len(body.halo - joint(grid, body.mouths[0])) for body in steps)
    moves = [move_through(body, 0, unit) for body in steps]
    for gadget in routing_gadgets(grid):
        if carries_one_signal(gadget.rows) and (not unfolding or check_gadget(gadget, unfolding=True)):
            moves += [
                move_through(body, entry, unit) for body in body_of(gadget).images() for entry in (0, 1)
            ]
    best: dict[tuple[Heading, Heading, Cell, int, int], WireMove] = {}
    for move in sorted(moves, key=lambda move: move.cost):
        best.setdefault((move.before, move.after, move.offset, move.flip, move.weight), move)
    leaving, arriving = defaultdict(list), defaultdict(list)
    for move in sorted(best.values(), key=lambda move: move.body.plain):
        leaving[move.before].append(move)
        arriving[move.after].append(move)
    return WireMoves(grid, leaving, arriving)


def move_through(body: Body, entry: int, unit: int = 1) -> WireMove:
    """The move through a body with one signal. Each `unit` cells of its claim cost 1."""
    head = body.mouths[entry].facing
    later = body.mouths[1 - entry]
    # The old head's cell is a mine in the case where the entry's mouth is safe.
    high, low = (case.mines for case in body.cases)
    if head.following in high:
        high, low = low, high
    claim = {minus(cell, head.cell) for cell in body.halo - joint(body.grid, head)}
    return WireMove(
        body,
        entry,
        heading(body.grid, head),
        heading(body.grid, later),
        minus(later.cell, head.cell),
        int(later.cell not in high),
        len(high) - len(low),
        _runs(claim),
        -(-len(claim) // unit) + _FITTING_COST * (not body.plain),
    )


def _runs(cells: set[Cell]) -> tuple[tuple[int, int, int], ...]:
    runs = []
    for x, y in sorted(cells):
        if (x - 1, y) not in cells:
            runs.append((x, y, next(n for n in range(1, len(cells) + 1) if (x + n, y) not in cells)))
    return tuple(runs)
