"""Counting under any tables, on a decision diagram that is built a whole layer at a time.

Variables are decided one by one. A node stands for what each unfinished constraint still allows, so the
cost follows the width of the sweep, however many constraints overlap, as forbidden patterns do.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import gcd, log2

import numpy as np

from minesmith.solver.budget import Budget
from minesmith.solver.count.constraints import Ints, VariableConstraint
from minesmith.solver.count.tables import Table
from minesmith.solver.count.tree import Leaf, Option

# In every layer, the node from which no path leads to the end.
DEAD = 0
_WORD = 1 << 63
_NODE_BYTES = 100
_OBJECT_BYTES = 50


def decision_diagram(
    constraints: Sequence[VariableConstraint], order: Sequence[int], budget: Budget
) -> list[Ints] | None:
    """A layer for each variable, or None if there is no solution. No two nodes have the same paths onward.

    `layer[node, value]` is a node of the next layer. Paths start at node 1 and end at node 1.
    """
    place = {variable: index for index, variable in enumerate(order)}
    steps: list[dict[int, Ints]] = [{} for _ in order]
    for number, constraint in enumerate(constraints):
        if not constraint.table:
            return None
        places = [place[variable] for variable in constraint.scope]
        positions = tuple(sorted(range(len(places)), key=places.__getitem__))
        for position, step in zip(positions, _automaton(constraint.table, positions), strict=True):
            steps[places[position]][number] = step
    layers, size = [], 0
    states: dict[int, tuple[Ints, int]] = {}
    nodes = 1
    for index, moves in enumerate(steps):
        budget.tick(f"{index:,} of {len(order):,} variables swept")
        size += nodes * 8
        budget.require(size + nodes * (_NODE_BYTES + 4 * len(states)))
        layer, states = _next_layer(states, nodes, moves)
        layers.append(layer)
        nodes = int(layer.max())
        if not nodes:
            return None
    return _reduced(layers)


@lru_cache(maxsize=1 << 12)
def _automaton(table: Table, positions: tuple[int, ...]) -> list[Ints]:
    """For each position in turn, `step[value, state]`: the next state, or -1. A state is the rows left."""
    rows = np.fromiter(table, np.int64, len(table))
    allowed = np.zeros(1 << len(positions), bool)
    allowed[sum(((rows >> at & 1) << rank for rank, at in enumerate(reversed(positions))), 0 * rows)] = True
    states, steps = [allowed.tobytes()], []
    for _ in positions:
        half = len(states[0]) // 2
        following: dict[bytes, int] = {}
        halves = [state[:half] for state in states] + [state[half:] for state in states]
        step = [following.setdefault(rest, len(following)) if 1 in rest else -1 for rest in halves]
        steps.append(np.array(step, np.int16).reshape(2, -1))
        states = list(following)
    return steps


def _next_layer(
    states: Mapping[int, tuple[Ints, int]], nodes: int, moves: Mapping[int, Ints]
) -> tuple[Ints, dict[int, tuple[Ints, int]]]:
    """Decide one variable. `states` has each unfinished constraint's state by node, and its range."""
    start = np.zeros(nodes, np.int16), 1
    moved = {number: step[:, states.get(number, start)[0]].ravel() for number, step in moves.items()}
    alive = np.ones(2 * nodes, bool)
    for column in moved.values():
        alive &= column >= 0
    edges = np.flatnonzero(alive)
    sources = edges % nodes
    reached = {n: (column[sources], count) for n, (column, count) in states.items() if n not in moves}
    for number, column in moved.items():
        if (count := int(moves[number].max()) + 1) > 1:
            reached[number] = column[edges], count
    keys, span = np.zeros(len(edges), np.int64), 1
    for column, count in reached.values():
        if span * count >= _WORD:
            keys, span = np.unique(keys, return_inverse=True)[1], len(edges)
        keys *= count
        keys += column
        span *= count
    _, samples, targets = np.unique(keys, return_index=True, return_inverse=True)
    layer = np.full(2 * nodes, DEAD, np.int32)
    layer[edges] = targets + 1
    return layer.reshape(2, -1).T, {n: (column[samples], count) for n, (column, count) in reached.items()}


