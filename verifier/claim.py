"""The parts are the netlist's gates and ties, and the netlist is what the construction calls for."""

from collections import defaultdict
from collections.abc import Mapping

from minesmith.circuits.circuit import FALSE, TRUE, Circuit, all_ones, variable_tables
from minesmith.grids.grid import Cell
from minesmith.manifests.manifest import FreeWire, Manifest, Part
from minesmith.support.text import counted
from minesmith.verifier.equivalence import Prover, cone, conjuncts
from minesmith.verifier.network import Network
from minesmith.verifier.specification import Specification
from minesmith.verifier.wording import Refusal, net_name, node_name, one_word, part_name, some_names, when


def check_gates(manifest: Manifest) -> str:
    """The parts' relations say exactly this: each wired gate has its value, and each tie holds."""
    for part in manifest.parts:
        _check_role(manifest, part)
    gates = counted(_computed_nets(manifest), "wired gate")
    ties = counted(_enforced_ties(manifest), "tie")
    return f"the parts are the netlist's {gates} and {ties}"


def _computed_nets(manifest: Manifest) -> int:
    """Check that each free wire is on the board and each other net is computed. Counts the latter."""
    wired = {signal >> 1: part for part in reversed(manifest.parts) for signal in part.signals}
    computed = {part.gate for part in manifest.parts if part.gate is not None}
    free = set(range(1, manifest.netlist.first_gate))
    if absent := free - wired.keys():
        raise Refusal(f"the free wire {node_name(manifest, min(absent))} is not on the board")
    if loose := wired.keys() - free - computed:
        node = min(loose)
        raise Refusal(f"no part computes {node_name(manifest, node)}", wired[node].origin)
    return len(computed)


def _enforced_ties(manifest: Manifest) -> int:
    """Check that the parts enforce just the manifest's ties, and count them."""
    netlist = manifest.netlist
    placed = (part.tie for part in manifest.parts if part.tie is not None)
    enforced = conjuncts(netlist.gates, netlist.first_gate, placed)
    if unmatched := enforced ^ conjuncts(netlist.gates, netlist.first_gate, manifest.ties):
        tie = min(unmatched)
        fault = "is not among the manifest's ties" if tie in enforced else "is enforced by no part"
        raise Refusal(f"the tie {node_name(manifest, tie >> 1)}={1 - (tie & 1)} {fault}")
    return len(enforced)


def _check_role(manifest: Manifest, part: Part) -> None:
    """Compare the truth table of a part's relation, over its nodes, with that of its gate and tie."""
    nodes = dict.fromkeys(signal >> 1 for signal in part.signals)
    ports = dict(zip(nodes, variable_tables(len(nodes)), strict=True))
    ones = wanted = all_ones(len(nodes))
    allowed = 0
    for row in manifest.shapes[part.shape].rows:
        matches = ones
        for signal, value in zip(part.signals, row, strict=True):
            matches &= ports[signal >> 1] ^ (0 if value ^ (signal & 1) else ones)
        allowed |= matches
    if part.gate is not None:
        if part.gate not in ports:
            raise Refusal(f"{part_name(manifest, part)} has no port for its gate", part.origin)
        others = {node: table for node, table in ports.items() if node != part.gate}
        wanted ^= ports[part.gate] ^ _table_of(manifest, part, 2 * part.gate, others, ones)
    if part.tie is not None:
        wanted &= _table_of(manifest, part, part.tie, ports, ones)
    if wrong := allowed ^ wanted:
        lowest = wrong & -wrong
        values = {net_name(manifest, node): int(table & lowest != 0) for node, table in ports.items()}
        fault = "has a layout" if allowed & lowest else "has no layout"
        raise Refusal(f"{part_name(manifest, part)} {fault} {when(values)}, unlike the netlist", part.origin)


