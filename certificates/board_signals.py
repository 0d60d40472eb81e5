"""The signal of each net and each covered cell, and for each part the gates that relate its signals."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import compress

from minesmith.certificates.claim import CertifiedClaim, GateGraph
from minesmith.circuits.circuit import TRUE
from minesmith.circuits.relation import Row
from minesmith.manifests.manifest import Manifest
from minesmith.support.errors import LimitError
from minesmith.verifier.assembled import NetFunctions, function_of
from minesmith.verifier.equivalence import cone
from minesmith.verifier.forms import Terms, literal_of, terms_of
from minesmith.verifier.network import Network
from minesmith.verifier.parts import PartGroup, Valuation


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

    def __init__(self, network: Network, claim: CertifiedClaim) -> None:
        self.network = network
        self.claim = claim
        self._graph = claim.graph
        self._manifest = claim.manifest
        self.parts = [PartSignals() for _ in self._manifest.parts]
        # The gates that compute nets.
        self.placed: list[int] = []
        is_assembled = self._manifest.kind == "assembled"
        # A netlist is copied as it stands, so that it shares its gates with the claim.
        self._graph.folds = is_assembled
        with self._graph.recording(self.placed):
            self._nets = self._assembled_nets() if is_assembled else self._netlist()
        self._graph.folds = True
        # The signal of each variable of the forms, and of each covered place.
        self.variables = {0: TRUE} | {net + 1: signal for net, signal in self._nets.items()}
        self.cells: dict[int, int] = {}
        # The parts that have a port or a covered cell on each place.
        self.parts_at: dict[int, list[int]] = defaultdict(list)
        self._ambiguous_variables: set[int] = set()
        forms = {
            place: terms_of(network.forms, row) for row, place in enumerate(network.places.tolist()) if row
        }
        for group in network.groups:
            for member in range(len(group.parts)):
                self._add_part(group, member, forms)
        for place, form in forms.items():
            if (literal := literal_of(form, network.scale)) is not None:
                self.cells[place] = self.variables[literal >> 1] ^ (literal & 1)
        # The places whose cells differ between two layouts of one row, on a board that is not parsimonious.
        self.ambiguous = {at for at, form in forms.items() if not self._ambiguous_variables.isdisjoint(form)}

    def signal(self, literal: int) -> int:
        """The image of a literal of the netlist."""
        return self._nets[literal >> 1] ^ (literal & 1)

    def steps(self) -> dict[int, int]:
        """The manifest's steps, as the signal that each of some gates equals."""
        images = self.claim.source_images
        pairs = ((images[2 * node], self.signal(literal)) for node, literal in self._manifest.steps)
        return {gate & ~1: signal ^ (gate & 1) for gate, signal in pairs}

    def _netlist(self) -> dict[int, int]:
        manifest = self._manifest
        netlist = manifest.netlist
        graph = self._graph
        images = graph.include(netlist, [self.claim.wires[role] for role in manifest.free_wires])
        for part, own in zip(manifest.parts, self.parts, strict=True):
            ports = {signal >> 1 for signal in part.signals}
            nodes = []
            if part.gate is not None:
                own.computes[part.gate] = ports - {part.gate}
                nodes += cone(netlist, [part.gate], ports - {part.gate})
            if part.tie is not None:
                own.demand = images[part.tie]
                nodes += cone(netlist, [part.tie >> 1], ports)
            with graph.recording(own.gates):
                for node in (node for node in nodes if node >= netlist.first_gate):
                    operator, left, right = netlist.gates[node - netlist.first_gate]
                    graph.gate(operator, images[left], images[right])
        return dict(enumerate(images[::2]))

    def _assembled_nets(self) -> dict[int, int]:
        manifest, inputs = self._manifest, self.claim.inputs
        nets = _RecordedNets(manifest, self._graph, self.parts)
        if manifest.inputs.keys() != inputs.keys():
            # The source is the parts' relations, and each net is one of its inputs.
            nets.known.update(zip(sorted(nets.users), inputs.values(), strict=True))
        for name, cell in manifest.inputs.items():
            if name not in manifest.options.fix:
                nets.read(self.network.signal_at(cell), inputs[name])
        wires = {signal >> 1 for signal in nets.known.values()} - {0}
        if len(wires) < self._graph.wires or nets.settle():
            raise LimitError("the free inputs do not each have a net, or do not settle the others")
        for rows, own in zip(nets.relations, self.parts, strict=True):
            with self._graph.recording(own.gates):
                own.demand = nets.holds(rows)
        return nets.known

    def _add_part(self, group: PartGroup, member: int, forms: dict[int, Terms]) -> None:
        number = int(group.parts[member])
        origin = int(group.origins[member])
        own = self.parts[number]
        nets = [signal >> 1 for signal in self._manifest.parts[number].signals]
        own.ports = list(zip((origin + group.ports).tolist(), nets, strict=True))
        own.covered = (origin + group.covered).tolist()
        for place in {*own.covered, *dict(own.ports)}:
            self.parts_at[place].append(number)
        # The part's possible rows, with one layout each.
        ports = sorted({net + 1 for net in nets})
        chosen = dict[Row, tuple[Valuation, Row]]()
        layouts = compress(group.shape.layouts, group.possible[member])
        for row, layout in zip(group.valuations(member), layouts, strict=True):
            first, _ = chosen.setdefault(tuple(row[port] for port in ports), (row, layout))
            self._ambiguous_variables.update(variable for variable in row if row[variable] != first[variable])
        rows = [row for row, _ in chosen.values()]
        functions = dict[Row, int]()

        def signal_for(column: list[int]) -> int:
            """Complementary columns get complementary signals, so that their sum cancels."""
            negated = column[0] if column else 0
            key = tuple(value ^ negated for value in column)
            if key not in functions:
                functions[key] = function_of(self._graph, list(compress(rows, key)), ports, self.variables)
            return functions[key] ^ negated

        with self._graph.recording(own.gates):
            for literal in group.literals[member, len(nets) :].tolist():
                self.variables[literal >> 1] = signal_for([row[literal >> 1] for row in rows])
            for index, place in enumerate(own.covered):
                if literal_of(forms[place], self.network.scale) is None:
                    self.cells[place] = signal = signal_for([layout[index] for _, layout in chosen.values()])
                    own.mixed.setdefault(signal, []).append(forms[place])
        own.gates = list(dict.fromkeys(own.gates))


class _RecordedNets(NetFunctions):
    """Notes, for the parts on each net, the gates by which that net was derived."""

    def __init__(self, manifest: Manifest, graph: GateGraph, parts: list[PartSignals]) -> None:
        super().__init__(manifest, graph)
        self._graph = graph
        self._parts = parts

    def learn(self, rows: list[Valuation]) -> list[int]:
        given = {net for net in (rows[0] if rows else ()) if net and net in self.known}
        gates = list[int]()
        with self._graph.recording(gates):
            found = super().learn(rows)
        for net in found:
            whole = [part for part in self.users[net] if self.relations[part] is rows]
            for part in whole or self.users[net]:
                self._parts[part].gates += gates
            for part in whole:
                self._parts[part].computes[net] = given
        return found
