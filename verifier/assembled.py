"""A board placed by hand computes a circuit: its inputs settle every net, and the outputs are right."""

from collections import defaultdict, deque
from collections.abc import Mapping

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.manifests.manifest import Manifest
from minesmith.support.errors import LimitError
from minesmith.support.text import counted
from minesmith.verifier.claim import check_names
from minesmith.verifier.equivalence import Prover
from minesmith.verifier.nearby import joined
from minesmith.verifier.network import Network
from minesmith.verifier.parts import Valuation
from minesmith.verifier.specification import fixed_signals
from minesmith.verifier.wording import Refusal, node_name, one_word, when

_MAX_JOINT_ROWS = 1024


def check_bare_nets(network: Network) -> str:
    """Check that the netlist claims nothing beyond the parts' relations, and that named cells are on nets."""
    manifest = network.manifest
    if manifest.netlist.gates or manifest.ties or manifest.steps:
        raise Refusal("an assembled board's netlist has nets only: no gates, ties or steps")
    for part in manifest.parts:
        if part.gate is not None or part.tie is not None or {FALSE, TRUE} & set(part.signals):
            raise Refusal("a part of an assembled board has nets only: no gate, tie or constant", part.origin)
    signals = [network.signal_at(cell) for cell in (*manifest.inputs.values(), *manifest.outputs.values())]
    return f"each of {counted(len(signals), 'named cell')} carries a net or a constant"


def check_assembly(network: Network, source: Circuit) -> str:
    manifest = network.manifest
    prover = Prover(source, network.sat_time)
    outputs = {name: prover.literals[literal] for name, literal in source.outputs}
    check_names("input", manifest.inputs, prover.inputs)
    check_names("output", manifest.outputs, outputs)
    fixed_inputs, fixed_outputs = fixed_signals(manifest, source)
    wanted = [prover.inputs[name] ^ value ^ 1 for name, value in fixed_inputs.items()]
    wanted += [outputs[name] ^ value ^ 1 for name, value in fixed_outputs.items()]
    nets = NetFunctions(manifest, prover)
    demands = []
    for name, cell in manifest.inputs.items():
        demands.append(nets.read(network.signal_at(cell), prover.inputs[name]))
    if loose := nets.settle():
        _check_no_solution(network, loose)
        nets.known |= dict.fromkeys(loose, FALSE)
    if (assignment := prover.unimplied(wanted, demands)) is not None:
        raise Refusal(f"the input cells cannot hold their values {when(assignment)}")
    for part, rows in zip(manifest.parts, nets.relations, strict=True):
        demands.append(nets.holds(rows))
        if (assignment := prover.unimplied(wanted, demands[-1:])) is not None:
            raise Refusal(f"the board has no layout {when(assignment)}", part.origin)
    if (assignment := prover.unimplied(demands, wanted)) is not None:
        raise Refusal(f"the board has a layout {when(assignment)}, against the fixed signals")
    for name, cell in manifest.outputs.items():
        agrees = prover.xor(nets.signal(network.signal_at(cell)), outputs[name]) ^ 1
        if (assignment := prover.unimplied(wanted, [agrees])) is not None:
            raise Refusal(f"this cell is not the output {one_word(name)} {when(assignment)}", cell)
    return "the solutions are the allowed assignments of the inputs, one for each, with the circuit's outputs"


def _check_no_solution(network: Network, loose: list[int]) -> None:
    """Nets that the inputs do not settle are harmless only if the parts have no solution at all."""
    manifest = network.manifest
    names = [str(net) for net in range(1, manifest.netlist.node_count)]
    names += (f"{net}'" for net in loose)
    prover = Prover(Circuit(tuple(names), (), ()), network.sat_time)
    first = NetFunctions(manifest, prover)
    second = NetFunctions(manifest, prover)
    first.known |= {net: prover.inputs[str(net)] for net in first.users}
    second.known = first.known | {net: prover.inputs[f"{net}'"] for net in loose}
    solutions = [copy.holds(rows) for copy in (first, second) for rows in copy.relations]
    if prover.unimplied(solutions, [FALSE]) is None:
        return
    same = [prover.xor(first.known[net], second.known[net]) ^ 1 for net in loose]
    if (assignment := prover.unimplied(solutions, same)) is None:
        groups = f"no group of parts with up to {_MAX_JOINT_ROWS:,} joint rows"
        raise LimitError(f"{groups} settles the nets from the inputs")
    net = next(net for net in loose if assignment[str(net)] != assignment[f"{net}'"])
    values = prover.build(()).simulate(list(assignment.values()))
    inputs = {name: values[first.signal(network.signal_at(cell))] for name, cell in manifest.inputs.items()}
    detail = f"two layouts differ in the net {node_name(manifest, net)}, {when(inputs)}"
    raise Refusal(detail, manifest.parts[first.users[net][0]].origin)


