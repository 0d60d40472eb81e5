import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mangling import SAVINGS, damaged
from odd_grids import ODD_GRIDS

from minesmith.grids.board import Board
from minesmith.grids.board_file import board_bytes, parse_board, read_board, write_board
from minesmith.grids.grid_file import GRIDS, HEX, TRI
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.support.errors import InputError, LimitError, MinesmithError

TEXT = "4x3x2\nHF10\nH210\n1100\n"
BOARD = Board(GRIDS["square"], np.array([[COVERED, FLAG, 1, 0], [COVERED, 2, 1, 0], [1, 1, 0, 0]]), 2)
HAKANK = "# A puzzle\n#\n2\n3\n1..\n.2.\n"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("boards") / "b.mine"


@st.composite
def boards(draw):
    grid = draw(st.sampled_from([*GRIDS.values(), *ODD_GRIDS.values()]))
    shape = draw(st.integers(1, 14)), draw(st.integers(1, 14))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    mines = rng.random(shape) < draw(st.sampled_from([0.2, 0.9]))
    cells = np.where(mines, FLAG, neighbour_counts(grid, mines))
    cells[rng.random(shape) < 0.3] = COVERED
    return Board(grid, cells, draw(st.sampled_from([None, int(mines.sum())])))


@given(boards(), st.sampled_from(list(SAVINGS)))
@settings(max_examples=60)
def test_there_and_back_however_saved(file, board, saving):
    file.write_bytes(SAVINGS[saving](board_bytes(board).decode()))
    assert read_board(file, grid=None if board.grid in GRIDS.values() else board.grid) == board


@given(boards(), st.sampled_from(["", " ", "\t", ",", "; "]))
def test_without_a_header(board, separator):
    rows = board_bytes(board).decode().replace("H", "?").split()[-board.height :]
    text = "\n".join(separator.join(row) for row in rows)
    assert parse_board(text, grid=board.grid, mines=board.mines) == board


def test_the_written_form(tmp_path):
    assert board_bytes(BOARD) == TEXT.encode()
    write_board(BOARD, tmp_path / "b.mine.gz")
    assert (tmp_path / "b.mine.gz").read_bytes()[:2] == b"\x1f\x8b"
    assert read_board(tmp_path / "b.mine.gz") == BOARD


def test_a_board_of_several_blocks(file):
    board = Board(HEX, np.random.default_rng(1).choice([0, 1, 2, COVERED], (1500, 1501)), 7)
    write_board(board, file)
    assert read_board(file) == board
    file.write_bytes(file.read_bytes()[:-2] + b"5\n")
    with pytest.raises(InputError, match=r"b.mine:1501: cell 1500,1499 shows 5"):
        read_board(file)


@pytest.mark.parametrize(
    "text",
    [
        "4 X 3 X 2 Square\nhf10\nh210\n1100",
        "4×3×2 # small\n? * 1 0\n? 2 1 0 // the middle\n1 1 0 0",
        "4x3x2,,,\nH,F,1,0\nH,2,1,0\n1,1,0,0\n,,,",
        '4x3x2\n[["H", "F", 1, 0],\n ["H", 2, 1, 0],\n [1, 1, 0, 0]]',
        "４x３x２\nＨＦ１０\nＨ２１０\n１１００",
        '4x3x2\n[["H","F",1,0],["H",2,1,0],[1,1,0,0]]',
        "4x3x2\n" + json.dumps([list(row) for row in TEXT.split()[1:]], indent=2),
        "4x3x2\n((H, F, 1, 0), (H, 2, 1, 0),\n(1, 1, 0, 0))",
        "4x3x2\n[H F 1 0; H 2 1 0; 1 1 0 0]",
        "4x3x2\n" + re.sub(r"(\d)", "\\1\ufe0f\u20e3", "🟦🚩10\n🟦210\n1100"),
        "```text\n4x3x2\nH,F,1.0,0.0\nH,2.0,1.0,0.0\n1,1,0,0\n```",
        "9x9 was too big\n4x3x2\nHF10\nH210\n1100",
        "4x3x2\n#F10\n#210\n1100",
        "4x3x2\n####\nHF10\nH210\n1100",
        "[V]4x3-2-101\nHF10\nH210\n1100",
        "3 4 2\nHF10\nH210\n1100",
        "4x3x2\n  0 1 2 3\n0 H F 1 0\n1 H 2 1 0\n2 1 1 0 0",
    ],
)
def test_typed_by_hand(text, caplog):
    assert parse_board(text) == BOARD
    assert not caplog.text


