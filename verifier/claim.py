"""The netlist, its ties, its named cells and its peeks are those that the construction calls for."""

from collections import defaultdict
from collections.abc import Mapping

from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.grids.grid import Cell
from minesmith.manifests.manifest import FreeWire
from minesmith.support.text import counted
from minesmith.verifier.equivalence import Prover
from minesmith.verifier.network import Network
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.specification import Specification
from minesmith.verifier.wording import Refusal, node_name, one_word, some_names, when


def check_names(role: str, named: Mapping[str, Cell], expected: Mapping[str, int]) -> None:
    if named.keys() != expected.keys():
        odd = some_names(sorted(named.keys() ^ expected.keys()))
        raise Refusal(f"the manifest's {role}s and the source's differ in {odd}")


class Claim(Specification):
    """The netlist, and beside it the construction built afresh, which must take each free wire once."""

    def __init__(self, network: Network, source: Circuit, sat_time: SatTime) -> None:
        self._network, manifest = network, network.manifest
        self._prover = Prover(manifest.netlist, sat_time)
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
        prover, source, steps = self._prover, self.source, dict(self.manifest.steps)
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
                if (assignment := prover.difference(image, self._netlist[steps[node]])) is not None:
                    makers = (part.origin for part in self.manifest.parts if part.gate == steps[node] >> 1)
                    detail = f"the netlist departs from the source's signal {node} {when(assignment)}"
                    raise Refusal(detail, next(makers, None))
                image = self._netlist[steps[node]]
            images += (image, image ^ 1)
        prover.merges = True
        return images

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
        wires, peeks = counted(len(manifest.free_wires), "free wire"), counted(len(self.peeks), "peek")
        signals = f"{counted(len(self.inputs), 'input')} and {counted(len(self.outputs), 'output')}"
        having = f"with its ties, its {peeks} and the cells of {signals}"
        return f"the netlist is the {manifest.kind} construction over {wires}, {having}"

    def _require(self, cell: Cell, literal: int, wanted: int, fault: str) -> None:
        """Refuse a cell unless a literal of the netlist equals a signal of the construction."""
        if (assignment := self._prover.difference(self._netlist[literal], wanted)) is not None:
            raise Refusal(f"this cell {fault} {when(assignment)}", cell)

    def _check_ties(self) -> None:
        manifest, placed = self.manifest, [self._netlist[tie] for tie in self.manifest.ties]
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
            if not (actual in (FALSE, TRUE) and self._prover.conjuncts([wanted[name] ^ actual ^ 1]) <= tied):
                self._require(cell, literal, wanted[name], f"is not the {role} {one_word(name)}")

    def _check_peeks(self) -> None:
        """Match the board's peeks with the construction's, in any order and up to negation."""
        prover, peeks, missing = self._prover, self.manifest.peeks, defaultdict(list)
        for pair in self.peeks:
            upright = list(map(prover.upright, pair))
            missing[tuple(map(prover.pattern, upright))].append(upright)
        for peek in peeks:
            placed = [prover.upright(self._netlist[side]) for side in (peek.guard, peek.shown)]
            rivals = missing[tuple(map(prover.pattern, placed))]
            equal = (
                one for one in rivals if all(found is None for found in map(prover.difference, placed, one))
            )
            if (match := next(equal, None)) is None:
                guard, shown = (node_name(self.manifest, side >> 1) for side in (peek.guard, peek.shown))
                raise Refusal(f"the construction has no peek by which {guard} shows {shown}", peek.cells[0])
            rivals.remove(match)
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
