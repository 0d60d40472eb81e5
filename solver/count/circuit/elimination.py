"""Turning constraints back into a circuit, by eliminating variables that their neighbours determine.

The relations that hold a variable are joined, and the variable is projected away. No solution is gained
or lost. Once a crossover's inner cells are gone, its relation shows that opposite ports are tied, and the
crossing vanishes. A gate whose output nothing reads leaves no relation at all, so a circuit with free
outputs unravels down to its inputs. The number of mines is carried along as a linear form.
"""

import heapq
from collections.abc import Collection, Sequence

from minesmith.solver.budget import Budget, NoLayout
from minesmith.solver.count import tables
from minesmith.solver.count.presolve import Presolved
from minesmith.solver.count.tables import BitRelation, Cube, Table, Weight

_INNER_CELLS = 3
_LONG_WIRE = 8
_LARGEST_JOIN = 12
_MOST_RELATIONS = 16


class Elimination:
    """Relations under simplification. Literals are as in `presolve`.

    Each variable is an alias of a literal, or a gate on variables eliminated later or never, or remains.
    The solutions are those of `relations` and `checks`, and have `weights[0] + weights @ x` mines.
    """

    def __init__(
        self, source: Presolved, relations: Sequence[BitRelation], variables: Sequence[int], budget: Budget
    ) -> None:
        """Eliminate what can be, cheapest first, while the number of mines stays linear in the rest."""
        self.variables, self.budget = variables, budget
        self.relations: dict[int, BitRelation] = {}
        self.checks: list[BitRelation] = []
        # A gate is 1 exactly when one of its cubes holds of its scope.
        self.gates: dict[int, tuple[tuple[int, ...], list[Cube]]] = {}
        self.weights: dict[int, Weight] = {0: 0}
        self.weights |= {variable: int(source.weights[variable]) for variable in variables}
        # The remaining variables, and the relations that hold each.
        self.holders: dict[int, set[int]] = {variable: set() for variable in variables}
        self._sizes = {variable: min(int(source.sizes[variable]), _LONG_WIRE) for variable in variables}
        self._aliases: dict[int, int] = {}
        self._ties: list[tuple[int, int]] = []
        self._touched: set[int] = set()
        self._added = 0
        # Variables of a single cell are inside gadgets. It saves time to take each gadget's out in one step.
        for parts in tables.connected(relations, source.sizes == 1):
            scope = {variable for part in parts for variable in part.scope}
            inner = {variable for variable in scope if self._sizes[variable] == 1}
            is_gadget = inner and len(scope) <= _LARGEST_JOIN
            if not (is_gadget and self._define(inner, *self._joined(parts), linear=True)):
                for part in parts:
                    self._insert(*self._joined([part]))
                    self._apply_ties()
            self._apply_ties()
        self._eliminate_all(linear=True)

    def resolve(self, literal: int) -> int:
        """The same literal, in terms of a variable that is no alias."""
        while literal >> 1 in self._aliases:
            literal = self._aliases[literal >> 1] ^ (literal & 1)
        return literal

    def unravel(self) -> None:
        """Make gates of as many variables as possible, and checks of the relations in the way."""
        self._touched.update(self.holders)
        self._eliminate_all(linear=False)
        while self.relations:
            # A relation that determines none of its variables can never be a gate.
            idle = [key for key, relation in self.relations.items() if not relation.determines()]
            self.checks += [self._remove(key) for key in idle or [next(reversed(self.relations))]]
            self._eliminate_all(linear=False)

    def _eliminate_all(self, *, linear: bool) -> None:
        heap: list[tuple[int, int]] = []
        costs: dict[int, int | None] = {}
        while True:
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
                table, scope = self._joined([self.relations[key] for key in sorted(self.holders[variable])])
                if not self._queue_ties(table, scope):
                    self._define({variable}, table, scope, linear)
                self._apply_ties()

    def _cost(self, variable: int) -> int | None:
        """A variable's place in the order of elimination.

        Variables of few cells go first, and those that merely link two gadgets last. So each gadget is
        whole before it meets another, and the circuit's own inputs are what remains.
        """
        held = self.holders.get(variable, ())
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

    def _define(self, inner: Collection[int], table: Table, scope: tuple[int, ...], linear: bool) -> bool:
        """Make gates of the inner variables, if the others determine them in the join of their relations."""
        hidden = tables.hidden(table, tuple([self.weights[one] if one in inner else None for one in scope]))
        if hidden is None or (linear and hidden.factors is None):
            return False
        outer = tuple([variable for variable in scope if variable not in inner])
        if hidden.factors is not None:
            self.weights.update(dict.fromkeys(inner, 0))
            for variable, factor in zip((0, *outer), hidden.factors, strict=True):
                self.weights[variable] += factor
        for position, cubes in hidden.definitions.items():
            self.gates[scope[position]] = scope, cubes
            self._retire(scope[position])
        self._insert(hidden.table, outer)
        return True

    def _joined(self, parts: Sequence[BitRelation]) -> tuple[Table, tuple[int, ...]]:
        """The join, with variables in order of first use so that equal shapes share a cache entry."""
        positions = {0: 0}
        shape = []
        for table, scope, _ in parts:
            literals = [self.resolve(2 * v) if v in self._aliases else 2 * v for v in scope]
            reads = [2 * positions.setdefault(at >> 1, len(positions)) + (at & 1) for at in literals]
            shape.append((table, tuple(reads)))
        if table := tables.joined(tuple(shape), len(positions) - 1):
            return table, tuple(positions)[1:]
        raise NoLayout

    def _insert(self, table: Table, scope: tuple[int, ...]) -> None:
        self._queue_ties(table, scope)
        for block, positions, _ in tables.pieces(table, len(scope)):
            relation = BitRelation(block, tuple([scope[position] for position in positions]))
            nested = self._nested(relation.scope)
            if nested is not None:
                self._insert(*self._joined([self._remove(nested), relation]))
                continue
            self._added += 1
            self.relations[self._added] = relation
            for variable in relation.scope:
                self.holders[variable].add(self._added)
            self._touched.update(relation.scope)
            if not self._added & 0xFF:
                self.budget.tick(f"{len(self.holders):,} variables left")

    def _nested(self, scope: tuple[int, ...]) -> int | None:
        """A relation that is free to join with one on this scope, because one scope holds the other."""
        held = min([self.holders[variable] for variable in scope], key=len)
        if len(held) <= _MOST_RELATIONS:
            members = set(scope)
            for key in sorted(held):
                other = self.relations[key].scope
                if members.issuperset(other) or members.issubset(other):
                    return key
        return None

    def _remove(self, key: int) -> BitRelation:
        relation = self.relations.pop(key)
        for variable in relation.scope:
            self.holders[variable].remove(key)
        self._touched.update(relation.scope)
        return relation

    def _retire(self, variable: int) -> list[BitRelation]:
        """Take a variable out of those that remain, with the relations that hold it."""
        relations = [self._remove(key) for key in sorted(self.holders[variable])]
        del self.holders[variable]
        return relations

    def _queue_ties(self, table: Table, scope: tuple[int, ...]) -> bool:
        ties = tables.ties(table, len(scope))
        for position, literal in ties:
            partner = scope[(literal >> 1) - 1] if literal > 1 else 0
            self._ties.append((2 * scope[position], 2 * partner + (literal & 1)))
        return bool(ties)

    def _apply_ties(self) -> None:
        while self._ties:
            gone, kept = sorted(map(self.resolve, self._ties.pop()), key=self._rank)
            if gone == kept ^ 1:
                raise NoLayout
            if gone == kept:
                continue
            variable, literal = gone >> 1, kept ^ (gone & 1)
            self._aliases[variable] = literal
            weight = self.weights.pop(variable)
            self.weights[0] += weight * (literal & 1)
            if literal > 1:
                self.weights[literal >> 1] += -weight if literal & 1 else weight
                self._touched.add(literal >> 1)
            for part in self._retire(variable):
                self._insert(*self._joined([part]))

    def _rank(self, literal: int) -> tuple[bool, int, int]:
        """A variable's claim to stay when tied to another: the constant first, then by relations."""
        return literal < 2, len(self.holders.get(literal >> 1, ())), -literal
