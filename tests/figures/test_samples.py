from itertools import product

from hypothesis import given
from random_circuits import circuits

from minesmith.figures.explorer.samples import tied_inputs


@given(circuits())
def test_tied_inputs_against_brute_force(circuit):
    rows = product((0, 1), repeat=len(circuit.inputs))
    tie = circuit.outputs[0][1]
    found, complete = tied_inputs(circuit, [tie])
    assert complete and sorted(found) == [
        "".join(map(str, row)) for row in rows if circuit.simulate(row)[tie]
    ]
