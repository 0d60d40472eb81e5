"""A proof of a gadget's relation that a reader can check by eye: a few equations, and their solutions.

It takes two steps. Numbers that see just two unknowns tie cells into sets, and each set gets a letter.
The other numbers are then equations in the letters, of which few are needed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from minesmith.circuits.relation import Row, gate_text
from minesmith.gadgets.check.embedding import OpenField
from minesmith.gadgets.from_rows import inner_letters
from minesmith.gadgets.gadget import Gadget, Label
from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell, in_reading_order
from minesmith.support.cores import minimal_core
from minesmith.support.limits import check_limit
from minesmith.support.sat import new_solver, solve

MAX_CASES = 64
_MOST_VARIABLES_OF_A_TIE = 6


class NumberEquation(NamedTuple):
    """What one number says: its covered neighbours add up to `number - flags`."""

    cell: Cell
    number: int
    flags: int
    terms: tuple[Label, ...]


class _Clue(NamedTuple):
    """What a cell says of the covered cells, each of which has a DIMACS literal."""

    cell: Cell
    constraint: Constraint
    literals: tuple[int, ...]

    @property
    def clauses(self) -> list[list[int]]:
        return self.constraint.clauses(self.literals)


class _TiedClues:
    """A picture's constraints, with one variable for each set of tied cells."""

    def __init__(self, gadget: Gadget, numbers: Mapping[Cell, int] | None) -> None:
        field = OpenField(gadget)
        self.numbers = {
            cell: (numbers or field.numbers)[cell] for cell in in_reading_order(numbers or field.numbers)
        }
        self.literals = {cell: variable for variable, cell in enumerate(field.covered, 1)}
        for cell, (port, level) in field.following.items():
            self.literals[cell] = self.literals[gadget.ports[port].cell] * (1 if level else -1)
        constraints = [
            (cell, one.given({at: at in field.given for at in one.cells if at not in self.literals}))
            for cell, one in field.constraints_of(self.numbers)
            if field.unknown.isdisjoint(one.cells)
        ]
        constraints = [(cell, one) for cell, one in constraints if not one.is_trivial]
        while sum(self._tie(self._clue(*item)) for item in constraints):
            pass
        self.clues = [self._clue(*item) for item in constraints]
        self.variables = sorted(set(map(abs, self.literals.values())))

    def _clue(self, cell: Cell, constraint: Constraint) -> _Clue:
        return _Clue(cell, constraint, tuple(self.literals[at] for at in constraint.cells))

    def _tie(self, clue: _Clue) -> bool:
        """Merge two variables if a clue says just that they are equal, or opposite."""
        variables = sorted(set(map(abs, clue.literals)))
        if len(variables) > _MOST_VARIABLES_OF_A_TIE:
            return False
        cells = dict(zip(clue.constraint.cells, clue.literals, strict=True))
        allowed = [
            true
            for true in map(set, product(*((-variable, variable) for variable in variables)))
            if clue.constraint.holds({cell for cell, literal in cells.items() if literal in true})
        ]
        for kept, merged in combinations(variables, 2) if 2 * len(allowed) == 2 ** len(variables) else ():
            if len(equal := {(kept in true) == (merged in true) for true in allowed}) == 1:
                image = kept if equal.pop() else -kept
                images = {merged: image, -merged: -image}
                self.literals = {
                    cell: images.get(literal, literal) for cell, literal in self.literals.items()
                }
                return True
        return False

    def solutions(self) -> list[set[int]]:
        """The true literals of each solution."""
        clauses = [clause for one in self.clues for clause in one.clauses]
        found: list[set[int]] = []
        if [] in clauses:
            return found
        with new_solver([*clauses, *([variable, -variable] for variable in self.variables)]) as solver:
            while solve(solver):
                model = set(solver.get_model())
                found.append({variable if variable in model else -variable for variable in self.variables})
                check_limit(len(found), MAX_CASES, "layouts in a table of cases")
                solver.add_clause([-literal for literal in found[-1]])
        return found

    def sufficient(self, solutions: Sequence[set[int]]) -> list[_Clue]:
        """A minimal set of equations that has no other solutions. Short equations are preferred."""
        by_length = sorted(self.clues, key=lambda one: len(one.literals))
        selected = dict(enumerate(by_length, max(self.variables, default=0) + 1))
        clauses = [[-literal for literal in solution] for solution in solutions]
        for selector, one in selected.items():
            clauses += [[-selector, *clause] for clause in one.clauses]
        if [] in clauses:
            return []
        with new_solver(clauses) as solver:
            core = minimal_core(list(selected), lambda some: None if solve(solver, some) else some)
        assert core is not None
        return sorted((selected[selector] for selector in core), key=lambda one: one.cell[::-1])


