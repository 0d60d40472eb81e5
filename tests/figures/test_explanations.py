"""What a figure tells a reader who has nothing else."""

import re
from itertools import product

import numpy as np
import pytest
from figure_samples import built, latex, needs_latex, scene_for, texts, with_role, words_of
from odd_grids import CAIRO, KNIGHT, LOPSIDED, OCTAGON

from minesmith import build, catalogue, draw, encode, generate, parse_board, parse_expression
from minesmith.figures.board.geometry import centres
from minesmith.figures.board.neighbourhood import neighbourhood_key
from minesmith.figures.board.view import view_of
from minesmith.figures.circuit.board_circuit import board_circuit, input_values
from minesmith.figures.render.tikz import tikz_text
from minesmith.figures.scene.marks import Glyph
from minesmith.figures.scene.theme import THEMES
from minesmith.figures.subjects import subject_of
from minesmith.gadgets.cases import cases_of
from minesmith.gadgets.catalogue import routing_gadgets
from minesmith.grids.board import Board
from minesmith.grids.grid_file import GRIDS, HEX, SQUARE
from minesmith.grids.rule import COVERED, plain_rule
from minesmith.support.errors import InputError
from minesmith.tiles.shipped import SETS

ONE_TWO_ONE = parse_board("5x2\nHHHHH\n11211")


def test_a_gadget_defines_its_letters_and_gives_its_equations_on_request():
    gate, equation = catalogue()["and"], "a + c′ + p′ = 3 − 1 = 2"
    assert "p = a ∧ ¬b" in words_of(gate) and equation not in words_of(gate)
    assert {"p = a ∧ ¬b", equation, "3,4"} <= set(words_of(gate, cases=True))
    layouts = [set(), set()]
    assert words_of(gate, cases=True, layouts=layouts).count(equation) == 1


def test_the_circuit_of_a_pspace_board_has_its_shares_coin_and_peeks():
    made = built("pspace", "exists y, w; random x: y ^ x & w")
    wanted = {"y shows x1", "w shows x2", "w shows u2", "x1, x2: shares of x", "c: the last coin"}
    assert wanted <= set(words_of(made, circuit=True))
    view = view_of(made)
    drawn = board_circuit(view, made.manifest, None)
    for y, w, x in product((0, 1), repeat=3):
        values = input_values(view, made.manifest, encode(made, {"y": y, "w": w, "x": x}))
        assert (values["y"], values["w"], values["x1"] ^ values["x2"]) == (y, w, x)
        assert drawn.circuit(values) == {"f": y ^ x & w}


def test_a_tied_output_is_stated_and_points_at_no_flag():
    scene = scene_for(built("np", "a | b"))
    assert "In every layout, f = 1." in [mark.text for mark in texts(scene)]
    assert not with_role(scene, "callout name") and sum(len(one.at) for one in with_role(scene, "frame")) == 2
    tied = build(parse_expression("a | b"), ties={"f": 1}, peeks=[("a", "b")])
    assert {"= 1", "a shows b"} <= set(words_of(tied, circuit=True))


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("width", ["column", "page"])
def test_names_of_gadgets_hide_no_number_and_no_flag(grid, width):
    made = built("np", "(a | b) & (~a | c)", grid=grid)
    scene = scene_for(made, outlines=True, width=width)
    names = with_role(scene, "gadget name")
    assert sorted(mark.text for mark in names) == sorted(
        made.manifest.shapes[p.shape].name for p in made.manifest.parts
    )
    written = [mark.at for mark in scene.marks if isinstance(mark, Glyph)]
    written += [mark.at for mark in texts(scene) if mark.face == "digit"]
    size = min(mark.size for mark in texts(scene) if mark.face == "digit")
    for name in names:
        left, top, right, bottom = name.bounds().grown(0.4 * size)
        places = np.concatenate(written)
        assert not ((places > (left, top)) & (places < (right, bottom))).all(axis=1).any()


@pytest.mark.parametrize("grid", GRIDS)
def test_every_name_that_an_outline_can_bear_is_a_gadget_to_draw(grid):
    for name in {gadget.name for gadget in routing_gadgets(GRIDS[grid])}:
        gadget = subject_of(f"{grid}:{name}")
        assert gadget.notes.get("family", gadget.name) == name


@pytest.mark.parametrize("grid", GRIDS)
def test_the_wire_is_straight(grid):
    assert len({y for _, y in catalogue(grid)["wire"].covered}) == 1


def test_a_report_fits_a_page(cli, tmp_path):
    for words, width in (([], "468"), (["--width", "column"], "240")):
        assert cli("gadget", "check", "tri:crossover", "-o", "a.svg", *words).status == 0
        size = re.search(r'viewBox="0 0 (\S+) (\S+)"', (tmp_path / "a.svg").read_text(encoding="utf-8"))
        assert size[1] == width and float(size[2]) <= 648


def test_a_puzzle_has_coordinates_and_no_labels():
    made = built("count", "a & b")
    scene = scene_for(made, labels=False, coordinates=True)
    assert all(mark.text.isdigit() or "mines in all" in mark.text for mark in texts(scene))
    assert not with_role(scene, "frame") and not with_role(scene, "wire 1")
    for role, count in (("column number", made.board.width), ("row number", made.board.height)):
        assert [int(mark.text) for mark in with_role(scene, role)] == list(range(count))


