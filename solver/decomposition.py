"""A counting tree for connected equations, from a tree decomposition of the graph of equations.

Equations are eliminated in order of least degree. Eliminating one joins all the nodes that hold its
variables. A node's state is the partial sum of each equation that it has begun but not finished.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field

from minesmith.solver.budget import Budget, TooWide
from minesmith.solver.presolve import Equation, Ints
from minesmith.solver.tree import Join, Leaf, Node, variable_leaf

# A state packs its sums into one integer. A sum is at most 12, and the field's top bit catches carries.
_FIELD = 5
_GUARD = 16
_WIDEST = 40
LINK_BYTES = 250


@dataclass(eq=False, slots=True)
class _Plan:
    """`begun` gives, for each unfinished equation, the most that these variables can add to it."""

    begun: dict[int, int]
    finished: list[int]
    size: int
    variable: int = 0
    children: tuple["_Plan", ...] = ()
    keys: list[int] = field(default_factory=list)
    node: Node | None = None


def decompose(equations: Sequence[Equation], weights: Ints, links: int, budget: Budget) -> Node | None:
    """The tree, or None if there is no solution. Raises TooWide if it would take more than `links` links."""
    # Negative terms are complemented, so that partial sums only grow.
    targets = [target - sum(f for f in factors if f < 0) for _, factors, target in equations]
    capacities = [sum(map(abs, factors)) for _, factors, _ in equations]
    if any(not 0 <= target <= capacity for target, capacity in zip(targets, capacities, strict=True)):
        return None
    columns: dict[int, dict[int, int]] = {}
    for row, (variables, factors, _) in enumerate(equations):
        for variable, factor in zip(variables, factors, strict=True):
            columns.setdefault(variable, {})[row] = factor
    plans = _plan(columns, capacities, budget)
    shifts = _shifts(plans)
    for plan in plans:
        budget.tick("building tables")
        # Adding `over` sets a guard bit where a sum is too large; adding `under`, where it is large enough.
        guards = over = under = 0
        for row, held in (*plan.begun.items(), *((row, capacities[row]) for row in plan.finished)):
            guards |= _GUARD << shifts[row]
            over |= (_GUARD - 1 - targets[row]) << shifts[row]
            under |= (_GUARD - max(0, targets[row] - capacities[row] + held)) << shifts[row]
        if plan.children:
            goal = sum(targets[row] << shifts[row] for row in plan.finished)
            closing = sum((_GUARD - 1) << shifts[row] for row in plan.finished)
            links -= _join(plan, closing, goal, (guards, over, under), links, budget)
        else:
            states: list[int | None] = []
            for value in (0, 1):
                column = columns[plan.variable].items()
                key = sum(abs(factor) << shifts[row] for row, factor in column if (factor > 0) == value)
                fits = not (key + over) & guards and (key + under) & guards == guards
                states.append(len(plan.keys) if fits else None)
                plan.keys += [key] * fits
            plan.node = variable_leaf(plan.variable, int(weights[plan.variable]), states)
        if not plan.keys:
            return None
    root = plans[-1].node
    assert root is not None
    _prune(root)
    return root


def _plan(columns: dict[int, dict[int, int]], capacities: list[int], budget: Budget) -> list[_Plan]:
    """The nodes, children before parents."""
    if max(map(len, columns.values())) > _WIDEST:
        raise TooWide
    plans = [_Plan({row: abs(f) for row, f in column.items()}, [], 1, v) for v, column in columns.items()]
    holders: list[list[_Plan]] = [[] for _ in capacities]
    for plan in plans:
        for row in plan.begun:
            holders[row].append(plan)

    def cost(row: int) -> tuple[int, int, int]:
        # Among equals the smallest goes first, which keeps the tree balanced and the polynomials short.
        held = holders[row]
        return len(set().union(*(plan.begun for plan in held))), sum(plan.size for plan in held), row

    costs = [cost(row) for row in range(len(capacities))]
    heap = sorted(costs)
    while heap:
        entry = heapq.heappop(heap)
        row = entry[-1]
        if entry != costs[row] or len(holders[row]) < 2:
            continue
        if entry[0] > _WIDEST:
            raise TooWide
        budget.tick("ordering the numbers")
        parts = sorted(holders[row], key=lambda plan: (plan.size, len(plan.begun)))
        joined = parts[0]
        for part in parts[1:]:
            held = joined.begun | {r: most + joined.begun.get(r, 0) for r, most in part.begun.items()}
            begun = {r: most for r, most in held.items() if most < capacities[r]}
            finished = [r for r in held if r not in begun]
            joined = _Plan(begun, finished, joined.size + part.size, children=(joined, part))
            plans.append(joined)
        for other in {r for part in parts for r in part.begun}:
            holders[other] = [plan for plan in holders[other] if plan not in parts] + [joined]
            if other in joined.begun:
                costs[other] = cost(other)
                heapq.heappush(heap, costs[other])
    if len(plans) == 1:
        # A lone variable needs a parent in which its equations can finish.
        raise TooWide
    return plans


def _shifts(plans: list[_Plan]) -> dict[int, int]:
    """A field for each equation. Those that never meet in a node can share one."""
    shifts: dict[int, int] = {}
    for plan in reversed(plans):
        taken = {shifts[row] for row in plan.begun}
        free = (shift for shift in range(0, _FIELD * _WIDEST, _FIELD) if shift not in taken)
        shifts.update(zip(plan.finished, free, strict=False))
    return shifts


def _join(
    plan: _Plan, closing: int, goal: int, bounds: tuple[int, int, int], room: int, budget: Budget
) -> int:
    """Pair the children's states so that the finished equations hold. Returns the work done."""
    left, right = plan.children
    guards, over, under = bounds
    matches: dict[int, list[tuple[int, int]]] = {}
    for j, key in enumerate(right.keys):
        matches.setdefault(goal - (key & closing), []).append((j, key))
    work = sum(len(matches.get(key & closing, ())) for key in left.keys)
    if work > room:
        raise TooWide
    states: dict[int, int] = {}
    links = []
    for i, key in enumerate(left.keys):
        for j, other in matches.get(key & closing, ()):
            sums = key + other
            if not (sums + over) & guards and (sums + under) & guards == guards:
                links.append((states.setdefault(sums - goal, len(states)), i, j))
        if not ~i & 0xFFF:
            budget.tick("building tables")
    assert left.node and right.node
    plan.keys, plan.node = list(states), Join(len(states), left.node, right.node, links)
    left.keys, right.keys = [], []
    return work


def _prune(root: Node) -> None:
    """Drop the states that are part of no solution, before any arithmetic is spent on them."""
    pending = [(root, {0: 0})]
    while pending:
        node, renamed = pending.pop()
        if isinstance(node, Leaf):
            continue
        assert isinstance(node, Join)
        left, right = (
            {state: state for state in range(child.states)} if isinstance(child, Leaf) else {}
            for child in (node.left, node.right)
        )
        node.links = [
            (renamed[state], left.setdefault(i, len(left)), right.setdefault(j, len(right)))
            for state, i, j in node.links
            if state in renamed
        ]
        node.states = len(renamed)
        pending += (node.left, left), (node.right, right)
