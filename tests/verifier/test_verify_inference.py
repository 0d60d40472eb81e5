"""Forged inference and solvable boards."""

from dataclasses import replace
from functools import cache

import pytest

from minesmith import Construction, parse_expression, provable, reduce
from minesmith.circuits.builder import Builder
from minesmith.circuits.witnesses import Findings, Patterns
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.rule import COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.manifests.manifest import Options
from minesmith.placement.supply.catalogue import catalogue_lattice
from minesmith.reductions.assemble import Supply, assemble
from minesmith.reductions.inference import inference_board
from minesmith.reductions.zero_layout import zero_layout
from minesmith.verifier import inference
from minesmith.verifier.network import Network
from minesmith.verifier.parts import NO_PART
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.verify import verify


def with_dependent_gates(design):
    """Lays a design out with some more gates, whose inputs cannot take all four pairs of values."""
    builder = Builder(design.logic.inputs)
    builder.include(design.logic, list(builder.inputs.values()))
    a, both = 2, builder.and_(2, 4)
    extra = [both, builder.xor(a, both), builder.and_(a, both), builder.and_(a ^ 1, both)]
    outputs = {**design.outputs, **{f"extra{literal}": literal for literal in extra}}
    return assemble(
        replace(design, builder=builder, outputs=outputs), Supply(catalogue_lattice(SQUARE, False))
    )


@cache
def honest():
    """A board with settled cells, whichever wires the placer happens to cross."""
    return inference_board(parse_expression("(a | b) & (~a | c)"), Options(effort=0), with_dependent_gates)


def forged(built, cells=(), **keys):
    grid = built.board.cells.copy()
    for (x, y), state in dict(cells).items():
        grid[y, x] = state
    return Construction(
        replace(built.board, cells=grid), replace(built.manifest, **keys), built.hidden_layout
    )


def failure(built, name):
    return next(check for check in verify(built).checks if check.name == name and not check.ok)


def test_a_board_without_masks_is_refused_with_a_cell_that_it_gives_away():
    built = reduce("count", "(a | b) & (~a | c)", effort=0)
    unmasked = forged(built, kind="inference", outputs={}, target=built.manifest.outputs["f"], steps=())
    for board in (unmasked, forged(built, kind="inference")):
        fault, found = failure(board, "inference"), provable(built.board)
        assert fault.cell in found.safe + found.mines and "given away" in verify(board).statement


def test_a_forced_cell_that_is_left_covered_is_named():
    cell, *others = honest().manifest.settled
    fault = failure(forged(honest(), {cell: COVERED}, settled=tuple(others)), "inference")
    assert fault.cell == cell and "given away" in fault.detail


def test_a_case_that_only_overlaps_what_the_target_implies_is_no_reason():
    """The extra gates' forced cells would need a = 0 and (a and b) = 1. This target implies the first."""
    built = honest()
    network = Network(built, SatTime(1))
    wires = (network.cell(place) for place in network.places[network.owner == NO_PART][1:])
    not_a = next(cell for cell in wires if network.signal_at(cell) == 3)
    for cell in built.manifest.settled:
        others = tuple(set(built.manifest.settled) - {cell})
        assert failure(forged(built, {cell: COVERED}, settled=others, target=not_a), "inference").cell == cell


def test_a_settled_cell_must_show_the_truth():
    built = honest()
    flag, number = (
        {built.board[cell] == FLAG: cell for cell in built.manifest.settled}[key] for key in (1, 0)
    )
    for cell, wrong, detail in (
        (flag, COVERED, "but it is covered"),
        (flag, 2, "is open, but is a mine"),
        (number, FLAG, "is flagged, but is safe"),
        (number, built.board[number] + 1, "the number is"),
    ):
        fault = failure(forged(built, {cell: wrong}), "inference")
        assert fault.cell == cell and detail in fault.detail


def test_a_cell_that_is_not_forced_cannot_be_settled():
    built = honest()
    layout = zero_layout(built.unsettled())
    numbers = neighbour_counts(built.board.grid, layout)
    for x, y in (built.manifest.inputs["a"], built.manifest.target):
        shown = {(x, y): FLAG if layout[y, x] else numbers[y, x]}
        fault = failure(forged(built, shown, settled=(*built.manifest.settled, (x, y))), "inference")
        assert fault.cell == (x, y)


def test_the_target_of_an_unsatisfiable_formula_must_stay_covered():
    built = reduce("inference", "a & ~b & (~a | b)", effort=0)
    x, y = target = built.manifest.target
    number = neighbour_counts(built.board.grid, zero_layout(built.unsettled()))[y, x]
    opened = forged(built, {target: number}, settled=(*built.manifest.settled, target))
    assert "covered cell as its target" in failure(opened, "inference").detail


def test_the_target_and_the_source_are_held_to_the_board():
    built = honest()
    first, *gates = built.manifest.source.gates
    other = replace(built.manifest.source, gates=(first._replace(left=first.left ^ 1), *gates))
    for keys in ({"target": built.manifest.inputs["a"]}, {"target": None}, {"source": other}):
        assert failure(forged(built, **keys), "circuit")
    assert failure(forged(built, kind="count"), "structure")
    assert failure(forged(built, settled=((-1, 0),)), "structure")
    assert (
        "fixed output"
        in failure(forged(built, options=replace(built.manifest.options, fix={"f": 1})), "circuit").detail
    )


def test_the_witness_finder_is_not_trusted(monkeypatch):
    built = honest()
    cell, *others = built.manifest.settled

    def careless(netlist, *_):
        return Findings([Patterns([1] * len(netlist.inputs), 1)], set(), set())

    monkeypatch.setattr(inference, "find_witnesses", careless)
    assert failure(forged(built, {cell: COVERED}, settled=tuple(others)), "inference").cell == cell


def test_an_honest_board_needs_no_search_but_for_its_settled_cells(monkeypatch):
    built, search, models = honest(), inference._CaseSearch.meeting, []
    monkeypatch.setattr(inference._CaseSearch, "meeting", lambda *args: models.append(search(*args)))
    assert verify(built).ok and models == [None] * len(built.manifest.settled)


@pytest.mark.parametrize("formula", ["a & b", "a & (a ^ b) & b"])
def test_a_solvable_board_needs_its_switch_its_peeks_and_a_true_layout(formula):
    built = reduce("solvable", formula, effort=0)
    assert failure(forged(reduce("pp", formula, effort=0), kind="solvable"), "circuit")
    assert failure(forged(built, peeks=built.manifest.peeks[:-1]), "silent")
    assert failure(replace(built, hidden_layout=~built.hidden_layout), "hidden")
