"""The solver on generated boards, against the circuits' own truth tables."""

import random
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from counting_methods import METHODS, WIRED, patched
from hypothesis import given
from hypothesis import strategies as st

from minesmith.circuits.circuit import all_ones, variable_tables
from minesmith.circuits.readers.expression import parse_expression
from minesmith.grids.board import layout_fault
from minesmith.grids.grid_file import GRIDS
from minesmith.reductions import reduce as reducing
from minesmith.solver.budget import Budget
from minesmith.solver.count.circuit.elimination import Elimination
from minesmith.solver.count.presolve import presolve
from minesmith.solver.count.tables import hidden
from minesmith.solver.export import export
from minesmith.solver.layouts import find_layout, layouts
from minesmith.solver.solve import solve

reduce = partial(reducing.reduce, effort=0)
INPUTS = 6


def random_function(seed):
    """An expression in which wires must cross, and its truth table."""
    chance = random.Random(seed)
    terms = [chance.sample(range(INPUTS), 3) for _ in range(5)] + [range(3), range(3, INPUTS)]
    text = " ^ ".join(
        "({} & {} | {})".format(*(f"{chance.choice(['', '~'])}x{i}" for i in term)) for term in terms
    )
    tables = {f"x{i}": table for i, table in enumerate(variable_tables(INPUTS))}
    return parse_expression(text), eval(text, tables) & all_ones(INPUTS)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("kind", ["count", "np"])
def test_every_method_gives_the_circuits_probabilities(grid, kind):
    circuit, table = random_function(len(grid))
    built = reduce(kind, circuit, grid=grid)
    count = 1 << INPUTS if kind == "count" else table.bit_count()
    answers = []
    for method in ("tree", "truth tables", "diagrams"):
        with patched(METHODS[method] + ([] if method == "tree" else WIRED)):
            answers.append(solve(built.board))
    assert answers[0].layouts == count and answers.count(answers[0]) == 3
    cell = built.manifest.outputs["f"]
    assert solve(built.board, cells=[cell]).probabilities[cell] == Fraction(table.bit_count(), count)
    found = list(layouts(built.board))
    assert len({layout.tobytes() for layout in found}) == len(found) == count
    assert not any(layout_fault(built.board, layout) for layout in [*found, find_layout(built.board)])


@pytest.mark.parametrize("grid", GRIDS)
def test_a_balanced_boards_total_costs_nothing_and_still_counts(grid):
    board = reduce("count", random_function(0)[0], grid=grid).board
    presolved = presolve(board)
    elimination = Elimination(presolved, presolved.relations, range(1, len(presolved.weights)), Budget())
    assert not any(elimination.weights[variable] for variable in elimination.holders)
    assert export(board).clauses == export(board, total=False).clauses
    wrong = replace(board, mines=board.mines + 1)
    assert find_layout(wrong) is None and solve(wrong).layouts == 0


@given(
    st.frozensets(st.integers(0, 31), max_size=6),
    st.lists(st.none() | st.integers(-2, 2), min_size=5, max_size=5),
)
def test_hidden_positions_come_back_with_their_weighted_sum(rows, weights):
    outer = [at for at, weight in enumerate(weights) if weight is None]
    visible = {row: [row >> at & 1 for at in outer] for row in rows}
    found = hidden(sum(1 << row for row in rows), tuple(weights))
    assert (found is None) == (len(set(map(tuple, visible.values()))) < len(rows))
    if found is None:
        return
    assert found.table == sum(1 << sum(bit << at for at, bit in enumerate(bits)) for bits in visible.values())
    assert len(found.definitions) == 5 - len(outer) and (found.factors or len(rows) > 2)
    for row, bits in visible.items():
        for at, cubes in found.definitions.items():
            assert row >> at & 1 == any(
                all(bits[outer.index(one)] == value for one, value in cube) for cube in cubes
            )
        total = sum(weight for at, weight in enumerate(weights) if weight and row >> at & 1)
        assert not found.factors or total == np.dot(found.factors, [1, *bits])


_IN_LITTLE_ROOM = """
import resource
from types import SimpleNamespace
import networkx, oxidd
from minesmith.solver.count.circuit.leaf import Diagrams

used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
for megabytes in (500, 50):
    resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20),) * 2)
    try:
        diagrams = Diagrams(SimpleNamespace(inputs=[1, 2, 3], gates={}), 1 << 30)
        print(diagrams.count(diagrams.inputs[1] | diagrams.inputs[2]))
    except MemoryError:
        print("refused")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_decision_diagrams_shrink_or_refuse_rather_than_abort():
    ran = subprocess.run([sys.executable, "-c", _IN_LITTLE_ROOM], capture_output=True, text=True, check=False)
    assert ran.stdout.split() == ["6", "refused"], ran.stderr
