from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from random import Random

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from positions import ALL_GRIDS
from pysat.card import CardEnc
from pysat.formula import IDPool
from pysat.solvers import Minisat22

from minesmith import reduce, verify
from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.one_click import REACH, UnfoldingContract
from minesmith.gadgets.piece import piece_of
from minesmith.gadgets.standard import EAST, SOUTH, Box, standard_for
from minesmith.grids.board import Board, cells_of
from minesmith.grids.board_file import parse_board
from minesmith.grids.grid_file import GRIDS
from minesmith.grids.rule import COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.manifests.construction import Construction
from minesmith.solver.unfold.unfold import unfold, unfolding_zeros
from minesmith.solver.unfold.zeros import ZeroRegions
from minesmith.support.errors import InputError

# A number that has only covered cells left is opened after the number that it helps.
LATE_HELP = """11x11
0000001F10H
0001111H100
0001FH1110H
0001H11F1H0
000H0011100
110000HH000
F1000111000
H11111F1000
00HF3221000
002F4F20000
00113F20H00"""

# Two clicks reach the first zero together, and neither does alone.
STALL_APART = """9x7
222110111
FF3F311F2
334FF112F
1F2222121
222012F10
2F212F210
F22F21100"""


@st.composite
def positions(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    grid = ALL_GRIDS[random.choice(list(ALL_GRIDS))]
    shape = random.integers(1, 12, 2)
    mines = random.random(shape) < random.choice([0.05, 0.12, 0.25])
    mines[0, 0] = False
    cells = np.where(mines, FLAG, neighbour_counts(grid, mines))
    hidden = random.random(shape) < random.choice([0, 0.1])
    hidden[0, 0] = False
    return Board(grid, np.where(hidden, COVERED, cells), None)


def clues_of(board, known):
    return {
        cell: (
            frozenset(near for near in board.neighbours(cell) if near not in known),
            board[cell] - sum(near in known and board[near] == FLAG for near in board.neighbours(cell)),
        )
        for cell in known
        if board[cell] < COVERED
    }


def by_two_numbers(board, known):
    clues = {(frozenset(), 0), *clues_of(board, known).values()}
    found = set()
    for pair in combinations(clues, 2):
        for (large, more), (small, less) in (pair, pair[::-1]):
            if more - less == len(large - small):
                found |= large ^ small
    return found


def by_all_near_numbers(board, known):
    clues, found = clues_of(board, known), set()
    for cell in set().union(*(cells for cells, _ in clues.values())):
        with Minisat22() as solver:
            for near in board.grid.ball(cell, 4) & clues.keys():
                cells, need = clues[near]
                if cells:
                    literals = [1 + x + y * board.width for x, y in cells]
                    top = max(solver.nof_vars(), board.cells.size)
                    solver.append_formula(CardEnc.equals(literals, need, top_id=top).clauses)
            mine = 1 + cell[0] + cell[1] * board.width
            if not solver.solve([-mine if board[cell] == FLAG else mine]):
                found.add(cell)
    return found


def closure(board, known, rule):
    while found := {cell for cell in rule(board, known) if board[cell] != COVERED}:
        known = known | found
    return known


def every_click(board):
    """For each region of zeros, the order of a whole unfolding from it, and its size."""
    left = board.cells == 0
    while left.any():
        order = unfold(board, cells_of(left)[0]).order
        yield order, int(np.count_nonzero(left & (order == 0)))
        left &= order != 0


@settings(max_examples=50)
@example(parse_board(LATE_HELP))
@given(positions())
def test_simple_rules_reach_what_a_plain_loop_reaches(board):
    reached = unfold(board, (0, 0), exact=False).order >= 0
    assert set(cells_of(reached)) == closure(board, {(0, 0)}, by_two_numbers)


@settings(max_examples=25)
@given(positions(), st.integers(0, 100))
def test_exact_steps_reach_what_a_plain_loop_reaches(board, seed):
    given = (np.random.default_rng(seed).random(board.cells.shape) < 0.2) & (board.cells != COVERED)
    unfolding = unfold(board, given)
    expected = closure(board, set(cells_of(given)), by_all_near_numbers)
    assert set(cells_of(unfolding.order >= 0)) == expected
    assert unfolding.complete == (len(expected) == np.count_nonzero(board.cells != COVERED))


@given(positions())
def test_each_step_follows_from_the_earlier_ones(board):
    order = unfold(board, (0, 0), exact=False).order
    for step in range(1, order.max() + 1):
        now = set(cells_of(order == step))
        found = by_two_numbers(board, set(cells_of((order >= 0) & (order < step))))
        cascaded = {near for cell in now if board[cell] == 0 for near in board.neighbours(cell)}
        assert now & found and now <= found | cascaded


@settings(max_examples=100)
@given(positions())
def test_zero_regions_are_the_components_of_the_zeros(board):
    zeros = cells_of(board.cells == 0)
    graph = nx.Graph({cell: [near for near in board.neighbours(cell) if board[near] == 0] for cell in zeros})
    regions = ZeroRegions(board)
    assert regions.count == nx.number_connected_components(graph)
    assert all(regions.at(*one) == regions.at(*other) for one, other in graph.edges)
    assert regions.painted(np.arange(regions.count)).tolist() == [regions.at(*cell) for cell in zeros]


@settings(max_examples=25)
@example(parse_board(STALL_APART), 0, 0, 0)
@given(positions(), st.integers(0, 4), st.integers(0, 4), st.integers(0, 100))
def test_the_zeros_counted_are_those_whose_click_leads_to_the_start(board, east, south, pick):
    padding = ((0, south), (0, east))
    flags, hidden = (np.pad(board.cells == kind, padding) for kind in (FLAG, COVERED))
    cells = np.where(hidden, COVERED, np.where(flags, FLAG, neighbour_counts(board.grid, flags)))
    board = Board(board.grid, cells, None)
    zeros = cells_of(cells == 0)
    assume(zeros)
    x, y = zeros[pick % len(zeros)]
    assert unfolding_zeros(board, (x, y)) == sum(
        size for order, size in every_click(board) if order[y, x] >= 0
    )


def test_the_first_click_chance_is_exact_and_one_region_off_is_refused():
    """Boards are tried until an enclosed region has unfolded its board, and another has not."""
    untried = {False, True}
    for formula, grid in product(
        ["a & b", "~(a & c | b | c)", "(a | b) & (a ^ b) | c & a"], ["square", "tri"]
    ):
        made = reduce("count", formula, grid=grid, first_click="0.8", effort=0)
        board, chance = made.board, made.manifest.first_click_chance
        shares = []
        for order, zeros in every_click(board):
            unfolds = bool(((order >= 0) | (board.cells == COVERED)).all())
            shares.append((Fraction(zeros, board.cells.size), unfolds, order[0, 0] != 0))
        assert chance == sum(share for share, unfolds, _ in shares if unfolds)
        for share, unfolds, is_enclosed in shares:
            if is_enclosed and unfolds in untried:
                untried.remove(unfolds)
                wrong = replace(
                    made.manifest, first_click_chance=chance - share if unfolds else chance + share
                )
                assert verify(made).ok and not verify(Construction(board, wrong)).ok
        if not untried:
            break
    assert not untried


@settings(max_examples=25)
@given(st.sampled_from(["square", "tri"]), st.sets(st.integers(0, 3)), st.integers(0, 10**6))
def test_the_contract_is_met_where_a_plain_loop_does(grid, sides, seed):
    contract, random = (
        UnfoldingContract(standard_for(GRIDS[grid]), Box(2, 2, 1, 1), sorted(sides)),
        Random(seed),
    )
    cells = random.sample(sorted(contract.goal), random.randrange(len(contract.goal) // 2))
    covered, mines = set(cells[: random.randrange(4)]), set(cells[random.randrange(3) :])
    unknown = set(contract.unknown)

    def follows(cell):
        ids = IDPool()
        with Minisat22([[ids.id(cell) * (-1 if cell in mines else 1)]]) as solver:
            for clue in GRIDS[grid].ball(cell, REACH) & contract.clues - unknown - mines:
                if counted := unknown.intersection(GRIDS[grid].neighbours(clue)):
                    number = CardEnc.equals(list(map(ids.id, counted)), len(counted & mines), vpool=ids)
                    solver.append_formula(number.clauses)
            return not solver.solve()

    while found := set(filter(follows, unknown - covered)):
        unknown -= found
    unsettled, exact = contract.after_simple_rules(mines, covered)
    assert exact.stuck(unsettled) == unknown - covered
    assert contract.is_met(mines, covered) == (unknown & contract.goal <= covered)


def opens_its_far_face(piece):
    """Whether the solver gets from three faces to the fourth, with all covered past the corridor."""
    standard, middle = piece.standard, 30
    layout = {cell: piece.column(cell)[0] for cell in piece.covered}
    flags = set(piece.flags)
    for side, level in zip(piece.sides, piece.rows[0], strict=True):
        wire = standard.stub(side, piece.box, 6).items()
        layout |= {cell: level ^ kind for cell, kind in wire if kind is not None}
        flags |= {cell for cell, kind in wire if kind is None}
    mines = flags.union(filter(layout.get, layout))
    cells, given = np.full((2 * middle, 2 * middle), COVERED), np.zeros((2 * middle, 2 * middle), bool)
    inside = set(standard.cells_in(piece.box))
    for cell in set(standard.cells_in(piece.box.grown(2))) - layout.keys():
        at = cell[1] + middle, cell[0] + middle
        cells[at] = FLAG if cell in flags else len(mines.intersection(standard.grid.neighbours(cell)))
        given[at] = cell not in inside and min(standard.unit(cell)) < 0
    return unfold(Board(standard.grid, cells, None), given).complete


def test_a_corner_opens_its_far_face_with_no_help_from_the_next_gadgets():
    pieces = filter(None, map(piece_of, catalogue("square", variants=True).values()))
    corners = [piece for piece in pieces if {EAST, SOUTH} <= set(piece.sides) and max(piece.box) < 7]
    verdicts = {(piece.unfolds, opens_its_far_face(piece)) for piece in corners}
    assert (True, False) not in verdicts and {(True, True), (False, False)} <= verdicts


def test_a_wire_is_crossed_through_its_gaps():
    board = parse_board("8x5\n00000000\n11111111\nHH1HH1HH\n11111111\n00000000")
    unfolding = unfold(board, (0, 0), exact=False)
    assert unfolding.complete and unfolding.order[4, 0] > unfolding.order[2, 2] > 0


def test_a_wall_is_not_crossed():
    unfolding = unfold(parse_board("5x2\n02F20\n02F20"), (0, 0))
    assert cells_of(unfolding.stuck) == [(3, 0), (4, 0), (3, 1), (4, 1)]


def test_the_first_click_must_be_open():
    with pytest.raises(InputError, match="not an open cell"):
        unfold(parse_board("2x1\n1F"), (1, 0))
