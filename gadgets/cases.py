"""A proof of a gadget's relation that a reader can check by eye: a few equations, and their solutions.

It takes two steps. Numbers that see just two unknowns tie cells into sets, and each set gets a letter.
The other numbers are then equations in the letters, of which few are needed.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice, product
from typing import NamedTuple

from minesmith.circuits.relation import Row, gate_text
from minesmith.gadgets.check.embedding import OpenField
from minesmith.gadgets.check.solver import Layout
from minesmith.gadgets.from_rows import inner_letters
from minesmith.gadgets.gadget import Gadget, Label
from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell, in_reading_order
from minesmith.support.cores import minimal_core
from minesmith.support.limits import check_limit

MAX_CASES = 64
_MOST_SETS_OF_A_TIE = 6


class NumberEquation(NamedTuple):
    """What one number says: its covered neighbours add up to `number - flags`."""

    cell: Cell
    number: int
    flags: int
    terms: tuple[Label, ...]


class _Tie(NamedTuple):
    """The first cell of a covered cell's set, and whether the two are opposite."""

    first: Cell
    opposite: bool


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
        seen = defaultdict(set)
        ones = (1 << len(self.rows)) - 1
        for cell, (letter, primed) in labels.items():
            own = self.gadget.covered[cell]
            seen[letter].add(self._bits[own.letter] ^ ones * (own.primed != primed))
        inner = sorted(seen.keys() - {"", *self.gadget.port_names})
        formulas: dict[str, str | None] = {}
        for letter in inner:
            column, *others = seen[letter]
            formulas[letter] = None if others else self._formula(column, ones)
        return formulas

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

    def _formula(self, column: int, ones: int) -> str | None:
        """A constant, a port or one gate if that will do, and otherwise a sum of products."""
        inputs: list[str] = []
        for port in self.gadget.port_names:
            if self._patterns(inputs, self._bits[port]) is None:
                inputs.append(port)
        if (patterns := self._patterns(inputs, column)) is None:
            return None
        simple = {0: "0", ones: "1"}
        for port in self.gadget.port_names:
            simple.setdefault(self._bits[port], port)
            simple.setdefault(self._bits[port] ^ ones, f"~{port}")
        if column in simple:
            return simple[column]
        for ports in (inputs, self.gadget.port_names):
            if gate := gate_text(column, {port: self._bits[port] for port in ports}, ones):
                return gate
        terms = (
            " & ".join(port if bit else f"~{port}" for port, bit in zip(inputs, setting, strict=True))
            for setting, value in patterns.items()
            if value
        )
        return " | ".join(f"({term})" for term in terms)


def cases_of(gadget: Gadget) -> Cases:
    """A gadget's table of cases and the equations that force it, from its numbers alone.

    Beyond the picture, wires are taken to go on. Numbers that count unknown cells there are not used.

    >>> from minesmith.gadgets.catalogue import catalogue
    >>> cases = cases_of(catalogue()["and"])
    >>> cases.columns, len(cases.rows), cases.definitions(cases.gadget.covered)["p"]
    (('a', 'b', 'c', 'p', 'q', 'r'), 4, 'a & ~b')
    """
    field = OpenField(gadget)
    clues = [
        (cell, constraint.given(dict.fromkeys(field.given & set(constraint.cells), 1)))
        for cell, constraint in sorted(field.constraints, key=lambda item: item[0][::-1])
        if field.unknown.isdisjoint(constraint.cells)
    ]
    with field.solver_of(one for _, one in clues) as solver:
        layouts = list(islice(solver.patterns(field.covered), MAX_CASES + 1))
    check_limit(len(layouts), MAX_CASES, "layouts in a table of cases")
    ties = _ties(field, [one for _, one in clues])
    columns = _columns(gadget, ties)
    # Where two ports share a set, the first names it.
    names: dict[_Tie, Label] = {}
    for letter, (cell, primed) in reversed(columns.items()):
        first, opposite = ties[cell]
        names[_Tie(first, opposite)] = Label(letter, primed)
        names[_Tie(first, not opposite)] = Label(letter, not primed)
    labels = {cell: names[tie] for cell, tie in ties.items()}
    equations = []
    for cell, one in _sufficient(field, ties, clues, layouts) if gadget.rule.is_plain else ():
        assert one.equation is not None
        number = field.numbers[cell]
        terms = sorted(labels[seen] for seen in one.cells)
        equations.append(NumberEquation(cell, number, number - one.equation.total, tuple(terms)))
    rows = sorted(
        tuple((cell in mines) ^ int(primed) for cell, primed in columns.values()) for mines in layouts
    )
    lettered = replace(gadget, covered={cell: labels[cell] for cell in gadget.covered})
    return Cases(lettered, tuple(columns), tuple(rows), tuple(equations))


