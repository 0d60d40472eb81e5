"""Placing in two dimensions. Boards go to the verifier, and a floor's counts are made again slowly."""

import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import pairwise, product

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_circuits import GRIDS, circuits

from minesmith import InputError, LimitError, area_of, build, parse_expression, reduce, verify
from minesmith.circuits.circuit import all_ones, variable_tables
from minesmith.gadgets.standard import STEPS
from minesmith.grids.grid_file import grid_named
from minesmith.placement import place
from minesmith.placement.logic import TiedCircuit
from minesmith.placement.options import PlacerOptions
from minesmith.placement.plane import search
from minesmith.placement.plane.fabric import INLINE, PORT_SHIFT
from minesmith.placement.plane.floor import Floor
from minesmith.placement.plane.gates import plane_circuit
from minesmith.placement.plane.global_placement import Region, RoughPlacement, spread
from minesmith.placement.plane.regrouping import regrouped
from minesmith.placement.plane.shrinking import cheapest_seam
from minesmith.placement.supply.catalogue import catalogue_lattice

TANGLE = "(a & b ^ c & d) & (a & c ^ b & e) ^ (d & e | a ^ e) & (b ^ c)"


@pytest.fixture
def plane_only(little_work, monkeypatch):
    """Send every circuit to the plane, with little work, and fail if that finds nothing."""
    monkeypatch.setattr(place, "_PLANE_GATES", (0, 0, 0, 0))
    monkeypatch.setattr(place.MatrixSearch, "best", lambda _: None)


@pytest.mark.parametrize("grid", GRIDS)
@settings(max_examples=4)
@given(circuit=circuits(), data=st.data())
def test_boards_with_ties_and_peeks_are_proved(plane_only, grid, circuit, data):
    names = st.sampled_from([*circuit.inputs, *dict(circuit.outputs)])
    ties = data.draw(st.dictionaries(names, st.integers(0, 1), max_size=1))
    peeks = data.draw(st.lists(st.tuples(names, names), max_size=2))
    report = verify(build(circuit, grid=grid, ties=ties, peeks=peeks), against=circuit)
    assert report.ok, report.statement


@pytest.mark.parametrize("kind", ["np", "pp"])
def test_one_click_boards_unfold(plane_only, kind):
    report = verify(reduce(kind, "(a | b | ~c) & (a ^ c)", one_click=True), max_layouts=0)
    assert report.ok and "one-click" in [check.name for check in report.checks]


def test_a_planar_circuit_has_no_crossing(plane_only):
    planar = "(a & b ^ b & c) & (c & d ^ d & e)"
    assert area_of(reduce("count", planar)).crossings == 0
    assert area_of(reduce("count", TANGLE)).crossings > 0


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_a_shrunken_floor_is_what_its_counts_say(grid):
    circuit, grid, rng = parse_expression(TANGLE), grid_named(grid), random.Random(3)
    logic = TiedCircuit(circuit, [circuit.outputs[0][1]])
    gates = plane_circuit(logic, catalogue_lattice(grid, False))
    columns, rows, places = RoughPlacement(gates, Region(Fraction(1), 0), 100, rng).spread_over(49)
    floor = Floor(gates, 2 * columns + 1, 2 * rows + 1, 2 * places + 1, rng.getrandbits(60))
    floor.heat(10)
    assert floor.wire_up(0) and floor.settle(10**6)
    # The first seam steps sideways in one row.
    east, south = floor.places(0), floor.places(1)
    stepped = np.where(south == 4, (east >= 5) & (east <= 8), east == np.where(south < 4, 5, 8))
    seam = cheapest_seam(np.where(stepped, 0, 1 + 99 * (east < 0)))
    assert floor.take_out(0, [seam], 10**6)
    assert floor.take_out(1, [floor.places(1) == row for row in (2, 9)], 10**6)
    assert not floor.take_out(1, [floor.places(1) == row for row in range(1, floor.height)], 10**4)
    assert floor.reserve([(gate, 0) for gate in range(3)], 10**6)
    assert (floor.width, floor.height) == (2 * columns, 2 * rows - 1)
    users, wires = Counter(), networkx.Graph()
    for (x, y), pose in floor.standing():
        for (dx, dy), tracks in pose.claims.items():
            users.update((x + dx, y + dy, track) for track in (0, 1) if tracks >> track & 1)
    for y, x, slot in np.argwhere(floor.sites["states"]).tolist():
        net, bits = (int(floor.sites[field][y, x, slot]) for field in ("nets", "states"))
        sides = [side for side in range(4) if bits >> side & 1]
        wires.add_edges_from(((net, x, y), (net, x + STEPS[side][0], y + STEPS[side][1])) for side in sides)
        tracks = {0, 1} if bits & INLINE else set() if bits >> PORT_SHIFT else {side % 2 for side in sides}
        users.update((x, y, track) for track in tracks)
    inside = floor.sites["users"][..., :2] * (floor.sites["wall"] == 0)[..., None]
    assert users == Counter((x, y, track) for y, x, track in np.argwhere(inside).tolist())
    assert networkx.is_forest(wires) and networkx.number_connected_components(wires) == len(gates.nets)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), st.integers(1, 50)), min_size=1, max_size=20))
