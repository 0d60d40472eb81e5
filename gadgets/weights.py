"""Mine counts as affine functions of a gadget's ports."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from minesmith.circuits.relation import Row
from minesmith.support.errors import InputError


def _eliminate(rows: Sequence[Row]) -> tuple[dict[int, list[Fraction]], list[list[Fraction]]]:
    """Combinations of the rows: one that isolates each independent port, and those that cancel out."""
    ports = len(rows[0])
    work = [
        [Fraction(value) for value in (1, *row, *(other == index for other in range(len(rows))))]
        for index, row in enumerate(rows)
    ]
    pivots: dict[int, list[Fraction]] = {}
    for column in range(ports + 1):
        pivot = next((line for line in work if line[column]), None)
        if pivot is not None:
            work.remove(pivot)
            pivot[:] = [value / pivot[column] for value in pivot]
            for line in (*work, *pivots.values()):
                line[:] = [value - line[column] * step for value, step in zip(line, pivot, strict=True)]
            pivots[column] = pivot
    isolating = {column: line[ports + 1 :] for column, line in pivots.items()}
    return isolating, [line[ports + 1 :] for line in work]


def affine_fit(rows: Sequence[Row], counts: Sequence[int]) -> tuple[Fraction, ...] | None:
    """A constant, then a weight for each port, that give each row its count; None if there are none.

    A port that is an affine function of earlier ones gets the weight 0.
    """
    isolating, cancelling = _eliminate(rows)

    def total(shares: Sequence[Fraction]) -> Fraction:
        return sum((share * count for share, count in zip(shares, counts, strict=False)), Fraction(0))

    if any(map(total, cancelling)):
        return None
    return tuple(total(isolating.get(column, ())) for column in range(len(rows[0]) + 1))


def mine_formula_of(name: str, rows: Sequence[Row], counts: Sequence[int]) -> tuple[int, ...]:
    """`affine_fit` for a gadget that is to be placed, whose weights must be whole."""
    fit = affine_fit(rows, counts)
    if fit is None or any(value.denominator != 1 for value in fit):
        raise InputError(f"the mine count of gadget {name} is not a whole affine function of its ports")
    return tuple(map(int, fit))


def row_balances(
    rows: Sequence[Row], weights: Sequence[int | None] | None
) -> list[tuple[dict[int, int], int | None]]:
    """Conditions on the rows' mine counts for having these weights, where None is any whole weight.

    Each is a factor for some rows' counts, and the value of their sum: None for any even number.
    """
    isolating, cancelling = _eliminate(rows)
    balances: list[tuple[dict[int, int], int | None]] = [(_whole(shares), 0) for shares in cancelling]
    halves = {}
    for column, shares in isolating.items():
        weight = weights[column - 1] if weights and column else None
        if weight is not None:
            balances.append((_whole(shares), weight * _denominator(shares)))
        elif column and _denominator(shares) == 2:
            halves[frozenset(row for row, share in enumerate(shares) if share.denominator == 2)] = shares
    return balances + [(_whole(shares), None) for shares in halves.values()]


def _denominator(shares: Sequence[Fraction]) -> int:
    return lcm(*(share.denominator for share in shares))


def _whole(shares: Sequence[Fraction]) -> dict[int, int]:
    return {row: int(share * _denominator(shares)) for row, share in enumerate(shares) if share}
