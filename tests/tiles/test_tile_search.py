"""The search for wires and tiles. What it finds is judged by the lemma's checker."""

import json
import pickle
import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from project import ROOT

from minesmith import InputError, LimitError, find_gadget, parse_rules, read_tiles, reduce, rule_named
from minesmith.gadgets.search.runner import JOURNAL, Runner, SearchResult
from minesmith.gadgets.search.sites import ALL_PROPERTIES
from minesmith.grids.grid import Grid
from minesmith.grids.rule import plain_rule
from minesmith.tiles.files import checked_files, tile_files
from minesmith.tiles.lemma import check_tiles
from minesmith.tiles.search import find, partial_sets
from minesmith.tiles.search.axes import Axes
from minesmith.tiles.search.backgrounds import backgrounds
from minesmith.tiles.search.find import Attempt, TileOptions, find_tiles
from minesmith.tiles.search.partial_sets import SetSearch
from minesmith.tiles.search.pieces import TileSearch, tile_in
from minesmith.tiles.search.topology import colour, count_components, is_two_colourable
from minesmith.tiles.search.wires import WireHunt, WireSearch
from minesmith.tiles.shipped import shipped_tiles

NO_DEADLINE = float("inf")
QUICK = TileOptions(effort=0)
FOR_NP = frozenset(["parsimonious"])
ONLY_NP = TileOptions(effort=0, properties=FOR_NP, work=200_000)
RELEASED = ROOT / "tests" / "format_1" / "proof"


def attempted(*arguments):
    attempt = Attempt(*arguments)
    attempt.run()
    return attempt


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

    graph, rule = patch(14), plain_rule(grid)
    inner, outer = parts_meeting(graph, 4), parts_meeting(graph, 6)
    assert count_components(rule) == (inner if inner == outer else None)
    if outer == 1:
        assert is_two_colourable(rule) == nx.is_bipartite(graph)
        assert all((colour(rule, a) != colour(rule, b)) == is_two_colourable(rule) for a, b in graph.edges)


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    """A grid with no symmetry but the half turn, its tiles, and the folder of their journal."""
    rule, folder = plain_rule(with_steps((1, 0), (0, 1), (1, 1))), tmp_path_factory.mktemp("search")
    return rule, find_tiles(rule, None, QUICK, folder), folder


def test_a_new_grid_gets_every_theorem(searched):
    rule, tile_set, _ = searched
    assert (rule.grid.turns, rule.grid.mirrors) == (2, (False,))
    report = check_tiles(tile_set)
    assert all(report.theorems.values()) and not report.flaws


def test_two_workers_find_the_same_tiles(searched):
    rule, tile_set, _ = searched
    assert tile_files(find_tiles(rule, None, replace(QUICK, jobs=2))) == tile_files(tile_set)


def test_a_second_run_searches_only_for_what_the_journal_lacks(searched, tmp_path, monkeypatch):
    rule, tile_set, folder = searched
    journal = json.loads((folder / JOURNAL).read_text())
    journal["results"].popitem()
    (tmp_path / JOURNAL).write_text(json.dumps(journal))
    ran, run = [], TileSearch.run
    monkeypatch.setattr(TileSearch, "run", lambda search, limit: ran.append(search) or run(search, limit))
    monkeypatch.setattr(WireSearch, "run", None)
    assert tile_files(find_tiles(rule, None, QUICK, tmp_path)) == tile_files(tile_set) and len(ran) == 1


@pytest.mark.parametrize("part", ["layouts", "peeks"])
def test_far_cells_in_a_journal_cost_no_time_and_prove_nothing(searched, tmp_path, part):
    rule, _, folder = searched
    journal = json.loads((folder / JOURNAL).read_text())
    for solution, *_ in journal["results"].values():
        for cells in (solution[part] if part == "layouts" else [solution[part]]) if solution else ():
            cells.append([10**6, -(10**6)])
    (tmp_path / JOURNAL).write_text(json.dumps(journal))
    best = attempted(rule, None, replace(QUICK, work=10_000, theorem="np"), tmp_path).best
    assert best is None or check_tiles(best.tile_set())


def test_a_result_is_checked_and_not_believed():
    frame = shipped_tiles(rule_named(grid="hex")).frame
    axes = Axes(frame.rule)
    solution = TileSearch("inverter-we", axes, frame, 10_000).run(NO_DEADLINE).solution
    tile = tile_in(solution, "inverter-we", axes, frame)
    assert tile.kind == "inverter"
    one_flag_less = replace(solution, layouts=[mines - {min(tile.flags)} for mines in solution.layouts])
    assert tile_in(one_flag_less, "inverter-we", axes, frame) is None
    assert tile_in(solution, "wire-we", axes, frame) is None
    assert tile_in(solution, "inverter-we", replace(axes, numbers=frozenset({0, 1})), frame) is None


