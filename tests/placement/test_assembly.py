import runpy
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from gadget_samples import AND
from hypothesis import given, settings
from hypothesis import strategies as st

from minesmith import Assembly
from minesmith.circuits.readers.expression import parse_expression
from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import gadget_text, parse_gadget
from minesmith.gadgets.piece import piece_of
from minesmith.gadgets.standard import standard_for
from minesmith.grids.grid_file import GRIDS
from minesmith.manifests.manifest_file import load, save
from minesmith.reductions.by_hand import construction_of
from minesmith.solver.solve import solve
from minesmith.support.errors import InputError, LimitError
from minesmith.verifier.verify import verify

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
every_grid = pytest.mark.parametrize("grid", GRIDS)
poses = st.tuples(st.integers(0, 5), st.integers(0, 5), st.integers(0, 5), st.booleans())


def at(grid, east, south):
    return standard_for(GRIDS[grid]).point(east, south)


def gate_between_terminals(grid, gate, ends=("terminal",) * 3):
    """An assembly with a three-port gadget, and the port at the far end of each of its wires."""
    assembly = Assembly(grid)
    middle = assembly.place(gate, (0, 0))
    places = (
        (at(grid, -13, 0), 0),
        (at(grid, 13, 0), assembly.grid.turns // 2),
        (at(grid, 0, 13), -1 - (grid != "square")),
    )
    far = [
        assembly.place(name, cell, turns=turns)["a"] for name, (cell, turns) in zip(ends, places, strict=True)
    ]
    return assembly, list(middle.values()), far


@every_grid
@settings(max_examples=2)
@given(first=poses, second=poses, negated=st.booleans())
def test_ports_join_in_any_place_phase_and_orientation(grid, first, second, negated):
    assembly = Assembly(grid)
    one, other = (
        assembly.place("terminal", (x + dx, y + dy), turns=turns, mirror=mirror)["a"]
        for (x, y), (dx, dy, turns, mirror) in (((0, 0), first), (at(grid, 14, 3), second))
    )
    assembly.connect(one, ~other if negated else other)
    made = construction_of(assembly, inputs={"a": one}, outputs={"f": other})
    assert verify(made, against=parse_expression("~a" if negated else "a"))
    assert not verify(made, against=parse_expression("a" if negated else "~a"))
    assert solve(replace(made.board, mines=None)).layouts == 2


@pytest.mark.parametrize(
    ("grid", "gate", "expression"),
    [("square", "and", "a & ~b"), ("hex", "adder", "a ^ ~b"), ("tri", "and", "a & ~b")],
)
def test_a_gate_computes_the_circuit_that_it_claims(grid, gate, expression, tmp_path):
    assembly, ports, far = gate_between_terminals(grid, gate)
    for port, end in zip(ports, (far[0], ~far[1], far[2]), strict=True):
        assembly.connect(port, end)
    names = {"inputs": {"a": far[0], "b": far[1]}, "outputs": {"f": far[2]}}
    made = construction_of(assembly, **names, circuit=parse_expression(expression))
    save(made, tmp_path / "gate.mine")
    assert verify(load(tmp_path / "gate.mine"))
    assert solve(made.board).layouts == 4
    false_claim = replace(made.manifest, source=parse_expression("a | b"))
    assert not verify(replace(made, manifest=false_claim))


@every_grid
def test_a_constant_fixes_a_signal(grid):
    assembly, ports, far = gate_between_terminals(grid, "and", ("terminal", "terminal", "constant"))
    for port, end in zip(ports, (far[0], far[1], ~far[2]), strict=True):
        assembly.connect(port, end)
    names = {"inputs": {"a": far[0], "b": far[1]}, "outputs": {"f": ports[2]}}
    made = construction_of(assembly, **names, circuit=parse_expression("a & b"), fix={"f": 0})
    assert verify(made)
    assert solve(made.board).layouts == 3


@every_grid
def test_a_board_with_no_layout_has_a_total_that_verifies(grid):
    assembly, ports, far = gate_between_terminals(grid, "junction", ("constant",) * 3)
    for port, end in zip(ports, far, strict=True):
        assembly.connect(port, end)
    made = construction_of(assembly)
    assert verify(made)
    assert solve(made.board).layouts == 0


@every_grid
def test_a_peek_is_declared_on_a_board_and_in_a_gadget(grid):
    assembly = Assembly(grid)
    peek = assembly.place("peek", (0, 0))
    guard, shown = peek.values()
    negated = assembly.gadget("peek", {"g": ~guard, "z": shown})
    assert check_gadget(negated) and negated.peeks
    with pytest.raises(InputError, match="guard is its first port"):
        assembly.gadget("peek", {"z": shown, "g": guard})
    assembly.connect(guard, assembly.place("terminal", at(grid, -12, 0))["a"])
    assembly.connect(shown, assembly.place("terminal", at(grid, 12, 0), mirror=True)["a"])
    made = construction_of(assembly)
    assert verify(made)
    assert not verify(replace(made, manifest=replace(made.manifest, peeks=())))


@every_grid
def test_each_orientation_keeps_a_principal_gadget_right(grid):
    names = [name for name in catalogue(grid) if name != "composed-crossover"]
    for index, (turns, mirror) in enumerate(product(range(GRIDS[grid].turns), (False, True))):
        for name in names[index :: 2 * GRIDS[grid].turns]:
            assembly = Assembly(grid)
            turned = assembly.gadget(name, assembly.place(name, (index, -index), turns=turns, mirror=mirror))
            assert turned.relation == catalogue(grid)[name].relation
            assert check_gadget(parse_gadget(gadget_text(turned)), unfolding=False), (name, turns, mirror)


def test_a_pasted_gadget_is_led_to_the_lattice_and_balanced():
    pasted = check_gadget(parse_gadget(AND)).require()
    assembly = Assembly()
    ports = assembly.place(pasted, (0, 0))
    made = assembly.gadget("and", ports, sides={"a": "west", "b": "east", "c": "south"})
    assert piece_of(pasted) is None and piece_of(made).mine_formula[1:] == (0, 0, 0)
    assert check_gadget(made, balanced=True).relation.rows == pasted.relation.rows


@every_grid
def test_the_stored_crossover_is_the_one_that_its_script_builds(grid):
    built = runpy.run_path(str(EXAMPLES / "composed_crossover.py"))["composed_crossover"](GRIDS[grid])
    assert gadget_text(built) == gadget_text(catalogue(grid)["composed-crossover"])


@every_grid
def test_a_ring_of_junctions_is_an_and(grid):
    ring = runpy.run_path(str(EXAMPLES / "ring_and.py"))["ring_and"](grid)
    report = check_gadget(ring, unfolding=False)
    assert report and report.relation == catalogue(grid)["and"].relation


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_examples_need_only_the_public_names(script):
    assert "minesmith." not in script.read_text()


def test_the_same_calls_give_the_same_board():
    def board():
        assembly, ports, far = gate_between_terminals("hex", "and")
        for port, end in zip(ports, far, strict=True):
            assembly.connect(~port, end)
        return construction_of(assembly).board

    assert board() == board()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda a, g: a.place("and", (2, 1)), "the and at 2,1 overlaps the and at 0,0"),
        (lambda a, g: a.place("nand", (30, 0)), "no gadget 'nand'"),
        (lambda a, g: a.place(catalogue("hex")["and"], (30, 0)), "for the hex grid"),
        (lambda a, g: a.place("and", (30.5, 0)), r"at must be tuple\[int, int\]"),
        (lambda a, g: a.place("and", 30), "not the int 30"),
        (lambda a, g: g["x"], "its ports are a, b, c"),
        (lambda a, g: a.connect(g["a"], ~g["a"]), "used twice"),
        (lambda a, g: a.connect(g, g["a"]), "one must be PlacedPort"),
        (lambda a, g: a.connect(g["a"], Assembly().place("and", (0, 0))["a"]), "in this assembly"),
        (lambda a, g: construction_of(a), "port a of the and at 0,0 is left open"),
        (lambda a, g: construction_of(Assembly()), "empty"),
        (lambda a, g: construction_of(a, circuit=parse_expression("x")), "differ in x"),
        (lambda a, g: construction_of(a, fix={"f": 1}), "cannot fix"),
        (lambda a, g: a.gadget("x", {"a": g["a"], "b": g["b"]}), "port c of the and at 0,0 is left open"),
        (lambda a, g: a.gadget("x", g, sides=dict.fromkeys(g, "east")), "a side of its own"),
        (lambda a, g: a.gadget("x", g | {"d": a.place("terminal", (20, 0))["a"]}), "runs into something"),
    ],
)
def test_mistakes_are_named(mistake, message):
    assembly = Assembly()
    with pytest.raises(InputError, match=message):
        mistake(assembly, assembly.place("and", (0, 0)))


