"""The mine count: constant, a whole affine function of the ports, or neither."""

from collections.abc import Sequence

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.embedding import in_reading_order, row_text
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.report import Counterexample, GadgetCheck
from minesmith.gadgets.weights import whole_fit, whole_formula
from minesmith.support.text import counted

_NAME = "mine count"


def check_mine_count(layouts: Layouts, balanced: bool) -> tuple[GadgetCheck, tuple[int, ...] | None]:
    """The check, and the formula if there is one."""
    embedding, gadget = layouts.embedding, layouts.embedding.gadget
    own = embedding.counted.union(embedding.period_ends)
    totals = {row: {len(one & own): one for one in found.extremes()} for row, found in layouts.rows.items()}

    def refusal(detail: str, shown: Sequence[tuple[Row, int]]) -> GadgetCheck:
        mines = [totals[row][total] for row, total in shown]
        cells = (frozenset.union(*mines) - frozenset.intersection(*mines)).intersection(embedding.covered)
        captions = tuple(f"{row_text(gadget, row)}: {total} mines" for row, total in shown)
        return GadgetCheck(_NAME, False, detail, Counterexample(in_reading_order(cells), (*mines,), captions))

    for row, found in totals.items():
        if len(found) > 1:
            detail = f"neither constant nor affine: {min(found)} to {max(found)} with {row_text(gadget, row)}"
            return refusal(detail, [(row, min(found)), (row, max(found))]), None
    counts = {row: min(found) for row, found in totals.items()}
    formula, deciding = whole_fit(counts)
    if formula is None:
        counts = {row: counts[row] for row in deciding}
        for row in list(counts):
            if whole_formula(rest := {other: n for other, n in counts.items() if other != row}) is None:
                counts = rest
        listed = ", ".join(f"{count} with {row_text(gadget, row)}" for row, count in counts.items())
        return refusal(f"neither constant nor affine with whole weights: {listed}", [*counts.items()]), None
    formula, assumed = _without_period_ends(layouts, formula)
    if not any(formula[1:]):
        return GadgetCheck(_NAME, True, f"constant: {formula[0]}{assumed}"), formula
    detail = f"affine: {formula_text(formula, [port.name for port in gadget.ports])}{assumed}"
    if balanced:
        ordered = sorted(counts.items(), key=lambda item: item[1])
        return refusal(f"not constant, but {detail}", [ordered[0], ordered[-1]]), formula
    return GadgetCheck(_NAME, True, detail), formula


def _without_period_ends(layouts: Layouts, formula: tuple[int, ...]) -> tuple[tuple[int, ...], str]:
    """The formula for the picture alone, unless cells beyond it change the weights: then also a note."""
    ends = layouts.embedding.period_ends
    added = {len(found.base.intersection(ends)) for found in layouts.rows.values()}
    if len(added) == 1:
        return (formula[0] - added.pop(), *formula[1:]), ""
    return (
        formula,
        f", with {counted(len(ends), 'cell')} beyond the picture, to cut the wires after whole periods",
    )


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
