"""Turning an arrangement into a plan that the stock can build, with detours where it lacks a piece."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from minesmith.gadgets.standard import NORTH, SOUTH
from minesmith.gadgets.stock import Stock, bulk
from minesmith.placement.auto.arrangement import Arrangement, dense
from minesmith.placement.auto.matrix import Bar, Matrix, Pin
from minesmith.placement.auto.needs import CROSSING, Task, need_for, tasks_of
from minesmith.support.errors import InputError

# Columns are spread out, to leave a spare one on each side of every net.
_SPREAD = 4
# What a detour costs, beside a piece's bulk: a terminal, or a link bar with a column of its own.
_CAP_COST = 36
_LINK_COST = 120


class Stop(NamedTuple):
    """Where a bar meets a net."""

    pin: Pin
    task: Task


class PlannedBar(NamedTuple):
    bar: Bar
    # From west to east.
    stops: list[Stop]
    # Its index in the matrix, or -1 for a detour.
    origin: int


@dataclass(frozen=True)
class Plan:
    # For each net.
    nodes: list[int]
    columns: list[int]
    # From top to bottom.
    bars: list[PlannedBar]


class _Fix(NamedTuple):
    """How one pin gets the sides that a piece has."""

    cost: int
    # Sides where the net must go on to a terminal.
    caps: tuple[int, ...] = ()
    # The pin moves to a copy of its net, linked on this side of the bar.
    link: int | None = None


def plan_for(matrix: Matrix, arrangement: Arrangement, stock: Stock) -> Plan:
    rows = arrangement.rows
    extents = [(min(rows[b] for b in bars), max(rows[b] for b in bars)) for bars in matrix.bars_of_nets()]
    plan = Plan(list(matrix.nodes), [_SPREAD * column for column in arrangement.columns], [])
    for index in sorted(range(len(rows)), key=rows.__getitem__):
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
) -> Iterator[tuple[int, list[tuple[int, int, Task, _Fix]]]]:
    """Each way to build a bar, with its cost: for each pin its index, column, task and fix."""
    order = sorted(range(len(columns)), key=columns.__getitem__)
    for host in (order[-1], order[0])[: 1 + (bar.kind == "clause")]:
        stops = []
        for pin, task in zip(order, tasks_of(bar, order, host), strict=True):
            fix = cheapest_fix(stock, task, uprights[pin], pin == moved)
            if fix is None:
                break
            stops.append((pin, columns[pin] + (fix.link is not None and pin != moved), task, fix))
        else:
            yield sum(stop[3].cost for stop in stops), stops


def cheapest_fix(stock: Stock, task: Task, upright: tuple[int, ...], must_link: bool = False) -> _Fix | None:
    """The cheapest way to do a task on a net that has these sides, if there is one."""
    fixes = []
    for sides in ((), (NORTH,), (SOUTH,), (NORTH, SOUTH)):
        if not sides and task.job != "join":
            continue
        offers = stock.offers(need_for(task, sides))
        if offers:
            size = bulk(offers[0].piece)
            caps = tuple(side for side in sides if side not in upright)
            if set(upright) <= set(sides) and not must_link:
                fixes.append(_Fix(size + _CAP_COST * len(caps), caps))
            if len(sides) == 1:
                # A net that goes on past a bar in its middle must then cross it.
                crossings = stock.offers(CROSSING)[:1] if len(task.along) == len(upright) == 2 else []
                cost = size + _LINK_COST + sum(bulk(offer.piece) for offer in crossings)
                fixes.append(_Fix(cost, link=sides[0]))
    return min(fixes, key=lambda fix: fix.cost, default=None)


def _add(plan: Plan, bar: Bar, origin: int, stops: list[tuple[int, int, Task, _Fix]]) -> None:
    detours: dict[int, list[PlannedBar]] = {NORTH: [], SOUTH: []}
    pins = list(bar.pins)
    for index, column, _, fix in stops:
        net = pins[index].net
        for side in fix.caps:
            detours[side].append(_detour(plan, Bar("terminal", (Pin(net),))))
        if fix.link is not None:
            plan.nodes.append(plan.nodes[net])
            plan.columns.append(column)
            pins[index] = Pin(len(plan.nodes) - 1, pins[index].negated)
            detours[fix.link].append(_detour(plan, Bar("link", (Pin(net), Pin(pins[index].net)))))
    planned = PlannedBar(bar._replace(pins=tuple(pins)), [Stop(pins[s[0]], s[2]) for s in stops], origin)
    plan.bars.extend([*detours[NORTH], planned, *detours[SOUTH]])


def _detour(plan: Plan, bar: Bar) -> PlannedBar:
    order = sorted(range(len(bar.pins)), key=lambda index: plan.columns[bar.pins[index].net])
    tasks = tasks_of(bar, order, 0)
    return PlannedBar(
        bar, [Stop(bar.pins[index], task) for index, task in zip(order, tasks, strict=True)], -1
    )