def _reduced(layers: list[Ints]) -> list[Ints]:
    """From the end back: merge nodes with equal children, and so all dead ends with DEAD."""
    renaming, reduced = np.arange(2), []
    while layers:
        children = renaming[layers.pop()]
        keys = np.append(0, children[:, 0] << 32 | children[:, 1])
        distinct, renaming = np.unique(keys, return_inverse=True)
        reduced.append(np.column_stack((distinct >> 32, distinct & 0xFFFFFFFF)).astype(np.int32))
    return reduced[::-1]


def sweep_order(constraints: Sequence[VariableConstraint], cells: Mapping[int, tuple[int, int]]) -> list[int]:
    """The narrowest of a few orders: straight across the board, or along the constraints from some start."""
    scopes = [constraint.scope for constraint in constraints]
    holders: dict[int, list[int]] = {variable: [] for variable in cells}
    for number, scope in enumerate(scopes):
        for variable in scope:
            holders[variable].append(number)

    def across(dx: int, dy: int) -> list[int]:
        return sorted(cells, key=lambda one: (dx * cells[one][0] + dy * cells[one][1], cells[one]))

    orders = [across(dx, dy) for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1))]
    orders += [_along(scopes, holders, holders[order[0]][0]) for order in orders]
    return min(orders, key=lambda order: _estimated_nodes(constraints, holders, order))


def _along(scopes: list[tuple[int, ...]], holders: Mapping[int, list[int]], first: int) -> list[int]:
    """Always go on with the unfinished constraint that has the fewest variables left."""
    order: dict[int, None] = {}
    left = {first: len(scopes[first])}
    while left:
        for variable in scopes[min(left, key=left.__getitem__)]:
            if variable not in order:
                order[variable] = None
                for number in holders[variable]:
                    left[number] = left.get(number, len(scopes[number])) - 1
                    if not left[number]:
                        del left[number]
    return list(order)


def _estimated_nodes(
    constraints: Sequence[VariableConstraint], holders: Mapping[int, list[int]], order: list[int]
) -> float:
    """A layer is bounded by the decided variables that still matter, and by the constraints' states."""
    left = [len(constraint.scope) for constraint in constraints]
    bits = [0.0] * len(constraints)
    waiting: Counter[int] = Counter()
    state_bits = nodes = 0.0
    for variable in order:
        waiting[variable] = len(holders[variable])
        for number in holders[variable]:
            scope = constraints[number].scope
            left[number] -= 1
            now = log2(1 + min(left[number], len(scope) - left[number]))
            state_bits, bits[number] = state_bits + now - bits[number], now
            for other in () if left[number] else scope:
                waiting[other] -= 1
                if not waiting[other]:
                    del waiting[other]
        nodes += 2 ** min(state_bits, len(waiting), 100)
    return nodes


def diagram_leaf(
    constraints: Sequence[VariableConstraint], order: Sequence[int], weights: Ints, budget: Budget
) -> Leaf | None:
    """One leaf for all the variables, or None if there is no solution. Raises TooWide past the budget."""
    layers = decision_diagram(constraints, order, budget)
    if layers is None or len(layers[0]) < 2:
        return None
    paths = _Paths(layers, order, weights[order].tolist(), budget)
    return Leaf(1, paths.options, paths.marginals, paths.assignments)


