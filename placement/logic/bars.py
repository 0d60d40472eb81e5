"""A circuit as a gate matrix: each net is a vertical wire, and each gate a horizontal bar that taps some.

A gadget is a relation and has no direction, so bars may stand in any order and a bar's pins too.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from minesmith.circuits.circuit import FALSE, TRUE, Circuit, and_fanins, conjuncts

# A wider AND would keep more wires waiting than it saves bars.
_WIDEST_AND = 4
_WIDEST_CLAUSE = 12

BarKind = Literal["and", "xor", "clause", "peek", "link", "constant", "terminal", "port"]


class Pin(NamedTuple):
    """Where a bar taps a net."""

    net: int
    negated: int = 0


class Bar(NamedTuple):
    """A gate, tie or peek as a horizontal wire. What its pins mean depends on its kind.

    "and", "xor": the output, then the inputs. "clause": not all of them are 1. "peek": the guard, then the
    shown signal. "link": two nets of one signal. "constant": it is 1. "terminal", "port": the wire ends,
    or leaves the picture.
    """

    kind: BarKind
    pins: tuple[Pin, ...]
    # The node that a clause forbids, a peek's or a port's index, or 1 for the constant that drives node 0.
    subject: int = 0


@dataclass
class Matrix:
    """Nets and the bars that tap them, in no particular place yet."""

    # The node of the circuit that each net carries.
    nodes: list[int] = field(default_factory=list)
    # Gates come after the gates that feed them.
    bars: list[Bar] = field(default_factory=list)
    # Bars whose gate lets no wire pass, each with the nets that can end at the gate. It stands in the middle.
    cramped: dict[int, list[int]] = field(default_factory=dict)

    def new_net(self, node: int) -> int:
        self.nodes.append(node)
        return len(self.nodes) - 1

    def bars_of_nets(self) -> list[list[int]]:
        taps: list[list[int]] = [[] for _ in self.nodes]
        for index, bar in enumerate(self.bars):
            for pin in bar.pins:
                taps[pin.net].append(index)
        return taps


@dataclass(frozen=True)
class TiedCircuit:
    """A circuit with its ties and peeks: all that a board must hold.

    Every input gets a wire, and so does each literal in `kept`.
    """

    circuit: Circuit
    kept: Sequence[int] = ()
    ties: Sequence[int] = ()
    peeks: Sequence[tuple[int, int]] = ()
    # Literals whose wires leave by the north edge, for a composite gadget.
    ports: Sequence[int] = ()

    @property
    def literals(self) -> list[int]:
        """All that the board reads of the circuit."""
        return [*self.kept, *self.ties, *self.ports, *(literal for peek in self.peeks for literal in peek)]

    def mapped(self, circuit: Circuit, image: Callable[[int], int]) -> "TiedCircuit":
        """The same on an equivalent circuit, given its literal for each of those."""
        kept, ties, ports = ([*map(image, literals)] for literals in (self.kept, self.ties, self.ports))
        return TiedCircuit(
            circuit, kept, ties, [(image(one), image(other)) for one, other in self.peeks], ports
        )


class _LiteralBar(NamedTuple):
    """A bar whose pins are still literals of the circuit."""

    # The latest node that it needs.
    after: int
    kind: BarKind
    literals: list[int]
    subject: int = 0


def matrix_of(logic: TiedCircuit, wide_gates: bool, clauses: bool) -> Matrix:
    """The gate matrix of a circuit.

    `wide_gates` joins a tree of ANDs into one bar; `clauses` ties a NAND without giving it a wire.
    """
    circuit = logic.circuit
    ties = conjuncts(circuit, logic.ties)
    wired = [*logic.kept, *logic.ports, *(literal for peek in logic.peeks for literal in peek)]
    uses = fanouts(circuit, [*wired, *ties])
    widest_and, widest_clause = (_WIDEST_AND, _WIDEST_CLAUSE) if wide_gates else (2, 2)
    sinks = []
    for tie in ties:
        node = tie // 2
        if clauses and uses[node] == 1 and and_fanins(circuit, tie ^ 1):
            sinks.append(_LiteralBar(node, "clause", _leaves(circuit, uses, node, widest_clause, True), node))
        else:
            sinks.append(_LiteralBar(node, "constant", [tie]))
    sinks += [
        _LiteralBar(max(peek) // 2, "peek", list(peek), index) for index, peek in enumerate(logic.peeks)
    ]
    needed = {literal // 2 for literal in wired}
    needed.update(literal // 2 for sink in sinks for literal in sink.literals)
    gates = []
    for node in reversed(range(circuit.first_gate, circuit.node_count)):
        if node in needed:
            operator, *fanins = circuit.gates[node - circuit.first_gate]
            inputs = _leaves(circuit, uses, node, widest_and, False) if operator == "and" else fanins
            needed.update(literal // 2 for literal in inputs)
            gates.append(_LiteralBar(node, operator, [2 * node, *inputs]))
    # A board is never empty.
    if FALSE in needed or not circuit.inputs:
        needed.add(FALSE)
        gates.append(_LiteralBar(0, "constant", [TRUE], 1))
    ports = [_LiteralBar(-1, "port", [literal], index) for index, literal in enumerate(logic.ports)]
    nodes = sorted(needed.union(range(1, circuit.first_gate)))
    return _wired(nodes, sorted(ports + gates + sinks, key=lambda entry: entry.after))


def fanouts(circuit: Circuit, roots: Iterable[int]) -> Counter[int]:
    """How often each node is read, by these literals and the gates that they depend on."""
    uses = Counter(literal // 2 for literal in roots)
    for node in reversed(range(circuit.first_gate, circuit.node_count)):
        if uses[node]:
            uses.update(literal // 2 for literal in circuit.gates[node - circuit.first_gate][1:])
    return uses


def _leaves(circuit: Circuit, uses: Counter[int], node: int, widest: int, copy_shared: bool) -> list[int]:
    """The inputs of a tree of ANDs under a node, at most `widest` of them."""
    found = list(circuit.gates[node - circuit.first_gate][1:])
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


def _wired(nodes: list[int], entries: list[_LiteralBar]) -> Matrix:
    matrix = Matrix(nodes)
    nets = {node: net for net, node in enumerate(nodes)}
    tapped: set[int] = set()
    for _, kind, literals, subject in entries:
        pins = [Pin(nets[literal // 2], literal & 1) for literal in literals]
        if (kind == "peek" and pins[0].net == pins[1].net) or (kind == "port" and pins[0].net in tapped):
            # A bar cannot tap one net twice, and a net has only one north end.
            copy = matrix.new_net(literals[-1] // 2)
            matrix.bars.append(Bar("link", (Pin(pins[0].net), Pin(copy))))
            pins[-1] = Pin(copy, pins[-1].negated)
        matrix.bars.append(Bar(kind, tuple(pins), subject))
        tapped.update(pin.net for pin in pins)
    for net, bars in enumerate(matrix.bars_of_nets()):
        if all(len(matrix.bars[bar].pins) == 1 for bar in bars):
            matrix.bars += [Bar("terminal", (Pin(net),))] * (2 - len(bars))
    return matrix
