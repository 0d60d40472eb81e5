"""An immutable circuit of two-input AND and XOR gates, with negation on the edges.

Node 0 is the constant 0, nodes 1 to n are the inputs, and each gate is one more node.
A literal is twice a node, plus one if negated: 0 is false and 1 is true.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from minesmith.support.errors import InputError
from minesmith.support.notebook import Pictured

if TYPE_CHECKING:
    import networkx

FALSE = 0
TRUE = 1

_NAMES_LISTED = 8

Operator = Literal["and", "xor"]


class Gate(NamedTuple):
    operator: Operator
    left: int
    right: int


@dataclass(frozen=True)
class Circuit(Pictured):
    """A combinational circuit. Call it with its inputs' values to get its outputs'.

    >>> Circuit(("a", "b"), (Gate("xor", 2, 4),), (("f", 6),))(a=1, b=0)
    {'f': 1}
    """

    inputs: tuple[str, ...]
    gates: tuple[Gate, ...]
    outputs: tuple[tuple[str, int], ...]

    def __post_init__(self) -> None:
        for names in (self.inputs, [name for name, _ in self.outputs]):
            if len(set(names)) != len(names):
                raise InputError("two inputs, or two outputs, have one name")
        for node, (operator, left, right) in enumerate(self.gates, self.first_gate):
            if operator not in ("and", "xor") or not (0 <= left < 2 * node and 0 <= right < 2 * node):
                raise InputError(f"gate {node} is not an AND or XOR of earlier signals")
        for name, literal in self.outputs:
            if not 0 <= literal < 2 * self.node_count:
                raise InputError(f"output {name!r} is no signal of the circuit")

    def __repr__(self) -> str:
        return f"<Circuit: {len(self.inputs)} inputs, {len(self.gates)} gates, {len(self.outputs)} outputs>"

    @property
    def first_gate(self) -> int:
        return len(self.inputs) + 1

    @property
    def node_count(self) -> int:
        return self.first_gate + len(self.gates)

    def simulate(self, words: Sequence[int], ones: int = 1) -> list[int]:
        """Every literal's value. Each input is a word of bits, one for each pattern in `ones`."""
        values = [0, ones]
        for word in words:
            values += (word, word ^ ones)
        for operator, left, right in self.gates:
            word = values[left] & values[right] if operator == "and" else values[left] ^ values[right]
            values += (word, word ^ ones)
        return values

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """The circuit as a directed acyclic graph, with edges along the flow of signals.

        Nodes keep their numbers, and one more follows for each output. Each has a `kind`: "constant" (node 0,
        present only if used), "input", "and", "xor" or "output". Inputs and outputs have a `name`, and each
        edge says whether it is `negated`.

        >>> graph = Circuit(("a", "b"), (Gate("and", 2, 5),), (("f", 6),)).to_networkx()
        >>> list(graph.edges(data="negated")), graph.nodes[4]
        ([(1, 3, False), (2, 3, True), (3, 4, False)], {'kind': 'output', 'name': 'f'})
        """
        import networkx

        graph = networkx.MultiDiGraph()
        for node, name in enumerate(self.inputs, 1):
            graph.add_node(node, kind="input", name=name)
        wires = []
        for node, (operator, left, right) in enumerate(self.gates, self.first_gate):
            graph.add_node(node, kind=operator)
            wires += [(left, node), (right, node)]
        for node, (name, literal) in enumerate(self.outputs, self.node_count):
            graph.add_node(node, kind="output", name=name)
            wires.append((literal, node))
        for literal, node in wires:
            graph.add_edge(literal >> 1, node, negated=bool(literal & 1))
        if 0 in graph:
            graph.nodes[0]["kind"] = "constant"
        return graph

    def __call__(self, values: Mapping[str, int] | None = None, /, **named: int) -> dict[str, int]:
        given = {**(values or {}), **named}
        if unknown := given.keys() - set(self.inputs):
            raise InputError(f"the circuit has no input {min(unknown, key=str)!r}")
        for name in self.inputs:
            if given.get(name) not in (0, 1):
                raise InputError(f"input {name!r} needs a value, 0 or 1")
        literals = self.simulate([int(given[name]) for name in self.inputs])
        return {name: literals[literal] for name, literal in self.outputs}


def and_fanins(circuit: Circuit, literal: int) -> list[int]:
    """The inputs of the AND gate that a literal is, un-negated; otherwise none."""
    index = literal // 2 - circuit.first_gate
    if literal & 1 or index < 0 or circuit.gates[index].operator != "and":
        return []
    return list(circuit.gates[index][1:])


def cone(circuit: Circuit, literals: Iterable[int]) -> set[int]:
    """The nodes of these literals, and all on which they depend."""
    nodes = {literal >> 1 for literal in literals}
    for node in reversed(range(circuit.first_gate, circuit.node_count)):
        if node in nodes:
            nodes.update(fanin >> 1 for fanin in circuit.gates[node - circuit.first_gate][1:])
    return nodes


def conjuncts(circuit: Circuit, literals: Iterable[int]) -> list[int]:
    """Literals that are no AND, from left to right, and whose conjunction is that of the given ones."""
    pending = list(literals)[::-1]
    seen = {TRUE}
    leaves = []
    while pending:
        literal = pending.pop()
        if literal not in seen:
            seen.add(literal)
            fanins = and_fanins(circuit, literal)
            pending += fanins[::-1]
            if not fanins:
                leaves.append(literal)
    return leaves


def chosen_output(circuit: Circuit, output: str | None, fix: Mapping[str, int]) -> tuple[str, int]:
    """The name and literal of f, once it is checked that `fix` gives bits to inputs only."""
    outputs, inputs = dict(circuit.outputs), set(circuit.inputs)
    for name, bit in fix.items():
        if name not in inputs and name in outputs:
            raise InputError(f"{name!r} is an output, and only inputs can be fixed here")
        if name not in inputs:
            raise InputError(f"cannot fix {name!r}: the circuit has no such input")
        if bit not in (0, 1):
            raise InputError(f"{name!r} can only be fixed to 0 or 1")
    if not outputs:
        raise InputError("the circuit has no output")
    if output is None and len(outputs) == 1:
        return circuit.outputs[0]
    names = ", ".join(list(outputs)[:_NAMES_LISTED]) + (", ..." if len(outputs) > _NAMES_LISTED else "")
    if output is None:
        raise InputError(f"the circuit has {len(outputs)} outputs: pick one with --output ({names})")
    if output not in outputs:
        raise InputError(f"the circuit has no output {output!r}: choose from {names}")
    return output, outputs[output]


def all_ones(variables: int) -> int:
    """The truth table of the constant 1, with a bit for each assignment of so many variables."""
    return (1 << (1 << variables)) - 1


@cache
def variable_tables(variables: int) -> tuple[int, ...]:
    """The truth table of each variable. Bit i of table k is bit k of i."""
    if not variables:
        return ()
    half = 1 << variables - 1
    earlier = (table | table << half for table in variable_tables(variables - 1))
    return *earlier, all_ones(variables - 1) << half
