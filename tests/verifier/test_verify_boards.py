"""The verifier on generated boards, beside a plain SAT enumeration, and under damage."""

import json
import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from handmade import edited, failures
from pysat.card import CardEnc
from pysat.solvers import Minisat22
from theorems import random_circuit, random_formula, variants

import minesmith
from minesmith.circuits.source import read_source
from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid_file import GRIDS
from minesmith.grids.rule import COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.manifests.construction import Construction
from minesmith.manifests.json_text import ManifestDocument, manifest_text
from minesmith.placement.manual.assembly import Assembly
from minesmith.reductions.by_hand import construction_of
from minesmith.reductions.custom import build
from minesmith.reductions.reduce import reduce
from minesmith.support.errors import InputError, LimitError
from minesmith.verifier.signals import decode, encode
from minesmith.verifier.verify import verify

every_grid = pytest.mark.parametrize("grid", GRIDS)


def layouts_of_the_numbers(board):
    unknown = {cell: index for index, cell in enumerate(cells_of(board.cells >= COVERED), 1)}
    with Minisat22([[index, -index] for index in unknown.values()]) as solver:
        top = len(unknown)
        for cell in cells_of(board.cells < COVERED):
            near = [unknown[one] for one in board.neighbours(cell) if one in unknown]
            if board[cell] > len(near):
                return
            if near:
                encoded = CardEnc.equals(near, board[cell], top_id=top)
                top = max(top, encoded.nv)
                solver.append_formula(encoded.clauses)
        while solver.solve():
            model = solver.get_model()[: len(unknown)]
            solver.add_clause([-literal for literal in model])
            layout = np.zeros(board.cells.shape, bool)
            layout[board.cells >= COVERED] = np.array(model) > 0
            yield layout


def assert_promises_kept(construction):
    """What a manifest says, checked on the list of all layouts."""
    board, manifest = construction.board, construction.manifest
    layouts = list(layouts_of_the_numbers(board))
    assert all(layout.sum() == board.mines and layout[board.cells == FLAG].all() for layout in layouts)
    numbers = [neighbour_counts(board.grid, layout) for layout in layouts]
    for x, y in set(cells_of(board.cells == COVERED)) - {
        cell for peek in manifest.peeks for cell in peek.cells
    }:
        assert (
            len({shown[y, x] for shown, layout in zip(numbers, layouts, strict=True) if not layout[y, x]})
            <= 1
        )
    seen = []
    for layout in layouts:
        inputs, outputs = (
            {name: int(layout[y, x]) for name, (x, y) in cells.items()}
            for cells in (manifest.inputs, manifest.outputs)
        )
        assert outputs.items() <= manifest.source(inputs).items()
        seen.append(tuple(inputs[name] for name in manifest.source.inputs))
        if manifest.kind == "pp" and manifest.bets:
            assert [layout[y, x] for x, y in manifest.bets] == [outputs["f"], 1 - outputs["f"]]
    if manifest.kind != "pspace":
        assert sorted(seen) == allowed_inputs(manifest)


def allowed_inputs(manifest):
    names, fix = manifest.source.inputs, dict(manifest.options.fix)
    if manifest.kind == "np" and fix.keys() <= set(names):
        fix |= dict.fromkeys(manifest.outputs, 1)
    rows = [dict(zip(names, row, strict=True)) for row in product((0, 1), repeat=len(names))]
    return [tuple(row.values()) for row in rows if fix.items() <= (manifest.source(row) | row).items()]


