from itertools import combinations, product
from random import Random

import pytest

from minesmith import parse_expression
from minesmith.circuits import witnesses
from minesmith.circuits.circuit import all_ones, variable_tables
from minesmith.manifests.manifest import Options
from minesmith.reductions.inference import masked_circuit


@pytest.mark.parametrize("seed", range(3))
def test_every_pair_of_signals_is_decided_rightly(seed, monkeypatch):
    monkeypatch.setattr(witnesses, "_WIDTH", 2)
    chance = Random(seed)
    clauses = (
        "|".join(chance.choice(["", "~"]) + name for name in chance.sample("abcd", 3)) for _ in range(5)
    )
    source = parse_expression("&".join(f"({clause})" for clause in clauses) + "& (a ^ b)")
    circuit, wires = masked_circuit(source, source.outputs[0][1], Options())
    target, size = dict(circuit.outputs)["o"], len(circuit.inputs)
    masks = [node for node, wire in enumerate(wires, 1) if wire.role == "mask"]
    nodes = combinations(range(1, target >> 1), 2)
    pairs = [(2 * one + a, 2 * other + b) for one, other in nodes for a, b in product((0, 1), repeat=2)]
    findings = witnesses.find_witnesses(circuit, target, masks, map(frozenset, pairs))
    tables = circuit.simulate(variable_tables(size), all_ones(size))
    simulated = [circuit.simulate(*patterns) for patterns in findings.patterns]
    assert tables[target] and not findings.undecided
    for one, other in pairs:
        occurs = tables[one] & tables[other]
        assert (frozenset((one, other)) in findings.impossible) == (not occurs)
        if occurs and not any(values[one] & values[other] for values in simulated):
            assert occurs & tables[target] == tables[target]


@pytest.mark.parametrize("rest", ["", "& ~x0"])
def test_what_needs_the_formula_solved_is_left_undecided(rest):
    source = parse_expression("x0 &" + "&".join(f"(x{i} | y{i})" for i in range(30)) + rest)
    circuit, wires = masked_circuit(source, source.outputs[0][1], Options())
    target = dict(circuit.outputs)["o"]
    masks = [node for node, wire in enumerate(wires, 1) if wire.role == "mask"]
    crossing = frozenset([target, 2 * circuit.inputs.index("y1") + 3])
    findings = witnesses.find_witnesses(circuit, target, masks, [frozenset([target]), crossing])
    assert (findings.impossible, findings.undecided) == (set(), {crossing})
