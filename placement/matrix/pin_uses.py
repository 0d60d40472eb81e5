"""What a bar does at each of its pins, and how a stock builds that, with a detour where it lacks a piece."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import Literal, NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.placement.logic import Bar
from minesmith.placement.supply.stock import CROSSING, SideRelation, Stock, bulk
from minesmith.support.errors import InputError

# What a detour costs, beside a piece's bulk: a terminal, or a link bar with a column of its own.
_CAP_COST = 36
_LINK_COST = 120

PinKind = Literal["join", "and in", "and out", "xor", "clause", "peek", "constant"]
# The bars that have one piece of their own, at an end.
_OWN_PIECES: dict[str, PinKind] = {"constant": "constant", "clause": "clause", "peek": "peek"}
# Which values a pin allows on its horizontal wires, followed by that of its net.
_ALLOWS: dict[PinKind, Callable[[Row], bool]] = {
    "join": lambda values: len(set(values)) == 1,
    "and in": lambda values: values[1] == values[0] & values[2],
    "and out": lambda values: values[2] == values[0] & values[1],
    "xor": lambda values: sum(values) % 2 == 0,
    "clause": lambda values: not all(values),
    "constant": all,
    "peek": lambda _: True,
}


class PinUse(NamedTuple):
    """What a bar does at one pin, and the sides of its horizontal wires there, an input first."""

    kind: PinKind
    along: tuple[int, ...]


class Detour(NamedTuple):
    """The sides by which a pin's piece has its net. Where the net does not go on, it gets a terminal."""

    cost: int
    sides: tuple[int, ...]
    # Whether the pin moves to a copy of its net instead, which is linked on that one side of the bar.
    links: bool = False


class Stop(NamedTuple):
    """Where and how a bar meets one of its nets."""

    pin: int
    column: int
    use: PinUse
    detour: Detour


@cache
def relation_for(use: PinUse, upright: tuple[int, ...]) -> SideRelation:
    """The relation at a pin whose net leaves by the sides in `upright`."""
    allowed = filter(_ALLOWS[use.kind], product((0, 1), repeat=len(use.along) + 1))
    rows = tuple((*values[:-1], *values[-1:] * len(upright)) for values in allowed)
    return SideRelation(use.along + upright, rows, use.kind == "peek")


def stops_of(stock: Stock, bar: Bar, columns: list[int], uprights: list[tuple[int, ...]]) -> list[Stop]:
    """The cheapest way to build a bar, from west to east, given its nets' columns and upright sides.

    A copy of a net stands one column east of it. Failing all else, one pin moves two columns from any other.
    """
    ways = list(_ways(stock, bar, columns, uprights, None))
    if not ways:
        for moved, column, offset in product(range(len(columns)), columns, (-2, 2)):
            changed = list(columns)
            changed[moved] = column + offset
            ways += _ways(stock, bar, changed, uprights, moved)
    if not ways:
        raise InputError(f"no gadget in stock can serve as this circuit's {bar.kind}")
    return min(ways, key=lambda stops: sum(stop.detour.cost for stop in stops))


def _ways(
    stock: Stock, bar: Bar, columns: list[int], uprights: list[tuple[int, ...]], moved: int | None
) -> Iterator[list[Stop]]:
    order = sorted(range(len(columns)), key=columns.__getitem__)
    # A gate has its output at pin 0, and a peek its piece at pin 1. A clause may end at either end.
    hosts = {"clause": [order[-1], order[0]], "peek": [1]}
    for host in hosts.get(bar.kind, [0]):
        stops = []
        for pin, use in zip(order, _uses(bar, order.index(host)), strict=True):
            detour = cheapest_detour(stock, use, uprights[pin], pin == moved)
            if detour is None:
                break
            stops.append(Stop(pin, columns[pin] + (detour.links and pin != moved), use, detour))
        else:
            yield stops


def _uses(bar: Bar, goal: int) -> Sequence[PinUse]:
    """What a bar does at each place from west to east, if its output, its clause or its peek is at `goal`."""
    if bar.kind == "port":
        return [PinUse("join", (NORTH,))]
    if len(bar.nets) == 1:
        return [PinUse(_OWN_PIECES.get(bar.kind, "join"), ())]
    uses = []
    for place in range(len(bar.nets)):
        if place in (0, len(bar.nets) - 1):
            kind = _OWN_PIECES.get(bar.kind, "join") if place == goal else "join"
            uses.append(PinUse(kind, (WEST if place else EAST,)))
        elif bar.kind == "xor" or place == goal:
            uses.append(PinUse("xor" if bar.kind == "xor" else "and out", (WEST, EAST)))
        else:
            uses.append(PinUse("and in", (WEST, EAST) if place < goal else (EAST, WEST)))
    return uses


@lru_cache(maxsize=1024)
def cheapest_detour(stock: Stock, use: PinUse, upright: tuple[int, ...], must_link: bool) -> Detour | None:
    """The cheapest way to build a pin on a net that has these sides, if there is one."""
    detours = []
    for sides in ((), (NORTH,), (SOUTH,), (NORTH, SOUTH)):
        matches = stock.matches(relation_for(use, sides)) if sides or use.kind == "join" else ()
        if not matches:
            continue
        size = bulk(matches[0].piece)
        if set(upright) <= set(sides) and not must_link:
            detours.append(Detour(size + _CAP_COST * (len(sides) - len(upright)), sides))
        if len(sides) == 1:
            # A net that goes on past a bar in its middle must then cross it.
            crossings = stock.matches(CROSSING)[:1] if len(use.along) == len(upright) == 2 else ()
            size += sum(bulk(match.piece) for match in crossings)
            detours.append(Detour(size + _LINK_COST, sides, links=True))
    return min(detours, key=lambda detour: detour.cost, default=None)
