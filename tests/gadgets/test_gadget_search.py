"""The search and its parts, each beside brute force."""

from dataclasses import replace
from itertools import product

import pytest
from gadget_samples import all_layouts
from hypothesis import given, settings
from hypothesis import strategies as st

from minesmith.circuits.relation import relation_from
from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.one_click import ExactRules, UnfoldingContract
from minesmith.gadgets.piece import piece_of
from minesmith.gadgets.search.crossing import standard_crossing
from minesmith.gadgets.search.proposing import Effort
from minesmith.gadgets.search.request import BoxSearch, Request
from minesmith.gadgets.search.sites import Candidate, Setting
from minesmith.gadgets.search.unfolding import ExactUnfolding
from minesmith.gadgets.standard import (
    EAST,
    NORTH,
    SOUTH,
    WEST,
    Box,
    axis_phase,
    side_of,
    standard_for,
    wires_from,
)
from minesmith.gadgets.weights import row_balances, whole_fit
from minesmith.grids.grid_file import GRIDS, HEX, SQUARE
from minesmith.grids.rule import plain_rule
from minesmith.support import sat
from minesmith.support.cardinality import FALSE, TRUE, Clauses

each_grid = pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
literals = st.lists(st.sampled_from([TRUE, FALSE, 2, 3, 4, 5, -2, -3]), max_size=6)


def plain(grid):
    return standard_crossing(Setting(plain_rule(grid)))


def search(request, seed=0):
    """The gadget for a request, or None if the search shows that there is none."""
    solution, exhausted, *_ = BoxSearch(request, Effort(None, seed)).run(float("inf"))
    assert exhausted == (solution is None)
    return solution and request.gadget(solution, "found")


def agrees(build, expected):
    """Whether the clauses allow exactly the values of variables 2 to 5 that `expected` does."""
    clauses = Clauses()
    variables = [clauses.variable() for _ in range(4)]
    build(clauses)
    with sat.new_solver(clauses.take()) as solver:
        for values in product(*((v, -v) for v in variables)):
            true = {TRUE, *values}
            if sat.solve(solver, values) != expected(
                lambda some, true=true: sum(one in true for one in some)
            ):
                return False
    return True


@given(literals, literals, st.integers(0, 7), st.none() | st.integers(0, 3), st.sampled_from([1, -1]))
def test_clauses_count(left, right, number, cap, sign):
    assert agrees(lambda c: c.exactly(left, number), lambda count: count(left) == number)
    assert agrees(
        lambda c: c.add(sign * c.all_of(left)), lambda count: (count(left) == len(left)) == (sign > 0)
    )
    assert agrees(lambda c: c.add(sign * c.parity(left)), lambda count: count(left) % 2 == (sign > 0))
    assert agrees(
        lambda c: c.equal_counts(left, right, [5], cap),
        lambda count: count([5]) == 1 or count(left) == count(right) <= (9 if cap is None else cap),
    )
    at_least = min(number, len(left))
    assert agrees(
        lambda c: c.add(sign * c.counter(left)[at_least]),
        lambda count: (count(left) >= at_least) == (sign > 0),
    )


@settings(max_examples=60)
@given(st.dictionaries(st.tuples(*[st.integers(0, 1)] * 3), st.integers(0, 2), min_size=1))
def test_weights_agree_with_the_checker(counts):
    rows, totals = list(counts), list(counts.values())
    fit = whole_fit(counts)[0]

    def balanced(weights):
        sums = [
            (sum(f * totals[row] for row, f in terms.items()), value)
            for terms, value in row_balances(rows, weights)
        ]
        return all(total % 2 == 0 if value is None else total == value for total, value in sums)

    assert balanced(None) == (fit is not None)
    assert balanced((0, 0, 0)) == (len(set(totals)) == 1)
    assert fit is None or balanced(fit[1:])


@each_grid
def test_neighbours_lie_within_one_unit(grid):
    standard = standard_for(grid)
    for cell in standard.cells_in(Box(2, 2, 2, 2)):
        for near in grid.neighbours(cell):
            assert all(abs(a - b) <= 1 for a, b in zip(standard.unit(cell), standard.unit(near), strict=True))
    box = Box(3, 1, 2, 4)
    assert set(standard.cells_in(box)) == {
        c for c in product(range(-30, 30), repeat=2) if box.holds(standard.unit(c))
    }


