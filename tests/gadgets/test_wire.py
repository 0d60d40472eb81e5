from hypothesis import given, settings
from hypothesis import strategies as st

from minesmith.gadgets.wire import Wire
from minesmith.grids.rectangle import Rectangle

cells = st.tuples(st.integers(-9, 9), st.integers(-9, 9))


@st.composite
def wires(draw):
    step = draw(st.sampled_from([(3, 0), (-2, 0), (1, 2), (-2, -2), (0, 3)]))
    levels = {(0, 0): 1, (0, 1): draw(st.sampled_from([0, None])), (1, 0): 0}
    return Wire(step, levels, frozenset([(1, 1)] * draw(st.booleans()))).slid(draw(cells))


def line(wire, area):
    periods = [wire.later(index) for index in range(-60, 60)]
    marks = [{**one.cells, **dict.fromkeys(one.opened, "opened")} for one in periods]
    return {cell: mark for some in marks for cell, mark in some.items() if area.holds(*cell)}


@settings(max_examples=30)
@given(wires(), cells)
def test_a_wire_is_continued_both_ways_across_a_rectangle(wire, corner):
    area, whole = Rectangle(*corner, 7, 5), wire.across(Rectangle(*corner, 7, 5))
    assert line(wire, area).keys() == {cell for cell in (*whole.cells, *whole.opened) if area.holds(*cell)}


@settings(max_examples=30)
@given(wires(), st.integers(-5, 5), st.sampled_from([(0, 0), (0, 0), (1, 0), (0, 1)]), st.integers(0, 1))
def test_two_wires_have_a_phase_just_if_their_lines_agree(wire, periods, offset, flip):
    other, area = wire.later(periods).slid(offset).negated(flip), Rectangle(-20, -20, 40, 40)
    phases = [one for one in (0, 1) if line(wire.negated(one), area) == line(other, area)]
    assert wire.phase_to(other) == next(iter(phases), None)
