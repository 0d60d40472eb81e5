"""The exact value of a formula of stochastic SAT, by evaluating every assignment, many at a time."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod

import numpy as np

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import all_ones, chosen_output, cone, variable_tables
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.support.errors import LimitError
from minesmith.support.progress import Progress

MAX_VARIABLES = 30
# The innermost variables are simulated together, one assignment to each bit of an int.
_INNER_VARIABLES = 16


def value(
    formula: Formula,
    *,
    output: str | None = None,
    fix: Mapping[str, int] | None = None,
    max_variables: int = MAX_VARIABLES,
) -> Fraction:
    """The highest Pr[f = 1] that a chooser can reach who sees only earlier variables.

    A universal variable is a fair coin, so a QBF is true exactly when its value is 1.
    Time doubles with each variable that f reads.

    >>> from minesmith.circuits.readers.expression import parse_expression
    >>> value(parse_expression("exists y; random 1/3 x: y ^ x"))
    Fraction(2, 3)
    >>> value(parse_expression("random 1/3 x; exists y: y ^ x"))
    Fraction(1, 1)
    """
    source = formula.circuit
    fix = fix or {}
    _, f = chosen_output(source, output, fix)
    builder = Builder(source.inputs)
    wires = [int(fix.get(name, wire)) for name, wire in builder.inputs.items()]
    f = builder.include(source, wires)[f]
    circuit = builder.build(())
    read = cone(circuit, [f])
    prefix = [one for one in formula.prefix if builder.inputs[one.variable] >> 1 in read]
    if len(prefix) > max_variables:
        raise LimitError(f"the formula reads {len(prefix)} variables; max_variables is {max_variables}")
    outer, inner = prefix[:-_INNER_VARIABLES], prefix[-_INNER_VARIABLES:]
    ones, size = all_ones(len(inner)), 1 << len(inner)
    inner_type = np.int64 if _scale(inner) < 1 << 63 else object
    tables = variable_tables(len(inner))[::-1]
    values = []
    progress = Progress("evaluating the formula")
    for constants in product((0, ones), repeat=len(outer)):
        words = {one.variable: word for one, word in zip(prefix, constants + tables, strict=True)}
        table = circuit.simulate([words.get(name, 0) for name in circuit.inputs], ones)[f]
        packed = np.frombuffer(table.to_bytes((size + 7) // 8, "little"), np.uint8)
        bits = np.unpackbits(packed, count=size, bitorder="little")
        values.append(_quantified(inner, bits.astype(inner_type)))
        progress.update(f"{len(values) / (1 << len(outer)):.0%}")
    return Fraction(_quantified(outer, np.array(values, object)), _scale(prefix))


def _scale(prefix: Sequence[Quantifier]) -> int:
    return prod(one.probability.denominator for one in prefix if one.kind != "exists")


def _quantified(prefix: Sequence[Quantifier], values: np.ndarray) -> int:
    """The value, times `_scale`, of a table in which the last variable changes fastest."""
    for kind, _, probability in reversed(prefix):
        low, high = values[0::2], values[1::2]
        if kind == "exists":
            values = np.maximum(low, high)
        else:
            heads, throws = probability.as_integer_ratio()
            values = (throws - heads) * low + heads * high
    return int(values[0])
