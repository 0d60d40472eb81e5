"""Every question of the solver under other rules, beside brute force."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from counting_methods import METHODS, patched
from hypothesis import assume, given, settings
from positions import brute_probabilities
from ruled_positions import as_mask, brute_layouts, ruled_positions

from minesmith import (
    InputError,
    LimitError,
    best_move,
    explain,
    export,
    find_clash,
    hint,
    play,
    provable,
    rate_player,
    reduce,
    solvable,
    solve,
    trace,
    unfold,
)
from minesmith.grids.board import Board, cells_of, layout_fault
from minesmith.grids.board_file import parse_board, read_board
from minesmith.grids.layout_file import read_layout
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.grids.rules.named import parse_rules, rule_named
from minesmith.solver.budget import Budget
from minesmith.solver.count import diagram
from minesmith.solver.count.circuit.leaf import models
from minesmith.solver.count.presolve import presolve
from minesmith.solver.games.generate import generate
from minesmith.solver.games.moves import flag_cell, open_cell, shown_clues
from minesmith.solver.games.strengths import LOGICS, CountPlayer, TablePlayer
from minesmith.solver.games.study import study
from minesmith.solver.layouts import find_layout, layouts


def odds_of(board):
    return brute_probabilities(board, dict.fromkeys(brute_layouts(board), 1))


@pytest.mark.parametrize("method", [*list(METHODS)[1:], "long numbers"])
@settings(max_examples=20)
@given(ruled_positions())
def test_each_method_counts_and_lists_the_layouts(method, board):
    expected = brute_layouts(board)
    with patched(METHODS.get(method, [(diagram, "_WORD", 8)])):
        solution = solve(board)
        listed = [frozenset(cells_of(layout)) for layout in layouts(board)]
    assert solution.layouts == len(expected)
    assert dict(solution.probabilities) == odds_of(board)
    assert Counter(listed) == Counter(expected)


@given(ruled_positions())
def test_density_weighs_layouts(board):
    board = replace(board, mines=None)
    weights = {mines: Fraction(1, 4) ** len(mines) for mines in brute_layouts(board)}
    assert dict(solve(board, density=Fraction(1, 5)).probabilities) == brute_probabilities(board, weights)


@settings(max_examples=30)
@given(ruled_positions())
def test_provable_cells_a_layout_the_patterns_and_the_clauses(board):
    expected, odds = brute_layouts(board), odds_of(board)
    found, layout, cnf = provable(board), find_layout(board), export(board)
    certain = [tuple(cell for cell in odds if odds[cell] == value) for value in (0, 1)]
    assert [found.safe, found.mines] == certain if expected else found is None
    assert frozenset(cells_of(layout)) in expected if expected else layout is None
    explanation = explain(board, patterns=5000)
    seen = Counter(mines.intersection(explanation.frontier) for mines in expected)
    assert {frozenset(mines): weight for mines, weight in explanation.patterns} == seen
    if len(expected) < 100:
        clauses = [list(map(int, line.split()[:-1])) for line in cnf.text.splitlines() if line[0] not in "cp"]
        points = models(clauses, cnf.variables, Budget())
        mined = Counter(frozenset(cell for cell, mine in zip(cnf.cells, point) if mine) for point in points)  # noqa: B905
        assert mined == Counter(mines.intersection(cnf.cells) for mines in expected)


def placings(board, numbers, patterns):
    """The sets of mines that meet only these clues, and the rule only on these cells."""
    rule, covered, flags = board.rule, cells_of(board.cells == COVERED), cells_of(board.cells == FLAG)
    bans = [ban for cell in cells_of(board.cells >= 0) for ban in rule.forbidden(cell, board.bounds)]
    constraints = [rule.clue(cell, board[cell]) for cell in numbers] + [
        ban for ban in bans if ban.cells in patterns
    ]
    for values in product((0, 1), repeat=len(covered)):
        mines = {*flags, *(cell for cell, mine in zip(covered, values, strict=True) if mine)}
        if all(constraint.holds(mines) for constraint in constraints):
            yield mines


@settings(max_examples=45)
@given(ruled_positions(most_covered=10))
def test_a_hint_is_true_and_rests_on_what_it_names(board):
    odds, move = odds_of(board), hint(board)
    assert (move is None) == (not odds)
    if move is None:
        return
    assert move.probability == odds[move.cell]
    if move.action == "guess":
        assert 0 < move.probability == min(odds.values()) and 1 not in odds.values()
        return
    assert move.action == ("flag" if move.probability else "open")
    for mines in placings(board, move.numbers, move.patterns):
        assert (move.cell in mines) == move.probability or (
            "total" in move.reason and len(mines) != board.mines
        )
    if move.rule not in ("single", "pattern"):
        alone = [placings(board, [cell], []) for cell in cells_of(board.cells < BLANK)]
        assert all(len({cell in one for one in found}) == 2 for found in map(list, alone) for cell in odds)


@settings(max_examples=45)
@given(ruled_positions(most_covered=8))
def test_a_clash_names_what_cannot_hold_together(board):
    clash = find_clash(board)
    assert (clash is None) == bool(brute_layouts(board))
    if clash is not None:
        assert clash.total == bool(brute_layouts(replace(board, mines=None)))
        cells = np.where(board.cells == FLAG, COVERED, board.cells)
        for x, y in clash.flags:
            cells[y, x] = FLAG
        if not clash.total:
            assert not list(placings(board.with_cells(cells), clash.numbers, clash.patterns))
        elif clash.flags:
            assert not brute_layouts(board.with_cells(cells))


def brute_wins(board, found):
    """For a set of layouts and a cell to open, the most layouts that can be won. No lemma is used."""
    covered = cells_of(board.cells == COVERED)

    @cache
    def after(left, opened, cell):
        parts = {}
        for mines in left:
            if cell not in mines:
                parts.setdefault(board.rule.shows(cell, mines), []).append(mines)
        return sum(best(frozenset(part), opened | {cell}) for part in parts.values())

    def best(left, opened):
        return (
            1 if len(left) == 1 else max(after(left, opened, cell) for cell in covered if cell not in opened)
        )

    return {cell: after(frozenset(found), frozenset(), cell) for cell in covered}


def is_ambiguous(board, found):
    for cell in cells_of(board.cells == COVERED):
        sets = {board.rule.shows(cell, mines) for mines in found if cell not in mines}
        if any(one & other for one, other in combinations(sets, 2)):
            return True
    return False


@settings(max_examples=25)
@given(ruled_positions(spoil=False, most_covered=8))
def test_best_play_is_that_of_the_whole_game_tree(board):
    totals = Counter(map(len, brute_layouts(replace(board, mines=None))))
    board = replace(board, mines=max(totals, key=totals.get, default=0))
    found = brute_layouts(board)
    assume(1 < len(found) <= 20)
    if is_ambiguous(board, found):
        with pytest.raises(InputError, match="may show"):
            play(board)
        return
    wins, result = brute_wins(board, found), play(board)
    assert (result.won, result.layouts) == (max(wins.values()), len(found))
    assert result.best == tuple(cell for cell in wins if wins[cell] == result.won)
    assert trace(board)[-1].layouts == 1
    if len(found) <= 5:
        assert rate_player(board, best_move).win == result.win


@pytest.mark.parametrize("rules", ["apart", "quad", "wall"])
def test_a_safe_first_click_is_weighed_by_the_layouts_that_allow_it(rules):
    rule = rule_named(rules)
    board = Board(rule.grid, np.full((2, 4), COVERED), 3, rule)
    found = brute_layouts(board)
    shares = {
        cell: Fraction(won, sum(cell not in one for one in found))
        for cell, won in brute_wins(board, found).items()
    }
    result = play(board, first_click_safe=True)
    assert result.win == max(shares.values()) == Fraction(result.won, result.layouts)
    assert result.best == tuple(cell for cell in shares if shares[cell] == result.win)
    assert trace(board, first_click_safe=True)[0].cell in result.best


@settings(max_examples=45)
@given(ruled_positions(spoil=False))
def test_opening_cascades_only_where_the_clue_proves_every_neighbour_safe(board):
    found = brute_layouts(board)
    assume(found)
    mines = min(found, key=len)
    layout, rule = as_mask(board, mines), board.rule
    clues, waiting = (
        shown_clues(board, layout),
        [cell for cell in cells_of(board.cells == COVERED) if cell not in mines][:1],
    )
    assume(waiting)
    after, expected = open_cell(board, waiting[0], layout), board.cells.copy()
    for x, y in waiting:
        expected[y, x] = clues[y, x]
        seen = [cell for cell in rule.sees((x, y)) if cell in board and cell != (x, y)]
        sets = [set(some) for size in range(len(seen) + 1) for some in combinations(seen, size)]
        possible = set().union(*(some for some in sets if clues[y, x] in rule.shows((x, y), some)))
        if set(board.neighbours((x, y))) <= set(seen) - possible:
            waiting += [at for at in board.neighbours((x, y)) if board[at] == COVERED and at not in waiting]
    assert after == board.with_cells(expected) and layout_fault(after, layout) is None


@settings(max_examples=25)
@given(ruled_positions(spoil=False))
def test_a_game_is_played_as_far_as_brute_force_can(board):
    found = brute_layouts(board)
    assume(found)
    layout = as_mask(board, found[-1])
    game = solvable(board, layout)
    for cells in game.rounds:
        assert cells and not any(odds_of(board)[cell] for cell in cells)
        for cell in cells:
            board = open_cell(board, cell, layout)
    for cell, chance in odds_of(board).items():
        assert chance
        board = flag_cell(board, cell, layout) if chance == 1 else board
    assert game.position == board


@pytest.mark.parametrize("rules", ["alike", "dual", "modulo", "wall", "liar+quad"])
def test_a_no_guess_game_obeys_its_rule_and_needs_no_guess(rules):
    game = generate("5x5x8", rules=rules, no_guess=True, seed=1)
    assert game.board.rule == rule_named(rules) and layout_fault(game.board, game.layout) is None
    assert solvable(game.board, game.layout).won


@pytest.mark.parametrize("grid", ["square", "deviation"])
@pytest.mark.parametrize("seed", range(4))
def test_tables_and_counts_need_the_same_logic(grid, seed):
    game = generate("6x6x6", grid=grid, seed=seed)
    start = game.board.with_cells(np.full((6, 6), COVERED)), game.layout, game.first_click, Budget()
    assert TablePlayer(*start).play_out(list(LOGICS)) == CountPlayer(*start).play_out(list(LOGICS))


def test_a_liar_lies_both_ways_and_always_alike():
    game = generate("12x12x50", rules="liar")
    clues = shown_clues(game.board, game.layout).astype(int)
    lies = (clues - rule_named().numbers(game.layout))[~game.layout]
    assert set(lies) == {-1, 1} and abs(lies.mean()) < 0.4
    assert np.array_equal(clues, shown_clues(game.board.with_cells(np.full((12, 12), COVERED)), game.layout))


@pytest.mark.parametrize(
    ("size", "settings", "cause"),
    [
        ("9x9x10", {"rules": "quad"}, "16 to 80 mines; try 16"),
        ("4x4x5", {"rules": "dual", "rule": "safe"}, "no layout of 5 mines"),
        ("5x5x10", {"rules": "quad", "rule": "zero"}, "first click"),
        ("5x5x5", {"rules": "apart", "rule": "moved"}, "could move a mine"),
    ],
)
def test_a_game_that_the_rule_forbids_is_refused(size, settings, cause):
    with pytest.raises(InputError, match=cause):
        generate(size, **settings)


def test_a_total_that_is_not_reached_is_no_proof_that_none_is(monkeypatch):
    monkeypatch.setattr("minesmith.solver.games.dealing._COUNTING_MEGABYTES", 1)
    monkeypatch.setattr("minesmith.solver.games.dealing._STEPS_WITHOUT_GAIN", 5)
    with pytest.raises(LimitError, match="was found"):
        generate("14x14x5", rules="quad")


def test_a_study_plays_the_first_click_rules_that_the_game_allows():
    rates = study(["3x3x3"], rules="quad", logics=["single", "full"], games=10)
    assert [rate.rule for rate in rates] == ["any", "any", "safe", "safe"]
    assert all(rate.rules == "quad" and rate.published is None for rate in rates)


@pytest.mark.parametrize(
    ("clue", "code", "sizes"),
    [
        ("count + mine(1,0) + mine(0,1)", 5, [1] * 6 + [2] * 2),
        ("count + 2 - 3 * mine(1,0)", 4, [1] * 7 + [2]),
        ("{2 * count, 2 * count + 1}", 7, [1] * 8),
    ],
)
def test_a_weighted_sum_stays_an_equation(clue, code, sizes):
    rule = parse_rules(f"format: 1\nname: sum\nclue: {clue}\n")
    cells = np.full((3, 3), COVERED)
    cells[1, 1] = code
    board = Board(rule.grid, cells, None, rule)
    (relation,) = presolve(board).relations
    assert sorted(map(abs, relation.equation.weights)) == sizes
    assert dict(solve(board).probabilities) == odds_of(board)


def test_a_clue_and_a_forbidden_pattern_tie_two_cells_that_neither_does_alone():
    for rules, is_tied in (("any", False), ("any+apart", True)):
        merged = presolve(parse_board(f"2x2 square {rules}\nH H\n1 -"))
        assert (merged.literal((0, 0)) == merged.literal((1, 0)) ^ 1) == is_tied


@pytest.mark.parametrize("header", ["square liar", "deviation"])
def test_unfolding_refuses_what_it_does_not_know(header):
    with pytest.raises(InputError, match="unfolding from one click needs"):
        unfold(parse_board(f"2x1 {header}\n1 H"), (0, 0))


def test_a_cell_that_shows_nothing_tells_nothing_when_unfolding():
    assert unfold(parse_board("4x1\n0-00"), (0, 0)).order.tolist() == [[0, 0, -1, -1]]


@pytest.mark.parametrize("name", ["dual", "quad", "triplet"])
def test_published_puzzles_are_solved_step_by_step(shared, name):
    board = read_board(shared / "data" / "puzzles" / f"{name}.mine")
    solution = read_layout(shared / "data" / "puzzles" / f"{name}.solution")
    assert [layout.tolist() for layout in layouts(board)] == [solution.tolist()]
    while move := hint(board):
        assert move.action != "guess"
        board = (flag_cell if move.action == "flag" else open_cell)(board, move.cell, solution)
    assert np.array_equal(board.cells == FLAG, solution)


@pytest.mark.parametrize("rules", ["liar", "quad"])
def test_a_board_of_tiles_is_merged_solved_and_played(rules):
    made = reduce("pp", "a & b | c", rules=rules, textbook=True)
    assert 10 * len(presolve(made.board).weights) < np.count_nonzero(made.board.cells == COVERED)
    solution = solve(made.board)
    assert (solution.layouts, solution.probabilities[made.manifest.outputs["f"]]) == (8, Fraction(5, 8))
    assert play(made.board).win == Fraction(5, 8)
