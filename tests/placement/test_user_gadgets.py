from dataclasses import replace
from itertools import combinations

import pytest
from gadget_samples import AND, CROSSOVER, LETTERED_NOT, WIRE

from minesmith import prove
from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.files.gadget_file import gadget_text, parse_gadget
from minesmith.grids.grid_file import GRIDS, SQUARE
from minesmith.placement.adapt.families import family_of
from minesmith.placement.adapt.user_gadgets import read_gadgets, stock_with
from minesmith.placement.manual.assembly import Assembly
from minesmith.reductions.reduce import reduce
from minesmith.solver.solve import solve
from minesmith.support.errors import InputError, LimitError
from minesmith.verifier.verify import verify

# Its pp board has curves and splitters.
BUSY = "(a & b) ^ (c | a) ^ (b & c & d)"
# Three clauses on the same three variables need a crossing, unless wires pass through gates.
TANGLED = "(a | b | c) & (~a | ~b | c) & (a | ~b | ~c)"


def turned(grid, name, turns=1):
    """A catalogue gadget as a user's own, off the lattice's axes on the hex and tri grids."""
    assembly = Assembly(grid)
    return assembly.gadget(
        f"my-{name.partition('_')[0]}", assembly.place(name, (0, 0), turns=turns, mirror=True)
    )


def folder_of(path, *gadgets):
    for index, gadget in enumerate(gadgets):
        (path / f"{index}.gadget").write_text(gadget_text(gadget))
    return path


def shapes_on(made):
    assert verify(made)
    return {made.manifest.shapes[part.shape].name for part in made.manifest.parts}


def test_pasted_gadgets_off_the_lattice_stand_in(tmp_path):
    (tmp_path / "my-and.gadget").write_text(AND)
    (tmp_path / "my-crossover.gadget").write_text(CROSSOVER)
    made = reduce("np", TANGLED, gadgets=tmp_path, effort=0)
    shapes = shapes_on(made)
    assert {"my-and", "my-crossover"} <= shapes and not {"and", "crossover"} & shapes
    assert solve(made.board).layouts == 5


@pytest.mark.parametrize(
    ("grid", "names"),
    [("square", {"adder", "peek"}), ("hex", {"and", "adder", "crossover", "peek"}), ("tri", {"and"})],
)
def test_turned_gates_stand_in_on_every_grid(grid, names, tmp_path):
    folder = folder_of(tmp_path, *(turned(grid, name) for name in sorted(names)))
    shapes = shapes_on(reduce("pp", f"({TANGLED}) ^ d", grid=grid, gadgets=folder, effort=0))
    assert {f"my-{name}" for name in names} <= shapes and not names & shapes


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_an_and_with_a_through_wire_serves_alone_and_in_clauses(grid, tmp_path):
    name = next(
        name
        for name, one in catalogue(grid, variants=True).items()
        if name.startswith("and") and len(one.ports) == 4
    )
    folder = folder_of(tmp_path, turned(grid, name))
    made = reduce("np", "(a | b) & (~a | c)", grid=grid, gadgets=folder, effort=0)
    shapes = shapes_on(made)
    assert "my-and" in shapes and not {"and", "clause"} & shapes
    assert solve(made.board).layouts == 4


def test_wire_gadgets_stand_in(tmp_path):
    names = {"splitter", "curve", "terminal", "constant"}
    folder = folder_of(tmp_path, *(turned("hex", name) for name in sorted(names)))
    shapes = shapes_on(reduce("pp", BUSY, grid="hex", gadgets=folder, effort=0))
    shapes |= shapes_on(reduce("np", "a & ~a & b & 0", grid="hex", gadgets=folder, effort=0))
    assert {f"my-{name}" for name in names} <= shapes and not names & shapes


def test_a_crossover_of_six_gadgets_stands_in(tmp_path):
    folder = folder_of(tmp_path, catalogue()["composed-crossover"])
    every_pair = " & ".join(f"({one} | {other})" for one, other in combinations("abcdef", 2))
    assert "composed-crossover" in shapes_on(reduce("np", every_pair, gadgets=folder, effort=0))


@pytest.mark.parametrize("grid", GRIDS)
def test_a_family_does_not_depend_on_the_orientation(grid):
    for name in catalogue(grid).keys() - {"composed-crossover"}:
        expected = None if name in ("wire", "shifter", "junction") else name
        assert family_of(catalogue(grid)[name]) == family_of(turned(grid, name)) == expected


def test_a_pasted_inverter_is_known_by_its_wires_and_not_by_its_letters(tmp_path):
    (tmp_path / "my-not.txt").write_text(LETTERED_NOT)
    [gadget] = read_gadgets(tmp_path, SQUARE)
    assert gadget.relation.rows == ((0, 0), (1, 1)) and family_of(gadget) == "inverter"
    assert verify(reduce("pp", BUSY, gadgets=tmp_path, effort=0))


def test_a_folder_may_hold_several_grids(tmp_path):
    folder = folder_of(tmp_path, turned("hex", "and"), turned("square", "adder"))
    assert [gadget.name for gadget in read_gadgets(folder, GRIDS["hex"])] == ["my-and"]
    with pytest.raises(InputError, match="no gadget here is for tri, only for hex and square"):
        read_gadgets(folder, GRIDS["tri"])


def test_a_folder_must_hold_gadgets(tmp_path):
    with pytest.raises(InputError, match="no .gadget file"):
        read_gadgets(tmp_path, SQUARE)
    with pytest.raises(InputError, match="cannot read this folder"):
        read_gadgets(tmp_path / "absent", SQUARE)


def test_a_wrong_gadget_is_refused_with_its_file(tmp_path):
    wrong = replace(catalogue()["and"], relation=catalogue()["adder"].relation)
    with pytest.raises(InputError, match=r"0\.gadget.*relation"):
        read_gadgets(folder_of(tmp_path, wrong), SQUARE)


@pytest.mark.parametrize("idle", [lambda: turned("square", "junction"), lambda: parse_gadget(WIRE)])
def test_a_gadget_that_would_never_be_used_is_refused(idle, tmp_path):
    with pytest.raises(InputError, match="never uses"):
        stock_with(SQUARE, read_gadgets(folder_of(tmp_path, idle()), SQUARE))


def test_a_copy_of_the_catalogue_is_a_good_folder(tmp_path, caplog):
    folder = folder_of(tmp_path, *catalogue().values())
    assert verify(reduce("count", BUSY, gadgets=folder, effort=0))
    assert "never uses a gadget like junction" in caplog.text


def test_a_one_click_board_unfolds_through_a_users_gate(tmp_path):
    own = replace(catalogue(variants=True)["and_wes_p10x_unfolds"], name="my-and")
    made = reduce("count", "a & b", one_click=True, gadgets=folder_of(tmp_path, own))
    assert "my-and" in shapes_on(made) and made.manifest.start is not None


def test_wrapping_has_a_time_limit(tmp_path):
    (tmp_path / "my-and.gadget").write_text(AND)
    with pytest.raises(LimitError, match="time ran out while the wires of gadget my-and"):
        stock_with(SQUARE, read_gadgets(tmp_path, SQUARE), seconds=0)
    with pytest.raises(LimitError, match="time ran out while the wires of gadget my-and"):
        prove(gadgets=tmp_path, seconds=1e-9)


def test_one_click_refuses_a_gadget_that_does_not_unfold(tmp_path):
    with pytest.raises(InputError, match="unfolding"):
        reduce("np", "a & b", one_click=True, gadgets=folder_of(tmp_path, parse_gadget(AND)))
