import io
import re
import shutil
import subprocess
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from figure_samples import (
    AWKWARD,
    FIVE_CELLS,
    awkward_circuit,
    built,
    latex,
    meet,
    needs_latex,
    scene_for,
    texts,
    words_of,
)
from handmade import crossing
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from minesmith.circuits.circuit import Circuit, Gate
from minesmith.circuits.readers.expression import parse_expression
from minesmith.figures.board.geometry import centres
from minesmith.figures.board.peeks import peek_numbers
from minesmith.figures.board.signals import INNER
from minesmith.figures.board.view import view_of
from minesmith.figures.circuit.gate_symbols import choose_symbols
from minesmith.figures.circuit.schematic import Schematic
from minesmith.figures.draw import draw
from minesmith.figures.options import WIDTHS, FigureOptions
from minesmith.figures.panels import layers_of
from minesmith.figures.render.formats import rendered
from minesmith.figures.scene import glyphs
from minesmith.figures.scene.marks import plain_marks, points, text
from minesmith.figures.scene.names import Names
from minesmith.figures.scene.scene import paragraph, scene_of, stacked
from minesmith.gadgets.catalogue import catalogue
from minesmith.grids.board import Board, cells_of
from minesmith.grids.board_file import parse_board
from minesmith.grids.grid_file import GRIDS, SQUARE
from minesmith.grids.rule import COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.reductions.reduce import reduce
from minesmith.support.errors import InputError, LimitError
from minesmith.verifier.signals import encode

SVG = "{http://www.w3.org/2000/svg}"


@st.composite
def circuits(draw, most_gates=5):
    count = draw(st.integers(1, 3))
    gates = []
    for node in range(count + 1, count + 1 + draw(st.integers(0, most_gates))):
        literal = st.integers(0, 2 * node - 1)
        gates.append(Gate(draw(st.sampled_from(["and", "xor"])), draw(literal), draw(literal)))
    last = 2 * (count + len(gates))
    others = draw(st.lists(st.integers(0, last + 1), max_size=3))
    return Circuit(tuple("abc"[:count]), tuple(gates), tuple(zip("fpqr", [last, *others], strict=False)))


def assignments(circuit):
    return [
        dict(zip(circuit.inputs, bits, strict=True)) for bits in product((0, 1), repeat=len(circuit.inputs))
    ]


def svg_texts(path):
    return [element.text for element in ElementTree.parse(path).iter(f"{SVG}text")]


@pytest.mark.parametrize("grid", GRIDS)
def test_every_number_stands_on_its_cell(grid):
    board = replace(built("count", "a & ~b", grid=grid).board, mines=None)
    drawn = {}
    for mark in texts(scene_for(board)):
        drawn |= {(x, y): int(mark.text) for x, y in mark.at.tolist()}
    cells = cells_of((board.cells > 0) & (board.cells < COVERED))
    places, expected = points(list(drawn)), 14 * centres(board.grid, cells)
    places += expected.min(axis=0) - places.min(axis=0)
    nearest = np.linalg.norm(places[:, None] - expected, axis=2)
    assert len(drawn) == len(cells) and nearest.min(axis=1).max() < 0.01
    assert [board[cells[index]] for index in nearest.argmin(axis=1)] == list(drawn.values())


@settings(max_examples=10)
@given(circuits(), st.sampled_from(list(GRIDS)), st.sampled_from(["count", "np", "pp"]))
def test_traced_signals_and_peeks_agree_with_every_layout(circuit, grid, kind):
    made = reduce(kind, circuit, grid=grid, effort=0, output="f" if kind == "pp" else None)
    view = view_of(made)
    literals, parts, names, *_ = view.signals
    assert (literals[parts < 0] != INNER).all()
    for values in assignments(circuit):
        if (layout := encode(made, values)) is None:
            continue
        truth = np.array(made.manifest.netlist.simulate(list(values.values())))
        traced = literals != INNER
        assert (truth[literals[traced]] == layout.ravel()[view.covered[traced]]).all()
        numbers = neighbour_counts(made.board.grid, layout)
        for (x, y), words in peek_numbers(view).items():
            plain = re.sub(r"(\d) ([a-z])", r"\1 * \2", words).replace("−", "-")
            assert layout[y, x] or eval(plain, {}, values | circuit(values)) == numbers[y, x]
    assert all(node in names for node in set((literals[literals != INNER] >> 1).tolist()))


