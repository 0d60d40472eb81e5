"""A tree decomposition of the graph of equations, as a plan for joining variables two parts at a time.

Equations are eliminated in order of least fill. Eliminating one joins all the parts that hold its variables.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log2

from minesmith.solver.budget import Budget, TooWide

WIDEST = 40


@dataclass(eq=False, slots=True)
class Subtree:
    """One variable, or two smaller parts. `begun` is the most it can add to each unfinished equation."""

    begun: dict[int, int]
    finished: list[int]
    size: int
    variable: int = 0
    children: tuple["Subtree", ...] = ()


def plan(
    columns: Mapping[int, Mapping[int, int]],
    targets: Sequence[int],
    capacities: Sequence[int],
    budget: Budget,
) -> list[Subtree]:
    """The parts, children before parents. `columns` gives each variable's coefficient in each equation."""
    # A lone variable has no parent in which its equations could finish.
    if len(columns) < 2 or max(map(len, columns.values())) > WIDEST:
        raise TooWide
    parts = [Subtree({row: abs(f) for row, f in column.items()}, [], 1, v) for v, column in columns.items()]
    holders: list[list[Subtree]] = [[] for _ in capacities]
    for part in parts:
        for row in part.begun:
            holders[row].append(part)
    sums = [1 + min(target, most - target) for target, most in zip(targets, capacities, strict=True)]

    def states(part: Subtree) -> float:
        """A bound on the number of the part's states."""
        ranges = (min(sums[row], 1 + held, 1 + capacities[row] - held) for row, held in part.begun.items())
        return 2 ** min(part.size, sum(map(log2, ranges)))

    neighbours = [set().union(*(part.begun for part in held)) for held in holders]
    for row in _least_fill(neighbours, [log2(count) for count in sums], budget):
        if len(holders[row]) < 2:
            continue
        rows = set().union(*(part.begun for part in holders[row]))
        # A variable that brings no new equation joins now, since it can only help to finish them.
        near = dict.fromkeys(part for other in sorted(rows) for part in holders[other])
        taken = [part for part in near if row in part.begun or (part.size == 1 and part.begun.keys() <= rows)]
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


def _candidates(pool: list[Subtree], capacities: Sequence[int]) -> Iterator[Subtree]:
    """The joins worth comparing. While the smallest tables are tiny, the choice does not matter."""
    few = pool[:2] if pool[0].size + pool[1].size <= 4 else pool
    for first, second in ((a, b) for index, a in enumerate(few) for b in few[:index]):
        held = first.begun | {row: most + first.begun.get(row, 0) for row, most in second.begun.items()}
        begun = {row: most for row, most in held.items() if most < capacities[row]}
        finished = [row for row in held if row not in begun]
        yield Subtree(begun, finished, first.size + second.size, children=(first, second))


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
        if len(around) >= WIDEST:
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