@pytest.mark.parametrize(
    "text, same, warning",
    [
        ("3x4x2\nHF10\nH210\n1100", TEXT, "wrong way round"),
        ("Puzzle 7\nH1\n11", "H1\n11", "as a title"),
        (TEXT + "Game 4 of 9\n1234\n", TEXT, "5: warning: ignoring the text after the last row"),
        ("1100\n" + TEXT, TEXT, "as a title"),
        ("H,1,\nH,1,", "H1\nH1", "column 3"),
        ("H\t1\t\nH\t1\t", "H1\nH1", "column 3"),
        ("\tH\t1\n\tH\t1", "H1\nH1", "column 1"),
        ("[[1, 10], [11, 12]]", "1H\nFH", "ms-toollib"),
        ("H1.\n11.", "H10\n110", "--dot"),
        (".10\n.10", "H10\nH10", "--dot"),
        ("**\n11", "HH\n11", "'*' as covered"),
        ("F*\n11", "FH\n11", "'*' as covered"),
        ("#mines 2\n?,?\n?,2", "2x2x2\nHH\nH2", "1: warning: taking 2 as the mine total"),
        ("2x2\nHH\nH2\n2 mines", "2x2x2\nHH\nH2", "taking 2 as the mine total"),
    ],
)
def test_plain_meanings_get_a_warning(text, same, warning, caplog):
    assert parse_board(text) == parse_board(same)
    assert warning in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "#1#1\n##21\n####",
        "# 1 # 1\n# # 2 1\n# # # #",
        "# my game\nx1x1\nxx21\nxxxx",
        "X 1 X 1\nX X 2 1\nX X X X",
        "-1-1\n--21\n----",
        "- 1 - 1\n- - 2 1\n- - - -",
        "[[-1, 1, -1, 1],\n [-1, -1, 2, 1],\n [-1, -1, -1, -1]]",
        "H1H1\n\nHH21\n\nHHHH\n\n",
        "    H1H1\n    HH21\n    HHHH",
        "3 4\nH1H1\nHH21\nHHHH",
        "  0 1 2 3\n0 H 1 H 1\n1 H H 2 1\n2 H H H H",
        "  0 1 2 3\n0 # 1 # 1\n1 # # 2 1\n2 # # # #",
        "  1234\nA H1H1\nB HH21\nC HHHH",
        "My game\n  a b c d\n3 ? 1 ? 1\n2 ? ? 2 1\n1 ? ? ? ?",
        "    1 2 3 4\n  +--------+\n1 | - 1 - 1 |\n2 | - - 2 1 |\n3 | - - - - |\n  +--------+",
        "   1 2 3 4\n----------\n1| x 1 x 1\n2| x x 2 1\n3| x x x x",
        "0: H 1 H 1\n1: H H 2 1\n2: H H H H",
        ",0,1,2,3\n0,H,1,H,1\n1,H,H,2,1\n2,H,H,H,H",
        "|   | A | B | C | D |\n|---|---|---|---|---|\n| 1 | H | 1 | H | 1 |\n| 2 | H | H | 2 | 1 |\n| 3 | H | H | H | H |",  # noqa: E501
    ],
)
def test_other_signs_and_rulers(text):
    assert parse_board(text) == parse_board("H1H1\nHH21\nHHHH")


def test_a_dash_beside_h_or_under_a_header_is_open():
    assert parse_board("H1-")[2, 0] == parse_board("3x1\n?1-")[2, 0] == BLANK
    assert board_bytes(parse_board("H 1 -")) == b"3x1\nH1-\n"


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_board_under_other_rules(file, saving):
    text = "5x2x3 square wall\nH H 1 0 0\nH 1+2 H - F\n"
    file.write_bytes(SAVINGS[saving](text))
    board = read_board(file)
    assert board.rule.name == "wall" and board.rule.clue_text(board[1, 1]) == "1+2"
    assert board_bytes(board).decode() == text
    assert board == parse_board("[W] 5x2x3\nH H 1 0 0\nH 2+1 H - F")
    assert board == parse_board("H H 1 0 0\nH 1+2 H - F", rules="W", mines=3)


