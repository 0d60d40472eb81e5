"""A board placed by hand computes a circuit: its inputs settle every net, and the outputs are right."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping

from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.manifests.manifest import Manifest
from minesmith.support.errors import LimitError
from minesmith.support.text import counted
from minesmith.verifier.claim import check_names
from minesmith.verifier.equivalence import Prover
from minesmith.verifier.nearby import Valuation, joined
from minesmith.verifier.network import CellNetwork
from minesmith.verifier.report import Refusal
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.specification import GateMaker, fixed_signals
from minesmith.verifier.wording import node_name, one_word, when

_MAX_JOINT_ROWS = 1024


def check_bare_nets(network: CellNetwork) -> str:
    """Check that the netlist claims nothing beyond the parts' relations, and that named cells are on nets."""
    manifest = network.manifest
    if manifest.netlist.gates or manifest.ties or manifest.steps:
        raise Refusal("an assembled board's netlist has nets only: no gates, ties or steps")
    for part in manifest.parts:
        if part.gate is not None or part.tie is not None or {FALSE, TRUE} & set(part.signals):
            raise Refusal(
                "a part of an assembled board has nets only: no gate, tie or constant", (part.x, part.y)
            )
    cells = [*manifest.inputs.values(), *manifest.outputs.values()]
    for cell in cells:
        network.signal_at(cell)
    return f"each of {counted(len(cells), 'named cell')} carries a net or a constant"


def check_assembly(network: CellNetwork, source: Circuit, sat_time: SatTime) -> str:
    manifest, prover = network.manifest, Prover(source.inputs, sat_time)
    images = prover.include(source, list(prover.inputs.values()), merge=False)
    outputs = {name: images[literal] for name, literal in source.outputs}
    check_names("input", manifest.inputs, prover.inputs)
    check_names("output", manifest.outputs, outputs)
    fixed_inputs, fixed_outputs = fixed_signals(manifest, source)
    wanted = [prover.inputs[name] ^ value ^ 1 for name, value in fixed_inputs.items()]
    wanted += [outputs[name] ^ value ^ 1 for name, value in fixed_outputs.items()]
    nets = NetFunctions(manifest, prover)
    demands = [
        nets.read(network.signal_at(cell), prover.inputs[name]) for name, cell in manifest.inputs.items()
    ]
    if not nets.settle():
        _settle_vacuously(network, nets, sat_time)
    if (assignment := prover.unimplied(wanted, demands)) is not None:
        raise Refusal(f"the input cells cannot hold their values {when(assignment)}")
    for part, rows in zip(manifest.parts, nets.relations, strict=True):
        demands.append(nets.holds(rows))
        if (assignment := prover.unimplied(wanted, demands[-1:])) is not None:
            raise Refusal(f"the board has no layout {when(assignment)}", (part.x, part.y))
    if (assignment := prover.unimplied(demands, wanted)) is not None:
        raise Refusal(f"the board has a layout {when(assignment)}, against the fixed signals")
    for name, cell in manifest.outputs.items():
        agrees = prover.xor(nets.signal(network.signal_at(cell)), outputs[name]) ^ 1
        if (assignment := prover.unimplied(wanted, [agrees])) is not None:
            raise Refusal(f"this cell is not the output {one_word(name)} {when(assignment)}", cell)
    return "the solutions are the allowed assignments of the inputs, one for each, with the circuit's outputs"


class NetFunctions:
    """Functions of the inputs that the nets equal in every solution."""

    def __init__(self, manifest: Manifest, gates: GateMaker) -> None:
        self._gates = gates
        self.known = {0: FALSE}
        self.relations = [
            list(_rows(part.signals, manifest.shapes[part.shape].rows)) for part in manifest.parts
        ]
        self.users: dict[int, list[int]] = defaultdict(list)
        for number, part in enumerate(manifest.parts):
            for net in sorted({signal >> 1 for signal in part.signals}):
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

    def settle(self) -> bool:
        """Work outwards from the known nets. Returns whether all were reached."""
        pending = deque(range(len(self.relations)))
        while unknown := [net for net in self.users if net not in self.known]:
            if not pending:
                # A ring of junctions settles its wires only as a whole.
                stuck = sorted({part for net in unknown for part in self.users[net]})
                found = next(filter(None, map(self._learn_from_cluster, stuck)), None)
                if found is None:
                    return False
                pending.extend(part for net in found for part in self.users[net])
            while pending:
                found = self.learn(self.relations[pending.popleft()])
                pending.extend(part for net in found for part in self.users[net])
        return True

    def _learn_from_cluster(self, seed: int) -> list[int]:
        rows, members, pending = [{0: 0}], {seed}, deque([seed])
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
        keys = [tuple(row[net] for net in given) for row in rows]
        found = [
            net
            for net in nets
            if net not in self.known
            and len({(key, row[net]) for key, row in zip(keys, rows, strict=True)}) == len(set(keys))
        ]
        for net in found:
            self.known[net] = function_of(self._gates, [row for row in rows if row[net]], given, self.known)
        return found


def function_of(gates: GateMaker, rows: list[Valuation], nets: list[int], signals: Mapping[int, int]) -> int:
    """The signal that is 1 when these nets are as in one of the rows, by Shannon expansion."""
    if not rows or not nets:
        return TRUE if rows else FALSE
    switch = signals[nets[0]]
    low, high = (
        function_of(gates, [row for row in rows if row[nets[0]] == value], nets[1:], signals)
        for value in (0, 1)
    )
    return low if low == high else gates.or_(gates.and_(switch, high), gates.and_(switch ^ 1, low))


def _rows(signals: tuple[int, ...], rows: tuple[tuple[int, ...], ...]) -> Iterator[Valuation]:
    for row in rows:
        values = {(signal >> 1, value ^ (signal & 1)) for signal, value in zip(signals, row, strict=True)}
        if len(valuation := dict(values)) == len(values):
            yield valuation


def _settle_vacuously(network: CellNetwork, nets: NetFunctions, sat_time: SatTime) -> None:
    """Give the unsettled nets any value if the parts have no solution at all, and refuse them otherwise."""
    manifest = network.manifest
    loose = [net for net in nets.users if net not in nets.known]
    prover = Prover([*map(str, nets.users), *(f"{net}'" for net in loose)], sat_time)
    first, second = NetFunctions(manifest, prover), NetFunctions(manifest, prover)
    first.known |= {net: prover.inputs[str(net)] for net in nets.users}
    second.known = first.known | {net: prover.inputs[f"{net}'"] for net in loose}
    solutions = [copy.holds(rows) for copy in (first, second) for rows in nets.relations]
    if prover.unimplied(solutions, [FALSE]) is None:
        nets.known |= dict.fromkeys(loose, FALSE)
        return
    same = [prover.xor(first.known[net], second.known[net]) ^ 1 for net in loose]
    if (assignment := prover.unimplied(solutions, same)) is None:
        raise LimitError(
            f"no group of parts with up to {_MAX_JOINT_ROWS:,} joint rows settles the nets from the inputs"
        )
    net = next(net for net in loose if assignment[str(net)] != assignment[f"{net}'"])
    signals = [first.signal(network.signal_at(cell)) for cell in manifest.inputs.values()]
    inputs = dict(zip(manifest.inputs, prover.values(signals, assignment), strict=True))
    part = manifest.parts[nets.users[net][0]]
    raise Refusal(
        f"two layouts differ in the net {node_name(manifest, net)}, {when(inputs)}", (part.x, part.y)
    )
