"""What a bar does at each of its pins, and the relation that a piece must compute there."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Literal, NamedTuple

from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.placement.finish.stock import SideRelation
from minesmith.placement.logic.bars import Bar

# "join": every port is the net. "and in": the net and the wire from the first side give the wire to the
# second. "and out": the two wires give the net. "clause": the wire and the net are not both 1.
PinKind = Literal["join", "and in", "and out", "xor", "clause", "peek", "constant"]


class PinUse(NamedTuple):
    """What a bar does at one pin."""

    kind: PinKind
    # The sides of its horizontal wires, an input first.
    along: tuple[int, ...]


CROSSING = SideRelation((WEST, EAST, NORTH, SOUTH), tuple((a, a, b, b) for a, b in product((0, 1), repeat=2)))


@cache
def relation_for(use: PinUse, upright: tuple[int, ...]) -> SideRelation:
    """The relation at a pin whose net leaves by the sides in `upright`."""
    count = len(use.along)
    rows = [
        (*values[:count], *[values[count]] * len(upright))
        for values in product((0, 1), repeat=count + 1)
        if _allows(use.kind, values)
    ]
    return SideRelation(use.along + upright, tuple(rows), use.kind == "peek")


def _allows(kind: PinKind, values: Sequence[int]) -> bool:
    match kind:
        case "join":
            return len(set(values)) == 1
        case "and in":
            return values[1] == values[0] & values[2]
        case "and out":
            return values[2] == values[0] & values[1]
        case "xor":
            return sum(values) % 2 == 0
        case "clause":
            return not all(values)
        case "constant":
            return all(values)
        case "peek":
            return True


def uses_of(bar: Bar, order: Sequence[int], host: int) -> list[PinUse]:
    """What a bar does at each pin, from west to east. `order` lists the pins so; `host` ends a clause."""
    if len(order) == 1:
        along = (NORTH,) if bar.kind == "port" else ()
        return [PinUse("constant" if bar.kind == "constant" else "join", along)]
    goal = order.index(host if bar.kind == "clause" else 1 if bar.kind == "peek" else 0)
    uses = []
    for place in range(len(order)):
        if place in (0, len(order) - 1):
            hosting = place == goal and bar.kind in ("clause", "peek")
            kind: PinKind = ("clause" if bar.kind == "clause" else "peek") if hosting else "join"
            uses.append(PinUse(kind, (WEST if place else EAST,)))
        elif bar.kind == "xor" or place == goal:
            uses.append(PinUse("xor" if bar.kind == "xor" else "and out", (WEST, EAST)))
        else:
            uses.append(PinUse("and in", (WEST, EAST) if place < goal else (EAST, WEST)))
    return uses
