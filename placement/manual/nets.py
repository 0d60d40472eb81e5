"""The nets that links make of some bodies' ports: their values, and the mine count as a form over them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations, count, islice, product
from math import lcm
from typing import NamedTuple

import networkx

from minesmith.circuits.relation import Row
from minesmith.gadgets.weights import port_dependence
from minesmith.grids.grid import Cell
from minesmith.placement.manual.bodies import Body
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit

MAX_ROWS = 4096
# A weight for each net, counted from 1, and a constant at 0.
Form = Counter[int]


class End(NamedTuple):
    """A port of one of the bodies, or its negation."""

    body: int
    port: int
    negated: int = 0


class Link(NamedTuple):
    """Two ends that a wire makes equal."""

    start: End
    end: End


class WiredBody(NamedTuple):
    """A body with a literal at each port: twice a net, plus one if negated."""

    body: Body
    signals: tuple[int, ...]

    def at_mouth(self, port: int) -> int:
        """The literal that is 1 when a port's mouth is a mine."""
        return self.signals[port] ^ self.body.negated_at(port)

    def row(self, values: Mapping[int, int]) -> Row:
        """Its ports' values, given the nets'."""
        return tuple(values[signal >> 1] ^ signal & 1 for signal in self.signals)

    def form(self, formula: Sequence[int]) -> Form:
        """A constant and a weight for each port, as a form over the nets."""
        form = Counter({0: formula[0]})
        for signal, weight in zip(self.signals, formula[1:], strict=True):
            form[0] += weight * (signal & 1)
            form[signal >> 1] += -weight if signal & 1 else weight
        return form


def port_name(bodies: Sequence[Body], end: End) -> str:
    return f"port {bodies[end.body].ports[end.port].name} of the {bodies[end.body]}"


def ports_in_step(rows: Sequence[Row]) -> list[tuple[int, int, int]]:
    """The pairs of ports that carry one signal, each with 1 if they are opposite."""
    pairs = combinations(range(len(rows[0])), 2)
    return [(a, b, rows[0][a] ^ rows[0][b]) for a, b in pairs if len({row[a] ^ row[b] for row in rows}) == 1]


def parts_of(bodies: Sequence[Body], links: Iterable[Link]) -> list[WiredBody]:
    """Give each port its net."""
    pairs = [
        Link(End(index, one), End(index, other, opposite))
        for index, body in enumerate(bodies)
        for one, other, opposite in ports_in_step(body.rows)
    ]
    # A node is a port with a value, and an edge joins two that hold together.
    graph = networkx.Graph()
    ports = [[(index, port) for port in range(len(body.ports))] for index, body in enumerate(bodies)]
    graph.add_nodes_from((port, 0) for own in ports for port in own)
    for (start, end), value in product((*pairs, *links), (0, 1)):
        graph.add_edge((start[:2], start.negated ^ value), (end[:2], end.negated ^ value))
    literals: dict[tuple[int, int], int] = {}
    nets = count(1)
    for first in (port for own in ports for port in own if port not in literals):
        together = networkx.node_connected_component(graph, (first, 0))
        if (first, 1) in together:
            raise InputError(f"a loop of wire makes {port_name(bodies, End(*first))} its own negation")
        net = next(nets)
        literals |= {port: 2 * net + value for port, value in together}
    return [
        WiredBody(body, tuple(map(literals.__getitem__, own)))
        for body, own in zip(bodies, ports, strict=True)
    ]


def net_values(parts: Sequence[WiredBody]) -> list[dict[int, int]]:
    """Join the parts' relations, always taking a part that brings in the fewest new nets."""
    solutions: list[dict[int, int]] = [{}]
    pending = [part for part in parts if not part.body.plain]
    while pending and solutions:
        part = min(pending, key=lambda one: len({s >> 1 for s in one.signals} - solutions[0].keys()))
        pending = [other for other in pending if other is not part]
        rows = {
            row: {s >> 1: value ^ s & 1 for s, value in zip(part.signals, row, strict=True)}
            for row in part.body.rows
        }
        grown = ((own | values, row) for values in solutions for row, own in rows.items())
        fitting = (values for values, row in grown if part.row(values) == row)
        solutions = list(islice(fitting, MAX_ROWS + 1))
        check_limit(len(solutions), MAX_ROWS, "rows in one gadget")
    return solutions


def states_of(parts: Sequence[WiredBody]) -> dict[Cell, int]:
    """Each cell that touches a part, as a board holds it."""
    states: dict[Cell, int] = {}
    for body, _ in parts:
        states.update(body.clues(body.cases[0]))
    for body, _ in parts:
        states.update(body.states)
    return states


def mine_count(parts: Iterable[WiredBody], nets: Collection[int]) -> Form:
    """The parts' mines. Where relations such as a junction's a + b + c = 1 can lighten `nets`, they do."""
    total: Form = Counter()
    zeros: list[Form] = []
    for part in parts:
        total.update(part.form(part.body.mine_formula))
        zeros += [] if part.body.plain else map(part.form, _vanishing(part.body.rows))

    def load(form: Form) -> int:
        return sum(abs(form[net]) for net in nets)

    while True:
        others = [total.copy() for _ in zeros]
        for other, zero in zip(others, zeros, strict=True):
            other.update(zero)
        if (best := min([total, *others], key=load)) is total:
            return total
        total = best


def _vanishing(rows: Sequence[Row]) -> list[list[int]]:
    """Formulas over several ports that are 0 in every row, with both signs."""
    formulas = []
    for port in range(len(rows[0])):
        fit = list(port_dependence(rows, port))
        fit[1 + port] -= 1
        if sum(map(bool, fit[1:])) > 2:
            scale = lcm(*(value.denominator for value in fit))
            formulas += [[int(sign * scale * value) for value in fit] for sign in (1, -1)]
    return formulas
