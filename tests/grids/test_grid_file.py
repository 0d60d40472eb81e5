import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from odd_grids import LOPSIDED
from project import ROOT

import minesmith
from minesmith.grids.grid_file import (
    BUILT_IN_GRIDS,
    HEX,
    grid_named,
    grid_text,
    parse_grid,
    read_grid,
)
from minesmith.support.errors import InputError

CAMEL = "format: 1\nname: camel\nperiod: 1x1\nneighbours 0,0: 1,0 -1,0 1,3 -1,-3\n"
BRICK = (ROOT / "tests" / "format_1" / "brick.grid").read_text()
ORTHOGONAL = "0,-1 -1,0 1,0 0,1"
ALL_AROUND = "-1,-1 0,-1 1,-1 -1,0 1,0 -1,1 0,1 1,1"


def steps_file(name, period, *lines):
    cells = [(x, y) for y in range(period) for x in range(period)]
    steps = (f"neighbours {x},{y}: {line}" for (x, y), line in zip(cells, lines, strict=True))
    return "\n".join(["format: 1", f"name: {name}", f"period: {period}x{period}", *steps])


@pytest.mark.parametrize(
    ("name", "period", "lines"),
    [
        ("square", 1, [ALL_AROUND]),
        ("orthogonal", 2, [ORTHOGONAL] * 4),
        ("knight", 1, ["1,2 2,1 -1,2 -2,1 1,-2 2,-1 -1,-2 -2,-1"]),
        ("cross", 1, [f"{ORTHOGONAL} 2,0 -2,0 0,2 0,-2"]),
        ("octagon", 2, [ALL_AROUND, ORTHOGONAL, ORTHOGONAL, ALL_AROUND]),
    ],
)
def test_a_file_with_a_built_in_name_and_its_neighbours_is_that_grid(name, period, lines):
    assert parse_grid(steps_file(name, period, *lines)) is grid_named(name.upper())


def test_cairo_has_pentagons_with_seven_neighbours():
    cairo = grid_named("cairo")
    assert [(len(cairo.corners(*cell)), len(cairo.offsets(*cell))) for cell in cairo.kinds] == [(5, 7)] * 4


def test_polygons_give_neighbours():
    assert parse_grid(BRICK).has_neighbours_of(HEX)
    assert parse_grid(BRICK.replace("2,2\n", "2,2.0\nscale: 1/2,1\n", 1)).scale == (0.5, 1)
    assert parse_grid(grid_text(HEX).replace("hex", "other")).faces == HEX.faces


@pytest.mark.parametrize("grid", [*BUILT_IN_GRIDS.values(), LOPSIDED, parse_grid(BRICK)], ids=repr)
def test_a_grid_survives_its_file(grid):
    assert parse_grid(grid_text(replace(grid, name="copy"))) == replace(grid, name="copy")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# A leaper\r\n\r\n" + CAMEL.upper().replace("\n", "  # so\r\n"),
        CAMEL.replace("neighbours 0,0:", "neighbors (0, 0) :").replace("1x1", "1 × 1"),
        CAMEL.replace("1,0 -1,0 1,3 -1,-3", "(+1, 0), (−1, 0);\t[1,3], (-1 , -3)"),
    ],
)
def test_a_file_reads_however_it_was_typed(text):
    assert parse_grid(text) == parse_grid(CAMEL)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "`format: ...` is missing"),
        (CAMEL.replace("format: 1", "format: 2\nnovel: key"), 1, "format '2' is unknown"),
        (CAMEL.replace("camel", "two words"), 2, "cannot stand in a board's header"),
        (CAMEL.replace("camel", "x3"), 2, "cannot stand in a board's header"),
        (CAMEL.replace("camel", "Square"), 2, "built-in grid square has other neighbours"),
        (CAMEL.replace("period:", "periode:"), 3, "unknown key 'periode'"),
        (CAMEL.replace("period:", "period"), 3, "expected `key: value`"),
        (CAMEL.replace("1x1", "one"), 3, "a period such as"),
        (CAMEL.replace("1x1", "99999x99999"), 3, "a period has 1 to 12"),
        (CAMEL.replace("1x1", "2x1"), 4, "`neighbours 1,0: ...` is missing"),
        (CAMEL + "neighbours 1,0: 1,0 -1,0", 5, "outside the period"),
        (CAMEL + "neighbours 0,0: 1,0 -1,0", 5, "already stands on line 4"),
        (CAMEL.replace("1,3 -1,-3", "1,3,0 -1,-3,0"), 4, "two coordinates"),
        (CAMEL.replace("neighbours 0,0", "neighbours 0,0,0"), 4, "two coordinates"),
        (CAMEL.replace("1x1", "1x1x1"), 3, "two coordinates"),
        (CAMEL.replace("1,3 -1,-3", "0,0"), 4, "its own neighbour"),
        (CAMEL.replace("1,3 -1,-3", "1,0"), 4, "twice"),
        (CAMEL.replace("1,3 -1,-3", "1,9 -1,-9"), 4, "more than 8"),
        (CAMEL.replace("1,3 -1,-3", "1.5,3"), 4, "whole number"),
        (CAMEL.replace("1,3 -1,-3", "1,3-1,-3"), 4, "expected pairs"),
        (CAMEL.replace("1,3 -1,-3", "1 3"), 4, "expected pairs"),
        (steps_file("many", 1, f"{ALL_AROUND} 2,0 -2,0 0,2 0,-2 2,2 -2,-2"), 4, "has 14 neighbours"),
        (CAMEL + "share: edge", 5, "`share` goes with"),
        (BRICK.replace("edge", "face"), 4, "`corner` or an `edge`"),
        (BRICK.replace("span: 2,2", "span: 2,0"), 5, "two positive numbers"),
        (BRICK.replace("3,2", "3,2.000000001"), 5, "more than 8 digits"),
        (BRICK.replace("3,2", "3,2.01"), 6, "not the edge of just one other cell"),
        (BRICK.replace("0,0 1,0 2,0", "0,0 2,0"), 6, "not the edge of just one other cell"),
        (BRICK.replace("3,1 3,2 2,2 1,2", ""), 7, "3 to 24 corners"),
        (BRICK.replace("3,2 2,2 1,2", ""), 5, "no area"),
    ],
)
def test_a_fault_gets_its_line_and_cause(text, line, cause):
    with pytest.raises(InputError) as caught:
        parse_grid(text, "mine.grid")
    assert (caught.value.file, caught.value.line) == ("mine.grid", line) and cause in caught.value.cause


