import runpy
import shlex
from itertools import product
from pathlib import Path
from random import Random

import pytest
from project import ROOT

from minesmith.circuits.relation import relation_from
from minesmith.gadgets.catalogue import PICTURES, catalogue, stock_gadgets
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import gadget_text
from minesmith.gadgets.from_rows import SHOWN_UNITS, framed
from minesmith.gadgets.piece import piece_of
from minesmith.gadgets.search.wishes import NAMED_RELATIONS
from minesmith.gadgets.standard import SIDES
from minesmith.grids.grid_file import GRIDS
from minesmith.placement.supply.stock import Stock

pytestmark = pytest.mark.parametrize("grid", GRIDS)

PRINCIPAL = "wire curve shifter inverter ballast splitter terminal constant junction and adder crossover peek"
WANTED = runpy.run_path(str(ROOT / "tools" / "wanted.py"))
# The wanted fittings and gates for which no search has found a piece.
NEVER_FOUND = {"square": 35, "hex": 64, "tri": 3}


def slow_gates():
    """Gates that unfold. A search for one takes minutes, so no tool runs it; its file has the command."""
    for end, phases in product("ns", ((0, 1, None), (1, 0, None))):
        yield WANTED["Wanted"]("and", "c = a & b", "we" + end, phases)
    yield WANTED["Wanted"]("adder", "c = a ^ b", "wen", (1, 0, None))
    yield WANTED["Wanted"]("crossover", "a = b, c = d", "wens", (0, 0, 0, 0), (0, 0, 0, 0))


def stock_variants(grid):
    """Every row that may have a file in a grid's stock, by the stem of that file."""
    either = [*WANTED["fittings"](), *WANTED["gates"]()]
    plain = [*either, *WANTED["off_lattice"](grid)]
    unfolding = [*WANTED["ring_parts"](), *either, *slow_gates(), *WANTED["rings"]()]
    return {row.file_stem(False): row for row in plain} | {row.file_stem(True): row for row in unfolding}


def test_the_principal_gadgets_have_their_relations(grid):
    gadgets = catalogue(grid)
    for name in PRINCIPAL.split():
        assert gadgets[name].relation.rows == relation_from(NAMED_RELATIONS[name]).rows, name
    assert gadgets["composed-crossover"].relation == gadgets["crossover"].relation
    assert gadgets["peek"].peeks


def test_every_picture_is_right_and_records_its_command(grid):
    gadgets, paths = catalogue(grid, variants=True), list((PICTURES / grid).rglob("*.gadget"))
    assert len(gadgets) == len(paths)
    for path in paths:
        gadget = gadgets[path.stem]
        report = check_gadget(gadget, unfolding=False)
        assert report, (path.name, report.failures)
        assert gadget_text(gadget) == path.read_text() and gadget.name == path.stem
        assert gadget.notes["found"].startswith(("minesmith gadget find", "python"))


def test_each_file_of_the_stock_is_a_wanted_variant_and_does_what_its_name_says(grid):
    table, gadgets = stock_variants(GRIDS[grid]), catalogue(grid, variants=True)
    assert {row.family for row in WANTED["principal_gadgets"](GRIDS[grid])} == set(PRINCIPAL.split())
    for path in (PICTURES / grid / "stock").iterdir():
        row, gadget = table[path.stem], gadgets[path.stem]
        assert gadget.notes["family"] == row.family and gadget.notes["use"] in ("any", "one-click", "routing")
        assert "".join(SIDES[port.side][0] for port in gadget.ports) == row.sides
        assert gadget.relation.rows == relation_from(row.relation).rows
        if gadget.notes["use"] != "routing":
            stock = Stock([piece_of(gadget)], path.stem == row.file_stem(True))
            assert row.is_in(stock, GRIDS[grid]), path.name


def test_the_stock_has_every_wanted_variant_that_was_found(grid):
    stock = Stock(filter(None, map(piece_of, stock_gadgets(GRIDS[grid], False))))
    rows = [*WANTED["fittings"](), *WANTED["gates"]()]
    lacking = [row.file_stem(False) for row in rows if not row.is_in(stock, GRIDS[grid])]
    assert len(lacking) <= NEVER_FOUND[grid], lacking


def test_the_pieces_that_the_placer_cuts_and_turns_are_right(grid):
    gadgets = {
        name: one for name, one in catalogue(grid, variants=True).items() if name != "composed-crossover"
    }
    # Turning is the same code for all, so only the peek is checked in every orientation.
    for name in ("peek", *Random(grid).sample(sorted(gadgets), 25)):
        piece = piece_of(gadgets[name])
        assert (piece is None) == (gadgets[name].centre is None), name
        images = list(piece.orientations()) if piece else []
        for image in Random(name).sample(images, 1) if images and name != "peek" else images:
            picture = framed(image, image.standard.cells_in(image.box.grown(SHOWN_UNITS)))
            report = check_gadget(picture, unfolding=False)
            assert report, (name, image.sides, report.failures)
            formulas = report.mine_formula, image.mine_formula
            gaps = {
                sum((a - b) * bit for a, b, bit in zip(*formulas, (1, *row), strict=True))
                for row in image.rows
            }
            assert len(gaps) == 1, (name, image.sides, formulas)


@pytest.mark.parametrize("name", ["terminal", "constant", "curve", "shifter", "junction"])
def test_a_recorded_command_finds_its_gadget_again(grid, name, cli):
    gadget = catalogue(grid)[name]
    assert cli(*shlex.split(gadget.notes["found"])[1:], "-o", f"{name}.gadget").status == 0
    assert Path(f"{name}.gadget").read_text() == gadget_text(gadget)
