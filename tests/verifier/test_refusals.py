"""A forged input for each of the verifier's rarer refusals and limits."""

from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from handmade import Drawing, conjunction, edited, failures

from minesmith.circuits.circuit import Circuit, Gate
from minesmith.circuits.formula import Quantifier
from minesmith.grids.board_file import parse_board
from minesmith.grids.rule import COVERED
from minesmith.manifests.manifest import Options, Part, Peek, Shape
from minesmith.reductions.reduce import reduce
from minesmith.support.errors import LimitError
from minesmith.verifier.conditions import Conditions
from minesmith.verifier.lemmas import lemmas
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.verify import verify

AND, BY_HAND = conjunction(), conjunction("assembled")
BALLAST, GATE = AND.manifest.parts
TWO_GATES = (Gate("and", 2, 4), Gate("and", 2, 5))
CHOICE, COIN = Quantifier("exists", "y"), Quantifier("random", "x")


@cache
def game(kind):
    return reduce(kind, {"pp": "a & b", "pspace": "exists y; random x: y ^ x"}[kind], effort=0)


def reshaped(**fields):
    ballast, gate = AND.manifest.shapes
    return edited(AND, shapes=(ballast._replace(**fields), gate))


def with_a_spare_wire():
    """A second wire stands on the board, with a role that the construction never asks for."""
    drawing = Drawing(". .\nA a\n. .\n. .\nB b\n. .", [{"a": a, "b": b} for a in (0, 1) for b in (0, 1)])
    drawing.part("end", (0, 1, 1, 1), [(1, 1)], (2,))
    drawing.part("end", (0, 4, 1, 4), [(1, 4)], (4,))
    source = Circuit(("a",), (), ())
    return drawing.construction("count", Circuit(("a", "b"), (), ()), {"a": (1, 1)}, {}, source=source)


def with_a_port_on_another_wire():
    right = with_a_spare_wire()
    stray = Shape("stray", (), ((0, 0),), ((0,), (1,)), (), ((), ()))
    shapes, parts = (*right.manifest.shapes, stray), (*right.manifest.parts, Part(2, 1, 4, (2,)))
    return edited(right, shapes=shapes, parts=parts)


def bets_on(cells):
    return edited(game("pp"), bets=cells)


