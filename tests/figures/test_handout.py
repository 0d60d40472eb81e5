import re
import shutil
import subprocess

import pytest

from minesmith import (
    catalogue,
    check_gadget,
    draw,
    parse_board,
    provable,
    prove,
    reduce,
    solve,
    verify,
    write_handout,
)
from minesmith.figures.paper.handout import steps_of
from minesmith.solver.budget import Budget
from minesmith.support.errors import InputError
from minesmith.support.notebook import Table, Tabled

PUZZLES = [
    "5x2\nHHHHH\n11211",
    "7x1x2\nH1H1HHH",
    "4x3x3\nHHHH\n1H2H\nH1HH",
    "3x2x1 square liar\nH H H\n0 2 1",
]


def pages_of(path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is absent")
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True, check=True).stdout
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


@pytest.mark.parametrize("text", PUZZLES)
def test_the_steps_settle_just_the_cells_that_the_printed_board_proves(text):
    board = parse_board(text)
    moves = [move for step in steps_of(board, "puzzle", Budget()) for move in step]
    safe, mines = ({move.cell for move in moves if move.action == action} for action in ("open", "flag"))
    assert (safe, mines) == (set(provable(board).safe), set(provable(board).mines))


def test_puzzles_share_a_page_and_each_step_has_its_reason(cli, tmp_path):
    for index, text in enumerate(PUZZLES[:3]):
        (tmp_path / f"{index}.mine").write_text(text)
    ran = cli("handout", "0.mine", "1.mine", "2.mine", "-o", "a.pdf", "--solution", "b.pdf", "--json")
    assert ran.json == {"file": "a.pdf", "solution": "b.pdf"}
    [questions], answers = pages_of("a.pdf"), " ".join(pages_of("b.pdf"))
    assert "Puzzle 3" in questions and "2 mines in all" in questions and "is safe" not in questions
    assert re.search(r"1\. Cell 2,0 is safe: \w+", answers) and "That leaves 5 cells" in answers


@pytest.mark.parametrize(
    ("puzzle", "name", "cause"),
    [
        ("3x1x2\nH1H", "a.pdf", "puzzle 1 has no layout"),
        (PUZZLES[0], "a.svg", ".pdf"),
        (None, "a.pdf", "a board"),
    ],
)
def test_what_makes_no_handout_is_refused(tmp_path, puzzle, name, cause):
    with pytest.raises(InputError, match=cause):
        write_handout([parse_board(puzzle) if puzzle else "and"], tmp_path / name)
    assert not any(tmp_path.iterdir())


def test_draw_with_no_path_gives_a_notebook_its_picture(tmp_path):
    board = parse_board(PUZZLES[1])
    draw(board, tmp_path / "a.svg", probabilities=True)
    assert draw(board, probabilities=True)._repr_svg_() == (tmp_path / "a.svg").read_text()
    with pytest.raises(InputError, match="file of their own"):
        draw(board, solution=tmp_path / "b.svg")


def test_solutions_and_reports_show_as_tables():
    assert re.search("layouts: 3.*>2,0<.*>2/3 ", solve(parse_board(PUZZLES[1]))._repr_html_())
    assert re.search(">parsimonious<.*?>ok<", verify(reduce("count", "a & b"))._repr_html_())
    assert re.search(">np<.*?>proved<.*>pp<.*?>no<", prove("knight")._repr_html_())
    assert re.search(">silence<.*?>yes<", check_gadget(catalogue()["wire"])._repr_html_())


def test_a_long_table_is_cut_and_its_text_stays_text():
    class Endless(Tabled):
        def _table(self):
            return Table("<b>", ["a & b"], ([f"<{number}>"] for number in range(10**9)))

    page = Endless()._repr_html_()
    assert "&lt;199&gt;" in page and "200&gt;" not in page and "…" in page and "<b>" not in page
