"""Affine forms: every covered cell is an integer combination of variables that are 0 or 1.

Variable 0 is always 1. A literal is twice a variable, plus one for its complement.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.manifests.manifest import Shape
from minesmith.verifier.conditions import Integers

# A SciPy matrix in CSR layout, with a form in each row.
Forms = Any
# One form, from variable to coefficient.
Terms = dict[int, int]


def sparse(*args: Any) -> Forms:
    """SciPy is slow to load, and most commands that load this file never get here."""
    from scipy.sparse import csr_array

    return csr_array(*args)


def shape_forms(shape: Shape) -> tuple[Integers, list[list[Fraction]]]:
    """A shape's covered cells in terms of its local variables: its ports, then a few of its own cells.

    Returns their values in each row, and for each cell its constant and its coefficient of each.
    """
    from flint import fmpz_mat

    ports = list(zip(*shape.rows, strict=True))
    patterns = list(zip(*shape.layouts, strict=True))
    columns = [(1,) * len(shape.rows), *ports, *dict.fromkeys(patterns)]
    reduced, denominator, rank = fmpz_mat(columns).transpose().rref()
    equations = [[Fraction(int(entry), int(denominator)) for entry in row] for row in reduced.tolist()[:rank]]
    by_pivot = {equation.index(Fraction(1)): equation for equation in equations}
    kept = sorted({*range(len(ports) + 1), *by_pivot})
    cells = []
    for (x, y), pattern in zip(shape.covered, patterns, strict=True):
        # Where ports are equal, a cell that follows them belongs with the nearest one's wire.
        followed = [
            (abs(x - port_x) + abs(y - port_y), port, pattern[0] ^ ports[port][0])
            for port, (port_x, port_y) in enumerate(shape.ports)
            if in_step(pattern, ports[port])
        ]
        if followed:
            _, port, negated = min(followed)
            form = {0: Fraction(negated), 1 + port: Fraction(1 - 2 * negated)}
        else:
            form = {pivot: equation[columns.index(pattern)] for pivot, equation in by_pivot.items()}
        cells.append([form.get(column, Fraction(0)) for column in kept])
    return np.array([columns[column] for column in kept], np.int64).T[:, 1:], cells


def in_step(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """Whether two columns are equal in every row, or opposite in every row."""
    return len({left ^ right for left, right in zip(one, other, strict=True)}) == 1


def literal_of(form: Terms, scale: int) -> int | None:
    """The literal that a form is, if it is 0, 1, x or 1 - x times the scale."""
    variable = max(form, default=0)
    if form == {variable: scale}:
        return 2 * variable
    if not form or (variable and form == {0: scale, variable: -scale}):
        return 2 * variable + 1
    return None


def literal_forms(literals: NDArray[Any], width: int) -> Forms:
    """A form for each literal. Multiplying by this matrix puts the literals in place of variables."""
    negated = (literals & 1).astype(np.int8)
    bounds = np.zeros(len(literals) + 1, np.int32)
    np.cumsum(1 + negated, out=bounds[1:])
    variables = np.zeros(bounds[-1], np.int32)
    coefficients = np.ones(bounds[-1], np.int64)
    variables[bounds[1:] - 1] = literals >> 1
    coefficients[bounds[1:] - 1] = 1 - 2 * negated
    return sparse((coefficients, variables, bounds), (len(literals), width))


def constants(forms: Forms) -> Integers:
    return forms @ np.eye(1, forms.shape[1], dtype=forms.dtype)[0]


def variable_counts(forms: Forms) -> Integers:
    return np.diff(forms.indptr) - (constants(forms) != 0)


def terms_of(forms: Forms, row: int) -> Terms:
    span = slice(forms.indptr[row], forms.indptr[row + 1])
    return dict(zip(forms.indices[span].tolist(), forms.data[span].tolist(), strict=True))


def equal_classes(count: int, left: NDArray[Any], right: NDArray[Any]) -> NDArray[np.int32]:
    """For each of `count` variables, a literal of its class, given pairs of equal literals.

    Variable 0 must be in no pair, and keeps literal 0.
    """
    from scipy.sparse.csgraph import connected_components

    ends = tuple(np.concatenate((side, side ^ 1), dtype=np.int32) for side in (left, right))
    graph = sparse((np.ones(len(ends[0]), np.bool_), ends), (2 * count, 2 * count))
    components, labels = connected_components(graph, directed=False)
    true = labels[::2]
    false = labels[1::2]
    lowest = np.minimum(true, false)
    used = np.zeros(components, np.bool_)
    used[lowest] = True
    return 2 * (used.cumsum(dtype=np.int32) - 1)[lowest] + (true > false)