def test_the_header_and_the_options_name_one_rule(tmp_path):
    with pytest.raises(InputError, match="header's rule is wall, not liar"):
        parse_board("2x1 square wall\nH 1", rules="liar")
    assert parse_board("2x1 square Q+L\nH 1", rules="liar+quad").rule.name == "liar+quad"
    assert parse_board("[X] 2x1\nH 1").grid.name == "cross"
    (tmp_path / "my.rules").write_text("format: 1\nname: teen\nclue: count + 13")
    board = parse_board("1x2 square teen\nH\n14", rules=tmp_path / "my.rules")
    assert board[0, 1] == 14 and board_bytes(board) == b"1x2 square teen\nH\n14\n"


@pytest.mark.parametrize(
    "name, options, answer",
    [
        ("blank_zeros.txt", ["--mines", 3], "blanks"),
        ("two_unopened_signs.txt", [], "'?'"),
        ("size_line.txt", [], "'2 2'"),
        ("two_boards.txt", [], "blank line"),
        ("rule_tag.txt", [], 11),
        ("total_in_comment.csv", [], 84),
        ("total_in_title.txt", ["--dot", "covered"], 10),
        ("minus_one.txt", [], 20),
    ],
)
def test_public_typed_boards(shared, cli, name, options, answer):
    ran = cli("solve", shared / "cases" / "typed" / name, *options, "--json")
    assert ran.json["layouts"] == str(answer) if isinstance(answer, int) else answer in ran.err


def test_options_settle_the_meaning(caplog):
    assert parse_board("1.\n.*", dot="covered", star="flag") == parse_board("1H\nHF")
    assert parse_board("1.\n.*", dot="zero", star="covered") == parse_board("10\n0H")
    assert parse_board(HAKANK) == parse_board("1HH\nH2H")
    assert parse_board("2\n1\n.\n1") == parse_board("H\n1")
    assert parse_board(TEXT, mines=0).mines == 0
    assert not caplog.text
    with pytest.raises(InputError, match="header's grid is hex"):
        parse_board("1x1 hex\nH", grid="tri")


def test_two_digit_numbers():
    rows = ["H H H H H H H"] * 3
    rows[1] = "H H H 12 H H H"
    assert parse_board("\n".join(rows), grid=TRI)[3, 1] == 12


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("", 1, "no board"),
        ("|  |", 1, "no board"),
        ("3x2\nHHH\nHH", 3, "ragged"),
        ("HH\nHHH\nHHH", 1, "ragged"),
        ("111\n121\n11", 3, "ragged"),
        ("3x3\nHHH\nHHH", 3, "truncated"),
        ("3x3x1", 1, "truncated"),
        ("3x1\nHHH\nHHH", 3, "gives 1 rows"),
        ("4x2\nHHH\nHHH", 1, "gives 4 columns"),
        ("0x3", 1, "at least one"),
        ("2x1 penrose\nHH", 1, "hex, tri"),
        ("2x1x-1\nHH", 1, "WIDTHxHEIGHTxMINES"),
        ("H21\n3x1\nH21", 2, "'3x1' could be the header or a row"),
        ("1⬜\n⬛1", 2, "either of"),
        ("[[1, 1],\n [1],\n [1, 1]]", 2, "ragged"),
        ("pzprv3\nmines\n1\n2\n1 .\n. .", 1, "pzprv3"),
        ("9x9:4,4,m0123abc", 1, "Tatham"),
        ("hex\nH1\n11", 1, "header"),
        ("1x1\nH\n1x1\nH", 3, "the one header"),
        ("HX1\nHH1", 1, "'X' is no cell"),
        ("H,n/a,1\nH,2,1", 1, "cannot tell the cells"),
        ("H1 1H\n11 11", 1, "write 0 for a blank"),
        ("1,,1\n1,,1", 1, "write 0 for a blank"),
        ("##1\nH21\n110", 1, "starts a comment"),
        ("H,1\n,\nH,1", 2, "blank line"),
        ("1??\n??2\n\n0??\n???", 3, "blank line could part two boards"),
        ("  1??\n  2??", 1, "blanks before each row"),
        ("   \n111\n???", 1, "row of blanks"),
        ("H H H\n? 1 H", 2, "what does it mean"),
        ("*1\n11", 1, "--star flag or --star covered"),
        ("x1\n11", 1, "'x' could be a covered cell or a mine"),
        ("[[1, -1], [1, 1]]", 1, "'-1' could be a covered cell or a mine"),
        ("F1-\n11-", 1, "'-' could be a covered cell or an open cell"),
        ("-1.\n-1.", 1, "'-' could be"),
        ("2 2\n? ?\n? 2", 1, "size or its first row"),
        ("1 2 3 4\n? ? ? ?", 1, "counts up"),
        ("# 3 mines left\n??\n?2", 1, "--mines"),
        ("Level 4x3-3\n??\n?2", 1, "--mines"),
        ("Puzzle [Q]\n??\n?2", 1, "'Q' in .* may name a rule"),
        ("# rule: liar\n??\n?2", 1, "'liar' in .* may name a rule"),
        ("2x1 square tetris\nH 1", 1, "unknown rule 'tetris'"),
        ("2x1 square snake\nH 1", 1, "snake is not supported"),
        ("[C] 2x1\nH 1", 1, "connected is not supported"),
        ("2x1\nH 1+1", 2, "no cell shows '1\\+1' under the rule plain"),
        ("2x1 square wall\nH 4+4", 2, "under the rule wall"),
        ("11\n1.", 2, "--dot zero or --dot covered"),
        ("?.\n.1", 1, "--dot zero or --dot covered"),
        ("3\n3\n1..\n.2.", 4, "truncated"),
        ("3x3\n\nHHH\nH9H\nHHH", 4, "only 8 neighbours"),
        ("3x3 hex\nHHH\nH7H\nHHH", 3, "only 6 neighbours"),
        ("4H\nHH", 1, "only 3 neighbours"),
    ],
)
def test_faults_have_file_line_and_cause(file, text, line, cause):
    file.write_text(text + "\n")
    with pytest.raises(InputError, match=f"b.mine:{line}: .*{cause}"):
        read_board(file)


