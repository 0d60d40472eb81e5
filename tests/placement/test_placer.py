"""The placer's steps, each beside a slow and obvious version."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_circuits import GRIDS, circuits

from minesmith.circuits.relation import relation_from
from minesmith.gadgets.check.check import check_gadget
from minesmith.placement.logic import TiedCircuit, matrix_of
from minesmith.placement.matrix.arrangement import Arrangement, arranged, cut_profile, good_order, sifted
from minesmith.placement.place import simplified
from minesmith.placement.relation_gadget import composed_gadget


def whole_matrix(circuit):
    logic = next(simplified(TiedCircuit(circuit, list(range(2, 2 * circuit.node_count, 2))), 0))
    return matrix_of(logic, True, True)


def overlaps(matrix, arrangement):
    def tiles(track, met):
        return {(track, place) for place in range(min(met), max(met) + 1)}

    columns, rows = arrangement.columns, arrangement.rows
    nets = [tiles(columns[net], [rows[bar] for bar in bars]) for net, bars in enumerate(matrix.taps)]
    bars = [tiles(rows[i], [columns[net] for net in bar.nets]) for i, bar in enumerate(matrix.bars)]
    return any(one & other for group in (nets, bars) for one, other in combinations(group, 2))


@given(circuits(), st.randoms(use_true_random=True))
def test_arrangements_never_overlap_and_take_the_least_columns(circuit, rng):
    matrix = whole_matrix(circuit)
    for order in (good_order(matrix, 1000), rng.sample(range(len(matrix.bars)), len(matrix.bars))):
        arrangement = arranged(matrix, order, [rng.uniform(-3, 3) for _ in matrix.taps])
        assert not overlaps(matrix, arrangement)
        assert max(arrangement.columns) < max(cut_profile(matrix, order))
    if len(matrix.taps) > 1:
        assert overlaps(matrix, Arrangement([0] * len(matrix.taps), [0] * len(matrix.bars)))


@given(circuits())
def test_sifting_ends_where_no_single_move_shortens_the_nets(circuit):
    matrix = whole_matrix(circuit)
    order = sifted(matrix, list(range(len(matrix.bars))), 10**6)
    length = sum(cut_profile(matrix, order))
    for bar in order:
        rest = [other for other in order if other != bar]
        assert all(sum(cut_profile(matrix, [*rest[:i], bar, *rest[i:]])) >= length for i in range(len(order)))


@pytest.mark.parametrize(
    ("grid", "text"),
    [
        ("square", "d = a & b | a & c | b & c"),
        ("hex", "one(a, b, c, d)"),
        ("tri", "c = a ^ b, d = a & b"),
        *((grid, "a = b = c") for grid in GRIDS),
    ],
)
def test_composed_gadgets_pass_the_checker(grid, text):
    report = check_gadget(composed_gadget(relation_from(text), grid), unfolding=False)
    assert report.ok and report.relation == relation_from(text)
