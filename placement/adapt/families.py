"""The families of gadgets that the placer uses, and the least that it needs of each."""

from collections.abc import Iterator
from itertools import islice, permutations, product
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.ports import swaps_pairs
from minesmith.gadgets.from_rows import negated
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import plus
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.placement.manual.bodies import body_of, plain_wires
from minesmith.placement.manual.moves import move_through
from minesmith.placement.manual.nets import ports_in_step
from minesmith.placement.matrix.pin_uses import PinKind, PinUse, relation_for
from minesmith.placement.supply.stock import CROSSING, Match, SideRelation, Stock, joining
from minesmith.tiles.tile import AXES


class Requirement(NamedTuple):
    """A relation that the stock must match, with the ports' phases and signals' weights that matter."""

    relation: SideRelation
    phases: tuple[int | None, ...] | None = None
    # A signal's weight stands at its first port.
    weights: tuple[int | None, ...] | None = None

    def met_by(self, stock: Stock) -> bool:
        return any(map(self._suits, stock.matches(self.relation)))

    def _suits(self, match: Match) -> bool:
        totals = list(match.weights)
        for first, other, _ in ports_in_step(self.relation.rows):
            totals[first] += match.weights[other]
        pairs = [
            *zip(self.phases or (), match.phases, strict=False),
            *zip(self.weights or (), totals, strict=False),
        ]
        return all(wanted in (None, actual) for wanted, actual in pairs)


def _requirements(kind: PinKind, *alongs: tuple[int, ...]) -> list[Requirement]:
    return [
        Requirement(relation_for(PinUse(kind, along), (end,))) for along in alongs for end in (NORTH, SOUTH)
    ]


def _crossings() -> list[Requirement]:
    """Along each axis the weight is 0, or the level inverts so that weights cancel in pairs."""
    ways = (((None, None), (0, None)), ((0, 1), (None, None)))
    return [
        Requirement(CROSSING, one[0] + other[0], one[1] + other[1]) for one, other in product(ways, repeat=2)
    ]


# For each family, groups of requirements. The stock must meet one requirement of each group.
FAMILIES: dict[str, list[list[Requirement]]] = {
    "peek": [_requirements("peek", (WEST,), (EAST,))],
    "crossover": [_crossings()],
    "and": [_requirements("and out", (WEST, EAST)) + _requirements("and in", (WEST, EAST), (EAST, WEST))],
    "adder": [_requirements("xor", (WEST, EAST))],
    "clause": [_requirements("clause", (WEST,), (EAST,))],
    "constant": [_requirements("constant", ())],
    "splitter": [[Requirement(joining(side, NORTH, SOUTH))] for side in (WEST, EAST)],
    "curve": [[Requirement(joining(*corner))] for corner in product(*AXES)],
    "terminal": [[Requirement(joining(side))] for side in range(4)],
    "inverter": [[Requirement(joining(*axis), (0, 1))] for axis in AXES],
    "ballast": [[Requirement(joining(*axis), (0, 0), (weight, None))] for axis in AXES for weight in (1, -1)],
}


class PortMap(NamedTuple):
    """Which of a gadget's ports serves each port of a relation, and 1 where it is negated."""

    ports: tuple[int, ...]
    negated: Row


def roles(gadget: Gadget, relation: SideRelation) -> Iterator[PortMap]:
    """The ways to read a gadget as a relation. A port that is left over must repeat one that is used."""
    if len(gadget.rows) != len(relation.rows) or bool(gadget.peeks) != relation.peek:
        return
    twins = [{one, other} for one, other, _ in ports_in_step(gadget.rows)]
    for ports in permutations(range(len(gadget.ports)), len(relation.sides)):
        reached = set(ports).union(*(pair for pair in twins if pair.intersection(ports)))
        keeps_guard = not relation.peek or not ports[0] or {0, ports[0]} in twins
        if len(reached) == len(gadget.ports) and keeps_guard:
            rows = [tuple(row[port] for port in ports) for row in gadget.rows]
            for flips in product((0, 1), repeat=len(ports)):
                if set(negated(rows, flips)) == set(relation.rows):
                    yield PortMap(ports, flips)


def family_of(gadget: Gadget) -> str | None:
    """None if the placer has no use for it."""
    matching = (name for name, groups in FAMILIES.items() if any(roles(gadget, groups[0][0].relation)))
    family = next(matching, None)
    if family != "curve":
        return family
    one, other = plain_wires(gadget)
    return family if any(plus(one.step, other.step)) else _straight_family(gadget)


def _straight_family(gadget: Gadget) -> str | None:
    """Set a straight piece beside the plain wire that it replaces. A shifter replaces none."""
    body = body_of(gadget)
    move = move_through(body, 0)
    heads = list(islice(body.mouths[0].facing.onwards(), sum(map(abs, move.offset))))
    if body.mouths[1] not in heads:
        inverts = body.rows[0][0] != body.rows[0][1] or swaps_pairs(gadget, body.rows)
        return "inverter" if inverts else None
    odd = (heads.index(body.mouths[1]) + 1) % 2
    return "inverter" if move.flip != odd else "ballast" if move.weight != -odd else None
