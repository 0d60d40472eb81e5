"""The clauses for any rule's clues, and the swaps that they notice, beside the rule's own tables."""

import random
import time

import pytest
from random_rules import random_rule_text

from minesmith import InputError, parse_rules, rule_named
from minesmith.gadgets.search.clue_clauses import clue_circuits, implying
from minesmith.support import sat
from minesmith.support.cardinality import FALSE, TRUE, Clauses


@pytest.fixture(params=["liar", "multiple", "negation", "wall", "partition", *range(6)])
def rule(request):
    if isinstance(request.param, str):
        return rule_named(request.param)
    try:
        return parse_rules(random_rule_text(request.param).replace("coloured", "count"))
    except InputError:
        pytest.skip("no board obeys it")


def samples(rule, count):
    """A circuit, its table, clauses with a literal for each cell, and a pattern with its assumptions."""
    chance = random.Random(rule.name)
    for _ in range(count):
        kind, clauses = chance.randrange(len(rule.kinds)), Clauses()
        size = len(rule.tables[kind].steps)
        variables = [clauses.variable() for _ in range(size)]
        true = {TRUE, *(chance.choice((one, -one)) for one in variables)}
        literals = [chance.choice((own, own, -own, TRUE, FALSE, variables[0])) for own in variables]
        pattern = sum(1 << index for index, literal in enumerate(literals) if literal in true)
        yield clue_circuits(rule)[kind], rule.tables[kind].shown, clauses, literals, pattern, sorted(true)


def test_the_outcome_is_forced_and_right(rule):
    for circuit, shown, clauses, literals, pattern, true in samples(rule, 15):
        at_least = circuit.outcome(clauses, literals)
        with sat.new_solver(clauses.take()) as solver:
            possible = [
                k
                for k in range(len(circuit.sets))
                if sat.solve(solver, [*true, at_least[k], -at_least[k + 1]])
            ]
        assert [circuit.sets[k] for k in possible] == [shown[pattern]]


def test_a_swap_is_noticed_just_when_the_least_clue_no_longer_fits(rule):
    for number, (circuit, shown, clauses, literals, pattern, true) in enumerate(samples(rule, 30)):
        changed = (
            random.Random(number).randrange(len(shown)) & random.Random(-number).randrange(len(shown)) * 5
        )
        others = [literal for index, literal in enumerate(literals) if not changed >> index & 1]
        noticed = implying(clauses, circuit.noticing(changed, pattern & changed), others)
        with sat.new_solver(clauses.take()) as solver:
            expected = not shown[pattern] or min(shown[pattern]) not in shown[pattern ^ changed]
            assert sat.solve(solver, [*true, noticed]) == expected


def test_the_changes_that_keep_a_clue():
    def changes(name):
        return clue_circuits(rule_named(name))[0].silent_changes(1)

    assert changes("wall") == changes("negation") == {(0, 0), (1, 1)} != changes("partition")


def test_a_refutation_is_checked_and_not_believed():
    clauses, never = [[1, 2], [-1, 2], [1, -2], [-1, -2]], float("inf")
    assert sat.has_checked_refutation(clauses, None, never) and sat.is_refutation(clauses, ["1 0"], never)
    assert not sat.has_checked_refutation(clauses[1:], None, never)
    assert not sat.is_refutation(clauses, [], never) and not sat.is_refutation(clauses[1:], ["1 0"], never)
    with pytest.raises(TimeoutError):
        sat.is_refutation(clauses, ["1 0"], time.time() - 1)
