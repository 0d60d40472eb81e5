from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesmith.atlas.variants import variants_named
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.rules import easy
from minesmith.grids.rules.named import parse_rules, rule_named

BY_HAND = {
    "and": lambda a, b, c: a & b,
    "or": lambda a, b, c: a | b,
    "majority": lambda a, b, c: a & b | a & c | b & c,
    "the sum of three modulo 2": lambda a, b, c: a ^ b ^ c,
}


@settings(max_examples=100)
@given(
    st.frozensets(st.integers(0, 15), min_size=1, max_size=6), st.sampled_from(list(BY_HAND)), st.booleans()
)
def test_closure_is_what_brute_force_finds(patterns, name, close_it):
    def grown(some):
        return some | {BY_HAND[name](*three) for three in product(some, repeat=3)}

    while close_it and grown(patterns) != patterns:
        patterns = grown(patterns)
    is_closed, _ = easy._OPERATIONS[name]
    assert is_closed(np.array([one in patterns for one in range(16)])) == (grown(patterns) == patterns)


def test_just_the_sets_within_0_and_8_are_easy():
    sets = [sorted(one.numbers) for one in variants_named(["numbers"], SQUARE) if easy.why_easy(*one)]
    assert sets == [[], [0], [8], [0, 8]]


@pytest.mark.parametrize(
    "name, is_easy",
    [("parity", True), ("any", True), ("any+quad", True), ("any+apart", False), ("parity+quad", False)],
)
def test_forbidden_patterns_count_too(name, is_easy):
    assert bool(easy.why_easy(rule_named(name))) == is_easy


def test_having_nothing_to_show_counts_too():
    assert not easy.why_easy(parse_rules("format: 1\nname: odd\nclue: 0 if count % 2 else -1"))
