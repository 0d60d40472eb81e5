"""The mines of all covered cells and flags add up to the header's total, whatever the nets hold."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from minesmith.grids.rule import FLAG
from minesmith.support.text import counted, listed
from minesmith.verifier.forms import terms_of
from minesmith.verifier.network import CellNetwork
from minesmith.verifier.parts import NO_PART, PartGroup
from minesmith.verifier.report import Refusal
from minesmith.verifier.wording import one_word

Form = dict[int, Fraction]


class _Pivot(NamedTuple):
    """A part's relation, and the same with the earlier pivots taken away so many times each."""

    part: int
    relation: Form
    reduced: Form
    taken: Form


def check_balance(network: CellNetwork) -> str:
    board, total = network.parts.board, _total(network, _counts_of_tiles(network))
    if len(total) > 1:
        total, _ = _reduced(total, _pivots(network))
    if varying := total.keys() - {0}:
        raise _unbalanced(network, total, max(varying))
    mines = total.get(0, 0)
    if board.mines != mines:
        header = "gives no total" if board.mines is None else f"says {board.mines}"
        raise Refusal(f"the header (line 1) {header}, but the gadgets and wires hold {mines} mines")
    return f"with the flags given, every layout of the numbers has {counted(board.mines or 0, 'mine')}"


def _unbalanced(network: CellNetwork, total: Form, variable: int) -> Refusal:
    row = np.flatnonzero(network.cells[:, [variable]].toarray())[:1]
    names = {net: name for net in total for name in network.named({net: 0})}
    terms = (
        f"{'+' if weight > 0 else '-'} {abs(weight)}*{one_word(names.get(net, 'cell'))}"
        for net, weight in sorted(total.items())
        if net
    )
    cell = network.conditions.cell(network.parts.places[row[0]]) if row.size else None
    return Refusal(f"the mine total varies: it is {total.get(0, 0)} {listed(terms)}", cell)


def relations_in_total(network: CellNetwork) -> list[tuple[int, Form]]:
    """Multiples of parts' linear relations, each with its part, that add up to what varies in the total."""
    found = _counts_of_tiles(network)
    total = _total(network, found)
    pivots = _pivots(network) if len(total) > 1 else {}
    _, times = _reduced(total, pivots)
    for variable, pivot in reversed(pivots.items()):
        if multiple := times.get(variable):
            found.append((pivot.part, {one: multiple * weight for one, weight in pivot.relation.items()}))
            _subtract(times, pivot.taken, multiple)
    return found


def _counts_of_tiles(network: CellNetwork) -> list[tuple[int, Form]]:
    """For each part of a board of tiles that has as many mines in every row, its cells less that number.

    Such a board's total is the sum of those numbers. If it has no layout, other relations could give another.
    """
    if not network.manifest.options.is_of_tiles:
        return []
    from scipy.sparse import csr_array

    parts, found = network.parts, []
    owned = np.flatnonzero(parts.owner != NO_PART)
    size = len(parts.group_of), len(parts.owner)
    sums = csr_array((np.ones(len(owned), np.int64), (parts.owner[owned], owned)), size) @ network.cells
    for group in parts.groups:
        count, *other_counts = set(map(sum, group.shape.layouts))
        if other_counts:
            continue
        for part in group.parts.tolist():
            form = {one: Fraction(weight, network.scale) for one, weight in terms_of(sums, part).items()}
            form[0] = form.get(0, Fraction(0)) - count
            if any(form.values()):
                found.append((part, form))
    return found


def _total(network: CellNetwork, zeros: list[tuple[int, Form]]) -> Form:
    """The mines of all covered cells and flags, less some forms that are 0."""
    sums = network.cells.sum(axis=0)
    total = {int(variable): Fraction(int(sums[variable]), network.scale) for variable in np.flatnonzero(sums)}
    total[0] = total.get(0, Fraction(0)) + int(np.count_nonzero(network.parts.board.cells == FLAG))
    for _, form in zeros:
        _subtract(total, form, Fraction(1))
    return {variable: weight for variable, weight in total.items() if weight or not variable}


def _pivots(network: CellNetwork) -> dict[int, _Pivot]:
    """The parts' linear relations in echelon form, by their highest variables.

    One that contradicts the earlier ones is left out, or a board with no layout could have any total.
    """
    manifest = network.manifest
    pivots: dict[int, _Pivot] = {}
    relations = [pair for group in network.parts.groups for pair in _linear_relations(group)]
    relations.sort(key=lambda pair: (manifest.parts[pair[0]].tie is not None, pair[0]))
    for part, relation in relations:
        reduced, taken = _reduced(relation, pivots)
        if highest := max(reduced, default=0):
            pivots[highest] = _Pivot(part, relation, reduced, taken)
    return pivots


def _linear_relations(group: PartGroup) -> Iterator[tuple[int, Form]]:
    """For each part, forms that are 0 in all the rows that it can take."""
    from flint import fmpz_mat

    table = np.pad(group.forms.table, ((0, 0), (1, 0)), constant_values=1)
    for possible in np.unique(group.possible, axis=0):
        if not possible.any():
            continue
        basis, nullity = fmpz_mat(table[possible].tolist()).nullspace()
        for constant, *weights in basis.transpose().tolist()[:nullity]:
            for member in np.flatnonzero((group.possible == possible).all(axis=1)):
                form = {0: Fraction(int(constant))}
                for literal, weight in zip(group.literals[member].tolist(), map(int, weights), strict=True):
                    form[0] += weight * (literal & 1)
                    form[literal >> 1] = form.get(literal >> 1, Fraction(0)) + weight * (-1) ** (literal & 1)
                yield int(group.parts[member]), form


def _reduced(form: Form, pivots: dict[int, _Pivot]) -> tuple[Form, Form]:
    """A form without the pivots' variables, and how many times each pivot was taken from it."""
    form, taken = dict(form), dict[int, Fraction]()
    while ready := sorted(form.keys() & pivots.keys(), reverse=True):
        for variable in ready:
            multiple = form[variable] / pivots[variable].reduced[variable]
            _subtract(form, pivots[variable].reduced, multiple)
            del form[variable]
            taken[variable] = taken.get(variable, 0) + multiple
    return {variable: weight for variable, weight in form.items() if weight}, taken


def _subtract(form: Form, other: Form, multiple: Fraction) -> None:
    for variable, weight in other.items():
        form[variable] = form.get(variable, 0) - multiple * weight
