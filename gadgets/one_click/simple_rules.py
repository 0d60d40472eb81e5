"""The sweep's simple rules, one number or the difference of two, listed so that a search can demand them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from minesmith.gadgets.one_click.contract import Sweep
from minesmith.gadgets.one_click.exact_rules import watchers
from minesmith.grids.tiling import Cell


class Rule(NamedTuple):
    """One number, or the difference of two that overlap.

    It applies when the unsettled cells among `mines` are all flags and those among `safe` all open.
    """

    clues: list[Cell]
    mines: list[Cell]
    safe: list[Cell]


class Step(NamedTuple):
    """A rule as it acts on one gadget."""

    needs: set[Cell]
    settles: set[Cell]


def rules_for(sweep: Sweep, covered: Collection[Cell]) -> list[Rule]:
    """The rules that these covered cells allow. No number counts another gadget's cells."""
    seen = sweep.seen(covered, ())
    # Only numbers that count the same covered cells have a difference without any.
    shared = {clue: [cell for cell in cells if cell in covered] for clue, cells in seen.items()}
    watching = watchers(seen)
    rules = []
    for one, first in seen.items():
        if not shared[one]:
            rules += [Rule([one], first, []), Rule([one], [], first)]
        for other in sorted({clue for cell in first for clue in watching[cell]}):
            if shared[one] == shared[other]:
                second = seen[other]
                mines, safe = [c for c in first if c not in second], [c for c in second if c not in first]
                rules.append(Rule([one, other], mines, safe))
    return [rule for rule in rules if rule.mines or rule.safe]


def steps_of(rules: Sequence[Rule], flags: Collection[Cell], covered: Collection[Cell]) -> list[Step]:
    return [
        Step(
            {*clues, *(c for c in mines if c not in flags), *(c for c in safe if c in flags)},
            {*mines, *safe},
        )
        for clues, mines, safe in rules
        if not any(c in flags for c in clues) and not any(c in covered for c in (*clues, *mines, *safe))
    ]


def stuck_after(unsettled: set[Cell], steps: Sequence[Step]) -> set[Cell]:
    """The cells that the steps never settle."""
    left = set(unsettled)
    while True:
        before = len(left)
        for needs, settles in steps:
            if left.isdisjoint(needs):
                left -= settles
        if len(left) == before:
            return left
        steps = [step for step in steps if not left.isdisjoint(step.settles)]
