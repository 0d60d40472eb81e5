"""Passes that replace each gate by an equal and cheaper combination of signals near it."""

from collections import Counter
from random import Random
from typing import NamedTuple

from minesmith.circuits.simplify.graph import Graph
from minesmith.circuits.simplify.resubstitution import Recipe, cheapest_recipes
from minesmith.circuits.simplify.window import LogicWindow, window_at
from minesmith.support.progress import Progress

# Regrouping a longer AND or XOR would leave a verifier no inner signal to match.
_LONG_CHAIN = 16
# For the same reason no gate may come to stand for more of the original ones than this.
_MOST_ABSORBED = 100


class RewritingPass(NamedTuple):
    """The settings of one visit to every gate: the most leaves of a window, and gates of a recipe."""

    leaves: int
    new_gates: int
    # Whether to make changes that save nothing, since they open the way to others.
    sideways: bool


class Rewriter:
    """Runs passes of resubstitution over a graph."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._chance = Random(0)
        self._absorbed = {node: 1 for node, gate in enumerate(graph.gates) if gate}
        self._progress = Progress("simplifying the logic")
        self._passes = 0

    def run(self, settings: RewritingPass) -> None:
        graph = self.graph
        order = [node for node, _ in graph.ordered()]
        self._passes += 1
        chained = self._in_long_chains(order)
        for index, node in enumerate(order):
            if graph.gates[node] is not None:
                self._improve(
                    node, settings._replace(new_gates=0, sideways=False) if node in chained else settings
                )
            self._progress.update(f"pass {self._passes}, gate {index:,} of {len(order):,}")

    def _in_long_chains(self, order: list[int]) -> set[int]:
        graph = self.graph
        tops: dict[int, int] = {}
        for node in reversed(order):
            operator, *operands = graph.gate(node)
            top = tops.setdefault(node, node)
            for literal in operands:
                gate = graph.gates[literal >> 1]
                joins = gate and gate.operator == operator and (operator == "xor" or not literal & 1)
                if joins and graph.uses(literal >> 1) == 1:
                    tops[literal >> 1] = top
        sizes = Counter(tops.values())
        return {node for node, top in tops.items() if sizes[top] > _LONG_CHAIN}

    def _improve(self, root: int, settings: RewritingPass) -> None:
        window = window_at(self.graph, root, settings.leaves, self._chance, trees=settings.sideways)
        if window is None:
            return
        recipes = cheapest_recipes(window, len(window.freed) - (not settings.sideways), settings.new_gates)
        if recipes:
            recipe = min(recipes, key=self._rank)
            absorbed = self._absorbed_by(recipe, window)
            if absorbed <= _MOST_ABSORBED:
                self._apply(recipe, root, absorbed)

    def _apply(self, recipe: Recipe, root: int, absorbed: int) -> None:
        graph = self.graph
        first_new = len(graph.gates)
        literal = self._build(recipe, root)
        if literal is not None:
            self._absorbed[literal >> 1] = max(absorbed, self._absorbed.get(literal >> 1, 0))
            graph.replace(root, literal)
        for node in range(first_new, len(graph.gates)):
            graph.release(node)

    def _rank(self, recipe: Recipe) -> tuple[int, int, float]:
        """A key that sorts the best first: ANDs regroup more freely than XORs, and large changes explore."""
        xors = sum(step.operator == "xor" for step in recipe.steps)
        return xors, -len(recipe.steps), self._chance.random()

    def _absorbed_by(self, recipe: Recipe, window: LogicWindow) -> int:
        gone = (node for index, node in enumerate(window.freed) if not recipe.retains >> index & 1)
        return sum(self._absorbed.get(node, 0) for node in gone)

    def _build(self, recipe: Recipe, root: int) -> int | None:
        """The recipe's literal, or None if it leads through the root itself."""
        graph, literal = self.graph, recipe.last
        for operator, operand in reversed(recipe.steps):
            if operator == "or":
                literal = graph.add("and", operand ^ 1, literal ^ 1, graph.places[root]) ^ 1
            else:
                literal = graph.add(operator, operand, literal, graph.places[root])
            if literal >> 1 == root:
                return None
        return literal
