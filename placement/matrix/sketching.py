"""A plan as a sketch, crossings included, and the netlist that it computes."""

from collections import Counter

from minesmith.circuits.circuit import Circuit, Gate, Operator
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.placement.finish.sketch import Sketch, Station
from minesmith.placement.logic.pin_uses import CROSSING, relation_for
from minesmith.placement.matrix.plan import Plan, PlannedBar


class _RegroupedCircuit:
    """The circuit again, with each wide AND grouped as its bar computes it."""

    def __init__(self, plan: Plan, inputs: tuple[str, ...]) -> None:
        self.nodes = plan.nodes
        self.inputs = inputs
        self.gates: list[Gate] = []
        self.images = {node: 2 * node for node in range(len(inputs) + 1)}

    def gate(self, operator: Operator, left: int, right: int) -> int:
        self.gates.append(Gate(operator, left, right))
        return 2 * (len(self.inputs) + len(self.gates))

    def bar(self, planned: PlannedBar) -> tuple[list[int], list[int]]:
        """The literals of a bar's pins, and of the wires between them."""
        bar, stops = planned.bar, planned.stops
        values = [self.images.get(self.nodes[stop.pin.net], 0) ^ stop.pin.negated for stop in stops]
        kinds = [stop.use.kind for stop in stops]
        if bar.kind not in ("and", "xor", "clause"):
            return values, [values[kinds.index("join")]] if len(stops) > 1 else []
        goal = (
            kinds.index("clause") if bar.kind == "clause" else [stop.pin for stop in stops].index(bar.pins[0])
        )
        operator: Operator = "xor" if bar.kind == "xor" else "and"
        chains: list[list[int]] = [[], []]
        for chain, inputs in zip(chains, (values[:goal], values[:goal:-1]), strict=True):
            for value in inputs:
                chain.append(self.gate(operator, chain[-1], value) if chain else value)
        ends = [chain[-1] for chain in chains if chain]
        if bar.kind == "clause":
            self.images[bar.subject] = self.gate("and", ends[0], values[goal])
        else:
            values[goal] = self.gate(operator, *ends) if len(ends) == 2 else ends[0]
            self.images[self.nodes[bar.pins[0].net]] = values[goal]
        return values, chains[0] + chains[1][::-1]


def sketch_of(plan: Plan, inputs: tuple[str, ...]) -> Sketch:
    netlist = _RegroupedCircuit(plan, inputs)
    # Gates come first, in the matrix's order, since other bars only read their literals.
    turns = [(planned.bar.kind not in ("and", "xor"), planned.origin) for planned in plan.bars]
    literals = {i: netlist.bar(plan.bars[i]) for i in sorted(range(len(turns)), key=turns.__getitem__)}
    remaining = Counter(stop.pin.net for planned in plan.bars for stop in planned.stops)
    # The lowest station so far of the net that is alive in each column, and that net's literal.
    alive: list[tuple[Station, int] | None] = [None] * (max(plan.columns) + 1)
    bars = []
    for index, planned in enumerate(plan.bars):
        values, wires = literals[index]
        stations: list[Station] = []
        for place, stop in enumerate(planned.stops):
            column = plan.columns[stop.pin.net]
            for passed in range(plan.columns[stations[-1].net] + 1 if stations else column, column):
                if (above := alive[passed]) is not None:
                    signals = (wires[place - 1], wires[place - 1], above[1], above[1])
                    stations.append(Station(above[0].net, CROSSING, signals))
                    above[0].join(SOUTH, stations[-1])
                    alive[passed] = stations[-1], above[1]
            remaining[stop.pin.net] -= 1
            above = alive[column]
            upright = (NORTH,) * (above is not None) + (SOUTH,) * (remaining[stop.pin.net] > 0)
            stations.append(_station(planned, place, upright, values[place], wires, netlist.images))
            if above is not None:
                above[0].join(SOUTH, stations[-1])
            alive[column] = (stations[-1], values[place]) if SOUTH in upright else None
        for west, east in zip(stations, stations[1:], strict=False):
            west.join(EAST, east)
        bars.append(stations)
    return Sketch(bars, plan.columns, Circuit(inputs, tuple(netlist.gates), ()), netlist.images)


def _station(
    planned: PlannedBar,
    place: int,
    upright: tuple[int, ...],
    value: int,
    wires: list[int],
    images: dict[int, int],
) -> Station:
    bar, (pin, use) = planned.bar, planned.stops[place]
    relation = relation_for(use, upright)
    if use.kind == "join":
        return Station(
            pin.net,
            relation,
            (value,) * len(relation.sides),
            port=bar.subject if bar.kind == "port" else None,
        )
    signals = (*(wires[place - (side == WEST)] for side in use.along), *[value] * len(upright))
    station = Station(pin.net, relation, signals)
    if use.kind == "peek":
        station.peek = bar.subject
    elif use.kind == "clause":
        station.tie = images[bar.subject] ^ 1
    elif use.kind == "constant":
        station.gate, station.tie = (0, None) if bar.subject else (None, value)
    else:
        # A gate is numbered after its inputs.
        station.gate = max(signals) // 2
    return station