class NetFunctions:
    """Functions of the inputs that the nets equal in every solution."""

    def __init__(self, manifest: Manifest, gates: Builder) -> None:
        self._gates = gates
        self.known = {0: FALSE}
        self.relations: list[list[Valuation]] = []
        self.users: dict[int, list[int]] = defaultdict(list)
        for number, part in enumerate(manifest.parts):
            nets = {signal >> 1 for signal in part.signals}
            cases = manifest.shapes[part.shape].cases(part.signals)
            # A row that gives one net both values cannot be taken.
            possible = (case for case in cases if len(case) == len(nets))
            self.relations.append([{literal >> 1: ~literal & 1 for literal in case} for case in possible])
            for net in sorted(nets):
                self.users[net].append(number)

    def signal(self, literal: int) -> int:
        return self.known[literal >> 1] ^ (literal & 1)

    def read(self, literal: int, value: int) -> int:
        """Take a net to be an input. Returns what that demands, if the net was already known."""
        self.known.setdefault(literal >> 1, value ^ (literal & 1))
        return self._gates.xor(self.signal(literal), value) ^ 1

    def holds(self, rows: list[Valuation]) -> int:
        """The signal that is 1 when the nets are in one of a part's rows."""
        return function_of(self._gates, rows, sorted(rows[0]) if rows else [], self.known)

    def settle(self) -> list[int]:
        """Work outwards from the known nets. Returns those that were not reached."""
        pending = deque(range(len(self.relations)))
        while True:
            while pending:
                found = self.learn(self.relations[pending.popleft()])
                pending.extend(part for net in found for part in self.users[net])
            # A ring of junctions settles its wires only as a whole.
            unknown = [net for net in self.users if net not in self.known]
            stuck = sorted({part for net in unknown for part in self.users[net]})
            found = next(filter(None, map(self._learn_from_cluster, stuck)), [])
            if not found:
                return unknown
            pending.extend(part for net in found for part in self.users[net])

    def _learn_from_cluster(self, seed: int) -> list[int]:
        rows = [{0: 0}]
        members = {seed}
        pending = deque([seed])
        while pending and 0 < len(rows) <= _MAX_JOINT_ROWS:
            rows = joined(rows, self.relations[pending.popleft()])
            if found := self.learn(rows):
                return found
            loose = [net for net in (rows[0] if rows else ()) if net not in self.known]
            near = sorted({part for net in loose for part in self.users[net]} - members)
            members.update(near)
            pending.extend(near)
        return []

    def learn(self, rows: list[Valuation]) -> list[int]:
        """Define the nets that these rows make functions of known nets."""
        nets = sorted(rows[0]) if rows else []
        given = [net for net in nets if net in self.known]

        def distinct_rows(some: list[int]) -> int:
            return len({tuple(row[net] for net in some) for row in rows})

        count = distinct_rows(given)
        found = [net for net in nets if net not in given and distinct_rows([*given, net]) == count]
        for net in found:
            self.known[net] = function_of(self._gates, [row for row in rows if row[net]], given, self.known)
        return found


def function_of(gates: Builder, rows: list[Valuation], nets: list[int], signals: Mapping[int, int]) -> int:
    """The signal that is 1 when these nets are as in one of the rows, by Shannon expansion."""
    if not rows or not nets:
        return TRUE if rows else FALSE
    halves = ([row for row in rows if row[nets[0]] == value] for value in (0, 1))
    low, high = (function_of(gates, half, nets[1:], signals) for half in halves)
    return low if low == high else gates.mux(signals[nets[0]], low, high)
