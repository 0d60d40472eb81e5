"""Simplifying a circuit by passes that replace each gate by a cheaper combination of signals near it.

Each change can be proved within a small window.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, repeat
from random import Random
from typing import NamedTuple

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.simplify.graph import Graph
from minesmith.circuits.simplify.resubstitution import GateChain, cheapest_recipes
from minesmith.circuits.simplify.window import window_at
from minesmith.support.progress import Progress

# The new circuit, and for each old literal the new one, if that signal is still there.
Simplified = tuple[Circuit, list[int | None]]


class _Pass(NamedTuple):
    """The settings of one visit to every gate: the most leaves of a window, and gates of a recipe."""

    leaves: int
    new_gates: int
    # Whether to make changes that save nothing, since they open the way to others.
    sideways: bool


_OPENING = [_Pass(4, 2, sideways=False)], [_Pass(8, 3, sideways=False)]
_ROUND = [_Pass(6, 2, sideways=True), _Pass(8, 3, sideways=True)]
# Work is counted in visits to gates, never in seconds, so that results repeat. All grow with effort.
_VISITS = 40_000
_ROUNDS = 5
_IDLE_ROUNDS = 4
# Regrouping a longer AND or XOR would leave a verifier no inner signal to match.
_LONG_CHAIN = 16
# For the same reason no gate may come to stand for more of the original ones than this.
_MOST_ABSORBED = 100


def optimise(circuit: Circuit, keep: Sequence[int], effort: int = 1) -> Simplified:
    """A smaller circuit with the same inputs, and only the gates that the literals in `keep` need.

    Effort 0 only shares equal gates and folds constants. Outputs that do not survive are left out.

    >>> from minesmith.circuits.readers.expression import parse_expression
    >>> source = parse_expression("a & ~b | ~a & b")
    >>> optimise(source, [source.outputs[0][1]])[0].gates
    (Gate(operator='xor', left=2, right=4),)
    """
    rewriter = _Rewriter(circuit, keep)
    progress = Progress("simplifying the logic")
    best = rewriter.result()
    visits = idle = 0
    for number, passes in enumerate(chain(_OPENING, repeat(_ROUND, _ROUNDS * effort**2)), 1):
        if visits >= _VISITS * effort or idle >= _IDLE_ROUNDS * effort:
            break
        for settings in passes:
            cautious = settings._replace(new_gates=0, sideways=False)
            order = rewriter.ordered()
            chained = rewriter.in_long_chains(order)
            for index, node in enumerate(order):
                if rewriter.gates[node]:
                    rewriter.improve(node, cautious if node in chained else settings)
                progress.update(f"round {number}, gate {index:,} of {len(order):,}")
        result = rewriter.result()
        visits += len(passes) * len(result[0].gates)
        idle += 1
        # A round that saves nothing has only made the circuit less like the user's.
        if len(result[0].gates) < len(best[0].gates):
            best = result
            idle = 0
    return best


class _Rewriter(Graph):
    """The graph of a circuit, and resubstitution in it."""

    def __init__(self, circuit: Circuit, keep: Sequence[int]) -> None:
        builder = Builder(circuit.inputs)
        self._source = circuit
        self._images = builder.include(circuit, list(builder.inputs.values()))
        super().__init__(builder.build(()), [self._images[literal] for literal in keep])
        self._chance = Random(0)
        self._absorbed = Counter(node for node, gate in enumerate(self.gates) if gate)

    def result(self) -> Simplified:
        builder = Builder(self._source.inputs)
        literals = {literal: literal for literal in range(2 * self._source.first_gate)}
        for node in self.ordered():
            operator, left, right = self.gate(node)
            literals[2 * node] = builder.gate(operator, literals[left], literals[right])
            literals[2 * node + 1] = literals[2 * node] ^ 1
        images = [literals.get(self.current(literal)) for literal in self._images]
        outputs = [(name, image) for name, old in self._source.outputs if (image := images[old]) is not None]
        return builder.build(outputs), images

    def in_long_chains(self, order: list[int]) -> set[int]:
        tops: dict[int, int] = {}
        for node in reversed(order):
            operator, *operands = self.gate(node)
            top = tops.setdefault(node, node)
            for literal in operands:
                gate = self.gates[literal >> 1]
                joins = gate and gate.operator == operator and (operator == "xor" or not literal & 1)
                if joins and self.uses(literal >> 1) == 1:
                    tops[literal >> 1] = top
        sizes = Counter(tops.values())
        return {node for node, top in tops.items() if sizes[top] > _LONG_CHAIN}

    def improve(self, root: int, settings: _Pass) -> None:
        window = window_at(self, root, settings.leaves, self._chance, trees=settings.sideways)
        if window is None:
            return
        most_cost = len(window.freed) - (not settings.sideways)
        if recipes := cheapest_recipes(window, most_cost, settings.new_gates):
            recipe = min(recipes, key=self._rank)
            gone = (node for index, node in enumerate(window.freed) if not recipe.retains >> index & 1)
            absorbed = sum(self._absorbed[node] for node in gone)
            if absorbed <= _MOST_ABSORBED:
                self._apply(recipe, root, absorbed)

    def _rank(self, recipe: GateChain) -> tuple[int, int, float]:
        """A key that sorts the best first: ANDs regroup more freely than XORs, and large changes explore."""
        xors = sum(operator == "xor" for operator, _ in recipe.steps)
        return xors, -len(recipe.steps), self._chance.random()

    def _apply(self, recipe: GateChain, root: int, absorbed: int) -> None:
        """Put a recipe in the root's place, unless it leads through the root itself."""
        first_new = len(self.gates)
        literal = recipe.last
        for operator, operand in reversed(recipe.steps):
            if operator == "or":
                literal = self.add("and", operand ^ 1, literal ^ 1, self.places[root]) ^ 1
            else:
                literal = self.add(operator, operand, literal, self.places[root])
            if literal >> 1 == root:
                break
        else:
            self._absorbed[literal >> 1] = max(absorbed, self._absorbed[literal >> 1])
            self.replace(root, literal)
        for node in range(first_new, len(self.gates)):
            self.release(node)
