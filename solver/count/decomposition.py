"""A counting tree for connected equations, along a tree decomposition.

A node's state is the partial sum of each equation that it has begun but not finished.
"""

from array import array
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from minesmith.solver.budget import Budget, TooWide
from minesmith.solver.count.constraints import Equation, Ints
from minesmith.solver.count.elimination_order import WIDEST, Subtree, plan
from minesmith.solver.count.tree import Join, Leaf, Node, variable_leaf

# A state packs its sums into one integer. None exceeds LARGEST_SUM, so a field's top bit catches carries.
_FIELD = 5
_GUARD = 16
_PACKED_LINK_BYTES = 12
_OBJECT_BYTES = 150


class _SumTests(NamedTuple):
    """Constants that test all of a state's packed sums at once.

    Adding `over` sets a guard bit where a sum is too large; adding `under`, where it is large enough.
    """

    guards: int
    over: int
    under: int


def decompose(
    equations: Sequence[Equation], weights: Ints, budget: Budget, most_pairs: float = float("inf")
) -> Node | None:
    """The tree, or None if there is no solution. Raises TooWide past the budget or `most_pairs` of states."""
    # Negative terms are complemented, so that partial sums only grow.
    targets = [target - sum(f for f in factors if f < 0) for _, factors, target in equations]
    capacities = [sum(map(abs, factors)) for _, factors, _ in equations]
    if any(not 0 <= target <= capacity for target, capacity in zip(targets, capacities, strict=True)):
        return None
    columns: dict[int, dict[int, int]] = {}
    for row, (variables, factors, _) in enumerate(equations):
        for variable, factor in zip(variables, factors, strict=True):
            columns.setdefault(variable, {})[row] = factor
    parts = plan(columns, targets, capacities, budget)
    tables = _Tables(targets, capacities, _shifts(parts), budget, most_pairs)
    for part in parts:
        if part.children:
            tables.join(part)
        else:
            tables.leaf(part, columns[part.variable], int(weights[part.variable]))
        if not tables.states[part]:
            return None
    return tables.tree(parts)


def _shifts(parts: list[Subtree]) -> dict[int, int]:
    """A field for each equation. Those that never meet in a node can share one."""
    shifts: dict[int, int] = {}
    for part in reversed(parts):
        taken = {shifts[row] for row in part.begun}
        free = (shift for shift in range(0, _FIELD * WIDEST, _FIELD) if shift not in taken)
        shifts.update(zip(part.finished, free, strict=False))
    return shifts


class _Tables:
    """The states of each part, and the links that make them, built from the leaves up."""

    def __init__(
        self, targets: list[int], capacities: list[int], shifts: dict[int, int], budget: Budget, pairs: float
    ) -> None:
        self._targets, self._capacities, self._shifts = targets, capacities, shifts
        self._budget, self._pairs_left, self._bytes = budget, pairs, 0
        self.states: dict[Subtree, list[int]] = {}
        self._leaves: dict[Subtree, Leaf] = {}
        # Most links turn out to be dead ends, so until then they are packed: state, left, right, and so on.
        self._links: dict[Subtree, array[int]] = {}

    def _bounds(self, part: Subtree) -> _SumTests:
        guards = over = under = 0
        for row in (*part.begun, *part.finished):
            target, capacity, shift = self._targets[row], self._capacities[row], self._shifts[row]
            guards |= _GUARD << shift
            over |= (_GUARD - 1 - target) << shift
            under |= (_GUARD - max(0, target - capacity + part.begun.get(row, capacity))) << shift
        return _SumTests(guards, over, under)

    def leaf(self, part: Subtree, column: Mapping[int, int], weight: int) -> None:
        guards, over, under = self._bounds(part)
        sums = [
            sum(abs(factor) << self._shifts[row] for row, factor in column.items() if (factor > 0) == value)
            for value in (0, 1)
        ]
        states = [key for key in sums if not (key + over) & guards and (key + under) & guards == guards]
        self.states[part] = states
        positions = [states.index(key) if key in states else None for key in sums]
        self._leaves[part] = variable_leaf(part.variable, weight, positions)

    def join(self, part: Subtree) -> None:
        """Pair the children's states so that the finished equations hold."""
        left, right = (self.states.pop(child) for child in part.children)
        guards, over, under = self._bounds(part)
        goal = sum(self._targets[row] << self._shifts[row] for row in part.finished)
        closing = sum((_GUARD - 1) << self._shifts[row] for row in part.finished)
        matches: dict[int, list[tuple[int, int]]] = {}
        for j, key in enumerate(right):
            matches.setdefault(goal - (key & closing), []).append((j, key))
        self._pairs_left -= sum(len(matches.get(key & closing, ())) for key in left)
        if self._pairs_left < 0:
            raise TooWide
        states: dict[int, int] = {}
        links, unchecked = array("i"), 0
        for i, key in enumerate(left):
            others = matches.get(key & closing, ())
            for j, other in others:
                sums = key + other
                if not (sums + over) & guards and (sums + under) & guards == guards:
                    links.extend((states.setdefault(sums - goal, len(states)), i, j))
            unchecked -= len(others)
            if unchecked < 0:
                unchecked = 50_000
                self._budget.tick("building tables")
                held = len(states) + len(left) + 2 * len(right)
                self._budget.require(
                    self._bytes + len(links) // 3 * _PACKED_LINK_BYTES + held * _OBJECT_BYTES
                )
        self.states[part], self._links[part] = list(states), links
        self._bytes += len(links) // 3 * _PACKED_LINK_BYTES

    def tree(self, parts: list[Subtree]) -> Node:
        """The nodes, without the states that are part of no solution."""
        live = {parts[-1]: {0: 0}}
        live |= {part: {state: state for state in range(leaf.states)} for part, leaf in self._leaves.items()}
        kept, size = {}, 0
        for part in (part for part in reversed(parts) if part.children):
            self._budget.tick("building tables")
            renamed, packed = live.pop(part), self._links.pop(part)
            left, right = (live.setdefault(child, {}) for child in part.children)
            self._budget.require((size + sum(state in renamed for state in packed[::3])) * _OBJECT_BYTES)
            links = [
                (renamed[state], left.setdefault(i, len(left)), right.setdefault(j, len(right)))
                for state, i, j in zip(packed[::3], packed[1::3], packed[2::3], strict=True)
                if state in renamed
            ]
            kept[part], size = (len(renamed), links), size + len(links)
        nodes: dict[Subtree, Node] = dict(self._leaves)
        for part, (states, links) in reversed(kept.items()):
            nodes[part] = Join(states, nodes[part.children[0]], nodes[part.children[1]], links)
        return nodes[parts[-1]]
