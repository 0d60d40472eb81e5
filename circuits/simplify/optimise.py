"""Simplifying a circuit by changes that can each be proved within a small window."""

from collections.abc import Sequence
from itertools import chain

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.simplify.graph import Graph
from minesmith.circuits.simplify.rewriting import Rewriter, RewritingPass

# The new circuit, and for each old literal the new one, if that signal is still there.
Simplified = tuple[Circuit, list[int | None]]

_OPENING = [RewritingPass(4, 2, sideways=False)], [RewritingPass(8, 3, sideways=False)]
_ROUND = [RewritingPass(6, 2, sideways=True), RewritingPass(8, 3, sideways=True)]
# Work is counted in visits to gates, never in seconds, so that results repeat. All grow with effort.
_VISITS = 40_000
_ROUNDS = 5
_IDLE_ROUNDS = 4


def optimise(circuit: Circuit, keep: Sequence[int], effort: int = 1) -> Simplified:
    """A smaller circuit with the same inputs, and only the gates that the literals in `keep` need.

    Effort 0 only shares equal gates and folds constants. Outputs that do not survive are left out.

    >>> from minesmith.circuits.readers.expression import parse_expression
    >>> source = parse_expression("a & ~b | ~a & b")
    >>> optimise(source, [source.outputs[0][1]])[0].gates
    (Gate(operator='xor', left=2, right=4),)
    """
    builder = Builder(circuit.inputs)
    shared = builder.include(circuit, list(builder.inputs.values()))
    graph = Graph(builder.build(()), [shared[literal] for literal in keep])
    best = _snapshot(graph, circuit, shared)
    rewriter = Rewriter(graph)
    visits = idle = 0
    for passes in chain(_OPENING, (_ROUND for _ in range(_ROUNDS * effort**2))):
        if visits >= _VISITS * effort or idle >= _IDLE_ROUNDS * effort:
            break
        for rewriting in passes:
            rewriter.run(rewriting)
        result = _snapshot(graph, circuit, shared)
        visits += len(passes) * len(result[0].gates)
        idle += 1
        # A round that saves nothing has only made the circuit less like the user's.
        if len(result[0].gates) < len(best[0].gates):
            best, idle = result, 0
    return best


def _snapshot(graph: Graph, circuit: Circuit, shared: list[int]) -> Simplified:
    builder = Builder(circuit.inputs)
    literals = graph.copy_into(builder)
    images = [literals.get(graph.current(literal)) for literal in shared]
    outputs = [(name, image) for name, literal in circuit.outputs if (image := images[literal]) is not None]
    return builder.build(outputs), images
