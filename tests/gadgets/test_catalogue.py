import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from minesmith.circuits.relation import Relation
from minesmith.circuits.relation_text import relation_from
from minesmith.gadgets.catalogue import PICTURES, catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import gadget_text
from minesmith.gadgets.from_rows import PortWire, framed
from minesmith.gadgets.piece import piece_of
from minesmith.gadgets.search.named import NAMED_RELATIONS
from minesmith.grids.tilings import GRIDS

pytestmark = pytest.mark.parametrize("grid", GRIDS)

PRINCIPAL = "wire curve shifter inverter ballast splitter terminal constant junction and adder crossover peek"


def test_the_principal_gadgets_have_their_relations(grid):
    gadgets = catalogue(grid)
    for name in PRINCIPAL.split():
        assert gadgets[name].relation.rows == relation_from(NAMED_RELATIONS[name]).rows, name
    assert gadgets["composed-crossover"].relation == gadgets["crossover"].relation
    assert gadgets["peek"].peeks


def test_every_picture_is_right_and_records_its_command(grid):
    for name, gadget in catalogue(grid, variants=True).items():
        report = check_gadget(gadget, unfolding=False)
        assert report, (name, report.failures)
        assert gadget_text(gadget) == (PICTURES / grid / f"{name}.gadget").read_text()
        assert gadget.name == name and gadget.notes["found"].startswith(("minesmith gadget find", "python"))


def as_gadget(piece):
    """What the placer puts on a board: a piece's box, with plain wires beyond it. Ports are levels."""
    standard, names = piece.standard, tuple("abcdefgh"[: len(piece.sides)])
    relation = Relation(names, piece.rows)
    order = [piece.rows.index(row) for row in relation.rows]
    patterns = {cell: tuple(values[row] for row in order) for cell, values in piece.covered.items()}
    patterns |= dict.fromkeys(piece.flags, (1,) * len(order))
    wires, shown = [], standard.cells_in(piece.box.grown(1))
    for side, mouth in zip(piece.sides, piece.mouths, strict=True):
        cells = dict([mouth, *standard.stub(side, piece.box, 4 * max(piece.box) + 12).items()])
        wires.append(
            PortWire(side, {cell: kind if kind is None else 1 - kind for cell, kind in cells.items()})
        )
        shown += standard.stub(side, piece.box, 4 - standard.wire_reach)
    gadget = framed(standard.grid, piece.name, relation, patterns, wires, shown)
    return replace(gadget, centre=(0, 0), peeks=piece.peeks)


def test_every_orientation_that_the_placer_uses_is_right(grid):
    for name, gadget in catalogue(grid, variants=True).items():
        piece = piece_of(gadget)
        assert (piece is None) == (gadget.centre is None), name
        for image in piece.orientations() if piece else ():
            report = check_gadget(as_gadget(image), unfolding=False)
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


def test_the_manual_tabulates_the_catalogue(grid, cli):
    page = (Path(__file__).resolve().parents[2] / "docs" / "gadgets.md").read_text()
    assert f"### The {grid} grid\n\n```text\n{cli('gadget', 'list', '--grid', grid).out}```" in page