def test_spreading_gives_every_point_its_own_slot(points):
    table, width = np.array(points), -(-len(points) // 3)
    places = {tuple(place) for place in spread(table[:, :2], table[:, 2], width, 3).tolist()}
    assert len(places) == len(points) and all(0 <= x < width and 0 <= y < 3 for x, y in places)


@given(st.lists(st.lists(st.integers(0, 9), min_size=3, max_size=3), min_size=1, max_size=4))
def test_no_seam_is_cheaper_than_the_cheapest(rows):
    costs = np.array(rows)
    seams = [
        np.array([[min(ends) <= place <= max(ends) for place in range(3)] for ends in pairwise(way)])
        for way in product(range(3), repeat=len(rows) + 1)
    ]
    found = cheapest_seam(costs)
    assert any((found == seam).all() for seam in seams)
    assert costs[found].sum() == min(costs[seam].sum() for seam in seams)


@given(circuits(), st.randoms(use_true_random=False))
def test_regrouping_keeps_every_signal_that_is_left(circuit, rng):
    unchanged = {literal: literal for literal in range(2 * circuit.node_count)}
    given = TiedCircuit(circuit, [literal for _, literal in circuit.outputs], images=unchanged)
    logic = next(place.simplified(given, 0))
    found = regrouped(logic, lambda points, _: np.array([rng.sample(range(9), 2) for _ in range(points)]))
    tables = variable_tables(len(circuit.inputs)), all_ones(len(circuit.inputs))
    before, after = circuit.simulate(*tables), found.circuit.simulate(*tables)
    assert all(before[literal] == after[image] for literal, image in found.images.items())
    assert [found.images[literal] for literal in given.kept] == found.kept


def test_regrouping_joins_the_inputs_that_lie_together():
    circuit = parse_expression("(a & b) & (c & d)")
    # The result lies in the middle, a and c at one end, and b and d at the other.
    columns = 5, 0, 9, 1, 10
    logic = regrouped(
        TiedCircuit(circuit, [circuit.outputs[0][1]]),
        lambda points, _: np.array([(columns[point], 0) for point in range(points)]),
    )
    assert {(2, 6), (4, 8)} < {gate[1:] for gate in logic.circuit.gates}


def test_each_reserving_pin_keeps_a_site():
    lattice = catalogue_lattice(grid_named("square"), False)
    circuit = parse_expression(TANGLE)
    running = search.plane_search(TiedCircuit(circuit, [circuit.outputs[0][1]]), lattice, PlacerOptions())
    floor = running._first_floor(running._rough, 10**6, False, 0)
    before = np.count_nonzero(floor.sites["states"] & INLINE)
    pins = [(gate, 0) for gate, bar in enumerate(floor.circuit.bars) if bar.nets[0] >= 0]
    assert floor.reserve(pins, 10**7)
    assert np.count_nonzero(floor.sites["states"] & INLINE) >= len(pins) > before


def test_fit_gives_the_shape_and_the_same_board_twice(plane_only, monkeypatch):
    monkeypatch.setattr(search, "_PAIR_WORK", 5_000)
    wide, again, tall = (reduce("count", TANGLE, fit=fit) for fit in ("150x50", (150, 50), "50x150"))
    assert wide.board == again.board and verify(wide).ok
    assert wide.board.height <= 50 < wide.board.width and tall.board.width <= 50 < tall.board.height


def test_a_size_that_cannot_be_met_is_refused_with_the_best_found(cli):
    ran = cli("reduce", "count", "a & b", "--fit", "5x5", "-o", "b.mine")
    assert ran.status == 3 and "fits 5x5: the best is " in ran.err
    with pytest.raises(LimitError, match="fits 60x60"):
        reduce("count", "a & b", first_click="0.999", fit="60x60")
    assert reduce("count", "a & b", first_click="0.9", fit="2000x40").board.height <= 40


@pytest.mark.parametrize("fit", ["255", "0x9", "3x-4", "wide", (0, 4)])
def test_a_size_must_be_two_positive_numbers(fit):
    with pytest.raises(InputError, match="--fit takes"):
        reduce("count", "a", fit=fit)


def test_a_small_circuit_loads_no_compiler():
    code = "import minesmith, sys; minesmith.reduce('count', 'a & b ^ c'); print('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
