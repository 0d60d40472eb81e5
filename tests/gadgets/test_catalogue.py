import re
import runpy
import shlex
from pathlib import Path

import pytest
from project import ROOT

from minesmith.circuits.relation_text import relation_from
from minesmith.gadgets.catalogue import PICTURES, catalogue, stock_gadgets
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import gadget_text
from minesmith.gadgets.piece import piece_of
from minesmith.gadgets.search.named import NAMED_RELATIONS
from minesmith.gadgets.standard import SIDES
from minesmith.grids.tilings import GRIDS
from minesmith.placement.finish.stock import Stock

pytestmark = pytest.mark.parametrize("grid", GRIDS)

PRINCIPAL = "wire curve shifter inverter ballast splitter terminal constant junction and adder crossover peek"
WANTED = runpy.run_path(str(ROOT / "tools" / "wanted.py"))
# The wanted fittings and gates for which no search has found a piece.
NEVER_FOUND = {"square": 35, "hex": 64, "tri": 3}
RELEASED = {
    "square": "adder-1..1 and-1..9 ballast-1..2 clause-1..23 constant-1..1 crossover-1..1 curve-1..10 "
    "curve-off-11..26 inverter-1..5 peek-1..5 shifter-off-1..10 splitter-1..17 terminal-1..5",
    "hex": "adder-1..1 and-1..4 ballast-1..1 clause-1..11 constant-1..1 curve-1..10 inverter-1..1 "
    "peek-1..2 shifter-off-1..2 splitter-1..7 terminal-1..3",
    "tri": "adder-1..1 and-1..17 ballast-1..5 clause-1..43 constant-1..3 crossover-1..1 curve-1..31 "
    "curve-off-9..12 inverter-1..6 junction-1..2 peek-1..10 ring-adder-1..4 shifter-off-1..8 "
    "splitter-1..40 terminal-1..11",
}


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
        assert gadget_text(gadget) == path.read_text() and gadgets[gadget.name] is gadget
        assert gadget.notes["found"].startswith(("minesmith gadget find", "python"))


def test_every_released_name_still_answers(grid):
    names = set(catalogue(grid, variants=True))
    for stem, first, last in re.findall(r"(\S+)-(\d+)\.\.(\d+)", RELEASED[grid]):
        assert {f"{stem}-{n}" for n in range(int(first), int(last) + 1)} <= names


def test_each_file_of_the_stock_is_a_wanted_variant_and_does_what_its_name_says(grid):
    table, gadgets = WANTED["stock_variants"](GRIDS[grid]), catalogue(grid, variants=True)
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


def test_every_orientation_that_the_placer_uses_is_right(grid):
    for name, gadget in catalogue(grid, variants=True).items():
        piece = piece_of(gadget)
        assert (piece is None) == (gadget.centre is None), name
        for image in piece.orientations() if piece else ():
            report = check_gadget(image.gadget, unfolding=False)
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
