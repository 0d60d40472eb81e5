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
    symbols = choose_symbols(drawn.circuit, [box.literals for box in drawn.boxes], drawn.carried)
    wires = {2 * node + (node in symbols.flipped) for node in symbols.gates}
    assert wires and wires <= set(drawn.carried)
    for layout in layouts(built.board):
        values = input_values(view, built.manifest, layout)
        truth = drawn.circuit.simulate([values[name] for name in drawn.circuit.inputs])
        true = set((view.signals.literals ^ ~layout.ravel()[view.covered]).tolist())
        for wire in wires:
            assert not view.signals.names.symbol(drawn.carried[wire])[1], "the name has no prime"
            assert truth[wire] == (drawn.carried[wire] in true)
        for node, (kind_of_gate, pins, bubble) in symbols.gates.items():
            left, right = (truth[2 * one + (one in symbols.flipped)] ^ negated for one, negated in pins)
            result = {"and": left & right, "or": left | right, "xor": left ^ right}[kind_of_gate]
            assert result ^ bubble == truth[2 * node + (node in symbols.flipped)]
