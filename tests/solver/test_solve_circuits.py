"""The solver on generated boards, against the circuits' own truth tables."""

import random
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from functools import partial

import pytest
from counting_methods import LARGE, METHODS, WIRED, patched, too_wide

from minesmith.circuits.circuit import all_ones, variable_tables
from minesmith.circuits.readers.expression import parse_expression
from minesmith.grids.board import layout_fault
from minesmith.grids.grid_file import GRIDS
from minesmith.reductions import reduce as reducing
from minesmith.solver import hint as hint_module
from minesmith.solver import provable as provable_module
from minesmith.solver import solve as solve_module
from minesmith.solver.budget import Budget
from minesmith.solver.count.circuit.elimination import Elimination
from minesmith.solver.count.presolve import presolve
from minesmith.solver.export import export
from minesmith.solver.layouts import find_layout, layouts
from minesmith.solver.solve import solve

reduce = partial(reducing.reduce, effort=0)
INPUTS = 6


def random_function(seed):
    """An expression in which wires must cross, and its truth table."""
    chance = random.Random(seed)
    terms = [chance.sample(range(INPUTS), 3) for _ in range(2)] + [range(3), range(3, INPUTS)]
    text = " ^ ".join(
        "({} & {} | {})".format(*(f"{chance.choice(['', '~'])}x{i}" for i in term)) for term in terms
    )
    tables = {f"x{i}": table for i, table in enumerate(variable_tables(INPUTS))}
    return parse_expression(text), eval(text, tables) & all_ones(INPUTS)


@pytest.mark.parametrize(("grid", "kind"), [("square", "np"), ("hex", "count"), ("tri", "np")])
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


def test_a_hint_on_a_large_inference_board_needs_no_count(monkeypatch):
    monkeypatch.setattr(hint_module, "MOST_CELLS", 300)
    built = reduce("inference", parse_expression("(a ^ b) & (b ^ c) & (a ^ c)"))
    with patched([(provable_module, "SMALL_BOARD", 0), (solve_module, "Counting", too_wide), *LARGE]):
        move = hint_module.hint(built.board)
    assert move.action == "open" and solve(built.board).probabilities[move.cell] == 0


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