@each_grid
def test_the_lattices_symmetries_keep_neighbours_and_wires(grid):
    standard = standard_for(grid)
    assert len(standard.symmetries) == (8 if grid.turns == 4 else 4 if grid.degree == 6 else 2)
    for orientation, images in standard.symmetries.items():
        for cell in grid.ball((0, 0), 1):
            turned = {standard.turning(orientation)(near) for near in grid.neighbours(cell)}
            assert turned == set(grid.neighbours(standard.turning(orientation)(cell)))
        box = Box(1, 2, 3, 4)
        turned = Box(*(box[images.index(side)] for side in range(4)))
        assert {standard.turning(orientation)(c) for c in standard.cells_in(box)} == set(
            standard.cells_in(turned)
        )
        for side, image in enumerate(images):
            assert {standard.turning(orientation)(c) for c in standard.wire(side, 7)} == set(
                standard.wire(image, 7)
            )


@each_grid
@pytest.mark.parametrize("side", [EAST, SOUTH, WEST, NORTH])
def test_the_plain_wire_has_constant_numbers_and_is_known_from_any_cell(grid, side):
    wire = standard_for(grid).wire(side, 12)
    line = [cell for cell, kind in wire.items() if kind is not None]
    for cell in grid.ball(line[4], 1) - set(wire):
        kinds = [wire.get(near) for near in grid.neighbours(cell)]
        assert kinds.count(0) == kinds.count(1)
    for cell in line[2:4]:
        (found,) = (
            one
            for one in wires_from(grid, cell)
            if side_of(grid, one) == side and axis_phase(grid, (0, 0), one) is not None
        )
        assert axis_phase(grid, (0, 0), found) == wire[cell] and set(found.cells) <= set(wire)


def fewest_cells(request):
    """Try every picture in the box, for a relation of two rows. None if no picture passes the checker."""
    standard = request.crossing.standard
    grid = standard.grid
    inside, watched = standard.cells_in(request.box), standard.cells_in(request.box.grown(1))
    wires = {
        cell: (1, 1)
        if level is None
        else tuple(row[port] ^ 1 ^ level ^ request.phases[port] for row in request.relation.rows)
        for port in range(len(request.sides))
        for cell, level in request.wire(port, 6).items()
    }
    free = [cell for cell in inside if cell not in wires]
    last_seen = {
        cell: max((free.index(n) for n in grid.neighbours(cell) if n in free), default=0) for cell in watched
    }
    pictures = [wires]
    for index, cell in enumerate(free):
        # A cell that is safe in both rows must count as many mines in each.
        due = [at for at in watched if max(last_seen[at], free.index(at) if at in free else 0) == index]
        grown = (picture | {cell: values} for picture in pictures for values in product((0, 1), repeat=2))
        pictures = [
            p
            for p in grown
            if all(
                any(p.get(at, ())) or not sum(p[n][0] - p[n][1] for n in grid.neighbours(at) if n in p)
                for at in due
            )
        ]
    for picture in sorted(pictures, key=lambda p: sum(any(p[cell]) for cell in inside)):
        layouts = [frozenset(cell for cell, values in picture.items() if values[row]) for row in (0, 1)]
        if check_gadget(request.gadget(Candidate(layouts, phases=request.phases), "tried"), unfolding=False):
            return sum(any(picture[cell]) for cell in inside)
    return None


@pytest.mark.parametrize("grid", [SQUARE, HEX], ids=["square", "hex"])
@pytest.mark.parametrize("box", [Box(1, 1, 1, 1), Box(2, 1, 1, 1)], ids=["3x3", "4x3"])
@pytest.mark.parametrize(
    ("relation", "sides"),
    [
        ("a | ~a", (EAST,)),
        ("a = b", (WEST, EAST)),
        ("a != b", (WEST, EAST)),
        ("a = b", (EAST, SOUTH)),
        ("a != b", (EAST, SOUTH)),
    ],
)
def test_the_search_is_sound_and_complete(grid, box, relation, sides):
    request = Request(plain(grid), relation_from(relation), sides, box, phases=(0,) * len(sides))
    fewest = fewest_cells(request)
    found = search(replace(request, cells=fewest))
    assert (found is None) == (fewest is None)
    if fewest is not None:
        assert check_gadget(found, unfolding=False) and len(all_layouts(found)) == 2
        assert search(replace(request, cells=fewest - 1)) is None


@each_grid
@pytest.mark.parametrize("weight", [-1, 0, 1])
def test_the_search_gives_the_weights_and_phases_asked_for(grid, weight):
    request = Request(
        plain(grid), relation_from("a | ~a"), (WEST,), Box(2, 2, 2, 2), phases=(1,), weights=(weight,)
    )
    gadget = search(request)
    assert check_gadget(gadget, unfolding=False).mine_formula[1] == weight
    assert standard_for(grid).wire(WEST, 20)[gadget.ports[0].cell] == 1