def test_more_effort_gives_more_tiles_and_then_simpler_ones(searched, monkeypatch):
    rule, tile_set, folder = searched
    attempt = attempted(rule, None, QUICK, folder)
    monkeypatch.setattr(partial_sets, "FIRST_WORK", 4000)
    monkeypatch.setattr(find, "_TURNED", ("junction-nse",))
    monkeypatch.setattr(find, "_TURNED_PEEKS", ())
    monkeypatch.setattr(find, "GATES", ("and-wes",))
    keener = Attempt(rule, None, replace(QUICK, effort=2))
    keener.best = attempt.best
    keener.improve(SetSearch(attempt.best.axes, keener.runner))
    better = keener.best.tile_set()
    assert not check_tiles(better).flaws and len(better.tiles) > len(tile_set.tiles)
    sizes = [
        [len(one[t.name].flags) + len(one[t.name].covered) for t in tile_set.tiles]
        for one in (better, tile_set)
    ]
    assert sum(sizes[0]) < sum(sizes[1])


@pytest.mark.parametrize(
    "text", ["", "[]", '{"format": 3, "results": {}}', '{"format": 2, "results": {"a": [null, true, -1]}}']
)
def test_a_damaged_journal_is_named(text, tmp_path):
    (tmp_path / JOURNAL).write_text(text)
    with pytest.raises(InputError, match="search.json.*remove it"):
        find_tiles(rule_named(grid="knight"), None, QUICK, tmp_path)


def test_a_released_journal_gives_its_tiles_with_no_search(tmp_path, monkeypatch):
    shutil.copy(RELEASED / JOURNAL, tmp_path)
    monkeypatch.setattr(TileSearch, "run", None)
    monkeypatch.setattr(WireSearch, "run", None)
    report = check_tiles(find_tiles(read_tiles(RELEASED).rule, None, QUICK, tmp_path))
    assert all(report.theorems.values())
    pictures = {(tile.role, tile.flags, *tile.covered) for tile in report.tile_set.tiles}
    assert pictures >= {(tile.role, tile.flags, *tile.covered) for tile in read_tiles(RELEASED).tiles}


def test_a_forged_tile_in_a_released_journal_is_searched_for_again_and_the_rest_is_kept(
    tmp_path, monkeypatch
):
    journal = json.loads((RELEASED / JOURNAL).read_text())
    terminal = next(result for result in journal["results"].values() if result["covered"])
    for mines in terminal["layouts"]:
        mines.remove([2, 2])
    journal["results"]["far"] = {"layouts": [[[0, 10**6]], [[10**6, 0]]], "covered": [], "collar": 999}
    (tmp_path / JOURNAL).write_text(json.dumps(journal))
    ran, run, rule = [], TileSearch.run, read_tiles(RELEASED).rule
    monkeypatch.setattr(
        TileSearch, "run", lambda search, limit: ran.append(search.name) or run(search, limit)
    )
    # The second run reads the journal as the first wrote it, in today's format.
    for _ in range(2):
        assert not check_tiles(find_tiles(rule, None, QUICK, tmp_path)).flaws and ran == ["terminal-s"]


def test_a_wire_on_a_two_colourable_grid_is_one_wire_on_one_colour():
    rule = rule_named(grid="knight")
    hunt = WireHunt(Axes(rule), Runner(SearchResult, QUICK))
    wire = next(filter(None, iter(hunt.more_pairs, None)))[0].wires[0]
    assert {colour(rule, cell) for cell, level in wire.cells.items() if level is not None} == {0}


@pytest.mark.parametrize(
    ("rules", "numbers", "properties", "first"),
    [
        ("plain", None, ALL_PROPERTIES, "."),
        ("quad", None, ALL_PROPERTIES, ".. .*"),
        ("plain", {1}, ALL_PROPERTIES, "... .*. ..."),
        ("plain", {3, 4}, FOR_NP, "*"),
        ("triplet", None, FOR_NP, "."),
    ],
)
def test_the_first_background_suits_the_rule_and_the_numbers(rules, numbers, properties, first):
    axes = Axes(rule_named(rules), numbers and frozenset(numbers), properties)
    assert str(next(backgrounds(axes, NO_DEADLINE))) == first


def test_numbers_without_zero_are_proved_hard_among_given_flags():
    found = find_tiles(rule_named(), frozenset({4, 5, 6}), ONLY_NP)
    report = check_tiles(pickle.loads(pickle.dumps(found)))
    assert report.theorems["count"] and "self-evident" not in report.properties
    assert "numbers: 4,5,6" in checked_files(report)["tileset.txt"]


def test_a_property_is_given_up_when_its_work_is_spent(monkeypatch):
    """Only a background of flags gives an open cell no zero here, and nothing proves those flags."""
    monkeypatch.setattr(find, "_PASS", ((0, 1), (1, 200_000)))
    rule = parse_rules("format: 1\nname: shy\nclue: count if count else -1", grid="hex")
    report = check_tiles(find_tiles(rule, None, replace(QUICK, theorem="np")))
    assert report.properties == ("parsimonious", "balanced", "silent") and report.theorems["inference"]


