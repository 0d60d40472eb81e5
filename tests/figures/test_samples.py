from itertools import product

from hypothesis import given
from positions import brute_layouts, positions
from random_circuits import circuits

from minesmith.figures.explorer.samples import tied_inputs, varied_layouts
from minesmith.grids.board import cells_of
from minesmith.solver.layouts import find_layout


@given(circuits())
def test_tied_inputs_against_brute_force(circuit):
    rows = product((0, 1), repeat=len(circuit.inputs))
    tie = circuit.outputs[0][1]
    found, complete = tied_inputs(circuit, [tie])
    assert complete and sorted(found) == [
        "".join(map(str, row)) for row in rows if circuit.simulate(row)[tie]
    ]


@given(positions(spoil=False))
def test_varied_layouts_give_each_doubtful_cell_both_values(board):
    every = brute_layouts(board)
    found = [frozenset(cells_of(one)) for one in varied_layouts(board, find_layout(board), None)]
    assert set(found) <= set(every) and frozenset.union(*found) == frozenset.union(*every)
