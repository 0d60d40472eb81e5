import re
from dataclasses import replace

import pytest
from gadget_samples import AND, CROSSOVER, INVERTER, WIRE
from hypothesis import given, settings
from mangling import SAVINGS, damaged
from odd_grids import each_odd_grid

from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import gadget_text, parse_gadget, read_gadget
from minesmith.gadgets.gadget import Gadget, Label, Port
from minesmith.gadgets.piece import piece_of
from minesmith.grids.grid_file import GRIDS
from minesmith.grids.rectangle import Rectangle
from minesmith.support.errors import InputError, LimitError, MinesmithError
from minesmith.support.reading import decode_text

HEADER = "format: 1\nname: wire\ngrid: square\nparity: 0\nports: x 1,1 west; y 4,1 east\nrelation: x = y\n"
PACKED = "1111111\n1xX1xX1\n1111111\n"
HAKANK = "# a wire\n5\n8\n.000000.\n.111111.\n..1..1..\n.111111.\n.000000.\n"


@pytest.mark.parametrize("saving", SAVINGS)
def test_files_as_people_save_them(saving, tmp_path):
    path = tmp_path / "g.gadget"
    for text in (HEADER + WIRE, AND.lstrip(), PACKED, HAKANK, gadget_text(catalogue("hex")["peek"])):
        path.write_bytes(SAVINGS[saving](text))
        read, plain = read_gadget(path), parse_gadget(text, "g.gadget")
        assert replace(read, notes={}) == replace(plain, notes={})


@pytest.mark.parametrize(
    "text",
    [
        PACKED,
        WIRE.replace("x'", "X"),
        WIRE.replace("x'", "x′"),
        WIRE.replace("x'", "x’"),
        WIRE.replace("x'", "~x"),
        WIRE.replace("x'", "x̄"),
        WIRE.replace(" ", ""),
        WIRE.replace("1 x x' 1 x x' 1", "... 1 x x' 1 x x' 1 …"),
        "1,1,1,1,1,1,1\n1,x,x',1,x,x',1\n1,1,1,1,1,1,1",
        "1;1;1;1;1;1;1;\n1;x;X;1;x;X;1;\n1;1;1;1;1;1;1;",
        "|1|1|1|1|1|1|1|\n|---|---|\n|1|x|x'|1|x|x'|1|\n|1|1|1|1|1|1|1|",
        "\\begin{array}{c}\n1&1&1&1&1&1&1\\\\\n1&$x$&$\\bar{x}$&1&x&x'&1\\\\ \\hline\n"
        "1&1&1&1&1&1&1\n\\end{array}",
        f"The plain wire\n{WIRE}\nFigure 2: x goes through",
        f"FORMAT: 1\nGrid : SQUARE  # not hex\nPORTS: x WEST, x2 = (4, 1) right\nCenter: 3,1\n{WIRE}",
        f"ports: x, x2\n{WIRE}",
    ],
)
def test_pictures_as_papers_and_tools_write_them(text):
    assert parse_gadget(text) == parse_gadget(WIRE)


def test_other_tools_letters():
    with_m = parse_gadget(AND.replace("*", "M").replace(".", "0").replace(" ", ""))
    assert with_m == parse_gadget(AND) == parse_gadget(AND.replace("*", "F"))
    assert not parse_gadget("format: 1\nports: none\n\n" + AND.replace("*", "M")).flags
    board = parse_gadget("3x2x2\n1F2\n12H\n")
    assert (board.flags, board.covered) == ({(1, 0)}, {(2, 1): Label("")})


def test_names_in_any_script():
    gadget = parse_gadget(
        "relation: ξ = 出力\nports: ξ 1,1; 出力 4,1\n" + WIRE.replace("x'", "Ξ").replace("x", "ξ")
    )
    assert check_gadget(gadget) and parse_gadget(gadget_text(gadget)) == gadget


def test_letters_that_a_picture_cannot_hold_are_renamed():
    gadget = parse_gadget(AND)
    letters = {"p": "Q", "r": "r[0]"}
    covered = {
        c: Label(letters.get(letter, letter), primed) for c, (letter, primed) in gadget.covered.items()
    }
    assert check_gadget(parse_gadget(gadget_text(replace(gadget, covered=covered))))


def test_the_dot(caplog):
    assert check_gadget(parse_gadget(HAKANK)).layouts == 2 and not caplog.text
    assert len(parse_gadget(HAKANK.split("8\n")[1]).covered) == 14 and "--dot" in caplog.text
    assert not parse_gadget("1 . 1", dot="zero").covered and not parse_gadget("format: 1\n1 . 1").covered
    assert len(parse_gadget("dot: covered\nx 1 .").covered) == 2


