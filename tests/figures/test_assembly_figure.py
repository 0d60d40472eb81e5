from dataclasses import replace

import pytest
from figure_samples import words_of

from minesmith import Assembly, catalogue, construction_of, draw, gadget_text, verify
from minesmith.figures.board.view import view_of
from minesmith.gadgets.motions import plus
from minesmith.grids.grid import cell_name
from minesmith.grids.grid_file import GRIDS
from minesmith.grids.rule import COVERED
from minesmith.support.errors import InputError


def test_open_ports_and_failed_routes_are_marked():
    assembly = Assembly()
    gate, near = assembly.place("and", (0, 0)), assembly.place("terminal", (-15, 0))
    assembly.connect(near["a"], gate["a"])
    blocked = assembly.place("terminal", (20, 0), turns=2)
    assembly.place("terminal", (14, 0), turns=1)
    assembly.connect(blocked["a"], gate["b"])
    draft = assembly.draft()
    assert sorted(draft.open_ports.values()) == ["a", "c"] and (-8, 0) in draft.picture.covered
    assert ["port b of the and at 0,0" in cause for *_, cause in draft.failed] == [True]
    assert {"open port", "failed route", "and at 0,0", "terminal at -15,0", "-10"} <= set(words_of(assembly))


def test_a_finished_assembly_is_drawn_as_its_board():
    assembly = Assembly("hex")
    left, right = assembly.place("terminal", (0, 0)), assembly.place("terminal", (24, 2), turns=3)
    assembly.connect(left["a"], ~right["a"])
    draft, board = assembly.draft(), construction_of(assembly).board
    drawn = view_of(draft.picture).board
    assert not draft.failed and not draft.open_ports
    assert drawn.cells[drawn.cells > 0].tolist() == board.cells[board.cells > 0].tolist()


@pytest.mark.parametrize("grid", GRIDS)
def test_a_port_tells_its_cell_and_side(grid):
    sides = set()
    for turns in range(GRIDS[grid].turns):
        assembly = Assembly(grid)
        port = assembly.place("terminal", (0, 0), turns=turns)["a"]
        draft = assembly.draft()
        assert draft.open_ports == {port.cell: "a"} and f"cell {cell_name(port.cell)}" in repr(port)
        beyond = plus(port.cell, draft.bodies[0].ports[0].wire.step)
        (x, y), (far_x, far_y) = map(GRIDS[grid].centre, (port.cell, beyond))
        assert ("south" in port.side, "north" in port.side) == (far_y > y, far_y < y)
        assert port.side not in ("east", "west") or (port.side == "east") == (far_x > x)
        sides.add(port.side)
    assert len(sides) == GRIDS[grid].turns


def test_place_infers_ports_and_relation(tmp_path):
    bare = replace(catalogue()["inverter"], ports=(), relation=None)
    (tmp_path / "bare.txt").write_text(gadget_text(bare).partition("\n\n")[2])
    for gadget in (bare, tmp_path / "bare.txt", str(tmp_path / "bare.txt")):
        assembly = Assembly()
        ports = assembly.place(gadget, (0, 0)).values()
        for port, x, turns in zip(sorted(ports, key=lambda one: one.cell), (-21, 21), (0, 2), strict=True):
            assembly.connect(port, assembly.place("terminal", (x, 0), turns=turns)["a"])
        made = construction_of(assembly)
        assert verify(made).ok and (made.board.cells == COVERED).any()


def test_what_needs_a_board_is_refused(tmp_path):
    assembly = Assembly()
    with pytest.raises(InputError, match="empty"):
        draw(assembly, tmp_path / "a.svg")
    assembly.place("and", (0, 0))
    assert "open port" in assembly._repr_svg_()
    with pytest.raises(InputError, match="an assembly has no probabilities"):
        draw(assembly, tmp_path / "a.svg", probabilities=True)