@pytest.mark.parametrize("first", [0, None])
def test_the_search_keeps_a_symmetry_and_may_choose_the_phase_of_a_port_on_its_axis(first):
    request = Request(
        plain(SQUARE), relation_from("a = b = c"), (NORTH, WEST, EAST), Box(2, 2, 2, 2), phases=(first, 0, 1)
    )
    gadget = search(replace(request, symmetry="mirror"))
    assert check_gadget(gadget, unfolding=False) and gadget.flags == {(-x, y) for x, y in gadget.flags}


@pytest.mark.parametrize("grid", ["square", "tri"])
def test_what_meets_the_contract_unfolds_for_the_solver_too(grid):
    pieces = [(gadget, piece_of(gadget)) for gadget in catalogue(grid).values()]
    verdicts = {(piece.unfolds, check_gadget(gadget)["unfolding"].ok) for gadget, piece in pieces if piece}
    assert (True, False) not in verdicts and {(True, True), (False, False)} <= verdicts


@pytest.mark.parametrize("name", ["junction", "splitter", "curve", "inverter"])
def test_no_clause_against_a_stuck_candidate_loses_a_gadget_that_unfolds(name):
    """The clauses are learnt from other candidates, and then the search is held to a known answer."""
    gadget = catalogue("square")[name]
    request = Request(plain(SQUARE), gadget.relation, piece_of(gadget).sides, Box(2, 2, 2, 2), unfolds=True)
    answer = piece_of(search(replace(request, deep=True), seed=1))
    encoding = request.proposer(Effort(None), 0).encoding
    contract = UnfoldingContract(request.crossing.standard, request.box, request.sides)
    unfolding, rows, refused = ExactUnfolding(encoding, contract, 0), range(len(encoding.rows)), 0
    with sat.new_solver(encoding.clauses.take()) as solver:
        while refused < 20 and solver.solve():
            model = set(solver.get_model())
            mines = encoding.mines.items()
            if not unfolding.refine(encoding.solution(model)):
                solver.add_clause([-one if one in model else one for _, lits in mines for one in lits])
            refused += 1
            solver.append_formula(encoding.clauses.take())
        values = {cell: answer.column(cell) for cell in answer.covered} | dict.fromkeys(
            answer.flags, [1] * len(rows)
        )
        assert solver.solve(
            [
                encoding.mine(cell, row) * (1 if cell in values and values[cell][row] else -1)
                for cell in contract.standard.cells_in(answer.box)
                for row in rows
            ]
        )


@settings(max_examples=25)
@given(st.sampled_from(list(GRIDS.values())), st.randoms(use_true_random=True))
def test_what_the_simple_rules_settle_the_exact_rules_settle_too(grid, rng):
    contract = UnfoldingContract(standard_for(grid), Box(1, 1, 1, 1), ())
    flags = {cell for cell in sorted(contract.goal) if rng.random() < 0.4}
    covered = set(rng.sample(sorted(contract.goal), 2))
    unsettled = contract.unknown - covered
    exact = ExactRules(contract.seen(covered, flags), flags, covered, contract.near)
    assert exact.stuck(unsettled) <= contract.simple_rules(flags, covered).stuck(unsettled)


def test_deep_steps_admit_a_gadget_that_the_simple_rules_do_not():
    relation, sides = relation_from("a | b, b = c"), (WEST, NORTH, SOUTH)
    request = Request(plain(SQUARE), relation, sides, Box(2, 2, 2, 2), weights=(1, None, None), unfolds=True)
    assert search(request) is None
    gadget = search(replace(request, deep=True))
    assert piece_of(gadget).unfolds and check_gadget(gadget, unfolding=True)
    assert gadget.notes["found"].endswith("--unfolds --deep")


def test_a_search_for_unfolding_meets_the_contract():
    request = Request(plain(SQUARE), relation_from("a = b"), (EAST, SOUTH), Box(2, 2, 2, 2), unfolds=True)
    gadget = search(request)
    assert piece_of(gadget).unfolds and check_gadget(gadget, unfolding=True)


def test_searches_that_ask_different_things_have_different_digests():
    request = Request(plain(SQUARE), relation_from("a = b"), (EAST, SOUTH), Box(2, 2, 2, 2))
    setting = request.crossing.setting
    settings = [replace(setting, numbers=frozenset({1})), replace(setting, properties=frozenset())]
    changes = [{}, {"relation": relation_from("a != b")}, {"crossing": plain(HEX)}, {"cells": 9}]
    changes += [{"crossing": standard_crossing(one)} for one in settings]
    searches = [BoxSearch(replace(request, **change), Effort(1)) for change in changes]
    assert len({search.digest() for search in searches}) == len(searches)
    assert not any(" at 0x" in repr(search) for search in searches)
