import dataclasses
import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesmith.circuits.readers.expression import parse_expression
from minesmith.grids.board import Board
from minesmith.grids.board_file import parse_board
from minesmith.grids.grid_file import parse_grid
from minesmith.grids.rule import plain_rule
from minesmith.grids.rules.named import parse_rules
from minesmith.manifests.construction import Construction
from minesmith.manifests.json_text import ManifestDocument, manifest_text
from minesmith.manifests.manifest import FreeWire, Manifest, Options, Part, Peek, Shape
from minesmith.manifests.manifest_file import load, manifest_path, save
from minesmith.support.errors import InputError, LimitError

BOARD = parse_board("4x2x3 hex\nHH1F\n1HH1\n")
FORMULA = parse_expression("exists y; random 1/3 χ: y ^ χ")
FULL = Manifest(
    kind="pspace",
    grid=BOARD.grid,
    inputs={"y": (0, 0), "χ": (1, 0)},
    outputs={"f": (2, 1)},
    source=FORMULA.circuit,
    netlist=FORMULA.circuit,
    free_wires=(FreeWire("choice", "y"), FreeWire("share", "χ", 1, 0)),
    shapes=(Shape("wire", ((-1, 0), (0, 0)), ((0, 0),), ((0,), (1,)), ((0, 0),), ((0,), (1,))),),
    parts=(Part(0, 1, 0, (2,)), Part(0, 2, 1, (7,), 3, 6)),
    ties=(6,),
    peeks=(Peek(2, 4, ((0, 0), (1, 0))),),
    steps=((3, 6),),
    prefix=FORMULA.prefix,
    named_peeks=(("y", "f"),),
    options=Options({"z": 1}, "f", True, True, True, Fraction(9, 10), 2, ("and",), True, True),
    guesses=0,
    bets=((0, 0), (1, 0)),
    start=(3, 1),
    first_click_chance=Fraction(99, 100),
    version="0.0.1",
    waived=("silent",),
    target=(2, 1),
    settled=((0, 1),),
)
PLAIN = Manifest("assembled", BOARD.grid, {}, {}, None, FORMULA.circuit, (), (), ())
TEXT = manifest_text(Construction(BOARD, FULL))


def parse_manifest(text, board):
    return ManifestDocument(text, "<manifest>").manifest(board)


@pytest.fixture
def saved(tmp_path):
    save(Construction(BOARD, FULL), tmp_path / "b.mine")
    return tmp_path / "b.mine"


def test_the_full_example_sets_every_field():
    for full, plain in ((FULL, PLAIN), (FULL.options, PLAIN.options)):
        same = {f.name for f in dataclasses.fields(full) if getattr(full, f.name) == getattr(plain, f.name)}
        assert same <= {"grid", "netlist", "rule"}


@pytest.mark.parametrize("manifest", [FULL, PLAIN])
@pytest.mark.parametrize("name", ["b.mine", "b.mine.gz", "b.MINE"])
def test_there_and_back(tmp_path, manifest, name):
    save(Construction(BOARD, manifest), tmp_path / name)
    assert {path.name for path in tmp_path.iterdir()} == {name, "b.manifest.json"}
    assert load(tmp_path / name) == Construction(BOARD, manifest)


def test_keys_for_scripts():
    full = json.loads(TEXT)
    assert (full["format"], full["kind"], full["grid"], full["guesses"]) == (1, "pspace", "hex", 0)
    assert full["inputs"] == {"y": [0, 0], "χ": [1, 0]}
    assert (full["bets"], full["start"]) == ({"0": [0, 0], "1": [1, 0]}, [3, 1])
    assert not {"bets", "start", "guesses"} & json.loads(manifest_text(Construction(BOARD, PLAIN))).keys()


def test_manifest_path_keeps_other_dots():
    assert manifest_path("a.b/c.d") == Path("a.b/c.d.manifest.json")


@pytest.mark.parametrize(
    "board, line", [("4x2x3\nHH1F\n1HH1", 4), ("3x2x3 hex\nHH1\n1HH", 5), ("4x1x3 hex\nHH1F", 6)]
)
def test_another_boards_manifest(saved, board, line):
    saved.write_text(board)
    with pytest.raises(InputError, match=rf"b.manifest.json:{line}: .*another board"):
        load(saved)