def _ties(field: OpenField, constraints: Sequence[Constraint]) -> dict[Cell, _Tie]:
    """The set of each covered cell. Two are one if a constraint says just that they agree, or differ."""
    ties = {cell: _Tie(cell, False) for cell in field.covered}
    for cell, (port, level) in field.following.items():
        ties[cell] = _Tie(field.gadget.ports[port].cell, not level)
    while sum(_merge(ties, constraint) for constraint in constraints):
        pass
    return ties


def _merge(ties: dict[Cell, _Tie], constraint: Constraint) -> bool:
    """Make one set of two that a constraint ties. Returns whether it did."""
    own = {cell: ties[cell] for cell in constraint.cells}
    firsts = in_reading_order({tie.first for tie in own.values()})
    if len(firsts) > _MOST_SETS_OF_A_TIE:
        return False
    allowed = []
    for bits in product((False, True), repeat=len(firsts)):
        values = dict(zip(firsts, bits, strict=True))
        if constraint.holds({cell for cell, tie in own.items() if values[tie.first] != tie.opposite}):
            allowed.append(values)
    if 2 * len(allowed) != 2 ** len(firsts):
        return False
    for kept, merged in combinations(firsts, 2):
        if len({values[kept] != values[merged] for values in allowed}) == 1:
            differ = allowed[0][kept] != allowed[0][merged]
            for cell, (first, opposite) in ties.items():
                if first == merged:
                    ties[cell] = _Tie(kept, opposite != differ)
            return True
    return False


def _columns(gadget: Gadget, ties: Mapping[Cell, _Tie]) -> dict[str, tuple[Cell, bool]]:
    """Each port, and a letter for each other set: the picture's own, if it is free.

    Each comes with a cell, and whether that is its complement.
    """
    ports = {port.name: (port.cell, False) for port in gadget.ports}
    taken = {"", *ports, *(label.letter for label in gadget.covered.values())}
    spare = (letter for letter in inner_letters() if letter not in taken)
    inner = {}
    named = {ties[port.cell].first for port in gadget.ports}
    for cell in in_reading_order(gadget.covered):
        if ties[cell].first not in named:
            named.add(ties[cell].first)
            letter, primed = gadget.covered[cell]
            is_free = letter and letter not in ports and letter not in inner
            inner[letter if is_free else next(spare)] = cell, primed
    return ports | dict(sorted(inner.items()))


def _sufficient(
    field: OpenField, ties: Mapping[Cell, _Tie], clues: list[tuple[Cell, Constraint]], layouts: list[Layout]
) -> list[tuple[Cell, Constraint]]:
    """A minimal set of clues that with the ties has no other layouts. Short equations are preferred."""
    with field.solver_of(()) as solver:
        for cell, (first, opposite) in ties.items():
            solver.tie(cell, first, not opposite)
        other = solver.other_than(layouts, field.covered)
        switches = solver.switched(sorted(clues, key=lambda item: len(item[1].cells)))
        core = minimal_core(list(switches), lambda some: None if solver.holds([other, *some]) else some)
    needed = {switches[switch] for switch in core or ()}
    return [(cell, one) for cell, one in clues if cell in needed]