def _table_of(manifest: Manifest, part: Part, literal: int, ports: dict[int, int], ones: int) -> int:
    """A literal as a function of ports. Its cone holds only earlier nodes, so no gate rests on itself."""
    netlist = manifest.netlist
    tables = {0: 0} | ports

    def table(signal: int) -> int:
        return tables[signal >> 1] ^ ones * (signal & 1)

    for node in cone(netlist, [literal >> 1], tables):
        if node < netlist.first_gate:
            fault = f"has no port for {node_name(manifest, node)}, which it needs"
            raise Refusal(f"{part_name(manifest, part)} {fault}", part.origin)
        operator, left, right = netlist.gates[node - netlist.first_gate]
        tables[node] = table(left) & table(right) if operator == "and" else table(left) ^ table(right)
    return table(literal)


def check_names(role: str, named: Mapping[str, Cell], expected: Mapping[str, int]) -> None:
    if named.keys() != expected.keys():
        odd = some_names(sorted(named.keys() ^ expected.keys()))
        raise Refusal(f"the manifest's {role}s and the source's differ in {odd}")


class Claim(Specification):
    """The netlist, and beside it the construction built afresh, which must take each free wire once."""

    def __init__(self, network: Network, source: Circuit) -> None:
        self._network = network
        manifest = network.manifest
        self._prover = Prover(manifest.netlist, network.sat_time)
        self._netlist = self._prover.literals
        self._untaken = {role: 2 * node for node, role in enumerate(manifest.free_wires, 1)}
        if not len(self._untaken) == len(manifest.free_wires) == len(manifest.netlist.inputs):
            raise Refusal("the netlist's inputs do not each have a role of their own")
        super().__init__(manifest, source, self._prover)
        if self._untaken:
            name = node_name(manifest, min(self._untaken.values()) >> 1)
            raise Refusal(f"the construction has no use for the free wire {name}")

    def take(self, role: FreeWire) -> int:
        if role not in self._untaken:
            seen = "" if role.holder is None else f" that choice {role.holder} sees"
            of = "" if role.variable is None else f" of {one_word(role.variable)}"
            raise Refusal(f"the board lacks a free wire: the {role.role}{of}{seen}")
        return self._untaken.pop(role)

    def feed(self) -> list[int]:
        """The manifest's steps are proved on the way."""
        prover = self._prover
        source = self.source
        steps = dict(self.manifest.steps)
        if len(steps) != len(self.manifest.steps) or not steps.keys() <= set(range(source.node_count)):
            raise Refusal("the manifest's steps are not about distinct signals of the source")
        images: list[int] = []
        for node in range(source.node_count):
            if node < source.first_gate:
                image = self.inputs[source.inputs[node - 1]] if node else FALSE
            else:
                operator, left, right = source.gates[node - source.first_gate]
                prover.merges = node not in steps
                image = prover.gate(operator, images[left], images[right])
            if node in steps:
                self._check_step(node, image, steps[node])
                image = self._netlist[steps[node]]
            images += (image, image ^ 1)
        prover.merges = True
        return images

    def _check_step(self, node: int, image: int, literal: int) -> None:
        """Refuse a step unless the image of the source's node equals the netlist's literal."""
        if (assignment := self._prover.difference(image, self._netlist[literal])) is not None:
            makers = (part.origin for part in self.manifest.parts if part.gate == literal >> 1)
            detail = f"the netlist departs from the source's signal {node} {when(assignment)}"
            raise Refusal(detail, next(makers, None))

    def check(self) -> str:
        manifest = self.manifest
        self._check_ties()
        self._check_signals("input", manifest.inputs, self.inputs)
        self._check_signals("output", manifest.outputs, self.outputs)
        if self.target is not None:
            if manifest.target is None:
                raise Refusal("the manifest names no target")
            actual = self._network.signal_at(manifest.target)
            self._require(manifest.target, actual, self.target, "is not the conjunction of the masked checks")
        self._check_peeks()
        self._check_bets()
        if manifest.guesses != self.guesses:
            raise Refusal(
                f"the manifest says {manifest.guesses} guesses, but there are {self.guesses} choices"
            )
        wires = counted(len(manifest.free_wires), "free wire")
        peeks = counted(len(self.peeks), "peek")
        signals = f"{counted(len(self.inputs), 'input')} and {counted(len(self.outputs), 'output')}"
        having = f"with its ties, its {peeks} and the cells of {signals}"
        return f"the netlist is the {manifest.kind} construction over {wires}, {having}"

    def _require(self, cell: Cell, literal: int, wanted: int, fault: str) -> None:
        """Refuse a cell unless a literal of the netlist equals a signal of the construction."""
        if (assignment := self._prover.difference(self._netlist[literal], wanted)) is not None:
            raise Refusal(f"this cell {fault} {when(assignment)}", cell)

    def _check_ties(self) -> None:
        manifest = self.manifest
        placed = [self._netlist[tie] for tie in manifest.ties]
        if (assignment := self._prover.unimplied(placed, self.ties)) is not None:
            raise Refusal(f"the board has a layout {when(assignment)}, which the construction forbids")
        if (assignment := self._prover.unimplied(self.ties, placed)) is not None:
            values = manifest.netlist.simulate(list(assignment.values()))
            broken = (part.origin for part in manifest.parts if part.tie is not None and not values[part.tie])
            detail = f"the board has no layout {when(assignment)}, which the construction allows"
            raise Refusal(detail, next(broken, None))

    def _check_signals(self, role: str, cells: Mapping[str, Cell], wanted: Mapping[str, int]) -> None:
        check_names(role, cells, wanted)
        tied = self._prover.conjuncts(self.ties)
        for name, cell in cells.items():
            literal = self._network.signal_at(cell)
            actual = self._netlist[literal]
            # A flag or an open cell stands for a signal that is tied. Other ties must not help,
            # or on a board with no layout any cell would do for any signal.
            is_tied = actual in (FALSE, TRUE) and self._prover.conjuncts([wanted[name] ^ actual ^ 1]) <= tied
            if not is_tied:
                self._require(cell, literal, wanted[name], f"is not the {role} {one_word(name)}")

    def _check_peeks(self) -> None:
        """Match the board's peeks with the construction's, in any order and up to negation."""
        prover = self._prover
        peeks = self.manifest.peeks
        missing = defaultdict(list)
        for pair in self.peeks:
            upright = list(map(prover.upright, pair))
            missing[tuple(map(prover.pattern, upright))].append(upright)
        for peek in peeks:
            placed = [prover.upright(self._netlist[side]) for side in (peek.guard, peek.shown)]
            rivals = missing[tuple(map(prover.pattern, placed))]
            for rival in rivals:
                if all(found is None for found in map(prover.difference, placed, rival)):
                    rivals.remove(rival)
                    break
            else:
                guard = node_name(self.manifest, peek.guard >> 1)
                shown = node_name(self.manifest, peek.shown >> 1)
                raise Refusal(f"the construction has no peek by which {guard} shows {shown}", peek.cells[0])
        if len(peeks) != len(self.peeks):
            raise Refusal(
                f"the board has {counted(len(peeks), 'peek')}, and the construction {len(self.peeks)}"
            )

    def _check_bets(self) -> None:
        peeks, bets = self.manifest.peeks, self.manifest.bets
        if (bets is None) != (self.bet is None):
            raise Refusal(f"the manifest should {'not ' if self.bet is None else ''}have bets")
        safe_when = {cell: peek.guard ^ value ^ 1 for peek in peeks for value, cell in enumerate(peek.cells)}
        for value, cell in enumerate(bets or ()):
            if self.bet is None or cell not in safe_when:
                raise Refusal(f"the bet on {value} is not a peek's cell", cell)
            self._require(cell, safe_when[cell], self.bet ^ value ^ 1, f"is no bet on {value}")
