"""What a page says in words, set beside the circuit and the solver."""

import re
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from random_circuits import circuits

from minesmith.circuits.readers.expression import parse_expression
from minesmith.circuits.signals import circuit, inputs
from minesmith.figures.board.view import view_of
from minesmith.figures.draw import draw
from minesmith.figures.explorer import answers
from minesmith.figures.explorer.formula_text import output_terms
from minesmith.reductions.reduce import reduce
from minesmith.solver.play.best import play
from minesmith.solver.solve import solve
from minesmith.support.errors import InputError

TYPED = str.maketrans({"¬": "~", "∧": "&", "∨": "|", "⊕": "^", "↔": "<->"})


@given(circuits())
def test_a_formula_reads_back_as_its_circuit(source):
    for name, terms in output_terms(source).items():
        read = parse_expression(" ∧ ".join(term.text for term in terms).translate(TYPED))
        for row in product((0, 1), repeat=len(source.inputs)):
            values = dict(zip(source.inputs, row, strict=True))
            assert read({one: values[one] for one in read.inputs})["f"] == source(values)[name]


def test_a_formula_of_exponential_length_is_left_out():
    a, b = inputs("a", "b")
    short = a | b
    for _ in range(50):
        a, b = a ^ b, a | b
    assert list(output_terms(circuit(long=a, short=short))) == ["short"]


@pytest.mark.parametrize(
    ("kind", "source", "options"),
    [
        ("pp", "a & b & c", {"fix": {"c": 1}}),
        ("pspace", "exists y; random 1/3 x: y ^ x", {}),
        ("pspace", "random 1/4 x: x", {"predict": True}),
        ("pspace", "forall x: x", {"switch": True}),
    ],
)
def test_best_play_wins_what_the_page_says(kind, source, options, monkeypatch):
    built = reduce(kind, source, effort=0, **options)
    said = re.match(r"Best play wins (\S+) of games", answers.answer_for(view_of(built), built.manifest).text)
    assert Fraction(said[1]) == play(built.board).win
    monkeypatch.setattr(answers, "_MOST_VARIABLES", 0)
    assert "%" not in answers.answer_for(view_of(built), built.manifest).text


@pytest.mark.parametrize(("source", "fix"), [("a & (b | c)", {}), ("a & (b | c)", {"b": 0})])
def test_a_count_page_gives_the_chance_of_a_mine(source, fix):
    built = reduce("count", source, fix=fix, effort=0)
    solved = solve(built.board)
    chance = solved.probabilities[built.manifest.outputs["f"]]
    said = answers.answer_for(view_of(built), built.manifest).text
    assert said.startswith(f"It is {chance}. There are {solved.layouts} layouts")


@pytest.mark.parametrize(("values", "cause"), [({"z": 1}, "no input 'z'"), ({"b": 0}, "'b' cannot be 0")])
def test_a_setting_that_the_page_cannot_show_is_refused(tmp_path, values, cause):
    with pytest.raises(InputError, match=cause):
        draw(reduce("count", "a & b", fix={"b": 1}), tmp_path / "a.html", values=values)


def test_a_layout_of_another_game_is_not_played(cli, tmp_path):
    cli("generate", "-o", "a.mine")
    cli("generate", "--seed", 1, "-o", "b.mine", "--layout", "a.layout")
    ran = cli("draw", "a.mine", "-o", "a.html")
    assert ran.status == 0 and "a.layout: warning: the page deals its own mines" in ran.err
    (tmp_path / "a.layout").unlink()
    cli("draw", "a.mine", "-o", "alone.html")
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "alone.html").read_bytes()


@given(circuits())
def test_tied_inputs_against_brute_force(source):
    rows, tie = product((0, 1), repeat=len(source.inputs)), source.outputs[0][1]
    found, complete = answers.tied_inputs(source, [tie])
    assert complete and sorted(found) == [row for row in rows if source.simulate(row)[tie]]