@given(circuits(12))
def test_gate_symbols_compute_the_circuit(circuit):
    symbols = choose_symbols(circuit, [literal for _, literal in circuit.outputs])
    for values in assignments(circuit):
        wires = dict(enumerate((0, *values.values())))
        for node, (kind, reads, gives) in symbols.gates.items():
            left, right = (wires[one >> 1] ^ symbols.has_bubble(one) for one in reads)
            body = {"and": left & right, "or": left | right, "xor": left ^ right}[kind]
            wires[node] = body ^ symbols.has_bubble(gives)
        shown = {name: wires[one >> 1] ^ symbols.has_bubble(one) for name, one in circuit.outputs}
        assert shown == circuit(values)


@settings(max_examples=60)
@given(circuits(14))
def test_schematic_wires_only_ever_cross(circuit):
    outputs = [literal for _, literal in circuit.outputs]
    boxes = [(2, gate.left) for gate in circuit.gates[:2]] + [(3,)]
    symbols = choose_symbols(circuit, {*outputs}.union(*boxes))
    drawing = Schematic(len(circuit.inputs), symbols, outputs, boxes)
    lines = [(node, np.sort(line, axis=0)) for node, own in drawing.wires.items() for line in own]
    for (node, line), (other, second) in product(lines, repeat=2):
        assert node == other or not any(((second[0] <= end) & (end <= second[1])).all() for end in line)
    for (x, lane), (_, line) in product(
        [*drawing.gates.values(), *product([drawing.right], drawing.box_lanes)], lines
    ):
        assert not ((line[1] > (x + 0.4, lane - 1.7)) & (line[0] < (x + 3.5, lane + 1.7))).all()


@given(st.lists(st.text("xg_1[]é", min_size=1, max_size=4), unique=True, max_size=8))
def test_no_two_signals_share_a_symbol(given_names):
    names = Names([(name, 2 * node) for node, name in enumerate(given_names)], range(12))
    assert len({str(names[node].symbol) for node in range(12)}) == 12


@pytest.mark.parametrize("suffix", [".svg", ".pdf", ".png", ".tex", ".html"])
def test_formats_repeat_their_bytes(tmp_path, suffix):
    first, second = (tmp_path / f"{name}{suffix}" for name in "ab")
    for path in (first, second):
        draw([built("pp", "a & b", grid="hex")], path, width="column", peeks=True)
    assert first.read_bytes() == second.read_bytes()
    starts = {".svg": b"<svg", ".pdf": b"%PDF", ".png": b"\x89PNG", ".tex": b"% Made", ".html": b"<!DOCTYPE"}
    assert first.read_bytes().startswith(starts[suffix])


@pytest.mark.parametrize("dpi", [144, 288])
def test_a_png_has_each_cell_and_its_number_in_place(tmp_path, dpi):
    draw(parse_board("3x2\nH10\n110"), tmp_path / "a.png", dpi=dpi)
    pixels = np.asarray(Image.open(tmp_path / "a.png")).astype(int)
    # Cells are 14 points across, within a margin of 2.2.
    edges = [round((2.2 + 14 * index) * dpi / 72) for index in range(4)]
    cells = {
        (x, y): pixels[edges[y] : edges[y + 1], edges[x] : edges[x + 1]] for y in (0, 1) for x in range(3)
    }
    assert [cell for cell, inside in cells.items() if np.median(inside) == 200] == [(0, 0)]
    blue = {cell: np.argwhere(inside[..., 2] - inside[..., 0] > 100) for cell, inside in cells.items()}
    assert [cell for cell in blue if len(blue[cell])] == [(1, 0), (0, 1), (1, 1)]
    assert (blue[1, 0].min(axis=0) + blue[1, 0].max(axis=0)) / 2 == pytest.approx(7 * dpi / 72, rel=0.1)


