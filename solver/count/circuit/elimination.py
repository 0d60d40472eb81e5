"""Turning constraints back into a circuit, by eliminating variables that their neighbours determine.

The relations that hold a variable are joined, and the variable is projected away. No solution is gained
or lost. Once a crossover's inner cells are gone, its relation shows that opposite ports are tied, and the
crossing vanishes. A gate whose output nothing reads leaves no relation at all, so a circuit with free
outputs unravels down to its inputs. The number of mines is carried along as a linear form.
"""

import heapq
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from minesmith.solver.budget import Budget
from minesmith.solver.count import tables
from minesmith.solver.count.circuit.clusters import clusters
from minesmith.solver.count.constraints import TableConstraint, VariableConstraint
from minesmith.solver.count.presolve import Presolved
from minesmith.solver.count.tables import Cube, Table

_INNER_CELLS = 3
_LONG_WIRE = 8
_LARGEST_JOIN = 12
_MOST_RELATIONS = 16


class Definition(NamedTuple):
    """A variable that is 1 exactly when one of the cubes holds. Their positions refer to `scope`."""

    variable: int
    scope: tuple[int, ...]
    cubes: tuple[Cube, ...]


class Elimination:
    """Constraints under simplification. Literals are as in `presolve`.

    Each variable is an alias of a literal, or a gate on variables eliminated later or never, or remains.
    The solutions are those of `relations` and `checks`, and have `weights[0] + weights @ x` mines.
    """

    def __init__(
        self,
        constraints: Sequence[VariableConstraint],
        variables: Iterable[int],
        source: Presolved,
        budget: Budget,
    ) -> None:
        """Eliminate what can be, cheapest first, while the number of mines stays linear in the rest."""
        self.consistent = True
        self.relations: dict[int, TableConstraint] = {}
        self.checks: list[TableConstraint] = []
        self.gates: list[Definition] = []
        self._sizes = {variable: min(int(source.sizes[variable]), _LONG_WIRE) for variable in variables}
        self.weights: dict[int, int | Fraction] = {0: 0}
        self.weights.update((variable, int(source.weights[variable])) for variable in self._sizes)
        self._budget = budget
        self._aliases: dict[int, int] = {}
        # The remaining variables, and the relations that hold each.
        self._holders: dict[int, set[int]] = {variable: set() for variable in self._sizes}
        self._ties: list[tuple[int, int]] = []
        self._touched: set[int] = set()
        self._added = 0
        single_cells = {variable for variable, size in self._sizes.items() if size == 1}
        for inner, group in clusters(constraints, single_cells):
            parts = [TableConstraint(constraint.table, constraint.scope) for constraint in group]
            if inner and self._eliminate_together(inner, parts):
                continue
            for part in parts:
                self._add([part])
                self._apply_ties()
        self._eliminate_all(linear=True)

    @property
    def remaining(self) -> list[int]:
        return sorted(self._holders)

    @property
    def constrained(self) -> list[int]:
        return sorted(variable for variable, held in self._holders.items() if held)

    def resolve(self, literal: int) -> int:
        """The same literal, in terms of a variable that is no alias."""
        while literal >> 1 in self._aliases:
            literal = self._aliases[literal >> 1] ^ (literal & 1)
        return literal

    def unravel(self) -> None:
        """Make gates of as many variables as possible, and checks of the relations in the way."""
        self._touched.update(self._holders)
        self._eliminate_all(linear=False)
        while self.relations and self.consistent:
            # A relation that determines none of its variables can never be a gate.
            idle = [
                key
                for key, (table, scope) in self.relations.items()
                if not any(tables.determined(table, position) for position in range(len(scope)))
            ]
            self.checks += [self._remove(key) for key in idle or [next(reversed(self.relations))]]
            self._eliminate_all(linear=False)

    def _eliminate_all(self, *, linear: bool) -> None:
        heap: list[tuple[int, int]] = []
        costs: dict[int, int | None] = {}
        while self.consistent:
            for variable in self._touched:
                cost = self._cost(variable)
                if cost is not None and cost != costs.get(variable):
                    heapq.heappush(heap, (cost, variable))
                costs[variable] = cost
            self._touched.clear()
            if not heap:
                return
            cost, variable = heapq.heappop(heap)
            if costs[variable] == cost:
                costs[variable] = None
                self._eliminate(variable, linear)
                self._apply_ties()

    def _cost(self, variable: int) -> int | None:
        """A variable's place in the order of elimination.

        Variables of few cells go first, and those that merely link two gadgets last.

        So each gadget is whole before it meets another, and the circuit's own inputs are what remains.
        """
        held = self._holders.get(variable, ())
        if not 0 < len(held) <= _MOST_RELATIONS:
            return None
        cells = self._sizes[variable]
        if len(held) == 1:
            return cells * (_LARGEST_JOIN + 1)
        scopes = [self.relations[key].scope for key in held]
        size = len(set().union(*scopes))
        if size > _LARGEST_JOIN:
            return None
        links_only = cells > _INNER_CELLS and size == sum(map(len, scopes)) - len(scopes) + 1
        return (cells + _LONG_WIRE * links_only) * (_LARGEST_JOIN + 1) + size

    def _eliminate(self, variable: int, linear: bool) -> None:
        keys = sorted(self._holders[variable])
        table, scope = self._joined([self.relations[key] for key in keys])
        position, weight = scope.index(variable), self.weights[variable]
        if not table:
            self.consistent = False
            return
        ties = tables.pieces(table, len(scope)).ties
        if ties or not tables.determined(table, position):
            self._queue(ties, scope)
            return
        factors = tables.affine(table, len(scope), position) if weight else None
        if factors is not None:
            self.weights[variable] = 0
            self.weights[0] += weight * factors[0]
            for other, factor in zip(scope[1:], factors[1:], strict=True):
                self.weights[other] += weight * factor
        elif weight and linear:
            return
        self.gates.append(Definition(variable, scope, tables.definition(table, len(scope), position)))
        for key in keys:
            self._remove(key)
        del self._holders[variable]
        self._insert(table, scope, position)

    def _eliminate_together(self, inner: set[int], parts: Sequence[TableConstraint]) -> bool:
        """Take a small gadget's inner variables out in one step, if the others determine them."""
        if not self.consistent or len({one for part in parts for one in part.scope}) > _LARGEST_JOIN:
            return False
        table, scope = self._joined(parts)
        hidden = tables.hidden(table, tuple([int(self.weights[v]) if v in inner else None for v in scope]))
        if hidden is None:
            return False
        outer = tuple([variable for variable in scope if variable not in inner])
        for variable, factor in zip(outer, hidden.factors, strict=True):
            self.weights[variable] += factor
        for position, cubes in hidden.definitions:
            self.gates.append(Definition(scope[position], outer, cubes))
            self.weights[scope[position]] = 0
            del self._holders[scope[position]]
        self._insert(hidden.table, outer, 0)
        self._apply_ties()
        self._budget.tick("merging gadgets")
        return True

    def _joined(self, parts: Sequence[TableConstraint]) -> TableConstraint:
        """The join, with variables in order of first use so that equal shapes share a cache entry."""
        positions = {0: 0}
        shape = []
        for table, scope in parts:
            literals = [self.resolve(2 * v) if v in self._aliases else 2 * v for v in scope]
            reads = [2 * positions.setdefault(at >> 1, len(positions)) + (at & 1) for at in literals]
            shape.append((table, tuple(reads)))
        return TableConstraint(tables.joined(tuple(shape)), tuple(positions))

    def _add(self, parts: Sequence[TableConstraint]) -> None:
        table, scope = self._joined(parts)
        if table:
            self._insert(table, scope, 0)
        else:
            self.consistent = False

    def _insert(self, table: Table, scope: tuple[int, ...], without: int) -> None:
        ties, blocks = tables.pieces(table, len(scope), without)
        self._queue(ties, scope)
        for positions, block in blocks:
            relation = TableConstraint(block, tuple([scope[position] for position in positions]))
            nested = self._nested(relation.scope)
            if nested is not None:
                self._add([self._remove(nested), relation])
                continue
            self._added += 1
            self.relations[self._added] = relation
            for variable in relation.scope:
                self._holders[variable].add(self._added)
            self._touched.update(relation.scope)
            if not self._added & 0xFF:
                self._budget.tick(f"{len(self._holders):,} variables left")

    def _nested(self, scope: tuple[int, ...]) -> int | None:
        """A relation that is free to join with one on this scope, because one scope holds the other."""
        held = min([self._holders[variable] for variable in scope], key=len)
        if len(held) <= _MOST_RELATIONS:
            members = set(scope)
            for key in sorted(held):
                other = self.relations[key].scope
                if members.issuperset(other) or members.issubset(other):
                    return key
        return None

    def _remove(self, key: int) -> TableConstraint:
        relation = self.relations.pop(key)
        for variable in relation.scope:
            self._holders[variable].remove(key)
        self._touched.update(relation.scope)
        return relation

    def _queue(self, ties: Iterable[tuple[int, int]], scope: tuple[int, ...]) -> None:
        self._ties += [(2 * scope[position], 2 * scope[at >> 1] + (at & 1)) for position, at in ties]

    def _apply_ties(self) -> None:
        while self._ties and self.consistent:
            gone, kept = sorted(map(self.resolve, self._ties.pop()), key=self._rank)
            variable, literal = gone >> 1, kept ^ (gone & 1)
            if variable == kept >> 1:
                self.consistent = gone == kept
                continue
            self._aliases[variable] = literal
            weight = self.weights.pop(variable)
            self.weights[0] += weight * (literal & 1)
            if literal > 1:
                self.weights[literal >> 1] += -weight if literal & 1 else weight
                self._touched.add(literal >> 1)
            parts = [self._remove(key) for key in sorted(self._holders[variable])]
            del self._holders[variable]
            for part in parts:
                self._add([part])

    def _rank(self, literal: int) -> tuple[bool, int, int]:
        """A variable's claim to stay when tied to another: the constant first, then by relations."""
        return literal < 2, len(self._holders.get(literal >> 1, ())), -literal