def test_ports_and_centres_are_inferred():
    def ports(text):
        return [(port.name, port.cell, port.side) for port in parse_gadget(text).ports]

    assert ports(AND) == [("a", (2, 3), 2), ("b", (8, 3), 0), ("c", (5, 6), 1)]
    assert [name for name, *_ in ports(CROSSOVER)] == ["a", "a2", "c", "c2"]
    assert ports(re.sub("x'?", "?", WIRE)) == [("a", (1, 1), 2), ("b", (4, 1), 0)]
    assert ports("relation: p -> a | b | c\n" + AND)[3] == ("p", (6, 2), None)
    assert parse_gadget(AND).centre is None and parse_gadget(INVERTER).centre == (5, 2)


@pytest.mark.parametrize("grid", GRIDS)
def test_catalogue_pictures_need_no_header(grid):
    for name in sorted(catalogue(grid).keys() - {"composed-crossover"}):
        gadget = catalogue(grid)[name]
        pasted = parse_gadget(gadget_text(gadget).partition("\n\n")[2], grid=grid)
        assert sorted(port.side for port in pasted.ports) == sorted(port.side for port in gadget.ports), name
        assert (pasted.centre is None) == (gadget.centre is None) and not pasted.notes, name
        if pasted.centre and not gadget.peeks:
            assert len(piece_of(check_gadget(pasted, unfolding=False).require()).rows) == len(
                gadget.relation.rows
            )


@pytest.mark.parametrize("grid", ["hex", "tri"])
def test_the_parity_is_inferred(grid):
    rows = gadget_text(catalogue(grid)["junction"]).partition("\n\n")[2].splitlines()
    for text in ("\n".join(rows[1:]), "\n".join(row.strip() for row in rows[1:])):
        gadget = parse_gadget(text, grid=grid)
        assert check_gadget(gadget) and "parity: 1" in gadget_text(gadget)
        assert parse_gadget(gadget_text(gadget)) == gadget


@each_odd_grid
def test_a_picture_keeps_its_place_in_any_period(grid):
    for corner in grid.kinds:
        cells = [cell for row in Rectangle(*corner, 9, 9).rows() for cell in row]
        mine = cells.pop(40)
        numbers = {cell: int(mine in grid.neighbours(cell)) for cell in cells}
        gadget = Gadget("g", grid, numbers, frozenset(), {mine: Label("a")}, (Port("a", mine),), None)
        again = parse_gadget(gadget_text(gadget), grid=grid)
        assert gadget_text(again) == gadget_text(gadget)
        assert check_gadget(again, unfolding=True).relation.rows == ((1,),)


@pytest.mark.parametrize(
    ("text", "sides", "relation"),
    [
        ("111\nx1X\n111", [2, 0], "x = x2"),
        ("1 1 1\n2 * 3\n3 * x\n2 * 3\n1 1 1", [0], "free"),
        ("1 3 x 2 .\n1 * * 4 2\n2 5 * * X\n1 * * 4 2\n1 3 x 2 .", [3, 0, 1], "x = ~x2 = x3"),
    ],
)
def test_tightly_cropped_pictures_get_all_their_wires(text, sides, relation, caplog):
    gadget = parse_gadget(text)
    report = check_gadget(gadget)
    assert report and report["relation"].detail.startswith(f"{relation},") and not caplog.text
    assert [port.side for port in gadget.ports] == sides
    assert parse_gadget(gadget_text(gadget)) == gadget


def test_the_published_crops_have_a_plain_wire_for_each_port(shared, caplog):
    ports = {"or-lur": 3, "split-lud": 3, "split-lurd": 4, "terminal-r": 1, "xor-lr": 3, "xor2-lr": 3}
    for path in (shared / "data" / "minesweeper" / "minethegap").glob("*.txt"):
        gadget = read_gadget(path)
        assert len(gadget.ports) == ports.get(path.stem, 2) and all(port.wire for port in gadget.ports)
        assert check_gadget(gadget, unfolding=False)["ports"].ok and not caplog.text


def test_indented_rows_suggest_the_hex_grid(caplog):
    assert parse_gadget(gadget_text(catalogue("hex")["and"]).partition("\n\n")[2]).grid.name == "hex"
    assert "--grid" in caplog.text


def test_a_wire_on_the_third_axis():
    gadget = parse_gadget(". . 1 x 1\n . 1 X 1 .\n. 1 x 1 .\n 1 X 1 . .", grid="hex")
    report = check_gadget(gadget)
    assert report and len(gadget.ports) == 2 and "third axis" in report["ports"].detail


