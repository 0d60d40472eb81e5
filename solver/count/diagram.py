"""Counting under any tables, on a decision diagram that is built a whole layer at a time.

Variables are decided one by one. A node stands for what each unfinished constraint still allows, so the
cost follows the width of the sweep, however many constraints overlap, as forbidden patterns do.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from math import gcd

import numpy as np

from minesmith.grids.grid import Cell
from minesmith.solver.bits import Ints, equal_rows, to_flags
from minesmith.solver.budget import Budget, NoLayout
from minesmith.solver.count.tables import BitRelation, Table
from minesmith.solver.count.tree import Leaf, Option

# In every layer, the node from which no path leads to the end.
_DEAD = 0
_WORD = 1 << 63
_NODE_BYTES = 100
_OBJECT_BYTES = 50
_DIRECTIONS = (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1)


def diagram_leaf(
    relations: list[BitRelation], cells: Mapping[int, Cell], weights: Ints, budget: Budget
) -> Leaf:
    """One leaf for all the variables, which lie on `cells`. Raises TooWide past the budget."""
    order = _sweep_order([relation.scope for relation in relations], cells)
    paths = _Paths(_layers(relations, order, budget), order, weights[order].tolist(), budget)
    return Leaf(1, paths.options, paths.marginals, paths.assignments)


def _layers(relations: Sequence[BitRelation], order: Sequence[int], budget: Budget) -> list[Ints]:
    """A layer for each variable. No two nodes have the same paths onward.

    `layer[node, value]` is a node of the next layer. Paths start at node 1 and end at node 1.
    """
    place = {variable: index for index, variable in enumerate(order)}
    steps: list[dict[int, Ints]] = [{} for _ in order]
    for number, (table, scope, _) in enumerate(relations):
        positions = tuple(sorted(range(len(scope)), key=lambda at: place[scope[at]]))
        for position, step in zip(positions, _automaton(table, positions), strict=True):
            steps[place[scope[position]]][number] = step
    layers, size, nodes = [], 0, 1
    # Each unfinished relation's state, by node.
    states: dict[int, Ints] = {}
    for index, moves in enumerate(steps):
        budget.tick(f"{index:,} of {len(order):,} variables swept")
        size += nodes * 8
        budget.require(size + nodes * (_NODE_BYTES + 4 * len(states)))
        start = np.zeros(nodes, np.int16)
        moved = {number: step[:, states.pop(number, start)].ravel() for number, step in moves.items()}
        edges = np.flatnonzero(reduce(np.minimum, moved.values()) >= 0)
        if not edges.size:
            raise NoLayout
        sources = edges % nodes
        reached = {number: column[sources] for number, column in states.items()}
        reached |= {number: column[edges] for number, column in moved.items() if moves[number].max()}
        samples, targets = equal_rows(reached.values(), len(edges))
        layer = np.full(2 * nodes, _DEAD, np.int32)
        layer[edges] = targets + 1
        layers.append(layer.reshape(2, -1).T)
        states = {number: column[samples] for number, column in reached.items()}
        nodes = len(samples)
    # From the end back, merge nodes with equal children, and so all dead ends.
    renaming = np.arange(2)
    for index in reversed(range(len(layers))):
        children = np.vstack([[_DEAD, _DEAD], renaming[layers[index]]], dtype=np.int32)
        samples, renaming = equal_rows(children.T, len(children))
        layers[index] = children[samples]
    return layers


@lru_cache(maxsize=1 << 12)
def _automaton(table: Table, positions: tuple[int, ...]) -> list[Ints]:
    """For each position in turn, `step[value, state]`: the next state, or -1. A state is the table left."""
    size = len(positions)
    by_position = to_flags(table, 1 << size).reshape((2,) * size, order="F")
    states, steps = [by_position.transpose(positions).tobytes()], []
    for _ in positions:
        half = len(states[0]) // 2
        following: dict[bytes, int] = {}
        halves = [state[:half] for state in states] + [state[half:] for state in states]
        step = [following.setdefault(rest, len(following)) if 1 in rest else -1 for rest in halves]
        steps.append(np.array(step, np.int16).reshape(2, -1))
        states = list(following)
    return steps


def _sweep_order(scopes: list[tuple[int, ...]], cells: Mapping[int, Cell]) -> list[int]:
    """The narrowest of a few orders: straight across the board, or along the constraints from some start."""
    holders: dict[int, list[int]] = {variable: [] for variable in cells}
    for number, scope in enumerate(scopes):
        for variable in scope:
            holders[variable].append(number)

    def across(dx: int, dy: int) -> list[int]:
        return sorted(cells, key=lambda one: (dx * cells[one][0] + dy * cells[one][1], cells[one]))

    orders = [across(*direction) for direction in _DIRECTIONS]
    orders += [_along(scopes, holders, holders[order[0]][0]) for order in orders]
    return min(orders, key=lambda order: _estimated_nodes(scopes, order))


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


def _estimated_nodes(scopes: list[tuple[int, ...]], order: list[int]) -> int:
    """A layer is bounded by the decided variables that still matter, as those of unfinished scopes do."""
    place = {variable: index for index, variable in enumerate(order)}
    ends: dict[int, int] = {}
    for end, scope in sorted((max(map(place.__getitem__, scope)), scope) for scope in scopes):
        ends.update(dict.fromkeys(scope, end))
    widths = np.cumsum(1 - np.bincount(list(ends.values())))
    return sum(1 << width for width in widths.tolist())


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
        before: Ints = np.zeros(self._onward[0].shape, kind)
        for weight, option in zip(weights, self.options, strict=True):
            before[1, option.mines - self._lows[0]] = weight // common
        ones = {}
        for index, (variable, layer) in enumerate(zip(self._order, self._layers, strict=True)):
            self._budget.tick("finding probabilities")
            onward, weight = self._onward[index + 1], self._weights[index]
            span = onward.shape[1]
            first = self._lows[index] - self._lows[index + 1]
            # With the columns that were trimmed, `before` lines up with the next layer for both values.
            wide = np.zeros((len(layer), span + weight), kind)
            wide[:, first : first + before.shape[-1]] = before
            before = _summed(wide[:, :span], layer[:, 0], len(onward))
            through = _summed(wide[:, weight:], layer[:, 1], len(onward))
            ones[variable] = int((through * onward).sum()) * common
            before += through
        return ones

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
    """For each node, the sum of the rows that lead to it."""
    span = rows.shape[1]
    sums = np.zeros((nodes, span), rows.dtype)
    alive = np.flatnonzero(targets != _DEAD)
    # NumPy adds at flat indices far quicker than at rows.
    places = targets[alive, None].astype(int) * span + np.arange(span)
    np.add.at(sums.ravel(), places.ravel(), rows[alive].ravel())
    return sums
