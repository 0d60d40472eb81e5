"""The placer's steps, each beside a slow and obvious version."""

from collections import Counter
from itertools import combinations, islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_circuits import GRIDS, circuits

from minesmith.circuits.relation import relation_from
from minesmith.gadgets.check.check import check_gadget
from minesmith.grids.grid_file import grid_named
from minesmith.placement.finish.compaction import compactions
from minesmith.placement.finish.fitting import fit
from minesmith.placement.logic import TiedCircuit, matrix_of
from minesmith.placement.matrix.arrangement import Arrangement, arranged, cut_profile, good_order, sifted
from minesmith.placement.matrix.sketching import ChainedCircuit, sketch_of
from minesmith.placement.place import simplified
from minesmith.placement.relation_gadget import composed_gadget
from minesmith.placement.supply.catalogue import catalogue_lattice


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


@pytest.mark.parametrize("grid", GRIDS)
@settings(max_examples=8)
@given(circuit=circuits())
def test_no_compaction_lets_two_claims_overlap(grid, circuit):
    lattice, matrix = catalogue_lattice(grid_named(grid), False), whole_matrix(circuit)
    arrangement = arranged(matrix, good_order(matrix, 0), [0] * len(matrix.taps))
    sketch, _ = fit(sketch_of(matrix, arrangement, lattice.stock, ChainedCircuit(circuit.inputs)), lattice)
    for pieces, runs in islice(compactions(sketch, lattice), 5):
        claimed = Counter()
        for placed in pieces:
            x, y = (lattice.step * place for place in placed.point)
            east, south, west, north = lattice.claim(placed.piece)
            claimed.update(product(range(x - west, x + east), range(y - north, y + south)))
        assert max(claimed.values()) == 1
        assert all(run.last >= run.first - 1 for run in runs)
