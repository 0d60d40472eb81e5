"""A circuit as the plane's placer sees it: gates, the poses in which they can stand on a site, and nets."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations, product
from operator import le
from typing import NamedTuple

from minesmith.gadgets.standard import STEPS, WEST
from minesmith.placement.logic import Bar, BarKind, TiedCircuit, matrix_of
from minesmith.placement.plane.fabric import ACROSS_TRACK, BOTH_TRACKS, DOWN_TRACK, NOBODY
from minesmith.placement.supply.lattice import Lattice
from minesmith.placement.supply.stock import Match, SideRelation, bulk

# What a piece of twice the least size costs, where sizes differ much.
_SIZE_PRICE = 16

_ROWS: dict[BarKind, tuple[tuple[int, ...], ...]] = {
    "and": tuple((a & b, a, b) for a, b in product((0, 1), repeat=2)),
    "xor": tuple((a ^ b, a, b) for a, b in product((0, 1), repeat=2)),
    "clause": ((0, 0), (0, 1), (1, 0)),
    "peek": tuple(product((0, 1), repeat=2)),
    "link": ((0, 0), (1, 1)),
    "constant": ((1,),),
    "terminal": ((0,), (1,)),
}


class Pose(NamedTuple):
    """A piece for a gate, in one orientation."""

    relation: SideRelation
    # The pin at each of the relation's sides. A pin on two sides lets its wire pass through the gate.
    pins: tuple[int, ...]
    match: Match
    # How many more sites it reaches into on each side, and the matches that reach no further.
    jut: list[int]
    alternatives: tuple[Match, ...]
    # The tracks that it takes on the sites at these offsets: its own, its terminals', and those it juts into.
    claims: dict[tuple[int, int], int]
    # What it costs beyond those, for the size of its piece.
    price: int = 0


class PlaneCircuit(NamedTuple):
    """Ties, peeks and the terminals of unused inputs count as gates here."""

    logic: TiedCircuit
    lattice: Lattice
    # The gates, and the poses of each. A pin that leads only to a terminal has NOBODY for its net.
    bars: list[Bar]
    poses: list[list[Pose]]
    # The gates on each net.
    nets: list[list[int]]


def plane_circuit(logic: TiedCircuit, lattice: Lattice) -> PlaneCircuit | None:
    """None if the stock has no piece for one of the gates."""
    bars, taps = matrix_of(logic, wide_gates=False, clauses=bool(_poses("clause", (False, False), lattice)))
    wired = [net for net, gates in enumerate(taps) if len(gates) > 1]
    numbers = {net: number for number, net in enumerate(wired)}
    bars = [bar._replace(nets=[numbers.get(net, NOBODY) for net in bar.nets]) for bar in bars]
    poses = [_poses(bar.kind, tuple(net == NOBODY for net in bar.nets), lattice) for bar in bars]
    return PlaneCircuit(logic, lattice, bars, poses, [taps[net] for net in wired]) if all(poses) else None


@lru_cache(maxsize=256)
def _poses(kind: BarKind, loose: tuple[bool, ...], lattice: Lattice) -> list[Pose]:
    """All poses of a gate. A `loose` pin leads nowhere, so it takes a terminal on the next site."""
    poses = []
    for sides, pins in _assignments(loose):
        rows = tuple(tuple(row[pin] for pin in pins) for row in _ROWS[kind])
        relation = SideRelation(sides, rows, kind == "peek")
        juts = {match: lattice.jut(match.piece) for match in lattice.stock.matches(relation)}
        for match, jut in juts.items():
            alternatives = tuple(other for other, own in juts.items() if all(map(le, own, jut)))
            claims = _claims(jut, sides, [loose[pin] for pin in pins])
            poses.append(Pose(relation, pins, match, jut, alternatives, claims))
    # A pose that takes far more sites than another is hardly ever chosen, yet every move would price it.
    most = 2 * min((len(pose.claims) for pose in poses), default=0) + 2
    poses = [pose for pose in poses if len(pose.claims) <= most]
    if not poses or not lattice.is_uneven:
        return poses
    least = min(bulk(pose.match.piece) for pose in poses)
    return [pose._replace(price=_SIZE_PRICE * (bulk(pose.match.piece) - least) // least) for pose in poses]


def _assignments(loose: tuple[bool, ...]) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Sides, each with its pin: one side for every pin, and perhaps the opposite side for one of them."""
    pins = tuple(range(len(loose)))
    for sides in permutations(range(4), len(pins)):
        yield sides, pins
        for pin, side in enumerate(sides):
            if len(pins) > 1 and not loose[pin] and side < WEST and side ^ 2 not in sides:
                yield (*sides, side ^ 2), (*pins, pin)


def _claims(jut: list[int], sides: tuple[int, ...], loose: list[bool]) -> dict[tuple[int, int], int]:
    """The gate's own site comes first."""
    east, south, west, north = jut
    offsets = product(range(-west, east + 1), range(-north, south + 1))
    claims = dict.fromkeys([(0, 0), *offsets], BOTH_TRACKS)
    for side, ends in zip(sides, loose, strict=True):
        dx, dy = STEPS[side]
        if ends:
            claims[dx * (jut[side] + 1), dy * (jut[side] + 1)] = BOTH_TRACKS
            continue
        for step in range(1, jut[side] + 1):
            # Its own wire needs the track along the axis.
            claims[dx * step, dy * step] = 1 << (ACROSS_TRACK if dy else DOWN_TRACK)
    return claims
