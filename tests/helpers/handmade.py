"""Small constructions drawn by hand, so that the verifier is also tested without the placer."""

from dataclasses import replace
from itertools import product

import numpy as np

from minesmith.circuits.circuit import Circuit, Gate
from minesmith.grids.board import Board
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.rule import COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import FreeWire, Manifest, Part, Shape


class Drawing:
    """A picture of flags `*` and covered cells: a letter, or its complement in upper case.

    `rows` gives the letters' values in each layout. Numbers and the total come from the first.
    """

    def __init__(self, picture, rows, grid=SQUARE):
        self.symbols = [line.split() for line in picture.strip().splitlines()]
        self.rows, self.shapes, self.parts = rows, [], []
        symbols = np.array(self.symbols)
        mines = np.array(
            [[self.mine((x, y), rows[0]) for x in range(len(line))] for y, line in enumerate(self.symbols)],
            bool,
        )
        cells = np.where(
            symbols == "*", FLAG, np.where(symbols == ".", neighbour_counts(grid, mines), COVERED)
        )
        self.board = Board(grid, cells, int(mines.sum()))

    def mine(self, cell, row):
        symbol = self.symbols[cell[1]][cell[0]]
        return row[symbol.lower()] ^ symbol.isupper() if symbol.isalpha() else int(symbol == "*")

    def part(self, name, box, ports, signals, **role):
        left, top, right, bottom = box
        body = [
            (x, y)
            for y in range(top, bottom + 1)
            for x in range(left, right + 1)
            if self.symbols[y][x] != "."
        ]
        covered = [cell for cell in body if self.board[cell] == COVERED]
        table = {
            tuple(self.mine(cell, row) for cell in ports): tuple(self.mine(cell, row) for cell in covered)
            for row in self.rows
        }
        body, ports, covered = (
            tuple((x - left, y - top) for x, y in cells) for cells in (body, ports, covered)
        )
        self.parts.append(Part(len(self.shapes), left, top, signals, **role))
        self.shapes.append(Shape(name, body, ports, tuple(table), covered, tuple(table.values())))

    def construction(self, kind, netlist, inputs, outputs, **keys):
        roles = tuple(FreeWire("input", name) for name in netlist.inputs)
        source = None if kind == "assembled" else netlist
        manifest = Manifest(
            kind,
            self.board.grid,
            inputs,
            outputs,
            source,
            netlist,
            roles,
            tuple(self.shapes),
            tuple(self.parts),
        )
        return Construction(self.board, replace(manifest, **keys))


def edited(construction, cell=None, state=None, **keys):
    """With one cell or some keys of the manifest changed."""
    cells = construction.board.cells.copy()
    if cell is not None:
        cells[cell[1], cell[0]] = state
    return Construction(replace(construction.board, cells=cells), replace(construction.manifest, **keys))


def conjunction(kind="count", **keys):
    """An AND gate. The lone cell at the left is ballast."""
    rows = [
        {"a": a, "c": c, "b": a & c, "p": 1 - a + a * c, "q": a | c, "r": 1 - c + a * c}
        for a, c in product((0, 1), repeat=2)
    ]
    drawing = Drawing(
        """
        . . . . . . . . . . . . . . . . .
        . . . . . . . . . * * * . . . . .
        * . . . . . . . * * p * . . . . .
        a . A a . A a . A q . * b B . b B
        * . . . . . . . . r B . . . . . .
        . . . . . . . . * . . * . . . . .
        . . . . . . . . . c . . . . . . .
        . . . . . . . . . C . . . . . . .
        """,
        rows,
    )
    assembled = kind == "assembled"
    netlist = (
        Circuit(("a", "c", "b"), (), ())
        if assembled
        else Circuit(("a", "c"), (Gate("and", 2, 4),), (("f", 6),))
    )
    drawing.part("ballast", (0, 2, 0, 4), [(0, 3)], (2,))
    drawing.part("and", (8, 1, 11, 5), [(6, 3), (9, 6), (12, 3)], (2, 4, 6), gate=None if assembled else 3)
    return drawing.construction(kind, netlist, {"a": (3, 3), "c": (9, 6)}, {"f": (15, 3)}, **keys)


def crossing():
    """Two wires through a crossover, each with ballast."""
    drawing = Drawing(
        """
        . . . . . . * c * . . .
        . . . . . . . . . . . .
        . . . . . . . C . . . .
        . . . . . . . c . . . .
        . . . . . * . . * . . .
        . . . . . * C * . . . .
        * . . . . * . . . . . .
        a . A a . A c a A . a A
        * . . . . * C . . . . .
        . . . . . * . . * . . .
        . . . . . . . c . . . .
        . . . . . . . C . . . .
        """,
        [{"a": a, "c": c} for a, c in product((0, 1), repeat=2)],
    )
    drawing.part("ballast", (0, 6, 0, 8), [(0, 7)], (2,))
    drawing.part("ballast", (6, 0, 8, 0), [(7, 0)], (4,))
    drawing.part("crossover", (5, 4, 8, 9), [(3, 7), (10, 7), (7, 3), (7, 10)], (2, 2, 4, 4))
    netlist = Circuit(("a", "c"), (), (("east", 2), ("south", 5)))
    return drawing.construction(
        "count", netlist, {"a": (0, 7), "c": (7, 0)}, {"east": (10, 7), "south": (7, 11)}
    )


def failures(report):
    return {check.name: check for check in report.checks if not check.ok}
