"""The mine count: constant, a whole affine function of the ports, or neither."""

from collections.abc import Mapping, Sequence

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.report import Counterexample, GadgetCheck
from minesmith.gadgets.check.surroundings import in_reading_order, row_text
from minesmith.gadgets.wires import period_end

_NAME = "mine count"


def check_mine_count(layouts: Layouts, balanced: bool) -> tuple[GadgetCheck, tuple[int, ...] | None]:
    """The check, and the formula if there is one."""
    scene, gadget = layouts.scene, layouts.scene.gadget
    ends = (period_end(scene.grid, wire, scene.picture, gadget.centre) for wire in scene.wires if wire)
    counted = {*gadget.covered, *gadget.flags, *filter(None, ends)}
    totals = {
        row: {len(one & counted): one for one in found.extremes()} for row, found in layouts.rows.items()
    }

    def refusal(detail: str, shown: Sequence[tuple[Row, int]]) -> GadgetCheck:
        mines = [totals[row][total] for row, total in shown]
        cells = (frozenset.union(*mines) - frozenset.intersection(*mines)).intersection(gadget.covered)
        captions = tuple(f"{row_text(gadget, row)}: {total} mines" for row, total in shown)
        return GadgetCheck(_NAME, False, detail, Counterexample(in_reading_order(cells), (*mines,), captions))

    for row, found in totals.items():
        if len(found) > 1:
            detail = f"neither constant nor affine: {min(found)} to {max(found)} with {row_text(gadget, row)}"
            return refusal(detail, [(row, min(found)), (row, max(found))]), None
    counts = {row: min(found) for row, found in totals.items()}
    formula, deciding = _fitted(counts)
    if formula is None:
        counts = {row: counts[row] for row in deciding}
        for row in list(counts):
            if whole_formula(rest := {other: n for other, n in counts.items() if other != row}) is None:
                counts = rest
        listed = ", ".join(f"{count} with {row_text(gadget, row)}" for row, count in counts.items())
        return refusal(f"neither constant nor affine with whole weights: {listed}", [*counts.items()]), None
    if not any(formula[1:]):
        return GadgetCheck(_NAME, True, f"constant: {formula[0]}"), formula
    detail = f"affine: {formula_text(formula, [port.name for port in gadget.ports])}"
    if balanced:
        ordered = sorted(counts.items(), key=lambda item: item[1])
        return refusal(f"not constant, but {detail}", [ordered[0], ordered[-1]]), formula
    return GadgetCheck(_NAME, True, detail), formula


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


def whole_formula(counts: Mapping[Row, int]) -> tuple[int, ...] | None:
    """A whole constant and weights that give each row its count, if there are any."""
    return _fitted(counts)[0]


def _fitted(counts: Mapping[Row, int]) -> tuple[tuple[int, ...] | None, list[Row]]:
    """`whole_formula`, and the few rows that decide it.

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
