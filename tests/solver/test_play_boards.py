"""Best play on generated boards, set beside the theorems."""

import random
from dataclasses import replace
from fractions import Fraction
from functools import partial

import pytest
from theorems import (
    HALF,
    chance_of_one,
    plain_value,
    pp_win,
    pspace_win,
    random_circuit,
    random_formula,
    variants,
)

from minesmith.circuits.readers.expression import parse_expression
from minesmith.circuits.source import read_source
from minesmith.grids.grid_file import GRIDS
from minesmith.grids.rule import COVERED, FLAG
from minesmith.manifests.manifest import Options
from minesmith.placement.supply.catalogue import catalogue_lattice
from minesmith.reductions import reduce as reducing
from minesmith.reductions.assemble import Supply, assemble
from minesmith.reductions.backwards import majority, qbf_truth
from minesmith.reductions.pspace import pspace_design
from minesmith.solver.budget import Budget
from minesmith.solver.play.best import best_move, play
from minesmith.solver.play.branch_and_bound import search
from minesmith.solver.play.game import game_of
from minesmith.support.errors import InputError
from minesmith.tracing import trace
from minesmith.verifier.verify import verify

reduce = partial(reducing.reduce, effort=0)
pytestmark = pytest.mark.parametrize("grid", GRIDS)
E, A = "exists", "forall"
THIRD, QUARTER = Fraction(1, 3), Fraction(1, 4)


@pytest.mark.parametrize("inputs", [0, 1, 4])
def test_pp(grid, inputs):
    circuit = random_circuit(random.Random(f"{grid} {inputs}"), inputs)
    built = reduce("pp", circuit, grid=grid)
    result, ones = play(built.board), chance_of_one(circuit)
    assert (result.win, result.layouts) == (pp_win(circuit), 2**inputs)
    if inputs:
        assert [cell in result.best for cell in built.manifest.bets] == [ones <= HALF, ones >= HALF]
    assert (1 - ones, ones)[majority(built, best_move)] >= HALF


@pytest.mark.parametrize(
    "kinds", [(), (E,), (A, E), (E, THIRD), (QUARTER, E, HALF), (E, Fraction(0), Fraction(1))]
)
def test_pspace(grid, kinds):
    formula = random_formula(random.Random(f"{grid} {kinds}"), kinds)
    for options in variants(kinds):
        assert play(reduce("pspace", formula, grid=grid, **options).board).win == pspace_win(
            formula, **options
        )


def test_fixed_inputs(grid):
    formula = parse_expression("exists y; random 1/3 x; exists z: (y ^ x) & z")
    assert play(reduce("pspace", formula, grid=grid, fix={"z": 1}).board).win == Fraction(5, 12)
    assert play(reduce("pp", formula.circuit, grid=grid, fix={"z": 0}).board).win == 1


def test_the_best_moves_are_those_that_a_search_finds(grid):
    board = reduce("pspace", parse_expression("exists y; random 1/3 x; exists z: y ^ x & z"), grid=grid).board
    game = game_of(board, 1000, Budget())
    _, is_best = search(game.everything, list(game.informative.values()), game.safe, Budget())
    assert list(play(board).best) == game.cells([is_best[one] for one in game.literals])


@pytest.mark.parametrize(
    ("name", "value", "guesses"),
    [
        ("qdimacs/true.qdimacs", 1, 0),
        ("qdimacs/false.qdimacs", 0, 0),
        ("qdimacs/test_sat.qdimacs", 1, 2),
        ("qdimacs/rareqs_paper_example.qdimacs", HALF, 4),
        ("sdimacs/r.sdimacs", Fraction(98, 125), 0),
        ("sdimacs/er.sdimacs", Fraction(7, 10), 1),
    ],
)
def test_public_formulas(grid, shared, name, value, guesses):
    built = reduce("pspace", read_source(shared / "data" / name), grid=grid)
    assert play(built.board).win == Fraction(1 + value, 2 ** (guesses + 1))


