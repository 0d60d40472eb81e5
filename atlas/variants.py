"""A variant of the game, and the families of them that a survey covers."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from minesmith.grids.grid import Grid
from minesmith.grids.rule import PLAIN, Rule, plain_rule
from minesmith.grids.rules.named import built_in_rules, rule_named
from minesmith.grids.rules.number_sets import numbers_text
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike

NUMBERS = "numbers"
# On the triangular grid all sets of numbers up to 12 would be 8,192.
LARGEST_NUMBER = 8


class Variant(NamedTuple):
    """A rule on a grid, and the only numbers that its cells may show, if they are limited."""

    rule: Rule
    numbers: frozenset[int] | None = None

    @property
    def title(self) -> str:
        return title_of(self.rule.name, self.numbers)


def title_of(rules: str, numbers: Iterable[int] | None) -> str:
    """
    >>> title_of("plain", [0, 1, 2, 5]), title_of("liar", None)
    ('{0-2,5}', 'liar')
    """
    return rules if numbers is None else f"{{{numbers_text(numbers)}}}"


def variants_named(names: Sequence[Rule | PathLike], grid: Grid) -> list[Variant]:
    """The variants of a survey, with those first whose proofs may serve the most others."""
    if NUMBERS in (name.lower() for name in names if isinstance(name, str)):
        if len(names) > 1:
            raise InputError("survey the sets of numbers and the rules in folders of their own")
        return _number_sets(grid)
    rules = [rule_named(name, grid) for name in names] or _built_in(grid)
    by_name: dict[str, Rule] = {}
    for rule in rules:
        if by_name.setdefault(rule.name, rule) != rule:
            raise InputError(f"two different rules are named {rule.name}")
    return [Variant(rule) for rule in sorted(by_name.values(), key=lambda rule: rule.name.count("+"))]


def _number_sets(grid: Grid) -> list[Variant]:
    numbers = range(min(grid.degree, LARGEST_NUMBER) + 1)
    subsets = (chosen for size in range(len(numbers) + 1) for chosen in combinations(numbers, size))
    return [Variant(plain_rule(grid), frozenset(chosen)) for chosen in subsets]


def _built_in(grid: Grid) -> list[Rule]:
    """The built-in rules that fit a grid, and each on clues with each on mines."""
    fitting = []
    for name, file in built_in_rules().items():
        try:
            fitting.append((rule_named(name, grid), file))
        except InputError:
            continue
    on_clues = [rule.name for rule, file in fitting if not file.forbids and rule.name != PLAIN]
    on_mines = [rule.name for rule, file in fitting if file.forbids]
    pairs = [rule_named(f"{clues}+{mines}", grid) for clues in on_clues for mines in on_mines]
    return [rule for rule, _ in fitting] + pairs