@dataclass(frozen=True)
class Cases:
    """A gadget's layouts as a table, with a column for each port and then for each inner letter."""

    # The picture with the table's letters.
    gadget: Gadget
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    # The rows are all the solutions of these equations. There are none under a rule that is not plain.
    equations: tuple[NumberEquation, ...]

    def definitions(self, labels: Mapping[Cell, Label]) -> dict[str, str | None]:
        """Each inner letter of some labels of the picture as a formula of the ports, if it is one."""
        seen: dict[str, set[int]] = {}
        for cell, (letter, primed) in labels.items():
            own = self.gadget.covered[cell]
            seen.setdefault(letter, set()).add(self._bits[own.letter] ^ self._ones * (own.primed != primed))
        inner = sorted(seen.keys() - {"", *self._ports})
        return {letter: None if len(seen[letter]) > 1 else self._formula(*seen[letter]) for letter in inner}

    @property
    def _ones(self) -> int:
        return (1 << len(self.rows)) - 1

    @property
    def _ports(self) -> tuple[str, ...]:
        return self.columns[: len(self.gadget.ports)]

    @cached_property
    def _bits(self) -> dict[str, int]:
        """Each column as a number, with a bit for each row."""
        return {
            name: sum(row[column] << index for index, row in enumerate(self.rows))
            for column, name in enumerate(self.columns)
        }

    def _patterns(self, ports: Sequence[str], column: int) -> dict[Row, int] | None:
        """A column's value for each setting of some ports, or None if they do not decide it."""
        values: dict[Row, int] = {}
        for index in range(len(self.rows)):
            setting = tuple(self._bits[port] >> index & 1 for port in ports)
            if values.setdefault(setting, column >> index & 1) != column >> index & 1:
                return None
        return values

    def _formula(self, column: int) -> str | None:
        """A constant, a port or one gate if that will do, and otherwise a sum of products."""
        inputs: list[str] = []
        for port in self._ports:
            if self._patterns(inputs, self._bits[port]) is None:
                inputs.append(port)
        if (patterns := self._patterns(inputs, column)) is None:
            return None
        simple = {0: "0", self._ones: "1"}
        for port in self._ports:
            simple = {self._bits[port]: port, self._bits[port] ^ self._ones: f"~{port}"} | simple
        if column in simple:
            return simple[column]
        for ports in (inputs, self._ports):
            if gate := gate_text(column, {port: self._bits[port] for port in ports}, self._ones):
                return gate
        terms = (
            " & ".join(port if bit else f"~{port}" for port, bit in zip(inputs, setting, strict=True))
            for setting, value in patterns.items()
            if value
        )
        return " | ".join(f"({term})" for term in terms)


def cases_of(gadget: Gadget, numbers: Mapping[Cell, int] | None = None) -> Cases:
    """A gadget's table of cases and the equations that force it, from its numbers alone.

    Beyond the picture, wires are taken to go on. Numbers that count unknown cells there are not used.
    If some of the gadget's `numbers` are given, no others are.

    >>> from minesmith.gadgets.catalogue import catalogue
    >>> cases = cases_of(catalogue()["and"])
    >>> cases.columns, len(cases.rows), cases.definitions(cases.gadget.covered)["p"]
    (('a', 'b', 'c', 'p', 'q', 'r'), 4, 'a & ~b')
    """
    sums = _TiedClues(gadget, numbers)
    solutions = sums.solutions()
    columns = _columns(gadget, sums.literals)
    labels: dict[int, Label] = {}
    for letter, literal in columns.items():
        labels = {literal: Label(letter), -literal: Label(letter, True)} | labels
    equations = []
    for cell, constraint, literals in sums.sufficient(solutions) if gadget.rule.is_plain else ():
        assert constraint.equation is not None
        number, terms = sums.numbers[cell], sorted(labels[literal] for literal in literals)
        equations.append(NumberEquation(cell, number, number - constraint.equation.total, tuple(terms)))
    return Cases(
        replace(gadget, covered={cell: labels[sums.literals[cell]] for cell in gadget.covered}),
        tuple(columns),
        tuple(sorted(tuple(int(one in solution) for one in columns.values()) for solution in solutions)),
        tuple(equations),
    )


def _columns(gadget: Gadget, literals: Mapping[Cell, int]) -> dict[str, int]:
    """The literal of each port, and of a letter for each other variable: the picture's own, if it is free."""
    ports = {port.name: literals[port.cell] for port in gadget.ports}
    taken = {"", *ports, *(label.letter for label in gadget.covered.values())}
    spare = (letter for letter in inner_letters() if letter not in taken)
    inner: dict[str, int] = {}
    named = set(map(abs, ports.values()))
    for cell in in_reading_order(gadget.covered):
        (letter, primed), literal = gadget.covered[cell], literals[cell]
        if abs(literal) not in named:
            named.add(abs(literal))
            free = letter and letter not in ports and letter not in inner
            inner[letter if free else next(spare)] = -literal if primed else literal
    return ports | dict(sorted(inner.items()))