def test_a_share_left_out_is_refused_and_wins_too_much(grid):
    """Without b's share of x, the player sees x after guessing a alone, and picks b to suit."""
    formula = parse_expression("exists a; exists b; random x: b ^ x")
    early = pspace_design(parse_expression("exists a; random x; exists b: b ^ x"), Options())
    built = assemble(replace(early, prefix=formula.prefix), Supply(catalogue_lattice(GRIDS[grid], False)))
    assert play(built.board).win == Fraction(1, 4) > pspace_win(formula) == Fraction(3, 16)
    assert not verify(built, max_layouts=1).ok


def without_flag(board, cell):
    """The same layouts, if the numbers nearby prove the cell safe; but it is left for the player to open."""
    cells = board.cells.copy()
    cells[cell[::-1]] = COVERED
    for x, y in board.neighbours(cell):
        cells[y, x] -= cells[y, x] < COVERED
    return replace(board, cells=cells, mines=board.mines - 1)


def test_a_leaking_gate_is_refused_and_wins_too_much(grid):
    built = reduce("pp", parse_expression("a & b ^ c"), grid=grid)
    shapes = built.manifest.shapes
    gates = [part for part in built.manifest.parts if part.gate]
    cells = [(part.x + dx, part.y + dy) for part in gates for dx, dy in shapes[part.shape].body]
    boards = (without_flag(built.board, cell) for cell in cells if built.board[cell] == FLAG)
    leaking = next(board for board in boards if (result := play(board)).layouts == 8 and result.win > HALF)
    assert play(built.board).win == HALF
    report = verify(replace(built, board=leaking), max_layouts=1)
    (failed,) = (check for check in report.checks if not check.ok)
    assert leaking[failed.cell] != built.board[failed.cell]


def random_best_player(seed, calls):
    """It opens any best cell that is not certainly safe, so it often guesses through silent cells."""
    chance = random.Random(seed)

    def player(board):
        game = game_of(board, 1 << 16, Budget())
        best = play(board).best
        moves = [cell for cell in best if game.literal(cell)] or [best_move(board)]
        calls.append(chance.choice(moves))
        return calls[-1]

    return player


@pytest.mark.parametrize("text", ["forall x; exists y: x ^ y", "exists y; forall x: x ^ y"])
def test_any_best_player_decides_a_qbf(grid, text):
    formula, calls = parse_expression(text), []
    built = reduce("pspace", formula, grid=grid, switch=True)
    for player in (best_move, random_best_player(grid + text, calls)):
        assert qbf_truth(built, player) == (plain_value(formula) == 1)
    assert len(calls) > 1


def test_a_player_that_opens_cells_in_reading_order_finds_the_majority(grid):
    built = reduce("pp", parse_expression("a & b"), grid=grid)
    assert majority(built, lambda board: play(board).best[0]) == 0


def test_running_backwards_refuses_what_it_cannot_use(grid):
    built = reduce("pp", parse_expression("a & ~a | b & ~b"), grid=grid)
    with pytest.raises(InputError, match="not a covered cell"):
        majority(built, lambda board: (-1, 0))
    with pytest.raises(InputError, match="--switch"):
        qbf_truth(built, best_move)
    with pytest.raises(InputError, match="pp board"):
        majority(reduce("count", parse_expression("a"), grid=grid), best_move)


@pytest.mark.parametrize("seed", range(3))
def test_the_trace_names_the_variables(grid, seed):
    built = reduce("pspace", parse_expression("exists y; random x; exists z: y & (x ^ z)"), grid=grid)
    words = [step.words for step in trace(built, seed=seed)]
    x = int("x = 1" in " ".join(words))
    assert words[0].startswith("Guess y = 1: ")
    assert f"a share of x is {x}. Now known: x = {x}." in words[1]
    assert words[2].startswith(f"Guess z = {1 - x}: ")
    assert "f = 1" in words[2] and "the last coin = " in words[2]


def test_command(grid, cli):
    assert cli("reduce", "pp", "a | b | c", "--grid", grid, "--effort", 0, "-o", "pp.mine").status == 0
    ran = cli("play", "pp.mine", "--trace", "--json")
    assert ran.json["win"] == "7/8"
    assert ran.json["trace"][0]["words"].startswith("Guess f = 1: ")
    assert ", so a is " in ran.json["trace"][0]["words"]
    assert cli("play", "pp.mine", "--max-layouts", 7).status == 3
