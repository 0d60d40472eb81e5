"""The mines of all covered cells and flags add up to the header's total, whatever the nets hold."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from minesmith.grids.rule import FLAG
from minesmith.support.text import counted, listed
from minesmith.verifier.forms import sparse, terms_of
from minesmith.verifier.network import Network
from minesmith.verifier.parts import NO_PART, PartGroup
from minesmith.verifier.wording import Refusal, node_name

Form = dict[int, Fraction]
# A part, and a form that is 0 in all the rows that it can take.
Relation = tuple[int, Form]


def check_balance(network: Network) -> str:
    total, _ = reduced_total(network)
    mines = total.pop(0, 0)
    header = network.board.mines
    if total:
        raise _unbalanced(network, mines, total)
    if header is None or header != mines:
        says = "gives no total" if header is None else f"says {header}"
        raise Refusal(f"the header (line 1) {says}, but the gadgets and wires hold {mines} mines")
    return f"with the flags given, every layout of the numbers has {counted(header, 'mine')}"


def _unbalanced(network: Network, constant: Fraction | int, form: Form) -> Refusal:
    terms = []
    for variable, weight in sorted(form.items()):
        name = node_name(network.manifest, variable - 1) if variable < network.first_private else "cell"
        terms.append(f"{'+' if weight > 0 else '-'} {abs(weight)}*{name}")
    places = network.places[np.flatnonzero(network.forms[:, [max(form)]].toarray())]
    cell = network.cell(places[0]) if places.size else None
    return Refusal(f"the mine total varies: it is {constant} {listed(terms)}", cell)


def reduced_total(network: Network) -> tuple[Form, list[Relation]]:
    """The sum of all cells less the relations that cancel what they can of it, and those relations."""
    sums = network.forms.sum(axis=0)
    total = {int(variable): Fraction(int(sums[variable]), network.scale) for variable in np.flatnonzero(sums)}
    _add(total, {0: Fraction(int(np.count_nonzero(network.cells == FLAG)))}, 1)
    used = list(_counts_of_tiles(network))
    for _, form in used:
        _add(total, form, -1)
    if total.keys() - {0}:
        used += _cancel(network, total)
    return total, used


def _cancel(network: Network, total: Form) -> Iterator[Relation]:
    """Take multiples of the parts' linear relations from a form, by Gaussian elimination, and list them.

    A relation that contradicts the earlier ones is left out, or a board with no layout could have any total.
    """
    relations = [relation for group in network.groups for relation in _linear_relations(group)]
    # Ties come last, since it is they that may contradict the rest.
    relations.sort(key=lambda relation: (network.manifest.parts[relation[0]].tie is not None, relation[0]))
    # The relations in echelon form by their highest variables, and how each came about.
    pivots: dict[int, Form] = {}
    histories = []
    for part, form in relations:
        rest = {variable: weight for variable, weight in form.items() if weight}
        taken = _eliminate(rest, pivots)
        if highest := max(rest, default=0):
            pivots[highest] = rest
            histories.append((highest, part, form, taken))
    times = _eliminate(total, pivots)
    for highest, part, form, taken in reversed(histories):
        if multiple := times.get(highest):
            _add(times, taken, -multiple)
            yield part, {variable: multiple * weight for variable, weight in form.items()}


def _counts_of_tiles(network: Network) -> Iterator[Relation]:
    """For each part of a board of tiles that has as many mines in every row, its cells less that number.

    Such a board's total is the sum of those numbers. If it has no layout, other relations could give another.
    """
    if not network.manifest.options.is_of_tiles:
        return
    owned = np.flatnonzero(network.owner != NO_PART)
    size = len(network.group_of), len(network.owner)
    owning = sparse((np.ones(len(owned), np.int64), (network.owner[owned], owned)), size)
    sums = owning @ network.forms
    for group in network.groups:
        count, *other_counts = set(map(sum, group.shape.layouts))
        if other_counts:
            continue
        for part in group.parts.tolist():
            form = {one: Fraction(weight, network.scale) for one, weight in terms_of(sums, part).items()}
            _add(form, {0: Fraction(count)}, -1)
            if form:
                yield part, form


def _linear_relations(group: PartGroup) -> Iterator[Relation]:
    from flint import fmpz_mat

    table = np.pad(group.table, ((0, 0), (1, 0)), constant_values=1)
    for possible in filter(np.any, np.unique(group.possible, axis=0)):
        basis, nullity = fmpz_mat(table[possible].tolist()).nullspace()
        for constant, *weights in basis.transpose().tolist()[:nullity]:
            for member in np.flatnonzero((group.possible == possible).all(axis=1)):
                form = defaultdict(Fraction, {0: Fraction(int(constant))})
                for literal, weight in zip(group.literals[member].tolist(), map(int, weights), strict=True):
                    form[0] += weight * (literal & 1)
                    form[literal >> 1] += weight * (-1) ** (literal & 1)
                yield int(group.parts[member]), form


def _eliminate(form: Form, pivots: dict[int, Form]) -> Form:
    """Take the pivots' variables out of a form. Returns how many times each pivot was taken from it."""
    taken: Form = defaultdict(Fraction)
    while ready := sorted(form.keys() & pivots.keys(), reverse=True):
        for variable in filter(form.__contains__, ready):
            multiple = form[variable] / pivots[variable][variable]
            _add(form, pivots[variable], -multiple)
            taken[variable] += multiple
    return taken


def _add(form: Form, other: Form, multiple: Fraction | int) -> None:
    """Add a multiple of another form, and drop the terms that cancel."""
    for variable, weight in other.items():
        form[variable] = form.get(variable, 0) + multiple * weight
        if not form[variable]:
            del form[variable]
