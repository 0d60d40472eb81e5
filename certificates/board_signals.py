"""The signal of each net and each covered cell, and for each part the gates that relate its signals."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress

from minesmith.certificates.claim import CertifiedClaim
from minesmith.certificates.gate_graph import FoldingGates, GateGraph
from minesmith.circuits.circuit import TRUE
from minesmith.circuits.relation import Row
from minesmith.manifests.manifest import Manifest
from minesmith.support.errors import LimitError
from minesmith.verifier.assembled import NetFunctions, function_of
from minesmith.verifier.forms import Terms, literal_of
from minesmith.verifier.nearby import Valuation
from minesmith.verifier.network import CellNetwork
from minesmith.verifier.parts import PartGroup


@dataclass
class PartSignals:
    """What the steps about one part need."""

    # The places of its port cells, with their nets, and of its covered cells.
    ports: list[tuple[int, int]] = field(default_factory=list)
    covered: list[int] = field(default_factory=list)
    gates: list[int] = field(default_factory=list)
    # The nets that it computes, each with those that it computes it from.
    computes: dict[int, set[int]] = field(default_factory=dict)
    # A signal that is 1 when the part is in one of its rows, given that its gates hold.
    demand: int = TRUE
    # The forms of its cells that are no variable or complement, by signal.
    mixed: dict[int, list[Terms]] = field(default_factory=dict)


class BoardSignals:
    """Adds the board's own gates to a claim's graph."""

    def __init__(self, network: CellNetwork, claim: CertifiedClaim) -> None:
        self._network, self._claim, self._graph = network, claim, claim.graph
        self._folding, self._manifest = FoldingGates(claim.graph), claim.manifest
        self.parts = [PartSignals() for _ in self._manifest.parts]
        with self._graph.recording() as placed:
            self.nets = self._assembled_nets() if self._manifest.kind == "assembled" else self._netlist()
        # The gates that compute nets, as a set that keeps its order.
        self.placed = dict.fromkeys(placed)
        # The signal of each variable of the forms, and of each covered place.
        self.variables = {0: TRUE} | {net + 1: signal for net, signal in self.nets.items()}
        self.cells: dict[int, int] = {}
        # The places whose cells differ between two layouts of one row, on a board that is not parsimonious.
        self.ambiguous: set[int] = set()
        # The parts that have a port or a covered cell on each place.
        self.parts_at: dict[int, list[int]] = defaultdict(list)
        self._ambiguous_variables: set[int] = set()
        self._forms = dict(self._covered_forms())
        for group in network.parts.groups:
            for member in range(len(group.parts)):
                self._add_part(group, member)
        for place, form in self._forms.items():
            if (literal := literal_of(form, network.scale)) is not None:
                self.cells[place] = self.variables[literal >> 1] ^ (literal & 1)
            if not self._ambiguous_variables.isdisjoint(form):
                self.ambiguous.add(place)
        del self._forms

    def signal(self, literal: int) -> int:
        """The image of a literal of the netlist."""
        return self.nets[literal >> 1] ^ (literal & 1)

    def steps(self) -> dict[int, int]:
        """The manifest's steps, as the signal that each of some gates equals."""
        images = self._claim.source_images
        pairs = ((images[2 * node], self.signal(literal)) for node, literal in self._manifest.steps)
        return {gate & ~1: signal ^ (gate & 1) for gate, signal in pairs}

    def _netlist(self) -> dict[int, int]:
        manifest, netlist = self._manifest, self._manifest.netlist
        wires = [self._claim.wires[role] for role in manifest.free_wires]
        images, gates_of = self._graph.include(netlist, wires), {}
        for node, gate in enumerate(netlist.gates, netlist.first_gate):
            with self._graph.recording() as gates_of[node]:
                self._graph.gate(gate, images)
        for part, own in zip(manifest.parts, self.parts, strict=True):
            ports, cone = {signal >> 1 for signal in part.signals}, []
            if part.gate is not None:
                own.computes[part.gate] = ports - {part.gate}
                cone += _cone(manifest, part.gate, ports - {part.gate})
            if part.tie is not None:
                own.demand = images[part.tie]
                cone += _cone(manifest, part.tie >> 1, ports)
            own.gates += (gate for node in cone for gate in gates_of[node])
        return dict(enumerate(images[::2]))

    def _assembled_nets(self) -> dict[int, int]:
        network, manifest, inputs = self._network, self._manifest, self._claim.signals.inputs
        nets = _RecordedNets(manifest, self._graph, self.parts)
        if manifest.inputs.keys() != inputs.keys():
            # The source is the parts' relations, and each net is one of its inputs.
            nets.known.update(zip(sorted(nets.users), inputs.values(), strict=True))
        for name, cell in manifest.inputs.items():
            if name not in manifest.options.fix:
                nets.read(network.signal_at(cell), inputs[name])
        wires = {signal >> 1 for signal in nets.known.values()} - {0}
        if len(wires) < self._graph.wires or not nets.settle():
            raise LimitError(
                "the inputs that are not fixed do not each have a net, or do not settle the others"
            )
        for rows, own in zip(nets.relations, self.parts, strict=True):
            with self._graph.recording() as gates:
                own.demand = nets.holds(rows)
            own.gates += gates
        return nets.known

    def _covered_forms(self) -> Iterator[tuple[int, Terms]]:
        forms = self._network.cells
        bounds, variables, weights = (array.tolist() for array in (forms.indptr, forms.indices, forms.data))
        for row, place in enumerate(self._network.parts.places.tolist()[1:], 1):
            span = slice(bounds[row], bounds[row + 1])
            yield place, dict(zip(variables[span], weights[span], strict=True))

    def _add_part(self, group: PartGroup, member: int) -> None:
        number, origin = int(group.parts[member]), int(group.origins[member])
        own, nets = self.parts[number], [signal >> 1 for signal in self._manifest.parts[number].signals]
        own.ports = list(zip((origin + group.ports).tolist(), nets, strict=True))
        own.covered = (origin + group.covered).tolist()
        for place in {*own.covered, *dict(own.ports)}:
            self.parts_at[place].append(number)
        port_variables = sorted({net + 1 for net in nets})
        rows, layouts = self._chosen_layouts(group, member, port_variables)
        functions: dict[tuple[int, ...], int] = {}

        def signal_for(column: list[int]) -> int:
            """Complementary columns get complementary signals, so that their sum cancels."""
            negated = column[0] if column else 0
            key = tuple(value ^ negated for value in column)
            if key not in functions:
                ones = [row for row, value in zip(rows, key, strict=True) if value]
                with self._graph.recording() as gates:
                    functions[key] = function_of(self._folding, ones, port_variables, self.variables)
                own.gates += gates
            return functions[key] ^ negated

        for literal in group.literals[member, len(nets) :].tolist():
            self.variables[literal >> 1] = signal_for([row[literal >> 1] for row in rows])
        for index, place in enumerate(own.covered):
            if literal_of(form := self._forms[place], self._network.scale) is None:
                self.cells[place] = signal = signal_for([layout[index] for layout in layouts])
                own.mixed.setdefault(signal, []).append(form)
        own.gates = list(dict.fromkeys(own.gates))

    def _chosen_layouts(
        self, group: PartGroup, member: int, ports: list[int]
    ) -> tuple[list[Valuation], list[Row]]:
        """A part's possible rows, with one layout each. Notes which variables that choice affects."""
        chosen: dict[Row, tuple[Valuation, Row]] = {}
        layouts = compress(group.shape.layouts, group.possible[member])
        for row, layout in zip(group.valuations(member), layouts, strict=True):
            first, _ = chosen.setdefault(tuple(row[port] for port in ports), (row, layout))
            self._ambiguous_variables.update(variable for variable in row if row[variable] != first[variable])
        return [row for row, _ in chosen.values()], [layout for _, layout in chosen.values()]


def _cone(manifest: Manifest, root: int, ports: set[int]) -> list[int]:
    """The netlist's gates between a node and some ports."""
    netlist, found, pending = manifest.netlist, {}, [root]
    while pending:
        node = pending.pop()
        if node >= netlist.first_gate and node not in ports and node not in found:
            found[node] = gate = netlist.gates[node - netlist.first_gate]
            pending += (gate.left >> 1, gate.right >> 1)
    return list(found)


class _RecordedNets(NetFunctions):
    """Notes, for the parts on each net, the gates by which that net was derived."""

    def __init__(self, manifest: Manifest, graph: GateGraph, parts: list[PartSignals]) -> None:
        super().__init__(manifest, FoldingGates(graph))
        self._graph, self._parts = graph, parts

    def learn(self, rows: list[Valuation]) -> list[int]:
        given = {net for net in (rows[0] if rows else ()) if net and net in self.known}
        with self._graph.recording() as gates:
            found = super().learn(rows)
        for net in found:
            users = self.users[net]
            whole = [part for part in users if self.relations[part] is rows]
            for part in whole or users:
                self._parts[part].gates += gates
            for part in whole:
                self._parts[part].computes[net] = given
        return found
