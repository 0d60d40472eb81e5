"""The search for wires and tiles. What it finds is judged by the lemma's checker."""

import json
from itertools import product
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesmith import InputError, LimitError, check_gadget, find_gadget, read_gadget
from minesmith.grids.tiling import Grid
from minesmith.grids.tilings import grid_named
from minesmith.tiles.files import tile_files
from minesmith.tiles.lemma import check_tile, check_tiles
from minesmith.tiles.search.axes import Axes
from minesmith.tiles.search.composing import Composite, fitting_choices, in_one_frame
from minesmith.tiles.search.find import find_tiles
from minesmith.tiles.search.pieces import TileSearch, TileSpec
from minesmith.tiles.search.proposing import Settings
from minesmith.tiles.search.runner import JOURNAL, SearchResult, read_journal
from minesmith.tiles.search.topology import colour, count_components, is_two_colourable
from minesmith.tiles.search.wires import WireSearch
from minesmith.tiles.shipped import shipped_tiles

NO_DEADLINE = float("inf")


def with_steps(*half):
    return Grid("odd", (1, 1), ((*half, *((-x, -y) for x, y in half)),))


def grid_file(*half):
    steps = " ".join(f"{x},{y}" for x, y in with_steps(*half).steps[0])
    Path("odd.grid").write_text(f"format: 1\nname: odd\nperiod: 1x1\nneighbours 0,0: {steps}\n")
    return "odd.grid"


@st.composite
def small_grids(draw):
    """Two kinds of cell, in alternate columns."""
    step = st.tuples(st.integers(-2, 2), st.integers(-2, 2)).filter(any)
    steps = [set(), set()]
    for kind, (dx, dy) in [
        (0, draw(step)),
        (1, draw(step)),
        *draw(st.lists(st.tuples(st.integers(0, 1), step), max_size=4)),
    ]:
        steps[kind].add((dx, dy))
        steps[(kind + dx) % 2].add((-dx, -dy))
    return Grid("odd", (2, 1), tuple(map(tuple, steps)))


@settings(max_examples=20)
@given(small_grids())
def test_components_and_colours_are_those_of_a_large_patch(grid):
    def patch(reach):
        cells = product(range(-reach, reach), repeat=2)
        return nx.Graph((cell, near) for cell in cells for near in grid.neighbours(cell))

    def parts_meeting(graph, reach):
        return sum(
            any(max(map(abs, cell)) <= reach for cell in part) for part in nx.connected_components(graph)
        )

    graph = patch(14)
    inner, outer = parts_meeting(graph, 4), parts_meeting(graph, 6)
    assert count_components(grid) == (inner if inner == outer else None)
    if outer == 1:
        assert is_two_colourable(grid) == nx.is_bipartite(graph)
        assert all((colour(grid, a) != colour(grid, b)) == is_two_colourable(grid) for a, b in graph.edges)


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    """A grid with no symmetry but the half turn, its tiles, and the folder of their journal."""
    grid, folder = with_steps((1, 0), (2, 1), (2, 2)), tmp_path_factory.mktemp("search")
    return grid, find_tiles(grid, folder, effort=0), folder


def test_a_new_grid_gets_every_theorem(searched):
    grid, tile_set, _ = searched
    assert (grid.turns, grid.mirrors) == (2, (False,))
    report = check_tiles(tile_set)
    assert all(report.theorems.values()) and not report.flaws


def test_two_workers_find_the_same_tiles(searched):
    grid, tile_set, _ = searched
    assert tile_files(find_tiles(grid, effort=0, jobs=2)) == tile_files(tile_set)


def test_a_second_run_searches_only_for_what_the_journal_lacks(searched, tmp_path, monkeypatch):
    grid, tile_set, folder = searched
    journal = json.loads((folder / JOURNAL).read_text())
    journal["results"].popitem()
    (tmp_path / JOURNAL).write_text(json.dumps(journal))
    ran, run = [], TileSearch.run
    monkeypatch.setattr(
        TileSearch, "run", lambda search, deadline: ran.append(search) or run(search, deadline)
    )
    monkeypatch.setattr(WireSearch, "run", None)
    assert tile_files(find_tiles(grid, tmp_path, effort=0)) == tile_files(tile_set) and len(ran) == 1


def test_a_result_is_checked_and_not_believed():
    frame = shipped_tiles(grid_named("hex")).frame
    search = TileSearch(frame, TileSpec.of_kind("inverter-we"), 10_000, Settings(None, 0))
    result = search.run(NO_DEADLINE)
    tile = search.tile(result)
    assert tile.kind == "inverter"
    one_flag_less = tuple(tuple(set(mines) - {min(tile.flags)}) for mines in result.layouts)
    assert search.tile(result._replace(layouts=one_flag_less)) is None
    assert search._replace(spec=TileSpec.of_kind("wire-we")).tile(result) is None
    assert search._replace(settings=Settings(1, 0)).tile(result) is None