def test_a_gadget_must_be_determined_by_its_ports():
    assembly, ports, far = gate_between_terminals("square", "and")
    assembly.connect(ports[0], far[0])
    assembly.connect(ports[1], far[1])
    assembly.connect(ports[2], far[2])
    spare = assembly.place("terminal", (0, -30))
    with pytest.raises(InputError, match="not be parsimonious"):
        assembly.gadget("x", spare)


def test_a_gadget_whose_cells_lie_open_to_the_field_cannot_be_placed():
    # The wire's far end has no number beyond it.
    cropped = parse_gadget("ports: x 1,1 west\nrelation: free\n1 1 1 1 1 1\n1 x X 1 x X\n1 1 1 1 1 1")
    with pytest.raises(InputError, match="cannot stand in an open field"):
        Assembly().place(cropped, (0, 0))


def test_a_loop_cannot_negate_itself():
    assembly = Assembly()
    curve = assembly.place("curve", (0, 0))
    assembly.connect(curve["a"], ~curve["b"])
    with pytest.raises(InputError, match="its own negation"):
        construction_of(assembly)


def test_wires_that_would_cross_are_refused():
    assembly = Assembly()
    a, b, c, d = assembly.place("crossover", (0, 0)).values()
    assembly.connect(a, b)
    assembly.connect(c, d)
    with pytest.raises(InputError, match="no wire fits from port . of the crossover"):
        construction_of(assembly)


def test_a_wire_too_long_to_search_reaches_a_limit():
    assembly = Assembly()
    assembly.connect(*(assembly.place("terminal", (far, far))["a"] for far in (0, 10**9)))
    with pytest.raises(LimitError, match="cells to search"):
        construction_of(assembly)
