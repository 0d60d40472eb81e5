"""A counting tree for connected equations, along a tree decomposition.

Equations are eliminated in order of least fill. Eliminating one joins all the parts that hold its variables,
two at a time. A part's state is the partial sum of each equation that it has begun but not finished.
"""

import heapq
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log2

from minesmith.grids.constraint import WeightedSum
from minesmith.solver.bits import LARGEST_SUM, SUM_FIELD, SUM_GUARD, Ints
from minesmith.solver.budget import Budget, NoLayout, TooWide
from minesmith.solver.count.tree import Join, Node, variable_leaf

_WIDEST = 40
_OBJECT_BYTES = 150


@dataclass(eq=False, slots=True)
class _Branch:
    """One variable, or two smaller parts. `begun` is the most it can add to each unfinished equation."""

    begun: dict[int, int]
    finished: list[int]
    size: int
    variable: int = 0
    children: tuple["_Branch", ...] = ()


class Decomposition:
    """A plan for joining the variables of some equations. Raises TooWide if it finds no narrow one."""

    def __init__(self, equations: Sequence[tuple[tuple[int, ...], WeightedSum]], budget: Budget) -> None:
        self._budget = budget
        # Negative terms are complemented, so that partial sums only grow.
        self._targets = [total - sum(f for f in factors if f < 0) for _, (factors, total) in equations]
        self._capacities = [sum(map(abs, factors)) for _, (factors, _) in equations]
        self._columns: dict[int, dict[int, int]] = {}
        for row, (scope, (factors, _)) in enumerate(equations):
            for variable, factor in zip(scope, factors, strict=True):
                self._columns.setdefault(variable, {})[row] = factor
        # A lone variable has no parent in which its equations could finish.
        if len(self._columns) < 2 or max(map(len, self._columns.values())) > _WIDEST:
            raise TooWide
        self._parts = self._planned()
        # A field for each equation. Those that never meet in a part can share one.
        self._shifts: dict[int, int] = {}
        for part in reversed(self._parts):
            taken = {self._shifts[row] for row in part.begun}
            free = (shift for shift in range(0, SUM_FIELD * _WIDEST, SUM_FIELD) if shift not in taken)
            self._shifts.update(zip(part.finished, free, strict=False))

    def tree(self, weights: Ints, most_pairs: float) -> Node:
        """The counting tree. Raises TooWide past the budget, or past so many pairs of states."""
        self._pairs_left, self._bytes = most_pairs, 0
        states: dict[_Branch, list[int]] = {}
        links = {}
        for part in self._parts:
            if part.children:
                states[part], links[part] = self._joined(part, *map(states.pop, part.children))
            else:
                terms = self._columns[part.variable].items()
                states[part] = [
                    sum(abs(factor) << self._shifts[row] for row, factor in terms if (factor > 0) == value)
                    for value in (0, 1)
                ]
        # From the root down, keep the states that are part of a solution, and number them afresh.
        live = {self._parts[-1]: {0: 0}}
        kept, size = {}, 0
        for part in reversed(list(links)):
            self._budget.tick("building tables")
            renamed, packed = live[part], links.pop(part)
            left, right = (live.setdefault(child, {}) for child in part.children)
            size += sum(state in renamed for state in packed[::3])
            self._budget.require(size * _OBJECT_BYTES)
            kept[part] = [
                (renamed[state], left.setdefault(i, len(left)), right.setdefault(j, len(right)))
                for state, i, j in zip(packed[::3], packed[1::3], packed[2::3], strict=True)
                if state in renamed
            ]
        nodes: dict[_Branch, Node] = {}
        for part in self._parts:
            if part.children:
                first, second = part.children
                nodes[part] = Join(len(live[part]), nodes[first], nodes[second], kept[part])
            else:
                nodes[part] = variable_leaf(part.variable, int(weights[part.variable]), live[part])
        return nodes[self._parts[-1]]

    def _joined(self, part: _Branch, left: list[int], right: list[int]) -> tuple[list[int], "array[int]"]:
        """The states that pairs of the children's give, where the finished equations hold, and their links.

        Most links turn out to be dead ends, so they are packed: state, left, right, and so on.
        """
        # Adding `over` sets a guard bit where a sum is too large; adding `under`, where it is large enough.
        guards = over = under = 0
        for row, held in part.begun.items():
            target, shift = self._targets[row], self._shifts[row]
            guards |= SUM_GUARD << shift
            over |= (LARGEST_SUM - target) << shift
            under |= (SUM_GUARD - max(0, target - self._capacities[row] + held)) << shift
        goal = sum(self._targets[row] << self._shifts[row] for row in part.finished)
        closing = sum(LARGEST_SUM << self._shifts[row] for row in part.finished)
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
                objects = len(states) + len(left) + 2 * len(right)
                self._budget.require(self._bytes + len(links) * links.itemsize + objects * _OBJECT_BYTES)
        if not states:
            raise NoLayout
        self._bytes += len(links) * links.itemsize
        return list(states), links

    def _planned(self) -> list[_Branch]:
        """The parts, children before parents."""
        capacities = self._capacities
        parts: list[_Branch] = []
        holders: list[list[_Branch]] = [[] for _ in capacities]
        for variable, column in self._columns.items():
            parts.append(_Branch({row: abs(factor) for row, factor in column.items()}, [], 1, variable))
            for row in column:
                holders[row].append(parts[-1])
        sums = [
            1 + min(target, most - target) for target, most in zip(self._targets, capacities, strict=True)
        ]

        def states(part: _Branch) -> float:
            """A bound on the number of the part's states."""
            bits = 0.0
            for row, held in part.begun.items():
                bits += log2(min(sums[row], 1 + held, 1 + capacities[row] - held))
            return 2 ** min(part.size, bits)

        neighbours = [set().union(*(part.begun for part in held)) for held in holders]
        for row in _least_fill(neighbours, [log2(count) for count in sums], self._budget):
            if len(holders[row]) < 2:
                continue
            rows = set().union(*(part.begun for part in holders[row]))
            # A variable that brings no new equation joins now, since it can only help to finish them.
            near = dict.fromkeys(part for other in sorted(rows) for part in holders[other])
            taken = [
                part for part in near if row in part.begun or (part.size == 1 and part.begun.keys() <= rows)
            ]
            pool = {part: states(part) for part in taken}
            while len(pool) > 1:
                pairs = _candidates(sorted(pool, key=pool.__getitem__), capacities)
                joined = min(pairs, key=lambda pair: states(pair) - sum(map(pool.__getitem__, pair.children)))
                pool = {part: count for part, count in pool.items() if part not in joined.children}
                pool[joined] = states(joined)
                parts.append(joined)
            for other in rows:
                holders[other] = [part for part in holders[other] if part not in taken] + [joined]
        return parts


