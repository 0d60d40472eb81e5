"""Stuck sets: cells of a candidate none of which can be settled before the others.

They are the unfounded sets of answer-set solving, and the smaller one is, the stronger the clause against it.
"""

import random
from collections.abc import Set

from minesmith.gadgets.one_click import ExactRules, SimpleRules
from minesmith.grids.grid import Cell


def minimal_stuck_sets(
    rules: SimpleRules | ExactRules, stuck: set[Cell], goal: Set[Cell], tries: int, rng: random.Random
) -> list[frozenset[Cell]]:
    """Minimal parts of `stuck` that hold a goal cell and stay stuck when the rest is given."""
    missed = sorted(stuck & goal)
    if not missed:
        return []
    return sorted({_shrunk(rules, stuck, goal, rng.choice(missed)) for _ in range(tries)}, key=sorted)


def _shrunk(
    rules: SimpleRules | ExactRules, stuck: set[Cell], goal: Set[Cell], near: Cell
) -> frozenset[Cell]:
    """Drop cells one at a time, the farthest from `near` first."""
    essential: set[Cell] = set()
    for cell in sorted(stuck, key=lambda one: (-abs(one[0] - near[0]) - abs(one[1] - near[1]), one)):
        if cell in stuck:
            smaller = rules.stuck(stuck - {cell}, essential)
            if smaller.isdisjoint(goal):
                essential.add(cell)
            else:
                stuck = smaller
    return frozenset(stuck)
