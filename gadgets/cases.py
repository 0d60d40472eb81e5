"""A proof of a gadget's relation that a reader can check by eye: a few equations, and their solutions.

It takes two steps. Numbers that see just two unknowns tie cells into sets, and each set gets a letter.
The other numbers are then equations in the letters, of which few are needed.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.circuits.relation_text import gate_text
from minesmith.gadgets.check.embedding import Embedding, in_reading_order
from minesmith.gadgets.from_rows import inner_letters
from minesmith.gadgets.gadget import Gadget, Label
from minesmith.grids.tiling import Cell
from minesmith.support.cardinality import exactly
from minesmith.support.cores import minimal_core
from minesmith.support.limits import check_limit
from minesmith.support.sat import new_solver, solve

MAX_CASES = 64


class NumberEquation(NamedTuple):
    """What one number says: its covered neighbours add up to `number - flags`."""

    cell: Cell
    number: int
    flags: int
    terms: tuple[Label, ...]


class _Clue(NamedTuple):
    """A number's equation in DIMACS literals."""

    cell: Cell
    literals: tuple[int, ...]
    total: int


class _TiedClues:
    """The equations of a picture's numbers, with one variable for each set of tied cells."""

    def __init__(self, gadget: Gadget, numbers: Mapping[Cell, int] | None) -> None:
        self.embedding = embedding = Embedding(gadget)
        self.literals = {cell: variable for variable, cell in enumerate(embedding.covered, 1)}
        self.flags = set(gadget.flags)
        for cell, (port, value) in embedding.onward.items():
            if value is None:
                self.flags.add(cell)
            else:
                self.literals[cell] = self.literals[gadget.ports[port].cell] * (1 if value else -1)
        self._cells = [
            c for c in in_reading_order(numbers or embedding.numbers) if not embedding.sees_unknown(c)
        ]
        while sum(self._tie(self._sum_at(cell)) for cell in self._cells):
            pass
        self.sums = [*map(self._sum_at, self._cells)]
        self.variables = sorted(set(map(abs, self.literals.values())))

    def _sum_at(self, cell: Cell) -> _Clue:
        around = self.embedding.grid.neighbours(cell)
        literals = tuple(self.literals[near] for near in around if near in self.literals)
        return _Clue(cell, literals, self.embedding.numbers[cell] - len(self.flags.intersection(around)))

    def _tie(self, equation: _Clue) -> bool:
        """Merge two variables if the equation says just that they are equal, or opposite."""
        times = Counter(equation.literals)
        weights = {v: times[v] - times[-v] for v in sorted(set(map(abs, times))) if times[v] != times[-v]}
        if len(weights) != 2:
            return False
        (kept, weight), (merged, other_weight) = weights.items()
        rest = equation.total - sum(literal < 0 for literal in equation.literals)
        pairs = [(a, b) for a, b in product((0, 1), repeat=2) if a * weight + b * other_weight == rest]
        if len(pairs) != 2:
            return False
        image = kept if pairs[0] == (0, 0) else -kept
        images = {merged: image, -merged: -image}
        self.literals = {cell: images.get(literal, literal) for cell, literal in self.literals.items()}
        return True

    def solutions(self) -> list[set[int]]:
        """The true literals of each solution."""
        clauses = [clause for one in self.sums for clause in exactly(one.literals, one.total)]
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
        by_length = sorted(self.sums, key=lambda one: len(one.literals))
        selected = dict(enumerate(by_length, max(self.variables, default=0) + 1))
        clauses = [[-literal for literal in solution] for solution in solutions]
        for selector, one in selected.items():
            clauses += [[-selector, *clause] for clause in exactly(one.literals, one.total)]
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
    # The rows are all the solutions of these equations.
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
    for cell, literals, total in sums.sufficient(solutions):
        number, terms = sums.embedding.numbers[cell], sorted(labels[literal] for literal in literals)
        equations.append(NumberEquation(cell, number, number - total, tuple(terms)))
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
