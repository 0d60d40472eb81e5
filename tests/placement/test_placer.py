"""The placer's steps, each beside a slow and obvious version."""

import random
from itertools import combinations

import pytest
from hypothesis import given
from random_circuits import GRIDS, circuits

from minesmith.circuits.relation import relation_from
from minesmith.gadgets.check.check import check_gadget
from minesmith.placement.auto.place import _simplified
from minesmith.placement.auto.relation_gadget import composed_gadget
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.placement.logic.bars import matrix_of as raw_matrix_of
from minesmith.placement.matrix.annealing import shaken, squeezed
from minesmith.placement.matrix.arrangement import Arrangement, greedy_arrangement
from minesmith.placement.matrix.ordering import _sifted, cut_profile, good_order


def matrix_of(circuit):
    logic, _ = next(_simplified(TiedCircuit(circuit, list(range(2, 2 * circuit.node_count, 2))), 0))
    return raw_matrix_of(logic, True, True)


def overlaps(matrix, arrangement):
    def tiles(track, met):
        return {(track, place) for place in range(min(met), max(met) + 1)}

    columns, rows = arrangement.columns, arrangement.rows
    nets = [
        tiles(columns[net], [rows[bar] for bar in bars]) for net, bars in enumerate(matrix.bars_of_nets())
    ]
    bars = [tiles(rows[i], [columns[pin.net] for pin in bar.pins]) for i, bar in enumerate(matrix.bars)]
    return any(one & other for group in (nets, bars) for one, other in combinations(group, 2))


@given(circuits())
def test_arrangements_never_overlap_or_grow(circuit):
    matrix, rng = matrix_of(circuit), random.Random(1)
    start = greedy_arrangement(matrix, good_order(matrix, 1000), rng)
    smaller = list(squeezed(matrix, start, 600, rng))
    for arrangement in filter(None, [start, *smaller, shaken(matrix, start, rng)]):
        assert not overlaps(matrix, arrangement)
        assert arrangement.tiles <= start.tiles
    if len(matrix.nodes) > 1:
        assert overlaps(matrix, Arrangement([0] * len(matrix.nodes), [0] * len(matrix.bars)))


@given(circuits())
def test_sifting_ends_where_no_single_move_shortens_the_nets(circuit):
    matrix = matrix_of(circuit)
    taps = matrix.bars_of_nets()
    order = _sifted(matrix, taps, list(range(len(matrix.bars))), 10**6)
    length = sum(cut_profile(taps, order))
    for bar in order:
        rest = [other for other in order if other != bar]
        assert all(sum(cut_profile(taps, [*rest[:i], bar, *rest[i:]])) >= length for i in range(len(order)))


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize(
    "text", ["d = a & b | a & c | b & c", "one(a, b, c, d)", "a = b = c", "c = a ^ b, d = a & b"]
)
def test_composed_gadgets_pass_the_checker(grid, text):
    report = check_gadget(composed_gadget(relation_from(text), grid), unfolding=False)
    assert report.ok and report.relation == relation_from(text)
