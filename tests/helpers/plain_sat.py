"""Layouts by a plain SAT enumeration that reads only a board's text and shares no code with the kit."""

from itertools import combinations

from pysat.card import CardEnc, EncType
from pysat.formula import IDPool
from pysat.solvers import Cadical195


class PlainBoard:
    def __init__(self, text):
        header, *self.rows = text.split("\n")[:-1]
        size, _, grid = header.partition(" ")
        self.width, self.height, self.mines = map(int, size.split("x"))
        self.grid = grid or "square"
        self.cells = {(x, y): symbol for y, row in enumerate(self.rows) for x, symbol in enumerate(row)}
        self.hidden = [cell for cell, symbol in self.cells.items() if symbol in "HF"]
        self.flags = {cell for cell in self.hidden if self.cells[cell] == "F"}

    def neighbours(self, x, y):
        if self.grid == "square":
            near = [(x + i, y + j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
        elif self.grid in ("orthogonal", "octagon", "knight", "cross", "cairo"):
            near = [(x + i, y + j) for i in range(-2, 3) for j in range(-2, 3) if self._steps_to(x, y, i, j)]
        elif self.grid == "deviation":
            near = [(x + i, y + j) for i in (-1, 0, 1) for j in (-2, -1, 0) if i or j]
        elif self.grid == "hex":
            near = [(x - 1, y), (x + 1, y), *((x + y % 2 - i, y + j) for i in (0, 1) for j in (-1, 1))]
        else:
            base = 1 if (x + y) % 2 == 0 else -1
            near = [(x + i, y) for i in (-2, -1, 1, 2)]
            near += [(x + i, y + base) for i in range(-2, 3)] + [(x + i, y - base) for i in (-1, 0, 1)]
        return [cell for cell in near if cell in self.cells]

    def _steps_to(self, x, y, i, j):
        length = i * i + j * j
        if self.grid == "cairo":
            # A pentagon touches seven of the eight cells round it.
            apart = [(-1, 1), (-1, -1), (1, 1), (1, -1)][x % 2 + 2 * (y % 2)]
            return length in (1, 2) and (i, j) != apart
        lengths = {
            "orthogonal": [1],
            "octagon": [1] if (x + y) % 2 else [1, 2],
            "knight": [5],
            "cross": [1, 4],
        }
        return length in lengths[self.grid]

    def layouts(self, most=300):
        """The layouts of the numbers alone: flags count as covered, and the total is not used."""
        variables, clauses = self._clauses()
        found = []
        with Cadical195(bootstrap_with=clauses) as solver:
            while len(found) < most and solver.solve():
                model = set(solver.get_model())
                found.append({cell for cell, variable in variables.items() if variable in model})
                solver.add_clause([-v if v in model else v for v in variables.values()])
        return found

    def provable(self):
        """The covered cells that the numbers alone make safe, and those that they make mines."""
        variables, clauses = self._clauses()
        possible = set()
        with Cadical195(bootstrap_with=clauses) as solver:
            assert solver.solve()
            for literal in (sign * variable for variable in variables.values() for sign in (1, -1)):
                if literal not in possible and solver.solve([literal]):
                    possible.update(solver.get_model())
        covered = variables.keys() - self.flags
        return [{cell for cell in covered if sign * variables[cell] not in possible} for sign in (1, -1)]

    def open(self, cells, mines):
        for cell in cells:
            self.cells[cell] = f"{len(mines.intersection(self.neighbours(*cell))):x}"
        self.hidden = [cell for cell in self.hidden if cell not in cells]

    def _clauses(self):
        pool, clauses = IDPool(), []
        variables = {cell: pool.id(cell) for cell in self.hidden}
        for cell, symbol in self.cells.items():
            if symbol not in "HF":
                around = [variables[near] for near in self.neighbours(*cell) if near in variables]
                number = int(symbol, 16)
                assert number <= len(around), cell
                clauses += _exactly(around, number, pool)
        return variables, clauses

    def telling_cells(self, layouts):
        """The covered cells that can show two numbers."""
        return {
            cell
            for cell in self.hidden
            if len(
                {len(mines.intersection(self.neighbours(*cell))) for mines in layouts if cell not in mines}
            )
            > 1
        }


def _exactly(literals, number, pool):
    if len(literals) > 6 and 0 < number < len(literals):
        return CardEnc.equals(literals, number, vpool=pool, encoding=EncType.seqcounter).clauses
    too_many = [[-literal for literal in some] for some in combinations(literals, number + 1)]
    return too_many + [list(some) for some in combinations(literals, len(literals) - number + 1)]