class _Paths:
    """The paths of a diagram by their number of mines.

    `onward[i][node, k]` counts those from a node of layer i to the end that have `lows[i] + k` mines.
    """

    def __init__(self, layers: list[Ints], order: Sequence[int], weights: list[int], budget: Budget) -> None:
        self._layers, self._order, self._weights, self._budget = layers, order, weights, budget
        self._onward, self._lows = [np.array([[0], [1]], np.int64)], [0]
        size = 0
        for layer, weight in zip(reversed(layers), reversed(weights), strict=True):
            budget.tick("counting layouts")
            later = self._onward[-1]
            if later.dtype != object and later.max() >= _WORD // 2:
                later = later.astype(object)
            span = later.shape[1]
            size += len(layer) * (span + weight) * (_OBJECT_BYTES if later.dtype == object else 8)
            budget.require(size)
            counts = np.zeros((len(layer), span + weight), later.dtype)
            counts[:, :span] = later[layer[:, 0]]
            counts[:, weight:] += later[layer[:, 1]]
            used = np.flatnonzero(counts.any(axis=0))
            self._onward.append(counts[:, used[0] : used[-1] + 1])
            self._lows.append(self._lows[-1] + int(used[0]))
        self._onward.reverse()
        self._lows.reverse()
        totals = enumerate(self._onward[0][1].tolist(), self._lows[0])
        self.options = [Option(0, mines, ways) for mines, ways in totals if ways]

    def marginals(self, weights: list[int]) -> dict[int, int]:
        """For each variable, the weight of the paths on which it is 1, from each option's weight."""
        common = gcd(*weights) or 1
        total = sum(weight // common * one.ways for weight, one in zip(weights, self.options, strict=True))
        # No sum that is used exceeds the total, and machine words are exact modulo their size.
        kind = np.int64 if total < _WORD else object
        # The weight of the ways to reach a node, for each number of mines that may follow it.
        before = np.zeros(self._onward[0].shape, kind)
        for weight, option in zip(weights, self.options, strict=True):
            before[1, option.mines - self._lows[0]] = weight // common
        ones = {}
        for index, (variable, layer) in enumerate(zip(self._order, self._layers, strict=True)):
            self._budget.tick("finding probabilities")
            onward = self._onward[index + 1]
            clear, mined = (self._passed_on(before, index, value) for value in (0, 1))
            before = _summed(clear, layer[:, 0], len(onward))
            through = _summed(mined, layer[:, 1], len(onward))
            ones[variable] = int((through * onward).sum()) * common
            before += through
        return ones

    def _passed_on(self, before: Ints, index: int, value: int) -> Ints:
        """A layer's weights, by the number of mines that follow once its variable has this value."""
        shift = self._lows[index + 1] + value * self._weights[index] - self._lows[index]
        span = self._onward[index + 1].shape[1]
        passed = np.zeros((len(before), span), before.dtype)
        first, last = max(0, -shift), min(span, before.shape[1] - shift)
        if first < last:
            passed[:, first:last] = before[:, first + shift : last + shift]
        return passed

    def assignments(self, option: int) -> Iterator[Sequence[int]]:
        """The variables that are 1 on each path of an option. No branch is a dead end."""
        pending: list[tuple[int, int, int, tuple[int, ...]]] = [(0, 1, self.options[option].mines, ())]
        while pending:
            index, node, mines, chosen = pending.pop()
            counts, column = self._onward[index][node], mines - self._lows[index]
            if not (0 <= column < len(counts) and counts[column]):
                continue
            if index == len(self._layers):
                yield chosen
                continue
            clear, mined = self._layers[index][node].tolist()
            pending.append((index + 1, mined, mines - self._weights[index], (*chosen, self._order[index])))
            pending.append((index + 1, clear, mines, chosen))


def _summed(rows: Ints, targets: Ints, nodes: int) -> Ints:
    """For each node but DEAD, the sum of the rows that lead to it."""
    order = np.argsort(targets, kind="stable")
    order = order[targets[order] != DEAD]
    starts = np.flatnonzero(np.diff(targets[order], prepend=DEAD))
    sums = np.zeros((nodes, rows.shape[1]), rows.dtype)
    sums[targets[order[starts]]] = np.add.reduceat(rows[order], starts)
    return sums