@pytest.mark.parametrize("dpi", [100, 300])
def test_a_png_has_just_the_pixels_of_its_width(tmp_path, dpi):
    draw(FIVE_CELLS, tmp_path / "a.png", width="3in", dpi=dpi)
    assert Image.open(tmp_path / "a.png").width == 3 * dpi


def test_a_board_that_is_drawn_as_an_image_is_the_right_way_up(tmp_path):
    cells = np.zeros((400, 400), np.uint8)
    cells[:200, :200] = cells[-1, -1] = COVERED
    draw(Board(SQUARE, cells, None), tmp_path / "a.png", dpi=20)
    quarters = Image.open(tmp_path / "a.png").convert("L").resize((2, 2), Image.Resampling.NEAREST)
    assert (np.asarray(quarters) < 200).tolist() == [[True, False], [False, False]]


def test_wires_of_a_bare_board_are_numbered_in_reading_order():
    signals = view_of(parse_board("12x1\nH1H1HFH1HF1H")).signals
    assert signals.literals.tolist() == [0, 1, 0, 2, 3, INNER]


def test_pdf_has_its_width_and_embeds_its_fonts(tmp_path):
    draw("tri:and", tmp_path / "a.pdf", width="3in")
    data = (tmp_path / "a.pdf").read_bytes()
    assert re.search(rb"/MediaBox \[ 0 0 216 ", data) and b"/FontFile2" in data
    assert b"/Type3" not in data and b"/Type1" not in data


@pytest.mark.parametrize(
    "options",
    [
        {"outlines": True, "peeks": True, "circuit": True},
        {"probabilities": True, "hint": True},
        {"unfolding": True},
    ],
)
def test_grey_theme_has_no_colour(tmp_path, options):
    spreads = []
    for theme in ("grey", "colour"):
        draw(built("pp", "a & b"), tmp_path / "a.png", theme=theme, dpi=50, **options)
        spreads.append(np.ptp(np.asarray(Image.open(tmp_path / "a.png").convert("RGB")), axis=2).max())
    assert spreads[0] == 0 and spreads[1] > 100


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("width", ["column", "page"])
def test_names_are_readable_apart_and_inside(grid, width):
    scene = scene_for(built("count", awkward_circuit(), grid=grid), width=width)
    names = [mark for mark in texts(scene) if mark.face == "italic" and mark.text.split(" (")[0] in AWKWARD]
    assert (
        scene.width == WIDTHS[width] and len(names) == len(AWKWARD) - 1 and min(one.size for one in names) > 8
    )
    assert not any(meet(one.bounds(), other.bounds()) for one, other in combinations(names, 2))
    boxes = np.array([mark.bounds() for mark in plain_marks(scene.marks)])
    assert (boxes[:, :2] >= 0).all() and (boxes[:, 2:] <= (scene.width, scene.height)).all()


def test_names_stay_text_in_svg(tmp_path):
    for subject in (awkward_circuit(), built("count", awkward_circuit())):
        draw(subject, tmp_path / "a.svg", title="<b>&")
        found = [re.sub(r" \(\w+\)$", "", words) for words in svg_texts(tmp_path / "a.svg")]
        assert {*AWKWARD[:-1], "é α 中[U+0007]", "out & <more>", "<b>&"} <= set(found)


@pytest.mark.filterwarnings("error")
def test_pdf_and_png_take_any_name(tmp_path):
    for name in ("a.pdf", "a.png"):
        draw(awkward_circuit(), tmp_path / name, title=r"$\frac$ \$", dpi=50)
        assert (tmp_path / name).stat().st_size > 1000


def test_hebrew_runs_from_right_to_left():
    pytest.importorskip("matplotlib", minversion="3.11")
    # The first letter rises above the others.
    png = rendered(scene_of([text("\u05dc\u05dd\u05dd", size=20)]), ".png")
    ink = np.asarray(Image.open(io.BytesIO(png)).convert("L")) < 128
    _, highest = np.argwhere(ink)[0]
    assert highest > ink.shape[1] / 2


def test_a_pdf_never_passes_one_letter_off_as_another():
    pdf = rendered(stacked([paragraph(words, 100) for words in ("Жук", "\U0001f600")]), ".pdf")
    with pypdfium2.PdfDocument(pdf) as document:
        assert document[0].get_textpage().get_text_range() == "Жук"


