"""The refinement step of CEGAR for parsimony: find a layout that is no row, and rule out its cause."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from minesmith.gadgets.one_click.exact_rules import noticing
from minesmith.gadgets.search.row_encoding import RowEncoding
from minesmith.grids.tiling import Cell
from minesmith.support import sat
from minesmith.support.cardinality import Clauses


def refine(encoding: RowEncoding, layouts: Sequence[Collection[Cell]]) -> bool:
    """Add clauses against the stray layouts of a candidate, given by each row's mines. True if it has any.

    Flags count as covered here, so a candidate that passes is self-evident too.
    """
    clauses = Clauses()
    unknown = {cell: clauses.variable() for cell in encoding.mines if any(cell in mines for mines in layouts)}
    unknown |= {cell: clauses.variable() for cell in encoding.wire_cells if cell not in unknown}
    for cell in encoding.watched:
        if cell not in unknown:
            nearby = [near for near in encoding.grid.neighbours(cell) if near in unknown]
            clauses.exactly([unknown[near] for near in nearby], sum(near in layouts[0] for near in nearby))
    agreements = [{cell: v if cell in mines else -v for cell, v in unknown.items()} for mines in layouts]
    for agree in agreements:
        clauses.add(*(-agree[cell] for cell in encoding.own if cell in unknown))
    with sat.new_solver(clauses.take()) as solver:
        if not sat.solve(solver):
            return False
        for mines, agree in zip(layouts, agreements, strict=True):
            _rule_out(encoding, {cell: cell in mines for cell in _least_change(solver, agree)})
    return True


def _least_change(solver: Any, agree: Mapping[Cell, int]) -> list[Cell]:
    """A minimal set of cells in which some model differs from a row."""
    sat.solve(solver)
    model = set(solver.get_model())
    for literal in agree.values():
        if literal not in model and sat.solve(solver, [literal, *(k for k in agree.values() if k in model)]):
            model = set(solver.get_model())
    return [cell for cell, literal in agree.items() if literal not in model]


def _rule_out(encoding: RowEncoding, before: Mapping[Cell, bool]) -> None:
    """No row may have these values on cells that are not open, unless a number would see them inverted."""
    noticed = noticing(before.keys(), set(filter(before.get, before)), encoding.grid.neighbours)
    escapes = [
        encoding.is_open(cell) for cell in (*before, *(cell for cell in encoding.watched if cell in noticed))
    ]
    for row in range(len(encoding.rows)):
        differs = [encoding.mine(cell, row) * (-1 if mine else 1) for cell, mine in before.items()]
        other = encoding.row_after_swap(row, before)
        if other is None:
            encoding.clauses.add(*escapes, *differs)
            continue
        # The swap is harmless if it gives just the row with those ports.
        for cell in encoding.own:
            here, there = encoding.mine(cell, row), encoding.mine(cell, other) * (-1 if cell in before else 1)
            encoding.clauses.add(*escapes, *differs, -here, there)
            encoding.clauses.add(*escapes, *differs, here, -there)