def test_a_peek_round_a_corner_serves_the_theorems_on_play():
    tile_set = shipped_tiles(rule_named(grid="hex"))
    axes, frame = Axes(tile_set.rule), tile_set.frame
    peek = tile_in(
        TileSearch("peek-wn", axes, frame, 20_000).run(NO_DEADLINE).solution, "peek-wn", axes, frame
    )
    tiles = (*(tile for tile in tile_set.tiles if not tile.peeks), peek)
    assert "pspace" in checked_files(check_tiles(replace(tile_set, tiles=tiles)))["tileset.txt"]


def test_the_search_for_a_theorem_on_play_does_not_end_without_a_peek(searched, tmp_path, monkeypatch):
    rule, _, folder = searched
    shutil.copy(folder / JOURNAL, tmp_path)
    turns, run = iter(range(20)), SetSearch.run

    def until_the_time_is_over(search, names, work):
        if "peek" in names[0] and next(turns, None) is None:
            raise TimeoutError
        return None if "peek" in names[0] else run(search, names, work)

    def no_peek(solution, name, *rest):
        return None if "peek" in name else tile_in(solution, name, *rest)

    monkeypatch.setattr(SetSearch, "run", until_the_time_is_over)
    monkeypatch.setattr(partial_sets, "tile_in", no_peek)
    assert not check_tiles(find_tiles(rule, None, QUICK, tmp_path)).theorems["pp"]
    with pytest.raises(LimitError, match="all tiles but a peek, which pp needs"):
        find_tiles(rule, None, replace(QUICK, theorem="pp"), tmp_path)


def test_reduce_says_why_it_searches_and_names_only_its_own_flags(cli):
    ran = cli("reduce", "pp", "a", "--rules", "wall", "--seconds", "1e-6", "-o", "wall.mine")
    assert ran.status == 3 and "the kit's tiles give no pp board" in ran.err
    assert "raise --seconds" in ran.err and "--jobs" not in ran.err


@pytest.mark.parametrize("name", ["parity", "any"])
def test_an_easy_rule_is_not_proved_hard(name, cli, monkeypatch):
    monkeypatch.setattr(partial_sets, "FIRST_WORK", 2000)
    found = attempted(rule_named(name), None, replace(ONLY_NP, work=5000))
    assert found.best is None and "junction-wes" in found.missing
    ran = cli("prove", "--rules", name, "--json")
    assert (
        ran.status == 1 and not any(ran.json["theorems"].values()) and "Schaefer" in ran.json["reasons"]["np"]
    )


def test_a_time_out_names_the_missing_tiles_and_claims_nothing(cli):
    ran = cli("prove", "--grid", grid_file((1, 0), (0, 1), (2, 1)), "--seconds", "0.01", "-o", "proof")
    assert ran.status == 3 and "junction-wes" in ran.err and "does not show" in ran.err
    assert not Path("proof/check.py").exists()


def test_a_search_with_nothing_left_to_try_ends_before_its_time_limit(monkeypatch):
    monkeypatch.setattr(WireSearch, "run", lambda search, deadline: SearchResult())
    monkeypatch.setattr("minesmith.tiles.search.backgrounds._LONGEST_PERIOD", 1)
    assert find_gadget("curve", grid=with_steps((1, 0), (0, 1), (2, 1))).outcome == "not found"
    with pytest.raises(LimitError, match="search ended.*wire-we.*does not show"):
        find_tiles(rule_named(grid="knight"), None, QUICK)


@pytest.mark.parametrize(
    ("half", "cause"),
    [
        ([(1, 1), (1, -1)], "2 separate components"),
        ([(1, 0), (2, 0)], "no step leads from one row to another"),
    ],
)
def test_a_grid_that_falls_apart_is_reported_as_that(half, cause, cli):
    for command in (["prove"], ["gadget", "find", "curve"]):
        ran = cli(*command, "--grid", grid_file(*half))
        assert ran.status == 2 and "odd.grid: the odd grid falls apart" in ran.err and cause in ran.err


@pytest.mark.parametrize(
    ("relation", "options", "cause"),
    [("peek", {}, "two-colourable"), ("curve", {"compose": True}, "no catalogue")],
)
def test_what_a_grid_with_no_catalogue_cannot_give_is_refused(relation, options, cause):
    with pytest.raises(InputError, match=cause):
        find_gadget(relation, grid="knight", **options)


def test_reduce_searches_just_when_the_shipped_set_does_not_prove_its_theorem(monkeypatch):
    def search(rule, numbers, options, folder):
        raise LimitError(f"searched for {options.theorem}")

    monkeypatch.setattr(find, "find_tiles", search)
    assert reduce("count", "a", rules="dual", effort=0).board.rule.name == "dual"
    with pytest.raises(LimitError, match="searched for inference"):
        reduce("inference", "a & b", rules="dual", effort=0)