@given(boards(), st.data())
@settings(max_examples=80)
def test_a_number_may_reach_its_neighbour_count_and_no_more(board, data):
    x, y = data.draw(st.integers(0, board.width - 1)), data.draw(st.integers(0, board.height - 1))
    cells = board.cells.copy()
    cells[y, x] = len(board.neighbours((x, y)))
    assert (
        parse_board(board_bytes(Board(board.grid, cells, None)).decode(), grid=board.grid)[x, y]
        == cells[y, x]
    )
    cells[y, x] += 1
    if cells[y, x] <= 12:
        with pytest.raises(InputError, match=f"cell {x},{y} shows"):
            parse_board(board_bytes(Board(board.grid, cells, None)).decode(), grid=board.grid)


def test_a_huge_header_is_refused_at_once():
    with pytest.raises(LimitError, match="400,000,000 cells"):
        parse_board("1000000x1000000x1\nH")


@pytest.mark.parametrize("name", ["b.MBF", "b.abf"])
def test_mbf_is_a_covered_board(tmp_path, name):
    (tmp_path / name).write_bytes(bytes([3, 2, 0, 1, 2, 1]))
    assert read_board(tmp_path / name) == parse_board("3x2x1\nHHH\nHHH")


@given(damaged([TEXT.encode(), HAKANK.encode(), b"3x2 tri\r\nH1H\r\nF2H\r\n", b"? * 1\n? 2 1\n"]))
@settings(max_examples=150)
def test_damage_gives_a_board_or_an_error(file, data):
    file.write_bytes(data)
    try:
        board = read_board(file)
    except MinesmithError as error:
        assert error.file and error.line and "\n" not in str(error)
    else:
        assert parse_board(board_bytes(board).decode()) == board


def test_public_boards(shared):
    sizes = {path.stem: read_board(path).cells.shape for path in shared.glob("data/minesweeper/minesweeper*")}
    assert sizes == {
        "minesweeper0": (6, 6),
        "minesweeper_kaye_wire": (5, 14),
        "minesweeper_kaye_splitter": (11, 11),
    }
    for path in shared.glob("*/*.mine"):
        assert board_bytes(read_board(path)).split() == path.read_bytes().split()


def test_the_flag_that_an_error_names_settles_it(cli, tmp_path):
    (tmp_path / "b.txt").write_text(". 1 . 1 . . .\n")
    refused = cli("solve", "b.txt")
    assert refused.status == 2 and "--dot covered" in refused.err
    solved = cli("solve", "b.txt", "--dot", "covered", "--mines", 2, "--grid", "HEX", "--json")
    assert (solved.json["layouts"], solved.json["probabilities"]["2,0"]) == ("3", "2/3")
