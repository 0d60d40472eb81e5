"""The equivalence prover beside truth tables."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesmith.circuits.circuit import Circuit, Gate, all_ones, variable_tables
from minesmith.support.errors import LimitError
from minesmith.verifier.equivalence import Prover
from minesmith.verifier.sat_time import SatTime


def random_circuit(generator, inputs, gates):
    made = []
    for node in range(inputs + 1, inputs + 1 + gates):
        left, right = (generator.randrange(2 * node) for _ in range(2))
        made.append(Gate(generator.choice(["and", "and", "xor"]), left, right))
    return Circuit(tuple(f"x{index}" for index in range(inputs)), tuple(made), ())


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_differences_and_implications_match_truth_tables(seed):
    generator = random.Random(seed)
    circuit = random_circuit(generator, 4, 30)
    tables = circuit.simulate(variable_tables(4), all_ones(4))
    prover = Prover(Circuit(circuit.inputs, circuit.gates[: seed % 31], ()), SatTime(10))
    literals = prover.include(circuit, list(prover.inputs.values()))
    for _ in range(20):
        one, other, third = (generator.randrange(len(tables)) for _ in range(3))
        found = prover.difference(literals[one], literals[other])
        assert (found is None) == (tables[one] == tables[other])
        if found is not None:
            values = circuit.simulate(list(found.values()))
            assert values[one] != values[other]
        found = prover.unimplied([literals[one], literals[other]], [literals[third]])
        assert (found is None) == (not tables[one] & tables[other] & ~tables[third])
        if found is not None:
            values = circuit.simulate(list(found.values()))
            assert (values[one], values[other], values[third]) == (1, 1, 0)


@pytest.mark.parametrize("negated", [0, 1])
def test_a_rare_difference_is_found_and_not_merged_away(negated):
    """The two signals differ on one assignment in 2^64, which no sample meets."""
    prover = Prover(Circuit(tuple(f"x{index}" for index in range(64)), (), ()), SatTime(10))
    needle = prover.all_of(wire ^ index % 2 for index, wire in enumerate(prover.inputs.values()))
    assert list(prover.difference(prover.xor(needle, 2) ^ negated, 2 ^ negated).values()) == [1, 0] * 32


def test_a_hard_question_ends_at_the_limit_and_is_not_called_proved():
    holes = 11
    names = tuple(f"{pigeon},{hole}" for pigeon in range(holes + 1) for hole in range(holes))
    prover = Prover(Circuit(names, (), ()), SatTime(0))
    wires = list(prover.inputs.values())
    nests = [wires[start : start + holes] for start in range(0, len(wires), holes)]
    clauses = [
        prover.and_(one, other) ^ 1
        for hole in zip(*nests, strict=True)
        for one in hole
        for other in hole
        if one < other
    ]
    for nest in nests:
        housed = 0
        for wire in nest:
            housed = prover.or_(housed, wire)
        clauses.append(housed)
    with pytest.raises(LimitError, match="--seconds"):
        prover.unimplied(clauses, [0])