def random_construction(chance, grid, size=4):
    kind = chance.choice(["np", "count", "pp", "pspace", "custom"])
    if kind == "pspace":
        kinds = chance.choices(
            ["exists", "forall", Fraction(1, 3), Fraction(1, 2)], k=chance.randint(0, size // 2)
        )
        return reduce(
            kind, random_formula(chance, kinds), grid=grid, effort=0, **chance.choice([*variants(kinds)])
        )
    circuit = random_circuit(chance, chance.randint(0, size))
    names = [*circuit.inputs, "f"]
    fix = {
        name: chance.getrandbits(1) for name in names[: -1 if kind == "pp" else None] if chance.random() < 0.2
    }
    if kind == "custom":
        return build(
            circuit, grid=grid, ties=fix, peeks=[(chance.choice(names), chance.choice(names))], effort=0
        )
    return reduce(kind, circuit, grid=grid, fix=fix, effort=0)


def damaged_manifest(chance, construction):
    """One value of the manifest's file changed, or one entry dropped, repeated or swapped."""
    top = json.loads(manifest_text(construction))
    holder, key = top, chance.choice(sorted(top))
    while isinstance(holder[key], dict | list) and holder[key] and chance.random() < 0.9:
        holder = holder[key]
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    value, action = holder[key], chance.random()
    if isinstance(holder, list) and action < 0.3:
        holder[key : key + 1] = chance.choice([[], [value] * 2, [chance.choice(holder)]])
    elif isinstance(value, bool):
        holder[key] = not value
    elif isinstance(value, int):
        holder[key] = chance.choice([value ^ 1, value + 1, value - 1, value + 2, 0, None])
    elif isinstance(value, str):
        holder[key] = chance.choice(
            ["np", "count", "pp", "custom", "and", "xor", "exists", "random", "v0", "1/4"]
        )
    else:
        holder[key] = chance.choice([None, 0, 2, [], {"f": 0}, {"v0": 1}])
    return replace(construction, manifest=ManifestDocument(json.dumps(top), "").manifest(construction.board))


def with_another_flag(chance, construction):
    """A flag added or removed, with the numbers and the total mended to match."""
    board = construction.board
    x, y = chance.choice(cells_of(board.cells != COVERED))
    flags = board.cells == FLAG
    before = neighbour_counts(board.grid, flags)
    flags[y, x] ^= True
    after = neighbour_counts(board.grid, flags)
    cells = np.where(board.cells < COVERED, board.cells + after - before, board.cells)
    cells[y, x] = FLAG if flags[y, x] else after[y, x] + chance.getrandbits(1)
    return replace(construction, board=Board(board.grid, cells, board.mines + (1 if flags[y, x] else -1)))


def assert_passes_only_if_true(chance, construction):
    try:
        damaged = chance.choice([damaged_manifest] * 3 + [with_another_flag])(chance, construction)
    except InputError:
        return
    if verify(damaged):
        assert_promises_kept(damaged)


@every_grid
@pytest.mark.parametrize("seed", range(2))
def test_random_boards_pass_and_damaged_ones_pass_only_if_still_true(grid, seed):
    chance = random.Random(f"{grid}{seed + 1}")
    construction = random_construction(chance, grid)
    assert not failures(verify(construction))
    assert_promises_kept(construction)
    for _ in range(12):
        assert_passes_only_if_true(chance, construction)


@pytest.mark.parametrize(("grid", "text"), [*product(GRIDS, ["a & ~a"]), ("square", "(a | b) & ~a & ~b")])
def test_a_board_with_no_layout_passes_but_not_once_changed(grid, text):
    right, chance = reduce("np", text, grid=grid, effort=0), random.Random(0)
    assert verify(right) and decode(right) is None
    for cell in chance.sample(cells_of(right.board.cells > 0), 8):
        for state in {right.board[cell] - 1, min(right.board[cell] + 1, FLAG)} - {right.board[cell]}:
            assert any(check.cell for check in verify(edited(right, cell, state)).checks)
    for change in (-1, 1):
        wrong = replace(right, board=replace(right.board, mines=right.board.mines + change))
        assert failures(verify(wrong)).keys() == {"balanced"}


def with_a_margin(construction):
    """With two rows and columns of zeros all round, for a board that names only outputs."""
    board, manifest = construction.board, construction.manifest
    parts = tuple(part._replace(x=part.x + 2, y=part.y + 2) for part in manifest.parts)
    outputs = {name: (x + 2, y + 2) for name, (x, y) in manifest.outputs.items()}
    padded = replace(board, cells=np.pad(board.cells, 2))
    return Construction(padded, replace(manifest, parts=parts, outputs=outputs))


def test_a_clashing_constant_does_not_excuse_its_neighbours_numbers():
    right = with_a_margin(reduce("np", "0", effort=0))
    for cell in cells_of((right.board.cells > 0) & (right.board.cells < COVERED)):
        assert not verify(edited(right, cell, right.board[cell] - 1))
        assert not verify(edited(right, cell, COVERED))


def test_on_a_board_with_no_layout_the_named_cells_still_matter():
    right = reduce("np", "(a | b) & ~a & ~b", effort=0)
    swapped = dict(zip(right.manifest.inputs, reversed(right.manifest.inputs.values()), strict=True))
    assert "circuit" in failures(verify(edited(right, inputs=swapped)))


@every_grid
def test_a_peek_that_is_not_declared_is_a_leak(grid):
    peeking = build(read_source("a & b"), grid=grid, peeks=[("a", "b")], effort=0)
    ((name, check),) = failures(verify(edited(peeking, peeks=(), named_peeks=()))).items()
    assert name == "silent" and "leaks" in check.detail and check.cell in peeking.manifest.peeks[0].cells


def test_peeks_and_bets_must_be_the_constructions():
    right = reduce("pp", "a & b | c", effort=0)
    first, second, third = right.manifest.peeks
    assert verify(edited(right, peeks=(third, second, first), bets=second.cells))
    for check, keys in [
        (
            "silent",
            {"peeks": (first._replace(shown=second.shown), second._replace(shown=first.shown), third)},
        ),
        ("silent", {"peeks": (first._replace(cells=first.cells[::-1]), second, third)}),
        ("circuit", {"peeks": (first, second, third, third)}),
        ("circuit", {"bets": right.manifest.bets[::-1]}),
        ("circuit", {"bets": None}),
        ("circuit", {"kind": "count", "bets": None}),
    ]:
        assert check in failures(verify(edited(right, **keys)))


def test_the_prefix_is_part_of_the_claim():
    text = "exists y z; random 1/3 x: (y ^ x) & z"
    right = reduce("pspace", text, effort=0)
    assert verify(right, against=read_source(text.replace("y z", "z y")), max_layouts=1)
    assert not verify(edited(right, guesses=1))
    for other in ("exists y z; random 2/3 x", "random 1/3 x; exists y z", "exists y z; forall x"):
        formula = read_source(f"{other}: (y ^ x) & z")
        assert "prefixes differ" in verify(right, against=formula).statement
        assert not verify(edited(right, prefix=formula.prefix), max_layouts=1)


def test_the_report_says_whether_the_game_was_played(monkeypatch):
    game = reduce("pspace", "exists y; random 1/3 x: y ^ x", effort=0)
    assert "also played: best play wins 5/12" in verify(game).statement
    assert "not played: it has at least 2^3 layouts" in verify(game, max_layouts=2).statement
    monkeypatch.setattr("minesmith.verifier.game.value", lambda *_, **__: Fraction(1))
    assert failures(verify(game)).keys() == {"play"}


def test_encode_and_decode_go_there_and_back():
    made = reduce("np", "(a ^ b) & (c | d)", grid="hex", fix={"d": 0}, effort=0)
    for a, b, c in product((0, 1), repeat=3):
        layout = encode(made, {"a": a, "b": b, "c": c})
        assert (layout is not None) == (a ^ b) & c
        assert layout is None or decode(made, layout=layout).inputs == {"a": a, "b": b, "c": c, "d": 0}
    assert encode(made, {"a": 1, "b": 0, "c": 1, "d": 1}) is None


def test_a_ring_of_junctions_placed_by_hand_is_an_and(monkeypatch):
    assembly = Assembly("square")
    left, right, bottom = (assembly.place("junction", at) for at in ((-24, 0), (24, 0), (0, 24)))
    splitter = assembly.place("splitter", (0, 0), mirror=True, turns=3)
    a, b = assembly.place("terminal", (-48, 0)), assembly.place("terminal", (48, 0), turns=2)
    f, t = assembly.place("terminal", (0, -24), turns=1), assembly.place("terminal", (0, 48), turns=3)
    for link in (
        (left["b"], splitter["b"]), (right["a"], splitter["c"]), (splitter["a"], f["a"]),
        (left["c"], bottom["a"]), (right["c"], bottom["b"]), (bottom["c"], t["a"]),
        (a["a"], ~left["a"]), (b["a"], ~right["b"]),
    ):  # fmt: skip
        assembly.connect(*link)
    ring = construction_of(assembly, inputs={"a": a["a"], "b": b["a"]}, outputs={"f": f["a"]})
    assert minesmith.verify(ring, against="a & b").checks[-1][:2] == ("certificate", True)
    assert "is not the output f" in verify(ring, against=read_source("a | b")).statement
    assert not verify(replace(ring, board=replace(ring.board, mines=ring.board.mines + 1)))
    monkeypatch.setattr("minesmith.verifier.assembled._MAX_JOINT_ROWS", 1)
    with pytest.raises(LimitError, match="joint rows"):
        verify(ring, against="a & b")


def test_against_another_format(shared):
    made = reduce("count", shared / "data/bench/c17.bench", effort=0)
    assert verify(made, against=read_source(shared / "data/verilog/c17.v"))
    assert not verify(made, against=read_source(shared / "circuits/fulladder.bench"))


def test_a_one_click_board_unfolds_with_the_chance_asked_for():
    right = reduce("count", "a & b", first_click="0.7", effort=0)
    assert verify(right).unfolding.complete and right.manifest.first_click_chance >= Fraction(7, 10)
    assert failures(verify(edited(right, first_click_chance=Fraction(99, 100)))).keys() == {"one-click"}
