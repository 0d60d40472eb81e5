"""A manifest is noticed beside another board of its size, and still serves its own board in play."""

import random
from dataclasses import replace

import pytest
from handmade import conjunction, edited

from minesmith import area_of, draw, load, trace
from minesmith.grids.board import cells_of
from minesmith.grids.board_file import write_board
from minesmith.grids.rule import COVERED
from minesmith.manifests.manifest_file import save
from minesmith.reductions.reduce import reduce
from minesmith.solver.games.moves import flag_cell, open_cell
from minesmith.support.errors import InputError
from minesmith.verifier.belonging import warn_if_foreign
from minesmith.verifier.signals import decode, encode


def mismatched():
    right = conjunction()
    return replace(right, board=replace(right.board, cells=right.board.cells[:, ::-1]))


def miswired():
    right = conjunction()
    ballast, gate = right.manifest.parts
    return edited(right, parts=(ballast._replace(signals=(3,)), gate))


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("solve z.mine", 0),
        ("play z.mine --trace", 0),
        ("draw z.mine -o z.svg", 0),
        ("decode z.mine", 2),
        ("encode z.mine a=1 c=1", 2),
    ],
)
def test_commands_notice(cli, words, status):
    save(conjunction(), "z.mine")
    assert "warning" not in cli(*words.split()).err
    write_board(mismatched().board, "z.mine")
    ran = cli(*words.split())
    assert ran.status == status and ran.err.count("belongs to another board") == 1
    assert "outputs" not in ran.out and cli("verify", "z.mine").status == 1


def test_functions_notice(tmp_path, caplog):
    for call in (area_of, decode, trace, lambda pair: encode(pair, {"a": 1, "c": 1})):
        with pytest.raises(InputError, match="belongs to another board"):
            call(mismatched())
    save(mismatched(), tmp_path / "z.mine")
    draw(load(tmp_path / "z.mine"), tmp_path / "z.svg")
    assert caplog.text.count("belongs to another board") == 2


def test_the_wires_are_compared_as_well_as_the_parts(caplog):
    warn_if_foreign(miswired())
    assert "belongs to another board" in caplog.text
    with pytest.raises(InputError, match="belongs to another board"):
        decode(miswired())


def test_a_layout_or_a_value_that_does_not_fit_is_bad_input():
    right = conjunction()
    with pytest.raises(InputError, match="does not fit"):
        decode(right, layout=~encode(right, {"a": 1, "c": 1}))
    with pytest.raises(InputError, match="needs a value, 0 or 1"):
        encode(right, {"a": 2, "c": 1})


def test_one_wrong_wire_is_noticed_among_many_parts(caplog):
    made = reduce("count", " & ".join(f"x{index}" for index in range(90)), effort=0)
    *others, last = made.manifest.parts
    assert len(others) > 200
    negated = last._replace(signals=(last.signals[0] ^ 1, *last.signals[1:]))
    warn_if_foreign(edited(made, parts=(*others, negated)))
    assert "belongs to another board" in caplog.text


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_a_position_in_play_keeps_its_manifest(grid):
    made, chance = reduce("np", "a | b", grid=grid, effort=0), random.Random(0)
    layout = encode(made, {"a": 1, "b": 0})
    for x, y in chance.sample(cells_of(made.board.cells == COVERED), 3):
        moved = (flag_cell if layout[y, x] else open_cell)(made.board, (x, y), layout)
        assert decode(replace(made, board=moved), layout=layout).inputs == {"a": 1, "b": 0}