def test_a_letter_that_no_font_has_is_named_beside_its_cell():
    made = built("count", Circuit(("中", "b"), (Gate("and", 2, 4),), (("f", 6),)))
    assert [words for words in words_of(made) if "中" in words] == ["中 (x)"]


@needs_latex
def test_tikz_compiles_alone_and_by_input(tmp_path):
    draw(awkward_circuit(), tmp_path / "a.tex", width="column", title="\"|{}`' -- ≠")
    draw(Board(SQUARE, np.full((300, 300), COVERED), None), tmp_path / "b.tex", width="column")
    (tmp_path / "main.tex").write_text(
        r"\documentclass{article}\usepackage{tikz}\begin{document}\setbox0\hbox{\input{a}}"
        r"\typeout{wide \the\wd0}\box0\par\input{b}\par\input{a}\par The end\end{document}"
    )
    assert "(1 page" in latex(tmp_path, "a.tex")
    assert "wide 240.9pt" in latex(tmp_path, "main.tex").replace("240.89999", "240.9")
    if shutil.which("pdftotext"):
        shown = subprocess.run(
            ["pdftotext", "main.pdf", "-"], cwd=tmp_path, capture_output=True, text=True
        ).stdout
        assert all(name in shown.replace(" ", "") for name in ("a<b", "[5]", "</script>", "50%", "Theend"))


def test_probabilities_are_exact_where_they_fit():
    shown = [mark.text for mark in texts(scene_for(FIVE_CELLS, probabilities=True))]
    assert shown[:5] == ["1", "1", "3", "2", "3"]
    assert layers_of(view_of(FIVE_CELLS, (2, 0, 3, 1)), FigureOptions(probabilities=True)).contents == [
        Fraction(2, 3),
        Fraction(1, 3),
    ]
    for chance, words in (
        (Fraction(1, 10**30), "<1%"),
        (1 - Fraction(1, 10**30), ">99%"),
        (Fraction(12345, 54321), "23%"),
    ):
        assert glyphs.chance(chance, "#000000", 14).text == words


def test_hint_marks_its_cell_and_its_proof():
    layers = layers_of(view_of(parse_board("5x2\nHHHHH\n11211")), FigureOptions(hint=True))
    assert layers.rings == [(2, 0)] and sorted(layers.frames) == [(0, 1), (1, 1)]


def test_unfolding_tells_steps_from_cells_never_reached():
    layers = layers_of(view_of(parse_board("7x1\n001F1H0")), FigureOptions(unfolding=True))
    fills = layers.fills[0].tolist()
    assert fills[0] == fills[2] != fills[3] != fills[4] == fills[6]


def test_values_show_their_layout():
    made = built("count", "a & b")
    shown = [mark.text for mark in texts(scene_for(made, values={"a": 1, "b": 0}, circuit=True))]
    assert [shown.count(words) for words in ("a = 1", "b = 0", "f = 0")] == [2, 2, 2]


def test_a_window_shows_where_wires_go_on():
    exits = layers_of(view_of(crossing(), (2, 2, 8, 9)), FigureOptions()).exits
    assert {(cell, tuple(direction)) for cell, direction, _ in exits} == {
        ((2, 7), (-1, 0)),
        ((7, 2), (0, -1)),
        ((8, 7), (1, 0)),
        ((7, 10), (0, 1)),
    }
    assert not layers_of(view_of(crossing()), FigureOptions()).exits


