"""Counting a position of any size: each connected part by the method that suits it, then all together."""

import contextlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations

import numpy as np

from minesmith.grids.grid import Cell
from minesmith.grids.rule import Mask
from minesmith.solver.budget import Budget, TooWide
from minesmith.solver.count import tree
from minesmith.solver.count.circuit.count import TRIAL, UTMOST, WITHOUT_DIAGRAMS, CircuitLimits, wide_leaf
from minesmith.solver.count.circuit.elimination import Elimination
from minesmith.solver.count.constraints import Equation, Ints, VariableConstraint
from minesmith.solver.count.decomposition import decompose
from minesmith.solver.count.diagram import diagram_leaf, sweep_order
from minesmith.solver.count.presolve import Presolved
from minesmith.solver.count.tally import NO_LAYOUT, Tally, binomials, weigh_interior

_FEW_VARIABLES = 50
_CELLS_A_WIRED_VARIABLE = 1.7
_TRIAL_PAIRS = 5_000_000


@dataclass(frozen=True)
class Counting:
    """A tree over all variables but the `interior` ones, which weigh one mine and are in no constraint."""

    presolved: Presolved
    root: tree.Node
    interior: Ints
    budget: Budget

    def tally(self, density: Fraction | None) -> Tally:
        """Weigh the layouts: alike, or without a counter by the chance of each at this mine density."""
        presolved, root, size = self.presolved, self.root, len(self.interior)
        if presolved.board.mines is None:
            odds = Fraction(1) if density is None else density / (1 - density)
            tree.forward(root, Fraction(1), self.budget)
            layouts = int(root.polys[0][0]) << size
            if odds != 1:
                tree.forward(root, odds, self.budget)
            outside = [odds.numerator + odds.denominator]
            total, inside = int(root.polys[0][0]) * outside[0], int(root.polys[0][0]) * odds.numerator
            marginals = tree.backward(root, outside, odds, self.budget)
        else:
            counts, spare = self._counts, presolved.board.mines - presolved.base - root.low
            self.budget.require(size * len(counts) // 4)
            outside = binomials(size, spare, len(counts))
            layouts, inside = weigh_interior(counts, outside, size, spare)
            if not layouts:
                return NO_LAYOUT
            total, marginals = layouts, tree.backward(root, outside, None, self.budget)
        # Interior variables share one entry, since there may be millions.
        kinds = np.zeros(len(presolved.weights), np.int32)
        kinds[self.interior] = 1
        kinds[list(marginals)] = np.arange(2, len(marginals) + 2)
        literals = 2 * kinds[presolved.literals >> 1] + (presolved.literals & 1)
        return Tally(layouts, total, presolved.covered, literals, [0, inside, *marginals.values()])

    def totals(self) -> dict[int, int]:
        """How many layouts of the numbers have each number of mines."""
        from flint import fmpz_poly

        self.budget.require(len(self.interior) ** 2 // 4)
        poly = fmpz_poly(self._counts) * fmpz_poly([1, 1]) ** len(self.interior)
        low = self.presolved.base + self.root.low
        return {low + k: int(count) for k, count in enumerate(poly.coeffs()) if count}

    def total_range(self) -> tuple[int, int]:
        """The fewest and the most mines that the numbers allow."""
        counts, low = self._counts, self.presolved.base + self.root.low
        return low, low + len(counts) - 1 + len(self.interior)

    def layouts(self, mines: int | None) -> Iterator[Mask]:
        """Every layout with so many mines, once. Time between layouts is the caller's, and not limited."""
        counts = self._counts
        self.budget.deadline = None
        interior = self.interior.tolist()
        for own in (self.root.low + k for k, count in enumerate(counts) if count):
            wanted = range(len(interior) + 1) if mines is None else [mines - self.presolved.base - own]
            for rest in (rest for rest in wanted if 0 <= rest <= len(interior)):
                for chosen in tree.assignments(self.root, own):
                    for others in combinations(interior, rest):
                        values = np.zeros(len(self.presolved.weights), bool)
                        values[[*chosen, *others]] = True
                        yield self.presolved.layout(values)

    @cached_property
    def _counts(self) -> list[int]:
        tree.forward(self.root, None, self.budget)
        return [int(count) for count in self.root.polys[0].coeffs()]


def prepare_counting(presolved: Presolved, cells: Iterable[Cell] | None, budget: Budget) -> Counting | None:
    """The counting tree of a position, or None if its numbers have no layout.

    Probabilities will be right for `cells`, or for all cells if that is None.
    """
    if not presolved.consistent:
        return None
    wanted = None if cells is None else {presolved.literal(cell) >> 1 for cell in cells}
    weights = presolved.weights
    parts = []
    for equations in _components(presolved):
        part = _part(equations, presolved, wanted, budget)
        if part is None:
            return None
        parts.append(part)
    loose = presolved.loose
    single = presolved.weights[loose] == 1
    parts += [
        tree.variable_leaf(variable, int(weights[variable]), (0, 0)) for variable in loose[~single].tolist()
    ]
    return Counting(presolved, tree.product(parts), loose[single], budget)


def _components(presolved: Presolved) -> list[list[VariableConstraint]]:
    """The constraints in connected groups, smallest first."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    constraints = presolved.constraints()
    scopes = [constraint.scope or (0,) for constraint in constraints]
    firsts = np.array([scope[0] for scope in scopes], int)
    ends = np.repeat(firsts, list(map(len, scopes))), np.fromiter(chain.from_iterable(scopes), int)
    graph = coo_array((np.ones(len(ends[0]), bool), ends), shape=(len(presolved.weights),) * 2)
    labels = connected_components(graph, directed=False)[1]
    groups: dict[int, list[VariableConstraint]] = {}
    for label, constraint in zip(labels[firsts].tolist(), constraints, strict=True):
        groups.setdefault(label, []).append(constraint)
    return sorted(groups.values(), key=len)


def _part(
    constraints: list[VariableConstraint],
    presolved: Presolved,
    wanted: Collection[int] | None,
    budget: Budget,
) -> tree.Node | None:
    """The tree of one connected part, by the first method that fits in memory.

    Wires mark a circuit, which is seldom narrow but has a structure to find.
    """
    variables = sorted({variable for constraint in constraints for variable in constraint.scope})
    if not variables:
        return None

    def as_circuit(effort: CircuitLimits) -> tree.Node | None:
        elimination = Elimination(constraints, variables, presolved, budget)
        return wide_leaf(elimination, variables, wanted, effort, budget)

    wired = len(variables) > _FEW_VARIABLES and presolved.sizes[variables].mean() > _CELLS_A_WIRED_VARIABLE
    if wired:
        with contextlib.suppress(TooWide):
            return as_circuit(TRIAL)
    equations = [constraint for constraint in constraints if isinstance(constraint, Equation)]
    with contextlib.suppress(TooWide):
        if len(equations) == len(constraints):
            return decompose(equations, presolved.weights, budget, _TRIAL_PAIRS if wired else float("inf"))
        order = sweep_order(constraints, {variable: presolved.first_cell(variable) for variable in variables})
        return diagram_leaf(constraints, order, presolved.weights, budget)
    return as_circuit(UTMOST if wired else WITHOUT_DIAGRAMS)