@given(st.sampled_from([CAMEL, BRICK]), st.integers(0, 120), st.text("0129-,./: x\n", max_size=3))
def test_damage_gives_a_grid_or_a_placed_error(text, at, insert):
    try:
        grid = parse_grid(text[:at] + insert + text[at + 1 :])
    except InputError as error:
        assert error.line
    else:
        assert parse_grid(grid_text(grid)) == grid


@pytest.mark.parametrize("text", [CAMEL, BRICK], ids=["steps", "polygons"])
def test_commands_take_a_grid_file(cli, text):
    Path("My.grid").write_text(text)
    grid = ["--grid", "My.grid"]
    assert cli("generate", "4x4x2", "--seed", "1", "-o", "g.mine", *grid).status == 0
    assert Path("g.mine").read_text().split()[1] == read_grid("My.grid").name
    for command in (["solve"], ["hint"], ["play"], ["export", "-o", "g.cnf"], ["draw", "-o", "g.html"]):
        assert cli(command[0], "g.mine", *command[1:], *grid).status == 0
    assert cli("study", "4x4x2", "--games", "5", *grid).status == 0
    assert "--grid" in cli("solve", "g.mine").err
    assert cli("export", "g.mine", "-o", "My.grid", *grid).status == 2
    assert minesmith.read_board("g.mine", grid=Path("My.grid")).grid == read_grid("My.grid")


def test_an_unknown_grid_is_told_from_a_missing_file(cli):
    assert "choose from square, hex, tri, cairo" in cli("generate", "--grid", "kniht", "-o", "g.mine").err
    assert "mine.grid: no such file" in cli("generate", "--grid", "mine.grid", "-o", "g.mine").err


@pytest.fixture
def brick_board(cli):
    """A hex board and its manifest, saved as those of the brick grid, which is the same game."""
    cli("reduce", "count", "a & b", "--grid", "hex", "-o", "b.mine")
    Path("b.mine").write_text(Path("b.mine").read_text().replace("hex", "brick"))
    manifest = json.loads(Path("b.manifest.json").read_text())
    manifest |= {"grid": "brick", "grid_file": BRICK.splitlines()}
    Path("b.manifest.json").write_text(json.dumps(manifest))


def test_the_manifest_carries_a_users_grid(cli, brick_board):
    minesmith.save(minesmith.load("b.mine"), "c.mine")
    assert cli("solve", "c.mine", "--json").json["layouts"] == "4"
    report = cli("verify", "c.mine", "--json").json
    assert report["ok"] and "from 0,1 by 0,-1 1,-1 -1,0 1,0 0,1 1,1" in report["statement"]
    assert [cli("verify", "c.mine", "--grid", grid).status for grid in ("hex", "knight")] == [0, 2]


def test_a_manifest_cannot_change_the_rules_of_a_built_in_grid(cli, brick_board):
    Path("b.mine").write_text(Path("b.mine").read_text().replace(" brick", ""))
    assert "belongs to another board" in cli("verify", "b.mine").err
    Path("b.manifest.json").write_text(Path("b.manifest.json").read_text().replace("brick", "square"))
    assert "built-in grid square has other neighbours" in cli("verify", "b.mine").err