def test_the_solution_is_a_second_figure(cli, tmp_path):
    (tmp_path / "p.mine").write_text("5x2\nHHHHH\n11211\n")
    ran = cli("draw", "p.mine", "-o", "p.tex", "--solution", "s.tex", "--json")
    puzzle, solution = ((tmp_path / name).read_text() for name in ("p.tex", "s.tex"))
    assert ran.json == {"file": "p.tex", "solution": "s.tex"} and "{mine}" not in puzzle
    assert "{1/0, 3/0}\n  \\pic at (\\x,\\y) {mine};" in solution
    assert "\\node[number 2] at (2,0)" in solution and "differs in another" not in solution
    assert "differs in another solution" in words_of(parse_board("3x1\nH1H"), solution="s.svg")


def test_a_bad_solution_writes_neither_figure(tmp_path):
    for board, solution, options, cause in (
        (parse_board("3x1\n1H0"), "s.svg", {}, "no solution"),
        (ONE_TWO_ONE, "s.svg", {"layouts": [[(0, 0)]]}, "the layout is no solution"),
        (ONE_TWO_ONE, "p.svg", {}, "a file of their own"),
    ):
        with pytest.raises(InputError, match=cause):
            draw(board, tmp_path / "p.svg", solution=tmp_path / solution, **options)
    assert not any(tmp_path.iterdir())


def test_a_hint_shows_the_coordinates_that_it_cites():
    scene = scene_for(ONE_TWO_ONE, hint=True)
    ring = with_role(scene, "ring")[0].at[0]
    column, row = with_role(scene, "column number")[2], with_role(scene, "row number")[0]
    assert (column.text, row.text) == ("2", "0") and ring == pytest.approx((column.at[0, 0], row.at[0, 1]))
    assert {"open 1,0", "0,0"} <= set(words_of(parse_board("2x1 hex\n0H"), hint=True))


@pytest.mark.parametrize("grid", [KNIGHT, LOPSIDED], ids=lambda grid: grid.name)
def test_the_key_shows_each_neighbourhood(grid):
    shown = set()
    for picture in neighbourhood_key(plain_rule(grid), THEMES["colour"])[:-1]:
        (cells,), (dot,) = with_role(picture, "neighbour"), with_role(picture, "dot")
        steps = (cells.at - dot.at) / cells.size
        shown.add(tuple(map(tuple, steps.round().astype(int).tolist())))
    assert shown == set(grid.steps)
    assert any("neighbours on" in words for words in words_of(Board(grid, np.zeros((3, 3), np.uint8), None)))


def test_a_grid_whose_neighbours_touch_needs_no_key():
    assert not any(
        neighbourhood_key(plain_rule(grid), THEMES["colour"]) for grid in (*GRIDS.values(), CAIRO, OCTAGON)
    )


@needs_latex
def test_tikz_finds_cells_and_ports_by_name(tmp_path):
    gadgets = [catalogue(grid)["terminal"] for grid in (HEX, SQUARE, "tri")]
    for gadget in gadgets:
        code = tikz_text(scene_for(gadget))
        probe = r"\path{place};\pgfgetlastxy\px\py\typeout{{at \px \py}}"
        places = ["(cell cs:0,0)", "(cell cs:-3,5)", "(port a)"]
        lines = "".join(probe.format(place=place) for place in places)
        (tmp_path / f"{gadget.grid.name}.tex").write_text(code.replace("% Add", f"{lines}\n% Add"))
    (tmp_path / "main.tex").write_text(
        r"\documentclass{article}\usepackage{tikz}\begin{document}"
        r"\input{hex}\par\input{square}\par\input{tri}\end{document}"
    )
    found = np.array(re.findall(r"at (\S+?)pt(\S+?)pt", latex(tmp_path, "main.tex")), float).reshape(3, 3, 2)
    for gadget, places in zip(gadgets, found * (1, -1) * 72 / 72.27, strict=True):
        wanted = 14 * centres(gadget.grid, [(0, 0), (-3, 5), gadget.ports[0].cell])
        assert np.allclose(places - places[0], wanted - wanted[0], atol=0.05)


def test_tikz_keeps_a_long_line_within_the_figure():
    scene = scene_for(ONE_TWO_ONE, hint=True)
    [widest] = re.findall(r"at most=([\d.]+)bp\] at \S+ \{Open", tikz_text(scene))
    assert scene.width - 4 <= 0.8 * float(widest) <= scene.width


def test_a_large_or_distant_board_keeps_the_compact_tikz():
    board = Board(SQUARE, np.full((70, 2000), COVERED, np.uint8), None)
    for window, editable in (((0, 0, 9, 9), True), ((0, 0, 70, 70), False), ((1900, 0, 9, 9), False)):
        assert ("tikzpicture" in tikz_text(scene_for(board, window=window))) == editable


def test_a_tile_is_drawn_from_its_file():
    assert subject_of(SETS / "knight" / "tiles" / "wire-we.tile") == subject_of("knight:wire-we")


def test_the_solution_of_a_dealt_game_is_its_own_layout(tmp_path):
    game = generate("6x6x9", seed=3)
    draw(game, tmp_path / "p.svg", solution=tmp_path / "dealt.svg")
    draw(game.board, tmp_path / "p.svg", solution=tmp_path / "given.svg", layouts=[game.layout])
    assert (tmp_path / "dealt.svg").read_bytes() == (tmp_path / "given.svg").read_bytes()


@pytest.mark.parametrize("grid", ["square", "knight"])
def test_every_part_of_a_textbook_board_is_a_gadget_to_draw(grid):
    made = built("count", "a ^ b", grid=grid, textbook=True)
    assert "adder-wes" in words_of(made, outlines=True)
    for shape in made.manifest.shapes:
        gadget = subject_of(f"{grid}:{shape.name}")
        assert len(gadget.relation.rows) == len(shape.rows) and len(gadget.covered) >= len(shape.covered)
        assert tuple(row[: len(gadget.ports)] for row in cases_of(gadget).rows) == gadget.relation.rows