FORGERIES = {
    "does not have one signal for each port": lambda: edited(AND, parts=(BALLAST._replace(signals=()), GATE)),
    "does not have distinct rows": lambda: reshaped(rows=((0,), (0,))),
    "does not give 0 or 1": lambda: reshaped(layouts=((0,), (2,))),
    "a covered cell outside its body": lambda: reshaped(body=()),
    "one cell for 0 and one for 1": lambda: edited(AND, peeks=(Peek(2, 4, ()),)),
    "differs from the signal of the port": with_a_port_on_another_wire,
    "a peek's cell must be covered": lambda: edited(AND, peeks=(Peek(2, 4, ((0, 0), (2, 3))),)),
    "the free wire d is not on the board": lambda: edited(
        AND,
        netlist=Circuit(("a", "c", "d"), TWO_GATES[:1], ()),
        parts=(BALLAST, GATE._replace(signals=(2, 4, 8), gate=4)),
    ),
    "has no port for its gate": lambda: edited(AND, parts=(BALLAST._replace(gate=3), GATE)),
    "no part computes gate3": lambda: edited(
        with_a_spare_wire(),
        netlist=Circuit(("a",), (Gate("and", 2, 2), Gate("and", 2, 3)), ()),
        parts=tuple(
            part._replace(signals=(signal,))
            for part, signal in zip(with_a_spare_wire().manifest.parts, (2, 6), strict=True)
        ),
    ),
    "has no use for the free wire b": with_a_spare_wire,
    "not about distinct signals": lambda: edited(AND, steps=((3, 6), (3, 6))),
    "departs from the source's signal 3": lambda: edited(
        AND, source=Circuit(("a", "c"), TWO_GATES[1:], (("f", 6),)), steps=((3, 6),)
    ),
    "has no peek by which": lambda: edited(
        game("pp"), kind="custom", bets=None, named_peeks=(("f", "a"),) * 2
    ),
    "waives parsimonious, which every count": lambda: edited(AND, waived=("parsimonious",)),
    "waives silent, which every pp": lambda: edited(game("pp"), waived=("silent",)),
    "does not claim balance": lambda: edited(AND, waived=("balanced",)),
    "one layout for each row": lambda: reshaped(layouts=((0,),)),
    "do not pick one output": lambda: edited(AND, options=Options(output="g")),
    "a peek names z": lambda: edited(AND, kind="custom", named_peeks=(("f", "z"),)),
    "kind pp cannot have a fixed output": lambda: edited(game("pp"), options=Options(fix={"f": 1})),
    "the bet on 0 is not a peek's cell": lambda: bets_on(tuple(game("pp").manifest.inputs.values())),
    "does not quantify each input": lambda: edited(game("pspace"), prefix=(CHOICE,)),
    "gives x no proper quantifier": lambda: edited(
        game("pspace"), prefix=(CHOICE, Quantifier("forall", "x", Fraction(1, 3)))
    ),
    "--predict needs choices": lambda: edited(
        game("pspace"), prefix=(COIN, CHOICE), options=Options(predict=True)
    ),
    "--switch needs a QBF": lambda: edited(game("pspace"), options=Options(switch=True)),
    "netlist has nets only": lambda: edited(BY_HAND, ties=(2,)),
    "a part of an assembled board has nets only": lambda: edited(BY_HAND, parts=(BALLAST, GATE)),
    "the input cells cannot hold": lambda: edited(
        BY_HAND,
        inputs={**BY_HAND.manifest.inputs, "d": (3, 3)},
        source=Circuit(("a", "c", "d"), TWO_GATES[:1], (("f", 8),)),
    ),
}


@pytest.mark.parametrize("words", FORGERIES)
def test_refusal(words):
    assert any(words in check.detail for check in failures(verify(FORGERIES[words]())).values())


def test_random_patterns_only_suggest(monkeypatch):
    monkeypatch.setattr("minesmith.verifier.equivalence.random_patterns", lambda inputs: [0] * inputs)
    assert verify(game("pp"), max_layouts=1)
    assert "has no peek by which" in verify(FORGERIES["has no peek by which"]()).statement


def test_a_board_whose_ties_forbid_too_much_is_refused():
    report = verify(edited(reduce("np", "a | b", effort=0), kind="count"))
    assert "has no layout when a=0 b=0, which the construction allows" in report.statement


def test_a_game_whose_best_bet_is_not_the_theorems_is_refused(monkeypatch):
    monkeypatch.setattr("minesmith.verifier.game.value", lambda *_, **__: Fraction(3, 4))
    assert "disagree on whether to bet on 0" in verify(game("pp")).statement


def test_numbers_that_contradict_each_other_prove_no_lemma():
    """The 0 and the 1 clash, so each value must be proved from one of them alone."""
    board = parse_board("3x1\n0H1")
    clues = Conditions(board, board.cells == COVERED)
    cells = np.array([clues.place(1, 0)])
    for value, number in ((0, -1), (1, 1)):
        [(_, keys)] = lemmas(clues, cells, np.array([0]), [[value]], SatTime(1))
        assert keys.tolist() == [number]


def test_too_intricate_a_gadget_is_a_limit(monkeypatch):
    monkeypatch.setattr("minesmith.verifier.network._MAX_COEFFICIENT", 0)
    with pytest.raises(LimitError, match="too intricate"):
        verify(AND)


def test_too_many_ports_are_a_limit():
    with pytest.raises(LimitError, match="more than 12 ports"):
        verify(reshaped(ports=((0, 1),) * 13))