def test_a_huge_board_is_one_small_image_that_keeps_its_wires(tmp_path):
    cells = np.zeros((2000, 3000), np.uint8)
    cells[1000] = COVERED
    cells[:, 7] = FLAG
    draw(Board(SQUARE, cells, None), tmp_path / "a.svg")
    tags = [element.tag for element in ElementTree.parse(tmp_path / "a.svg").iter()]
    assert tags.count(f"{SVG}image") == 1 and len(tags) < 200 and (tmp_path / "a.svg").stat().st_size < 50_000
    image = scene_for(Board(SQUARE, cells, None)).marks[1].image
    assert np.asarray(image.convert("L"))[:, image.width // 2].min() < 140


@pytest.mark.parametrize("grid", GRIDS)
def test_every_gadget_shows_its_ports(grid):
    for gadget in catalogue(grid).values():
        shown = [mark.text for mark in texts(scene_for(gadget, width="column"))]
        assert {port.name for port in gadget.ports} <= set(shown)


@pytest.mark.parametrize("source", ["0", "1", "(a)", "a & ~a", "a | ~a"])
@pytest.mark.parametrize("kind", ["np", "count", "pp"])
def test_corner_cases_draw(tmp_path, kind, source):
    made = reduce(kind, source)
    draw(made, tmp_path / "a.svg", circuit=True, outlines=True, peeks=True)
    draw(made, tmp_path / "a.html")
    assert {"f", "f = 0", "f = 1"} & set(svg_texts(tmp_path / "a.svg"))


def test_a_board_that_no_longer_fits_its_manifest_still_draws(tmp_path):
    made = built("pp", "a & b")
    for state in (0, FLAG, COVERED):
        changed = replace(made, board=replace(made.board, cells=np.full_like(made.board.cells, state)))
        draw(changed, tmp_path / "a.svg", peeks=True, outlines=True, circuit=True)
        assert {"a", "a = 0", "a = 1"} & set(svg_texts(tmp_path / "a.svg"))


def test_values_show_themselves_in_notebooks():
    made = built("count", "a & b")
    for value in (
        made,
        made.board,
        catalogue("hex")["and"],
        made.manifest.source,
        parse_expression("forall x: x"),
    ):
        assert len(list(ElementTree.parse(io.StringIO(value._repr_svg_())).iter(f"{SVG}text"))) > 1
    assert Circuit(tuple(map(str, range(6000))), (), ())._repr_svg_() is None


def test_command_tells_subjects_apart(cli, tmp_path):
    (tmp_path / "five.txt").write_text("7x1x2\nH1H1HHH\n")
    (tmp_path / "sum.txt").write_text("left ^ right\n")
    assert cli("reduce", "count", "carry & b", "-o", "b.mine.gz").status == 0
    for subject, word in (
        ("b.mine.gz", "carry"),
        ("five.txt", "1"),
        ("sum.txt", "left"),
        ("PEEK", "g"),
        ("tri:and", "c"),
        ("p -> q", "q"),
    ):
        assert cli("draw", subject, "-o", "a.svg", "--json").json == {"file": "a.svg"}
        assert word in svg_texts(tmp_path / "a.svg")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("and -o a.jpg", "must end in"),
        ("andd -o a.svg", "no such gadget"),
        ("hex:nor -o a.svg", "no such hex gadget"),
        ("lost.mine -o a.svg", "no such file"),
        ("and -o a.svg --width 3", "no width"),
        ("and -o a.svg --theme pink", "unknown theme"),
        ("and -o a.svg --window 90,90,5,5", "holds no cell"),
        ("and -o a.svg --set a=0", "2 rows"),
        ("and -o a.svg --set q=0", "no port"),
        ("and -o a.svg --hint", "needs a board"),
        ("a&b -o a.svg --probabilities", "a circuit has no"),
        ("a&b -o a.svg --set a=1", "needs a value"),
        ("b.mine -o a.svg --outlines", "manifest"),
        ("b.mine -o a.svg --probabilities", "no layout"),
        ("b.mine -o a.svg --mark 9,9", "outside"),
        ("b.mine -o a.html --set a=1", "no inputs"),
    ],
)
def test_bad_requests_write_nothing(cli, tmp_path, words, cause):
    (tmp_path / "b.mine").write_text("3x1x2\nH1H\n")
    ran = cli("draw", *words.split())
    assert ran.status == 2 and cause in ran.err and [path.name for path in tmp_path.iterdir()] == ["b.mine"]


def test_limits_and_wrong_types(tmp_path):
    with pytest.raises(LimitError, match="--max-gates"):
        draw("a & b & c", tmp_path / "a.svg", max_gates=1)
    with pytest.raises(LimitError, match="--dpi"):
        draw("and", tmp_path / "a.png", dpi=10**6)
    with pytest.raises(InputError, match="cannot draw a dict"):
        draw({}, tmp_path / "a.svg")
