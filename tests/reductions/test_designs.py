"""The pp and pspace designs as games of wires and peeks, before any cell is placed."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from theorems import HALF, plain_value, pp_win, pspace_win, random_circuit, random_formula, variants

from minesmith.circuits import ssat
from minesmith.circuits.circuit import Circuit, all_ones, variable_tables
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.readers.expression import parse_expression
from minesmith.manifests.manifest import Options
from minesmith.reductions.pp import pp_design
from minesmith.reductions.pspace import pspace_design
from minesmith.solver.budget import Budget
from minesmith.solver.play.dynamic import GuessTable
from minesmith.solver.play.game import Probe
from minesmith.support.errors import InputError, LimitError

KINDS = ["exists", "exists", "exists", "forall", HALF, *map(Fraction, ("1/3", "1/4", "3/5", "0", "1"))]
seeds = st.integers(0, 1 << 30)


def played(design):
    """The win probability, and the best bets."""
    wires = len(design.free_wires)
    layouts = all_ones(wires)
    values = design.logic.simulate(variable_tables(wires), layouts)
    for tie in design.ties:
        layouts &= values[tie]
    moves = [
        Probe(
            values[guard ^ side],
            (values[guard ^ side] & values[shown], values[guard ^ side] & values[shown ^ 1]),
        )
        for guard, shown in design.peeks
        for side in (0, 1)
    ]
    guard = design.peeks[0][0] if design.has_bets else 0
    won, best = GuessTable(layouts, moves, Budget()).solve([values[guard ^ 1], values[guard]])
    return Fraction(won, layouts.bit_count()), best


def some_fixed(chance, circuit):
    return {name: chance.getrandbits(1) for name in circuit.inputs if chance.random() < 0.15}


@settings(max_examples=50)
@given(seeds)
def test_pp_wins_the_majority(seed):
    chance = random.Random(seed)
    circuit = random_circuit(chance, chance.randint(0, 7))
    fix = some_fixed(chance, circuit)
    assert played(pp_design(circuit, Options(fix=fix)))[0] == pp_win(circuit, fix)


@settings(max_examples=150)
@given(seeds)
def test_pspace_wins_what_the_theorem_says(seed):
    chance = random.Random(seed)
    kinds = chance.choices(KINDS, k=chance.randint(0, 4))
    formula = random_formula(chance, kinds)
    fix = some_fixed(chance, formula.circuit)
    options = chance.choice(list(variants(kinds)))
    design = pspace_design(formula, Options(fix=fix, **options))
    assume(len(design.free_wires) <= 14)
    assert played(design)[0] == pspace_win(formula, fix, **options)


@pytest.mark.parametrize(
    "kinds", [k for size in range(4) for k in product(["exists", "forall"], repeat=size)]
)
def test_exactly_one_bet_on_the_switch_is_best(kinds):
    for seed in range(4):
        formula = random_formula(random.Random(seed), kinds)
        true = plain_value(formula) == 1
        assert played(pspace_design(formula, Options(switch=True)))[1] == [not true, true]


def test_a_share_in_the_wrong_hands_beats_the_formula():
    design = pspace_design(parse_expression("exists a; exists b; random x: b ^ x"), Options())
    (a, _), *_ = design.peeks
    leaky = tuple((a if index < 3 else guard, shown) for index, (guard, shown) in enumerate(design.peeks))
    assert played(design)[0] == Fraction(3, 16) < played(replace(design, peeks=leaky))[0]


def test_users_names_cannot_clash_with_the_extra_wires():
    names = ("coin", "choice", "result@0", "w.0@0")
    formula = Formula(tuple(Quantifier("exists", name) for name in names), Circuit(names, (), (("f", 2),)))
    design = pspace_design(formula, Options(switch=True))
    assert list(design.inputs) == list(names)
    assert played(design)[0] == Fraction(1, 32)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("random x; exists y: x ^ y", {"predict": True}, "--predict needs"),
        ("exists y; forall x: x ^ y", {"predict": True}, "--predict needs"),
        ("exists y; random x: x ^ y", {"switch": True}, "'x' is random"),
        ("exists y: y", {"switch": True, "predict": True}, "together"),
        ("exists y: y", {"fix": {"f": 1}}, "is an output"),
        ("exists y: y", {"fix": {"z": 1}}, "no such input"),
        ("exists y: y", {"fix": {"y": 2}}, "0 or 1"),
        ("exists y: y", {"output": "g"}, "no output 'g'"),
    ],
)
def test_pspace_refusals(text, options, words):
    with pytest.raises(InputError, match=words):
        pspace_design(parse_expression(text), Options(**options))


def test_a_fixed_variable_is_gone_before_a_variant_looks_at_the_prefix():
    formula = parse_expression("random x; exists y: x ^ y")
    assert played(pspace_design(formula, Options(fix={"x": 1}, switch=True)))[0] == Fraction(1, 4)


def test_pp_needs_one_output():
    circuit = Circuit(("a", "b"), (), (("p", 2), ("q", 1)))
    with pytest.raises(InputError, match="--output"):
        pp_design(circuit, Options())
    with pytest.raises(InputError, match="pspace"):
        pp_design(circuit, Options(output="p", switch=True))
    assert played(pp_design(circuit, Options(output="q"))) == (1, [False, True])


@given(seeds, st.integers(1, 6))
def test_the_evaluator_agrees_with_plain_recursion(seed, inner):
    chance = random.Random(seed)
    kinds = chance.choices([*KINDS, Fraction(10**15, 10**18 + 3)], k=chance.randint(0, 7))
    formula = random_formula(chance, kinds)
    fix = some_fixed(chance, formula.circuit)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ssat, "_INNER_VARIABLES", inner)
        assert ssat.value(formula, fix=fix) == plain_value(formula, fix)


def test_the_evaluator_counts_only_the_variables_that_f_reads():
    formula = parse_expression("exists y; random 1/3 x; forall z; forall unused: (y ^ x) | z")
    assert ssat.value(formula, max_variables=3) == Fraction(5, 6)
    with pytest.raises(LimitError):
        ssat.value(formula, max_variables=2)
