"""The public API converts what plainly has one meaning, and names any other wrong argument."""

import dataclasses
import inspect
import pickle
from fractions import Fraction

import numpy as np
import pytest

import minesmith
from minesmith import InputError, conversions
from minesmith.arguments import UNCHECKED_CLASSES

VAR_KEYWORD = inspect.Parameter.VAR_KEYWORD
BOARD = minesmith.parse_board("3x1x1\nH1H")


def public_callables():
    for name in minesmith.__all__:
        public = getattr(minesmith, name)
        if inspect.isfunction(public):
            yield public
        elif inspect.isclass(public) and not issubclass(public, Exception) and name not in UNCHECKED_CLASSES:
            yield public
            yield from (getattr(public, one) for one in vars(public) if is_method(public, one))


def is_method(owner, name):
    return (name[0] != "_" or name in ("__call__", "__getitem__")) and inspect.isfunction(vars(owner)[name])


def option_fields(public):
    """The keywords that a function takes as the fields of a class of options."""
    for parameter in inspect.signature(public).parameters.values():
        if parameter.kind is VAR_KEYWORD and hasattr(parameter.annotation, "__metadata__"):
            return [field.name for field in dataclasses.fields(parameter.annotation.__metadata__[0])]
    return []


def test_every_argument_of_every_public_name_is_checked(monkeypatch):
    """All the other arguments are let through, so that each is reached with no need for a valid call."""

    wrong, other, check, tried = object(), object(), conversions.converted, 0
    monkeypatch.setattr(
        conversions, "converted", lambda *given: given[-1] if given[-1] is other else check(*given)
    )
    for public in public_callables():
        parameters = inspect.signature(public).parameters
        fields = option_fields(public)
        by_name = {one for one in parameters if parameters[one].kind >= inspect.Parameter.KEYWORD_ONLY}
        names = [one for one in parameters if not (fields and parameters[one].kind is VAR_KEYWORD)] + fields
        by_name = by_name.intersection(names).union(fields)
        for name in set(names) - {"self"}:
            values = {one: wrong if one == name else other for one in names}
            with pytest.raises(InputError, match=rf"\(\): {name} must be .+, not the object"):
                public(
                    *(value for one, value in values.items() if one not in by_name),
                    **{one: values[one] for one in by_name},
                )
            tried += 1
    assert tried > 250


def test_what_has_one_meaning_is_accepted(tmp_path):
    built = minesmith.reduce("count", "a & b", fix={"a": np.True_})
    minesmith.save(built, tmp_path / "a.mine")
    assert minesmith.solve(built).layouts == minesmith.solve(tmp_path / "a.mine").layouts == 2
    assert minesmith.verify(str(tmp_path / "a.mine")).ok
    assert minesmith.value("random a; exists b: a & b") == Fraction(1, 2)
    assert minesmith.check_gadget("hex:inverter").gadget.grid.name == "hex"
    assert minesmith.Board("square", [[minesmith.COVERED, 1, minesmith.COVERED]], 1.0) == BOARD
    assert {rate.size for rate in minesmith.study("beginner", first_click_rules="zero", games=1)} == {
        "beginner"
    }
    assert minesmith.solve(BOARD, cells=iter([[0, 0]])).probabilities == {(0, 0): Fraction(1, 2)}
    assert minesmith.verify_layout(BOARD, [[1, 0, 0]]).ok
    assert minesmith.Quantifier("random", "x", 0.1).probability == Fraction(1, 10)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: minesmith.verify(BOARD), "construction must be Construction, not the Board"),
        (lambda: minesmith.value("a&b"), r"must be Formula \(a circuit with quantifiers\), not the str"),
        (lambda: minesmith.parse_board("HH", mines=1.5), "mines must be int or None, not the float 1.5"),
        (lambda: minesmith.Board("square", [[269]], 1), "cells must be a 2D array of uint8"),
        (lambda: minesmith.verify_layout(BOARD, [[2, 0, 0]]), "layout must be a 2D array of bool"),
        (lambda: minesmith.solve(BOARD, cells=(0, 0)), r"must be Iterable\[tuple\[int, int\]\] or None"),
        (lambda: minesmith.play(BOARD, first_click_safe="no"), "must be bool"),
        (lambda: BOARD["0,0"], r"must be tuple\[int, int\]"),
    ],
)
def test_anything_else_is_named(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_a_public_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(minesmith.solve)) is minesmith.solve
