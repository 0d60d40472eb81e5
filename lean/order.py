"""An order for Lean's backtracking in which constraints are decided early. It is only a hint."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from minesmith.grids.grid import Cell
from minesmith.lean.syntax import cell, listing


class Trigger(NamedTuple):
    """A constraint: the cell or slot by which Lean finds it, and the variables that it reads."""

    anchor: Cell
    variables: frozenset[int]
    # Of two that lack equally many variables, the one with fewer ways to hold goes first.
    ways: int = 0


def search_order(tests: Collection[Trigger], needed: Iterable[int] = ()) -> dict[int, list[Trigger]]:
    """The variables in turn, `needed` ones included, each with the tests of which it is the last."""
    order: dict[int, list[Trigger]] = {}

    def urgency(test: Trigger) -> tuple[bool, int, int]:
        lacking = len(test.variables.difference(order))
        return lacking == len(test.variables), lacking, test.ways

    pending = [test for test in tests if test.variables]
    while pending:
        for variable in sorted(min(pending, key=urgency).variables.difference(order)):
            order[variable] = []
            order[variable] += [test for test in pending if test.variables <= order.keys()]
            pending = [test for test in pending if test not in order[variable]]
    return order | {variable: [] for variable in needed if variable not in order}


def order_text(order: Mapping[int, list[Trigger]]) -> str:
    anchors = {variable: dict.fromkeys(test.anchor for test in tests) for variable, tests in order.items()}
    return listing(f"({variable}, {listing(map(cell, cells))})" for variable, cells in anchors.items())
