"""What a placer is given: a circuit with its ties and peeks, and the same as nets and the bars that tap them.

A gadget is a relation and has no direction, so bars may stand in any order and a bar's pins too.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from minesmith.circuits.circuit import FALSE, TRUE, Circuit, and_fanins, conjuncts

# A wider AND would keep more wires waiting than it saves bars.
_WIDEST_AND = 4
WIDEST_CLAUSE = 12

BarKind = Literal["and", "xor", "clause", "peek", "link", "constant", "terminal", "port"]


@dataclass(frozen=True)
class TiedCircuit:
    """All that a board must hold. Every input gets a wire, and so does each literal in `kept`."""

    circuit: Circuit
    kept: Sequence[int] = ()
    ties: Sequence[int] = ()
    peeks: Sequence[tuple[int, int]] = ()
    # Literals whose wires leave by the north edge, for a composite gadget.
    ports: Sequence[int] = ()
    # What the literals of the caller's own circuit have become, but for those that were simplified away.
    images: Mapping[int, int] = field(default_factory=dict)

    @property
    def wired(self) -> list[int]:
        """The literals that need a wire, which a tie may not."""
        return [*self.kept, *self.ports, *(literal for peek in self.peeks for literal in peek)]

    def traced(self, images: Mapping[int, int]) -> dict[int, int]:
        """Its `images` in an equivalent circuit, given what its own literals are there."""
        return {given: images[literal] for given, literal in self.images.items() if literal in images}

    def mapped(self, circuit: Circuit, images: Mapping[int, int]) -> "TiedCircuit":
        """The same on an equivalent circuit."""
        kept = [images[literal] for literal in self.kept]
        ties = [images[literal] for literal in self.ties]
        ports = [images[literal] for literal in self.ports]
        peeks = [(images[guard], images[shown]) for guard, shown in self.peeks]
        return TiedCircuit(circuit, kept, ties, peeks, ports, self.traced(images))


class Role(NamedTuple):
    """What a piece does for the circuit, if it is more than wire."""

    # The node that it computes. Node 0 is computed by a constant.
    gate: int | None = None
    # The literal that it ties to 1.
    tie: int | None = None
    # The index of the peek or of the port that it is.
    peek: int | None = None
    port: int | None = None


NO_ROLE = Role()


class Bar(NamedTuple):
    """A gate, tie or peek, with the literal and the net at each pin. What those mean depends on its kind.

    "and", "xor": the output, then the inputs. "clause": not all of them are 1. "peek": the guard, then the
    shown signal. "link": two nets of one signal. "constant": it is 1. "terminal", "port": the wire ends,
    or leaves the picture.
    """

    kind: BarKind
    literals: Sequence[int]
    role: Role = NO_ROLE
    nets: Sequence[int] = ()

    @property
    def is_gate(self) -> bool:
        return self.kind in ("and", "xor")


class Matrix(NamedTuple):
    """Nets and the bars that tap them, in no particular place yet."""

    # Gates come after the gates that feed them.
    bars: list[Bar]
    # The bars on each net.
    taps: list[list[int]]

    def add(self, bar: Bar) -> None:
        for net in bar.nets:
            self.taps[net].append(len(self.bars))
        self.bars.append(bar)


def matrix_of(logic: TiedCircuit, wide_gates: bool, clauses: bool) -> Matrix:
    """`wide_gates` joins a tree of ANDs into one bar; `clauses` ties a NAND without giving it a wire."""
    circuit = logic.circuit
    ties = conjuncts(logic.circuit, logic.ties)
    uses = fanouts(circuit, [*logic.wired, *ties])
    widest_and, widest_clause = (_WIDEST_AND, WIDEST_CLAUSE) if wide_gates else (2, 2)
    sinks = []
    for tie in ties:
        if clauses and uses[tie // 2] == 1 and and_fanins(circuit, tie ^ 1):
            leaves = _leaves(circuit, uses, tie ^ 1, widest_clause, True)
            sinks.append(Bar("clause", leaves, Role(tie=tie)))
        else:
            sinks.append(Bar("constant", [tie], Role(tie=tie)))
    sinks += [Bar("peek", peek, Role(peek=index)) for index, peek in enumerate(logic.peeks)]
    needed = {literal // 2 for literal in logic.wired}
    needed.update(literal // 2 for sink in sinks for literal in sink.literals)
    gates = []
    for node in reversed(range(circuit.first_gate, circuit.node_count)):
        if node in needed:
            operator, *fanins = circuit.gates[node - circuit.first_gate]
            inputs = _leaves(circuit, uses, 2 * node, widest_and, False) if operator == "and" else fanins
            needed.update(literal // 2 for literal in inputs)
            gates.append(Bar(operator, [2 * node, *inputs], Role(gate=node)))
    # A board is never empty.
    if FALSE in needed or not circuit.inputs:
        needed.add(FALSE)
        gates.append(Bar("constant", [TRUE], Role(gate=FALSE)))
    bars = [Bar("port", [literal], Role(port=index)) for index, literal in enumerate(logic.ports)]
    # Each stands as soon as its nodes exist.
    bars += sorted(gates + sinks, key=lambda bar: max(*bar.literals, bar.role.tie or 0) // 2)
    return _with_nets(sorted(needed.union(range(1, circuit.first_gate))), bars)


def fanouts(circuit: Circuit, roots: Iterable[int]) -> Counter[int]:
    """How often each node is read, by these literals and the gates that they depend on."""
    uses = Counter(literal // 2 for literal in roots)
    for node in reversed(range(circuit.first_gate, circuit.node_count)):
        if uses[node]:
            uses.update(literal // 2 for literal in circuit.gates[node - circuit.first_gate][1:])
    return uses


def _leaves(circuit: Circuit, uses: Counter[int], root: int, widest: int, copy_shared: bool) -> list[int]:
    """The inputs of a tree of ANDs, at most `widest` of them."""
    found = and_fanins(circuit, root)
    position = 0
    while position < len(found) < widest:
        fanins = and_fanins(circuit, found[position])
        # Tapping two inputs again is cheaper than carrying their AND down the board.
        cheap = copy_shared and all(literal // 2 < circuit.first_gate for literal in fanins)
        fresh = {literal // 2 for literal in fanins}.isdisjoint(literal // 2 for literal in found)
        if fanins and fresh and (cheap or uses[found[position] // 2] == 1):
            found[position : position + 1] = fanins
        else:
            position += 1
    return found


def _with_nets(nodes: list[int], bars: list[Bar]) -> Matrix:
    """The matrix with a net for each node. A net that no bar taps gets a terminal."""
    matrix = Matrix([], [[] for _ in nodes])
    numbers = {node: net for net, node in enumerate(nodes)}
    for bar in bars:
        nets = [numbers[literal // 2] for literal in bar.literals]
        taps_twice = len(set(nets)) < len(nets)
        if taps_twice or (bar.kind == "port" and matrix.taps[nets[0]]):
            # A peek cannot tap one net twice, and a net has only one north end.
            copy = len(matrix.taps)
            matrix.taps.append([])
            signal = bar.literals[0]
            matrix.add(Bar("link", [signal, signal], nets=[nets[0], copy]))
            nets[-1] = copy
        matrix.add(bar._replace(nets=nets))
    for node, net in numbers.items():
        if not matrix.taps[net]:
            matrix.add(Bar("terminal", [2 * node], nets=[net]))
    return matrix
