"""Mine counts as affine functions of a gadget's ports, and the linear relations among the ports."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm
from operator import mul

from minesmith.circuits.relation import Row
from minesmith.gadgets.gadget import Gadget
from minesmith.support.errors import InputError


def whole_fit(counts: Mapping[Row, int]) -> tuple[tuple[int, ...] | None, list[Row]]:
    """A whole constant and weights that give each row its count, if any do, and the rows that decide that.

    The formulas that fit so far are `formula` plus whole multiples of the vectors in `slack`. For each
    row, Euclid's algorithm leaves one vector that changes its value, and that one is used up.
    """
    size = 1 + len(next(iter(counts), ()))
    formula, deciding = [0] * size, []
    slack = [[int(i == j) for j in range(size)] for i in range(size)]

    def value(vector: Sequence[int], row: Row) -> int:
        return sum(weight * bit for weight, bit in zip(vector, (1, *row), strict=True))

    for row, count in counts.items():
        while active := sorted((v for v in slack if value(v, row)), key=lambda v: abs(value(v, row))):
            pivot, *others = active
            for vector in others:
                times = value(vector, row) // value(pivot, row)
                vector[:] = [a - times * b for a, b in zip(vector, pivot, strict=True)]
            if not others:
                times = (count - value(formula, row)) // value(pivot, row)
                formula = [a + times * b for a, b in zip(formula, pivot, strict=True)]
                slack.remove(pivot)
                deciding.append(row)
        if value(formula, row) != count:
            return None, [*deciding, row]
    return tuple(formula), deciding


def mine_formula(sketch: Gadget, beyond: Sequence[tuple[int, int]] = ()) -> tuple[int, ...]:
    """A sketch's mines, as a constant and a weight for each port. It must have one layout for each row.

    The wire cells `beyond` it count too. Each is given as its port, and 1 if it is opposite to that.
    """
    flags = len(sketch.flags)
    (first, mines), *others = sketch.cases
    if not others:
        # One row fits any formula. Counting a constant's cells as its wire, as the verifier does,
        # gives even a board with no layout one total.
        wire = [*beyond, *((0, (cell in mines) ^ first[0]) for cell in sketch.covered)]
        weights = [0] * len(first)
        for port, opposite in wire:
            weights[port] += -1 if opposite else 1
        return flags + sum(opposite for _, opposite in wire), *weights
    counts = {
        row: flags + len(mines) + sum(row[port] ^ opposite for port, opposite in beyond)
        for row, mines in sketch.cases
    }
    if (formula := whole_fit(counts)[0]) is None:
        raise InputError(
            f"the mine count of gadget {sketch.name} is not a whole affine function of its ports"
        )
    return formula


def formula_text(formula: Sequence[int], ports: Sequence[str]) -> str:
    """
    >>> formula_text((7, 1, 0, -2), "abc")
    '7 + a - 2 c'
    """
    terms = (
        f" {'+' if weight > 0 else '-'} {f'{abs(weight)} ' * (abs(weight) > 1)}{port}"
        for weight, port in zip(formula[1:], ports, strict=True)
        if weight
    )
    return f"{formula[0]}{''.join(terms)}"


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


def port_dependence(rows: Sequence[Row], port: int) -> tuple[Fraction, ...]:
    """A constant and weights that give a port's value from the first independent ports.

    >>> [str(weight) for weight in port_dependence([(0, 1), (1, 0)], 1)]
    ['1', '-1', '0']
    """
    isolating, _ = _eliminate(rows)
    values = [row[port] for row in rows]
    return tuple(
        sum(map(mul, isolating.get(column, ()), values), Fraction(0)) for column in range(len(rows[0]) + 1)
    )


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