@pytest.mark.parametrize("board", ["4x2x4 hex\nHH1F\n1HH1", "4x2x3 hex\n6H1F\n1HH1", "4x2 hex\nHH1F\n1HH1"])
def test_a_changed_board_is_left_to_the_verifier(saved, board):
    saved.write_text(board)
    assert load(saved).board != BOARD


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_FILE_BYTES"])
def test_nothing_is_saved_that_could_not_be_read(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(f"minesmith.manifests.manifest_file.{limit}", 7)
    with pytest.raises(LimitError, match="limit of 7"):
        save(Construction(BOARD, FULL), tmp_path / "b.mine")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "cause"),
    [("-", "needs a file name"), ("b.manifest.json", "a manifest's name"), ("b.mbf", "a layout's name")],
)
def test_a_board_needs_a_name_of_its_own(tmp_path, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        save(Construction(BOARD, PLAIN, BOARD.cells == 1), name)


def own_rule(clue):
    return parse_rules(f"format: 1\nname: own\nclue: {clue}")


def own_grid(step):
    return plain_rule(parse_grid(f"format: 1\nname: own\nperiod: 1x1\nneighbours 0,0: {step},0 -{step},0"))


@pytest.mark.parametrize(
    ("written", "read", "dropped", "cause"),
    [
        (own_grid(1), own_grid(2), "", "other cells or neighbours"),
        (own_grid(1), own_grid(1), "grid_file", "has no `grid_file`"),
        (own_rule("count"), own_rule("2 * count"), "", "is another rule"),
        (own_rule("count"), own_rule("count"), "rule_files", "`rules`: "),
    ],
)
def test_a_name_does_not_make_a_grid_or_a_rule_the_boards(written, read, dropped, cause):
    own, other = (Board(rule.grid, BOARD.cells, None, rule) for rule in (written, read))
    text = manifest_text(Construction(own, dataclasses.replace(PLAIN, grid=written.grid, rule=written)))
    with pytest.raises(InputError, match=cause):
        parse_manifest(text.replace(f'"{dropped}"', '"other"') if dropped else text, other)


def test_missing_manifest(saved):
    manifest_path(saved).unlink()
    with pytest.raises(InputError, match="b.manifest.json: no such file"):
        load(saved)


def test_failed_save_leaves_the_earlier_board(saved):
    before = saved.read_bytes()
    manifest_path(saved).unlink()
    manifest_path(saved).mkdir()
    with pytest.raises(InputError):
        save(Construction(parse_board("1x1\nH"), PLAIN), saved)
    assert saved.read_bytes() == before


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ('"format": 1', '"format": 9', ":2: .*upgrade"),
        ('"format": 1', '"format": true', ":2: `format`: expected `int`"),
        ('"format": 1', '"format": 1, "kind": "np"', "'kind' twice"),
        ('"format": 1', '"format": ' + "9" * 5000, "too long"),
        ('"format": 1', '"format": ' + "[" * 200_000, "too deep"),
        ('"start": [3, 1]', '"start": [4, 1]', "`start`: the cell 4,1 is off"),
        ('"body":[[-1,0]', '"body":[[-1073741824,0]', r"`shapes\[0\]`: .*too far"),
        ('"body":[[-1,0]', '"body":[[-1]', r"`shapes\[0\].body\[0\]`: expected"),
        ('"1": [1, 0]}', '"2": [1, 0]}', "`bets`: .*missing required field `1`"),
        ('"shown":4', '"shown":8', r"peeks\[0\].shown"),
        ("[[3,6]]", "[[3,8]]", r"`steps\[0\]`: the netlist"),
        ("[[3,6]]", "[[4,6]]", r"`steps\[0\]`: the source"),
        ('"ties": [6]', '"ties": [8]', r"ties\[0\]"),
        ("[0,1,0,[2]", "[1,1,0,[2]", r"parts\[0\]"),
        ("[0,1,0,[2]", "[0,0,0,[2]", r"parts\[0\]"),
        ("[7],3,6", "[7,7],3,6", r"parts\[1\]"),
        ("[7],3,6", "[7],4,6", r"parts\[1\]"),
        ('["xor",2,4]', '["xor",2,6]', "earlier signals"),
        ('"1/3"', '"4/3"', "probability"),
        ('"1/3"', '"1e-999999999"', "probability"),
        ('["exists","y"', '["exists","q"', "no input"),
        ("[7],3,6", '[7],"3",6', r"`parts\[1\]\[4\]`: expected `int"),
        ('"source":', '"other":', "`source`: only an assembled board"),
        ('["random","\\u03c7"', '["random","y"', "`prefix`: "),
        ('"grid": "hex"', '"grid": "hex", "grid_file": ["format: 1", "?"]', "`grid_file`: at its line"),
        ('"ties": [6],', "", "missing required field `ties`"),
        ('"z": 1', '"z": 2', "fixed at 0 or 1"),
        ('"pspace"', '"\\ud800"', "^<manifest>:"),
        ("\n}", "", "truncated"),
    ],
    ids=lambda text: text[:20],
)
def test_damage_is_named(old, new, cause):
    assert old in TEXT
    with pytest.raises(InputError, match=cause):
        parse_manifest(TEXT.replace(old, new), BOARD)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


@settings(max_examples=200)
@given(
    st.integers(0, 999), st.sampled_from([None, True, -1, 1, 1.0, 2**70, "", "x", [], [[]], [0, 0], {}, ...])
)
def test_any_edit_is_refused_or_read_faithfully(index, value):
    document = json.loads(TEXT)
    places = list(_places(document))
    holder, key = places[index % len(places)]
    if value is ...:
        del holder[key]
    else:
        holder[key] = value
    try:
        manifest = parse_manifest(json.dumps(document, indent=1), BOARD)
    except InputError as error:
        assert error.line and error.file
    else:
        assert parse_manifest(manifest_text(Construction(BOARD, manifest)), BOARD) == manifest
