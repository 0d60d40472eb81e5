"""Truth tables and arrays, beside their definitions."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from minesmith.solver.bits import equal_rows
from minesmith.solver.count import tables

SIZE = 5


def read(row, positions):
    return sum((row >> old & 1) << new for new, old in enumerate(positions))


@given(st.lists(st.lists(st.sampled_from([-(2**30), 0, 7]), min_size=4, max_size=4), min_size=1, max_size=30))
def test_equal_rows_are_those_of_numpy_even_where_one_word_cannot_hold_a_row(rows):
    _, firsts, numbers = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    found = equal_rows(np.array(rows).T, len(rows))
    assert [one.tolist() for one in found] == [firsts.tolist(), numbers.ravel().tolist()]


@given(
    st.sets(st.integers(0, 7), min_size=1),
    st.sets(st.integers(0, 3), min_size=1),
    st.permutations(range(SIZE)),
)
def test_a_product_falls_into_ties_and_pieces_that_make_it_up(three, two, order):
    rows = {read(first | second << 3, order) for first in three for second in two}
    table = sum(1 << row for row in rows)
    ties, pieces = tables.ties(table, SIZE), tables.pieces(table, SIZE)
    assert all(len(piece.scope) <= 3 for piece in pieces)
    for row in range(1 << SIZE):
        is_tied = all(row >> at & 1 == (row << 1 >> (literal >> 1) ^ literal) & 1 for at, literal in ties)
        assert (row in rows) == (is_tied and all(one.table >> read(row, one.scope) & 1 for one in pieces))


@given(
    st.frozensets(st.integers(0, 31), max_size=6),
    st.lists(st.none() | st.integers(-2, 2), min_size=5, max_size=5),
)
def test_hidden_positions_come_back_with_their_weighted_sum(rows, weights):
    outer = [at for at, weight in enumerate(weights) if weight is None]
    visible = {row: [row >> at & 1 for at in outer] for row in rows}
    found = tables.hidden(sum(1 << row for row in rows), tuple(weights))
    assert (found is None) == (len(set(map(tuple, visible.values()))) < len(rows))
    if found is None:
        return
    assert found.table == sum(1 << sum(bit << at for at, bit in enumerate(bits)) for bits in visible.values())
    assert len(found.definitions) == 5 - len(outer) and (found.factors or len(rows) > 2)
    for row, bits in visible.items():
        for at, cubes in found.definitions.items():
            assert row >> at & 1 == any(
                all(bits[outer.index(one)] == value for one, value in cube) for cube in cubes
            )
        total = sum(weight for at, weight in enumerate(weights) if weight and row >> at & 1)
        assert not found.factors or total == np.dot(found.factors, [1, *bits])
