"""Counting a position of any size: each connected part by the method that suits it, then all together."""

import contextlib
from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import inf

import numpy as np

from minesmith.grids.grid import Cell
from minesmith.grids.rule import Mask
from minesmith.solver.budget import Budget, NoLayout, TooWide
from minesmith.solver.count import tree
from minesmith.solver.count.circuit.elimination import Elimination
from minesmith.solver.count.circuit.leaf import TRIAL, UTMOST, WITHOUT_DIAGRAMS, circuit_leaf
from minesmith.solver.count.decomposition import Decomposition
from minesmith.solver.count.diagram import diagram_leaf
from minesmith.solver.count.presolve import Presolved
from minesmith.solver.count.tables import BitRelation, connected
from minesmith.solver.count.tally import Tally, binomials, weigh_interior

_FEW_VARIABLES = 50
_CELLS_A_WIRED_VARIABLE = 1.7
_TRIAL_PAIRS = 5_000_000


class Counting:
    """A counting tree over all of a position's variables but the interior ones."""

    def __init__(self, presolved: Presolved, budget: Budget, cells: Iterable[Cell] | None = ()) -> None:
        """Probabilities will be right for `cells`, or for all cells if that is None. May raise NoLayout."""
        self._presolved, self._budget = presolved, budget
        self._interior = presolved.interior
        wanted = None if cells is None else {presolved.literal(cell) >> 1 for cell in cells}
        weights = presolved.weights
        groups = connected(presolved.relations, np.ones(len(weights), bool))
        parts = [self._part(relations, wanted) for relations in sorted(groups, key=len)]
        for variable in np.flatnonzero(presolved.is_loose & (weights != 1)).tolist():
            parts.append(tree.variable_leaf(variable, int(weights[variable]), {0: 0, 1: 0}))
        self._root = tree.product(parts)

    def tally(self, density: Fraction | None = None) -> Tally:
        """Weigh the layouts: alike, or without a counter by the chance of each at this mine density."""
        presolved, root, budget = self._presolved, self._root, self._budget
        size = len(self._interior)
        if presolved.board.mines is None:
            odds = Fraction(1) if density is None else density / (1 - density)
            (count,) = tree.forward(root, Fraction(1), budget)
            (weight,) = [count] if odds == 1 else tree.forward(root, odds, budget)
            outside = [odds.numerator + odds.denominator]
            layouts = count << size
            total, inside = weight * outside[0], weight * odds.numerator
        else:
            odds, spare = None, presolved.board.mines - self.total_range()[0]
            budget.require(size * len(self._counts) // 4)
            outside = binomials(size, spare, len(self._counts))
            layouts, inside = weigh_interior(self._counts, outside, size, spare)
            total = layouts
        marginals = tree.backward(root, outside, odds, budget)
        # Interior variables share one entry.
        ones = [0, inside, *marginals.values()]
        kinds = np.zeros(len(presolved.weights), np.int32)
        kinds[self._interior] = 1
        kinds[list(marginals)] = np.arange(2, len(ones))
        literals = 2 * kinds[presolved.literals >> 1] + (presolved.literals & 1)
        return Tally(presolved.board, presolved.covered, literals, layouts, total, ones)

    def totals(self) -> dict[int, int]:
        """How many layouts of the numbers have each number of mines."""
        from flint import fmpz_poly

        least, _ = self.total_range()
        self._budget.require(len(self._interior) ** 2 // 4)
        poly = fmpz_poly(self._counts) * fmpz_poly([1, 1]) ** len(self._interior)
        return {mines: int(count) for mines, count in enumerate(poly.coeffs(), least) if count}

    def total_range(self) -> tuple[int, int]:
        """The fewest and the most mines that the numbers allow."""
        # Counting is what sets the root's `low`.
        span = len(self._counts)
        low = self._presolved.base + self._root.low
        return low, low + span - 1 + len(self._interior)

    def layouts(self, mines: int | None) -> Iterator[Mask]:
        """Every layout with so many mines, once."""
        return map(self._presolved.layout, self.solutions(mines))

    def solutions(self, mines: int | None) -> Iterator[Mask]:
        """The variables' values in each of those layouts."""
        counts, interior = self._counts, self._interior.tolist()
        for own in (self._root.low + k for k, count in enumerate(counts) if count):
            wanted = range(len(interior) + 1) if mines is None else [mines - self._presolved.base - own]
            for rest in (rest for rest in wanted if 0 <= rest <= len(interior)):
                for chosen in tree.assignments(self._root, own):
                    for others in combinations(interior, rest):
                        values = np.zeros(len(self._presolved.weights), bool)
                        values[[*chosen, *others]] = True
                        yield values

    @cached_property
    def _counts(self) -> list[int]:
        return tree.forward(self._root, None, self._budget)

    def _part(self, relations: list[BitRelation], wanted: Collection[int] | None) -> tree.Node:
        """The tree of one connected part, by the first method that fits in memory.

        Wires mark a circuit, which is seldom narrow but has a structure to find.
        """
        presolved, budget, weights = self._presolved, self._budget, self._presolved.weights
        if not all(relation.table for relation in relations):
            raise NoLayout
        variables = sorted({variable for relation in relations for variable in relation.scope})
        sizes = presolved.sizes[variables]
        wired = len(variables) > _FEW_VARIABLES and sizes.mean() > _CELLS_A_WIRED_VARIABLE
        if wired:
            with contextlib.suppress(TooWide):
                return circuit_leaf(Elimination(presolved, relations, variables, budget), wanted, TRIAL)
        equations = [(scope, equation) for _, scope, equation in relations if equation]
        with contextlib.suppress(TooWide):
            if len(equations) == len(relations):
                return Decomposition(equations, budget).tree(weights, _TRIAL_PAIRS if wired else inf)
            cells = dict(zip(variables, presolved.cells(presolved.first_cells[variables]), strict=True))
            return diagram_leaf(relations, cells, weights, budget)
        effort = UTMOST if wired else WITHOUT_DIAGRAMS
        return circuit_leaf(Elimination(presolved, relations, variables, budget), wanted, effort)
