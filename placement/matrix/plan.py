"""Turning an arrangement into a plan that the stock can build, with detours where it lacks a piece."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from minesmith.gadgets.standard import NORTH, SOUTH
from minesmith.placement.finish.stock import Stock, bulk
from minesmith.placement.logic.bars import Bar, Matrix, Pin
from minesmith.placement.logic.pin_uses import CROSSING, PinUse, relation_for, uses_of
from minesmith.placement.matrix.arrangement import Arrangement, dense
from minesmith.support.errors import InputError
from minesmith.support.progress import Progress

# Columns are spread out, to leave a spare one on each side of every net.
_SPREAD = 4
# What a detour costs, beside a piece's bulk: a terminal, or a link bar with a column of its own.
_CAP_COST = 36
_LINK_COST = 120


class Stop(NamedTuple):
    """Where a bar meets a net."""

    pin: Pin
    use: PinUse


class PlannedBar(NamedTuple):
    """A bar, with what it does at each net."""

    bar: Bar
    # From west to east.
    stops: list[Stop]
    # Its index in the matrix, or -1 for a detour.
    origin: int


@dataclass(frozen=True)
class Plan:
    """The bars in order, with the nets and bars that detours add."""

    # For each net.
    nodes: list[int]
    columns: list[int]
    # From top to bottom.
    bars: list[PlannedBar]


class _Detour(NamedTuple):
    """What a pin takes to get the sides that a piece has: nothing, terminals, or a copy of its net."""

    cost: int
    # Sides where the net must go on to a terminal.
    caps: tuple[int, ...] = ()
    # The pin moves to a copy of its net, linked on this side of the bar.
    link: int | None = None


def plan_for(matrix: Matrix, arrangement: Arrangement, stock: Stock) -> Plan:
    rows = arrangement.rows
    extents = [(min(rows[b] for b in bars), max(rows[b] for b in bars)) for bars in matrix.bars_of_nets()]
    plan = Plan(list(matrix.nodes), [_SPREAD * column for column in arrangement.columns], [])
    progress = Progress("planning gates")
    for index in sorted(range(len(rows)), key=rows.__getitem__):
        progress.update(f"row {rows[index]}")
        bar = matrix.bars[index]
        uprights = [
            (NORTH,) * (extents[pin.net][0] < rows[index]) + (SOUTH,) * (extents[pin.net][1] > rows[index])
            for pin in bar.pins
        ]
        columns = [plan.columns[pin.net] for pin in bar.pins]
        ways = list(_ways(stock, bar, columns, uprights, None)) or [
            way
            for moved, column, offset in product(range(len(columns)), columns, (-2, 2))
            for way in _ways(
                stock, bar, [*columns[:moved], column + offset, *columns[moved + 1 :]], uprights, moved
            )
        ]
        if not ways:
            raise InputError(f"no gadget in stock can serve as this circuit's {bar.kind}")
        _add(plan, bar, index, *min(ways, key=lambda way: way[0])[1:])
    return Plan(plan.nodes, dense(plan.columns), plan.bars)


def _ways(
    stock: Stock, bar: Bar, columns: list[int], uprights: list[tuple[int, ...]], moved: int | None
) -> Iterator[tuple[int, list[tuple[int, int, PinUse, _Detour]]]]:
    """Each way to build a bar, with its cost: for each pin its index, column, use and detour."""
    order = sorted(range(len(columns)), key=columns.__getitem__)
    for host in (order[-1], order[0])[: 1 + (bar.kind == "clause")]:
        stops = []
        for pin, use in zip(order, uses_of(bar, order, host), strict=True):
            detour = cheapest_detour(stock, use, uprights[pin], pin == moved)
            if detour is None:
                break
            stops.append((pin, columns[pin] + (detour.link is not None and pin != moved), use, detour))
        else:
            yield sum(stop[3].cost for stop in stops), stops


@lru_cache(maxsize=1024)
def cheapest_detour(
    stock: Stock, use: PinUse, upright: tuple[int, ...], must_link: bool = False
) -> _Detour | None:
    """The cheapest way to build a pin on a net that has these sides, if there is one."""
    detours = []
    for sides in ((), (NORTH,), (SOUTH,), (NORTH, SOUTH)):
        if not sides and use.kind != "join":
            continue
        matches = stock.matches(relation_for(use, sides))
        if matches:
            size = bulk(matches[0].piece)
            caps = tuple(side for side in sides if side not in upright)
            if set(upright) <= set(sides) and not must_link:
                detours.append(_Detour(size + _CAP_COST * len(caps), caps))
            if len(sides) == 1:
                # A net that goes on past a bar in its middle must then cross it.
                crossings = stock.matches(CROSSING)[:1] if len(use.along) == len(upright) == 2 else []
                cost = size + _LINK_COST + sum(bulk(match.piece) for match in crossings)
                detours.append(_Detour(cost, link=sides[0]))
    return min(detours, key=lambda detour: detour.cost, default=None)


def _add(plan: Plan, bar: Bar, origin: int, stops: list[tuple[int, int, PinUse, _Detour]]) -> None:
    extra: dict[int, list[PlannedBar]] = {NORTH: [], SOUTH: []}
    pins = list(bar.pins)
    for index, column, _, detour in stops:
        net = pins[index].net
        for side in detour.caps:
            extra[side].append(_extra_bar(plan, Bar("terminal", (Pin(net),))))
        if detour.link is not None:
            plan.nodes.append(plan.nodes[net])
            plan.columns.append(column)
            pins[index] = Pin(len(plan.nodes) - 1, pins[index].negated)
            extra[detour.link].append(_extra_bar(plan, Bar("link", (Pin(net), Pin(pins[index].net)))))
    planned = PlannedBar(bar._replace(pins=tuple(pins)), [Stop(pins[s[0]], s[2]) for s in stops], origin)
    plan.bars.extend([*extra[NORTH], planned, *extra[SOUTH]])


def _extra_bar(plan: Plan, bar: Bar) -> PlannedBar:
    order = sorted(range(len(bar.pins)), key=lambda index: plan.columns[bar.pins[index].net])
    uses = uses_of(bar, order, 0)
    return PlannedBar(bar, [Stop(bar.pins[index], use) for index, use in zip(order, uses, strict=True)], -1)
