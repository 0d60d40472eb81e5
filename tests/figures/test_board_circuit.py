"""The circuit that is drawn beside a board."""

import pytest

from minesmith.figures.board.view import view_of
from minesmith.figures.circuit.board_circuit import board_circuit, input_values
from minesmith.figures.circuit.gate_symbols import choose_symbols
from minesmith.reductions.reduce import reduce
from minesmith.solver.layouts import layouts


@pytest.mark.parametrize(
    ("kind", "source"),
    [("count", "(a | b) & (~a | c) ^ b"), ("pspace", "forall x; exists y: x | y"), ("inference", "a | b")],
)
def test_a_drawn_wire_has_the_value_of_the_boards_wire(kind, source):
    built = reduce(kind, source, effort=0)
    view = view_of(built)
    drawn = board_circuit(view, built.manifest, None)
    ends = {literal for _, literal in drawn.circuit.outputs}.union(*(box.literals for box in drawn.boxes))
    symbols = choose_symbols(drawn.circuit, ends, drawn.carried)
    wires = {symbols.wires[node] for node in symbols.gates}
    assert wires and wires <= set(drawn.carried)
    for layout in layouts(built.board):
        values = input_values(view, built.manifest, layout)
        truth = drawn.circuit.simulate([values[name] for name in drawn.circuit.inputs])
        true = set((view.signals.literals ^ ~layout.ravel()[view.covered]).tolist())
        for wire in wires:
            assert not view.signals.names.symbol(drawn.carried[wire])[2], "the name has no prime"
            assert truth[wire] == (drawn.carried[wire] in true)
        for kind_of_gate, (left, right), gives in symbols.gates.values():
            left, right = truth[left], truth[right]
            assert (
                truth[gives] == {"and": left & right, "or": left | right, "xor": left ^ right}[kind_of_gate]
            )
