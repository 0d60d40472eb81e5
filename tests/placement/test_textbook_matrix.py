from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from theorems import random_circuit

from minesmith.circuits.readers.expression import parse_expression
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.logic import TiedCircuit
from minesmith.placement.textbook import with_wires, working_entries
from minesmith.tiles.diagrams import stepped


@given(st.randoms(use_true_random=True), st.integers(0, 9))
def test_wires_match_and_the_size_is_within_the_bound(chance, inputs):
    circuit = random_circuit(chance, inputs)
    literals = range(2 * circuit.node_count)
    kept, ties = (chance.choices(literals, k=chance.randint(0, 2)) for _ in range(2))
    peeks = [tuple(chance.choices(literals, k=2)) for _ in range(chance.randint(0, 3))]
    matrix = with_wires(working_entries(TiedCircuit(circuit, [*kept, circuit.outputs[0][1]], ties, peeks)))
    for slot, entry in matrix.items():
        for side, literal in entry.signals.items():
            assert matrix[stepped(slot, side)].signals[side ^ 2] == literal
    placed = {
        entry.role.peek: tuple(entry.signals.values()) for entry in matrix.values() if entry.kind == "peek"
    }
    assert placed == dict(enumerate(peeks))
    assert {entry.role.tie for entry in matrix.values()} - {None} == set(ties) - {1}
    size, n = Rectangle.around(matrix), inputs + len(circuit.gates) + 1 + len(kept + ties + peeks)
    assert size.width <= 5 * n and size.height <= 3 * n


def kinds(expression):
    circuit = parse_expression(expression)
    matrix = with_wires(working_entries(TiedCircuit(circuit, [circuit.outputs[0][1]])))
    return Counter(entry.kind for entry in matrix.values()), Rectangle.around(matrix)


def test_the_circuit_stands_gate_for_gate():
    counts, _ = kinds("(a & b | a & ~b) ^ c")
    assert (counts["and"], counts["adder"], counts["terminal"]) == (3, 1, 4)


def test_a_chain_crosses_nothing_and_uses_its_columns_again():
    counts, size = kinds(" & ".join(f"x{index}" for index in range(40)))
    assert counts["crossover"] == 0 and size.width <= 5