def _candidates(pool: list[_Branch], capacities: Sequence[int]) -> Iterator[_Branch]:
    """The joins worth comparing. While the smallest tables are tiny, the choice does not matter."""
    few = pool[:2] if pool[0].size + pool[1].size <= 4 else pool
    for first, second in ((a, b) for index, a in enumerate(few) for b in few[:index]):
        held = first.begun | {row: most + first.begun.get(row, 0) for row, most in second.begun.items()}
        begun = {row: most for row, most in held.items() if most < capacities[row]}
        finished = [row for row in held if row not in begun]
        yield _Branch(begun, finished, first.size + second.size, children=(first, second))


def _least_fill(neighbours: list[set[int]], bits: list[float], budget: Budget) -> Iterator[int]:
    """An elimination order. Each equation is its own neighbour, and counts by the bits of its partial sum."""
    # Whole numbers, so that the order does not hang on how sums are rounded.
    weights = [1 + round(8 * size) for size in bits]
    depths = [0] * len(neighbours)

    def cost(row: int) -> tuple[float, int, int]:
        around = neighbours[row]
        fill = sum(weights[a] * weights[b] for a in around for b in around - neighbours[a])
        # Among equals the shallowest goes first, which keeps the tree balanced and the polynomials short.
        return fill / sum(weights[other] for other in around), depths[row], row

    costs = {row: cost(row) for row in range(len(neighbours))}
    heap = sorted(costs.values())
    while heap:
        entry = heapq.heappop(heap)
        row = entry[-1]
        if costs.get(row) != entry:
            continue
        budget.tick("ordering the numbers")
        del costs[row]
        around = neighbours[row] - {row}
        if len(around) >= _WIDEST:
            raise TooWide
        for other in around:
            neighbours[other] |= around
            neighbours[other].remove(row)
            depths[other] = max(depths[other], depths[row] + 1)
        beyond = set().union(*(neighbours[other] for other in around)) if entry[0] else around
        for other in beyond:
            if other in around or len(neighbours[other] & around) > 1:
                costs[other] = cost(other)
                heapq.heappush(heap, costs[other])
        yield row