@pytest.mark.parametrize(
    "text", ["", "[]", '{"format": 2, "results": {}}', '{"format": 1, "results": {"a": 1}}']
)
def test_a_damaged_journal_is_named(text, tmp_path):
    (tmp_path / JOURNAL).write_text(text)
    with pytest.raises(InputError, match="search.json.*remove it"):
        find_tiles(grid_named("knight"), tmp_path)


def test_a_journal_of_format_1_opens(tmp_path):
    result = '{"layouts": [[[0, 0]], [[2, 0]]], "covered": [], "peeks": [], "collar": 1, "exhausted": false}'
    (tmp_path / JOURNAL).write_text(f'{{"format": 1, "results": {{"0123456789abcdef0123": {result}}}}}')
    assert list(read_journal(tmp_path / JOURNAL).values()) == [SearchResult((((0, 0),), ((2, 0),)))]


def test_a_wire_on_a_two_colourable_grid_is_one_wire_on_one_colour():
    grid = grid_named("knight")
    search = WireSearch(Axes(grid), 0, (4, 0), (2, 4), 5000, Settings(None, 0))
    strand = search.strand(search.run(NO_DEADLINE))
    assert {colour(grid, cell) for cell, level in strand.cells.items() if level is not None} == {0}


def test_a_hub_with_a_negated_port_and_a_weight_is_put_right_by_fittings():
    frame = shipped_tiles(grid_named("cross")).frame

    def found(spec):
        search = TileSearch(frame, spec, 30_000, Settings(None, 0))
        return search.tile(search.run(NO_DEADLINE))

    wanted = TileSpec.of_kind("splitter-nse")
    hub = found(wanted._replace(rows=((0, 0, 1), (1, 1, 0)), weights=(1, None, None)))
    assert hub.kind is None and [flaw.lacks for flaw in check_tile(hub)] == ["balanced"]
    fittings = {side: found(spec) for side, spec in fitting_choices(wanted, hub)[0].items()}
    [tile] = in_one_frame(frame, [Composite(hub, fittings)]).tiles
    assert len(fittings) == 1 and wanted.is_met_by(tile) and not check_tile(tile)


def test_a_time_out_names_the_missing_tiles_and_claims_nothing(cli):
    ran = cli("prove", "--grid", grid_file((1, 0), (0, 1), (2, 1)), "--seconds", "0.01", "-o", "proof")
    assert ran.status == 3 and "junction-wes" in ran.err and "does not show" in ran.err
    assert not Path("proof/check.py").exists()


def test_a_search_with_nothing_left_to_try_ends_before_its_time_limit(monkeypatch):
    monkeypatch.setattr(TileSearch, "run", lambda search, deadline: SearchResult(exhausted=True))
    assert find_gadget("curve", grid="knight").outcome == "not found"
    monkeypatch.setattr(WireSearch, "run", lambda search, deadline: SearchResult())
    with pytest.raises(LimitError, match="ran out of wires.*wire-we.*does not show"):
        find_tiles(grid_named("knight"))


@pytest.mark.parametrize(("half", "parts"), [([(1, 1), (1, -1)], "2"), ([(1, 0), (2, 0)], "infinitely many")])
def test_a_grid_that_falls_apart_is_reported_as_that(half, parts, cli):
    for command in (["prove"], ["gadget", "find", "curve"]):
        ran = cli(*command, "--grid", grid_file(*half))
        assert ran.status == 2 and f"falls apart into {parts} separate components" in ran.err


def test_a_gadget_on_a_grid_with_no_catalogue_has_the_ports_asked_for(cli):
    words = ["gadget", "find", "p = ~b", "--grid", "knight", "--ports", "p,b", "--sides", "north,east"]
    assert cli(*words, "--balanced", "-o", "k.gadget").status == 0
    gadget = read_gadget("k.gadget")
    assert [(port.name, port.side) for port in gadget.ports] == [("p", 3), ("b", 0)]
    assert check_gadget(gadget, unfolding=False) and gadget.relation.rows == ((0, 1), (1, 0))


@pytest.mark.parametrize(
    ("relation", "options", "cause"),
    [
        ("peek", {}, "two-colourable"),
        ("curve", {"size": 5}, "no catalogue"),
        ("curve", {"compose": True}, "no catalogue"),
    ],
)
def test_what_a_grid_with_no_catalogue_cannot_give_is_refused(relation, options, cause):
    with pytest.raises(InputError, match=cause):
        find_gadget(relation, grid="knight", **options)


def test_a_gadget_keeps_its_numbers_low():
    gadget = find_gadget("splitter", numbers=3).gadget
    assert max(gadget.numbers.values()) <= 3 < max(find_gadget("splitter").gadget.numbers.values())
    assert find_gadget("terminal", numbers=2, size=5, sides=["east"]).outcome == "impossible"