def test_a_rim_that_counts_unknown_mines(caplog):
    cropped = "\n".join(INVERTER.splitlines()[2:]).replace(
        "1  1  2  *  3  *  3  *  2  1  1", "1  1  2  *  3  *  3  *  2  2  2"
    )
    gadget = parse_gadget(cropped)
    assert gadget.notes == {"rim": "open"} and gadget.centre is None and "--rim" in caplog.text
    assert check_gadget(gadget).relation.rows == ((0, 0), (1, 1))
    assert check_gadget(parse_gadget(cropped, rim="closed")).layouts == 0


@pytest.mark.parametrize("slip", [WIRE.replace("x' 1 x", "x' 2 x"), AND.replace("1 2 3 2 1", "1 2 4 2 1")])
def test_a_slip_is_not_taken_for_an_open_rim(slip):
    assert check_gadget(parse_gadget(slip)).layouts == 0


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("", (1, 1), "no picture"),
        (HEADER, (1, 1), "no picture"),
        ("1 1 1\n1 x @\n1 1 1", (2, 5), "'@' is no cell"),
        ("1 1 1\n1 x 9\n1 1 1", (2, 5), "more than the 8 neighbours"),
        ("1 1 1\n1 x\n1 1 1", (2, 3), "ragged"),
        ("1 1 1\n1 x 1 1\n1 1 1", (2, 7), "ragged"),
        ("1 1 1\n# 1 #\n1 1 1", (2, 1), "starts a comment"),
        ("1 x'' 1", (1, 3), "is no cell"),
        (HAKANK.rpartition(".000000.")[0], (2, 1), "5 rows of 8, but there are 4"),
        ("format: 3\n" + WIRE, (1, 9), "this release reads 1 and 2"),
        ("grid: cube\n" + WIRE, (1, 7), "unknown grid"),
        ("parity: odd\n" + WIRE, (1, 9), "unknown parity"),
        ("name: a\nname: b\n" + WIRE, (2, 1), "second `name`"),
        ("centre: 3,1\ncenter: 0,1\n" + WIRE, (2, 1), "second `center`"),
        ("onward: x 7,1\n" + WIRE, (1, 9), "expected NAME X,Y=1"),
        ("onward: w 7,1=1 8,1=1\n" + WIRE, (1, 9), "the cell and the side of 'w'"),
        ("onward: x 7,1=1 9,1=0\n" + WIRE, (1, 9), "not two periods of a wire"),
        ("relaton: x\n" + WIRE, (1, 1), "did you mean `relation`"),
        ("relation: x = w\n" + WIRE, (1, 11), "'w' is not one of the ports"),
        ("ports: a 0,0\n" + WIRE, (1, 8), "not covered"),
        ("ports: a 9,1\n" + WIRE, (1, 8), "outside the picture"),
        ("ports: a 2,3 south\n" + AND, (1, 8), "no wire runs south"),
        ("ports: a 1,1; a 4,1\n" + WIRE, (1, 8), "repeats"),
        ("ports: w\n" + WIRE, (1, 8), "cannot tell where"),
        ("peeks: 1,1\n" + WIRE, (1, 8), "expected X,Y; X,Y"),
        ("centre: middle\n" + WIRE, (1, 9), "expected X,Y"),
    ],
)
def test_faults_get_line_column_and_cause(text, place, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as caught:
        parse_gadget(text, "g")
    assert (caught.value.file, caught.value.line, caught.value.column) == ("g", *place)


def test_a_flag_may_not_contradict_the_header():
    with pytest.raises(InputError, match="--grid says hex"):
        parse_gadget(HEADER + WIRE, grid="hex")


def test_limits():
    with pytest.raises(LimitError, match="1,000,000 cells"):
        parse_gadget(("0" * 1001 + "\n") * 1000)
    with pytest.raises(LimitError, match="16 ports"):
        parse_gadget(" ".join(f"x{index} 1" for index in range(20)))


SAMPLES = [HEADER + WIRE, AND, PACKED, HAKANK, *(gadget_text(catalogue(grid)["peek"]) for grid in GRIDS)]


@settings(max_examples=150)
@given(damaged([text.encode() for text in SAMPLES]))
def test_damaged_files_are_read_or_refused_in_one_line(data):
    try:
        gadget = parse_gadget(decode_text(data, "g"), "g")
    except MinesmithError as error:
        assert error.file == "g" and "\n" not in str(error)
    else:
        again = parse_gadget(gadget_text(gadget))
        assert (again.numbers, again.flags, again.covered) == (gadget.numbers, gadget.flags, gadget.covered)
        assert check_gadget(gadget, unfolding=False).layouts == check_gadget(again, unfolding=False).layouts
