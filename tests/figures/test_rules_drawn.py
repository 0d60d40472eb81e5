"""Boards under other rules, and what a printed board must say."""

from itertools import product

import numpy as np
import pytest
from figure_samples import built, latex, meet, needs_latex, scene_for, texts, with_role, words_of
from hypothesis import given, settings
from hypothesis import strategies as st

from minesmith.figures.board.geometry import centres
from minesmith.figures.board.peeks import clue_formula
from minesmith.figures.board.signals import links
from minesmith.figures.board.view import view_of
from minesmith.figures.draw import draw
from minesmith.figures.scene.marks import Bounds, CellAxes, Polylines
from minesmith.figures.scene.names import Names
from minesmith.grids.board import Board, cells_of
from minesmith.grids.board_file import parse_board
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.grids.rules.named import rule_named


def board_of(rule, *rows, mines=None):
    rule = rule_named(rule)
    signs = {"H": COVERED, "F": FLAG, "-": BLANK}
    cells = [[signs.get(word, rule.clue_code(word)) for word in row.split()] for row in rows]
    return Board(rule.grid, np.array(cells, np.uint8), mines, rule)


def roles(scene):
    return {mark.role: mark for mark in scene.marks}


def test_tuples_zeros_and_cells_that_show_nothing_are_told_apart():
    scene = scene_for(board_of("wall", "H 1+2 0 - H"))
    marks, words = roles(scene), " ".join(mark.text for mark in texts(scene))
    assert [part.text for part in marks["clue 1 2"].parts] == ["1", "2"]
    assert marks["clue 1 2"].at[0, 0] < marks["number 0"].at[0, 0]
    assert "Wall: A clue gives the lengths" in words and "shows nothing" in words and "no clue" in marks


def test_a_plain_zero_is_blank_and_the_plain_rule_goes_unsaid():
    assert words_of(board_of("plain", "H 1 0")) == ["1"]


def test_just_the_coloured_cells_are_shaded():
    scene = scene_for(board_of("multiple", "H 2 0", "H 1 0"))
    [axes] = [mark for mark in scene.marks if isinstance(mark, CellAxes)]
    *on_board, in_key = with_role(scene, "shade 1")
    wedges = np.concatenate([mark.at for mark in on_board])
    assert sorted(((wedges - axes.at) / axes.size).round(6).tolist()) == [[0, 1], [1, 0], [2, 1]]
    assert "coloured cell" in [mark.text for mark in texts(scene)]


@settings(max_examples=30)
@given(
    st.sampled_from(
        [("plain", "tri"), ("plain", "deviation"), ("multiple", None), ("liar", None), ("wall", None)]
    ),
    st.lists(st.sampled_from("*hF......"), min_size=30, max_size=30),
)
def test_links_are_the_clues_that_say_exactly_one_of_two(variant, kinds):
    rule, kinds = rule_named(*variant), np.reshape(kinds, (5, 6))
    cells = np.where(kinds == ".", rule.numbers((kinds == "*") | (kinds == "F")), COVERED)
    board = Board(rule.grid, np.where(kinds == "F", FLAG, cells), None, rule)
    window, expected = Rectangle(3, 2, 3, 3), set()
    for cell in cells_of(board.cells < BLANK):
        pair = [near for near in rule.sees(cell) if near in board and board[near] == COVERED]
        flags = set(cells_of(kinds == "F"))
        if len(pair) == 2 and window.holds(*cell):
            fits = [
                board[cell] in rule.shows(cell, flags | {*mines}) for mines in ((), pair[:1], pair[1:], pair)
            ]
            expected |= {tuple(6 * y + x for x, y in pair)} if fits == [False, True, True, False] else set()
    assert set(map(tuple, links(board, window).tolist())) == expected


def test_a_peek_cell_lists_its_sets_of_clues():
    layouts = {(0, 0): frozenset({(0, 0), (0, 1)}), (0, 1): frozenset({(0, 0), (0, 1), (0, 2)})}
    assert clue_formula(rule_named("liar"), (1, 1), layouts, [(1, "z", 0)]) == "2 or 4 if z, else 1 or 3"


def test_a_solution_shows_the_clues_of_the_rule():
    board = board_of("multiple", "H H H", mines=1)
    scene = scene_for(board, solution="s.svg", layouts=[[(1, 0)]])
    assert len(roles(scene)["number 2"].at) == 2


def test_a_background_recedes_but_no_covered_cell_and_no_typed_puzzle_does():
    made = built("count", "a & b", rules="quad")
    faint, cells = view_of(made).in_background, made.board.cells
    assert faint[cells == FLAG].mean() > 0.5 and not faint[cells == FLAG].all()
    assert not faint[cells == COVERED].any() and not view_of(made.board).in_background.any()


def test_a_printed_puzzle_gives_its_mine_total():
    made = built("np", "a ^ b")
    total = f"{made.board.mines} mines in all, flags included"
    assert total in words_of(made, labels=False) and total in words_of(made.board)
    assert not any("in all" in words for words in words_of(parse_board("3x1\nH1H")))


def test_a_board_that_is_nearly_all_padding_gets_an_inset():
    cells = np.zeros((300, 400), np.uint8)
    cells[200, 100:103] = COVERED, 1, COVERED
    board = Board(rule_named().grid, cells, 1)
    scene = scene_for(board, width="column")
    assert {"number 1", "whole board", "window"} <= roles(scene).keys()
    assert "window" not in roles(scene_for(board, window=(0, 0, 400, 300), width="column"))


@pytest.mark.parametrize(("grid", "width"), [*product(["square", "hex"], ["column", "page"])])
def test_no_name_hides_a_flag_or_a_covered_cell(grid, width):
    made = built("pp", "carry & (left | right) ^ last", grid=grid)
    scene = scene_for(made, peeks=True, width=width)
    [axes] = [mark for mark in scene.marks if isinstance(mark, CellAxes)]
    places = centres(made.board.grid, cells_of(made.board.cells >= COVERED)) - centres(
        made.board.grid, [(0, 0)]
    )
    closed = axes.at + axes.size * places
    names = [mark.bounds() for mark in scene.marks if isinstance(mark, Polylines) and mark.role == "callout"]
    assert len(names) >= 5
    assert not any(meet(name, Bounds(x, y, x, y)) for name in names for x, y in closed.tolist())


def test_names_that_clash_are_numbered_without_starting_over():
    names = Names([(f"gate_{index}_000", 2 * index) for index in range(20_000)], ())
    assert str(names[19_999].symbol) == "g19999"


@needs_latex
def test_a_large_board_as_tikz_stays_within_the_memory_of_tex(tmp_path):
    cells = np.random.default_rng(0).choice([1, 2, COVERED, FLAG], (150, 150))
    draw(Board(rule_named().grid, cells, None), tmp_path / "a.tex")
    assert "(1 page" in latex(tmp_path, "a.tex")
