from dataclasses import replace
from itertools import product

import pytest

from minesmith.circuits.relation import relation_from
from minesmith.gadgets.cases import cases_of
from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import gadget_text, parse_gadget
from minesmith.gadgets.gadget import Label
from minesmith.grids.grid_file import GRIDS
from minesmith.support.errors import LimitError

NAMES = ("wire", "constant", "junction", "and", "adder", "crossover", "peek")


def solutions(letters, equations):
    settings = (dict(zip(letters, bits, strict=True)) for bits in product((0, 1), repeat=len(letters)))
    return [
        values
        for values in settings
        if all(
            sum(values[letter] ^ primed for letter, primed in one.terms) == one.number - one.flags
            for one in equations
        )
    ]


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("name", NAMES)
def test_the_equations_are_the_pictures_and_force_just_its_layouts(grid, name):
    gadget = catalogue(grid)[name]
    cases = cases_of(gadget)
    labels = cases.gadget.covered
    for cell, number, flags, terms in cases.equations:
        around = gadget.grid.neighbours(cell)
        assert (number, flags) == (gadget.numbers[cell], len(gadget.flags.intersection(around)))
        assert list(terms) == sorted(labels[near] for near in around if near in labels)
    letters = sorted({label.letter for label in labels.values()})
    found = solutions(letters, cases.equations)
    layouts = {
        gadget.flags.union(cell for cell, (letter, primed) in labels.items() if values[letter] != primed)
        for values in found
    }
    assert layouts == set(check_gadget(gadget, unfolding=False).row_layouts.values())
    table = [dict(zip(cases.columns, row, strict=True)) for row in cases.rows]
    assert sorted([row[letter] for letter in letters] for row in table) == [[*one.values()] for one in found]
    assert tuple(row[: len(gadget.ports)] for row in cases.rows) == gadget.relation.rows
    for spared in cases.equations:
        assert len(solutions(letters, set(cases.equations) - {spared})) > len(found)
    for letter, formula in cases.definitions(labels).items():
        assert set(cases.rows) <= set(relation_from(f"{letter} = {formula}", cases.columns).rows)


def test_a_false_label_is_neither_defined_nor_used():
    gadget = catalogue()["and"]
    wrong = replace(gadget, covered={**gadget.covered, (5, 3): Label("p", True)})
    cases = cases_of(wrong)
    assert cases.definitions(wrong.covered) == {"p": None, "r": "~a & b"}
    assert len(cases.rows) == 4 and cases.gadget.covered[5, 3].letter != "p"


def test_a_letter_that_the_ports_leave_free_has_no_definition():
    gadget = catalogue()["and"]
    cases = cases_of(replace(gadget, ports=gadget.ports[:1], relation=None, notes={"rim": "open"}))
    assert cases.definitions(gadget.covered)["p"] is None


def test_a_picture_with_no_layout_has_a_contradiction():
    gadget = catalogue()["and"]
    cases = cases_of(replace(gadget, numbers={**gadget.numbers, (3, 1): 1}))
    assert not cases.rows and [equation.cell for equation in cases.equations] == [(3, 1)]


def test_too_many_layouts_are_refused():
    with pytest.raises(LimitError, match="table of cases"):
        cases_of(parse_gadget("format: 1\nports: none\n\n? ? ? ? ? ? ? ?"))


def blanked(gadget):
    return gadget_text(replace(gadget, numbers=dict.fromkeys(gadget.numbers, 0)))


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("name", NAMES)
def test_a_picture_of_letters_and_flags_gets_its_numbers(grid, name):
    gadget = catalogue(grid)[name]
    filled = parse_gadget(blanked(gadget))
    # A crossover works with its inner cells complemented, too.
    assert check_gadget(filled, unfolding=False).ok and (
        filled.numbers == gadget.numbers or name == "crossover"
    )


def test_numbers_are_filled_in_with_no_header_but_never_over_typed_ones(caplog):
    rows = [". . . . . . .", ". x x' . x x' .", ". . . . . . ."]
    wire = parse_gadget("\n".join(rows))
    assert set(wire.numbers.values()) == {1} and check_gadget(wire).ok and not caplog.text
    assert set(parse_gadget("\n".join(rows).replace(".", "0")).numbers.values()) == {0}


def test_doubtful_numbers_get_a_warning(caplog):
    junction = catalogue()["junction"]
    parse_gadget(blanked(replace(junction, relation=None)))
    assert "a `relation` line settles it" in caplog.text
    wrong = parse_gadget(blanked(replace(junction, relation=relation_from("c = a & b"))))
    assert "no numbers make" in caplog.text and not check_gadget(wrong).ok
