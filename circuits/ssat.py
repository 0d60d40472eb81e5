"""The exact value of a formula of stochastic SAT, by evaluating every assignment, many at a time."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import prod

import numpy as np

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit, chosen_output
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

    >>> from minesmith.circuits.circuit import Gate
    >>> differ = Circuit(("y", "x"), (Gate("xor", 2, 4),), (("f", 6),))
    >>> choice, coin = Quantifier("exists", "y"), Quantifier("random", "x", Fraction(1, 3))
    >>> value(Formula((choice, coin), differ)), value(Formula((coin, choice), differ))
    (Fraction(2, 3), Fraction(1, 1))
    """
    fix = fix or {}
    source = formula.circuit
    _, literal = chosen_output(source, output, fix)
    prefix = [quantifier for quantifier in formula.prefix if quantifier.variable not in fix]
    builder = Builder(quantifier.variable for quantifier in prefix)
    wires = {**builder.inputs, **{name: int(bit) for name, bit in fix.items()}}
    circuit = builder.build(
        [("f", builder.include(source, [wires[name] for name in source.inputs])[literal])]
    )
    read = _inputs_read(circuit)
    if len(read) > max_variables:
        raise LimitError(f"the formula reads {len(read)} variables; max_variables is {max_variables}")
    return _Evaluation(circuit, [one for one in prefix if one.variable in read]).value()


def _inputs_read(circuit: Circuit) -> set[str]:
    read = {literal >> 1 for _, literal in circuit.outputs}
    for node in reversed(range(circuit.first_gate, circuit.node_count)):
        if node in read:
            _, left, right = circuit.gates[node - circuit.first_gate]
            read |= {left >> 1, right >> 1}
    return {name for node, name in enumerate(circuit.inputs, 1) if node in read}


class _Evaluation:
    """One formula's evaluation. Values stay whole: each coin multiplies them by its denominator."""

    def __init__(self, circuit: Circuit, prefix: Sequence[Quantifier]) -> None:
        self._circuit = circuit
        self._outer, self._inner = prefix[:-_INNER_VARIABLES], prefix[-_INNER_VARIABLES:]
        self._size = 1 << len(self._inner)
        self._ones = (1 << self._size) - 1
        self._words = dict.fromkeys(circuit.inputs, 0)
        for place, quantifier in enumerate(self._inner):
            run = self._size >> place + 1
            self._words[quantifier.variable] = int(("1" * run + "0" * run) * (1 << place), 2)
        self._inner_type = np.int64 if _scale(self._inner) < 1 << 63 else object
        self._progress = Progress("evaluating the formula")
        self._done = 0

    def value(self) -> Fraction:
        return Fraction(self._outer_value(0), _scale(self._outer) * _scale(self._inner))

    def _outer_value(self, depth: int) -> int:
        if depth == len(self._outer):
            return self._inner_value()
        values = []
        for word in (0, self._ones):
            self._words[self._outer[depth].variable] = word
            values.append(self._outer_value(depth + 1))
        return int(_folded(self._outer[depth], np.array(values, object))[0])

    def _inner_value(self) -> int:
        self._done += 1
        self._progress.update(f"{self._done / (1 << len(self._outer)):.0%}")
        table = self._circuit.simulate(list(self._words.values()), self._ones)[self._circuit.outputs[0][1]]
        packed = np.frombuffer(table.to_bytes((self._size + 7) // 8, "little"), np.uint8)
        values = np.unpackbits(packed, count=self._size, bitorder="little").astype(self._inner_type)
        for quantifier in reversed(self._inner):
            values = _folded(quantifier, values)
        return int(values[0])


def _scale(prefix: Sequence[Quantifier]) -> int:
    return prod(one.probability.denominator for one in prefix if one.kind != "exists")


def _folded(quantifier: Quantifier, values: np.ndarray) -> np.ndarray:
    """Quantify the innermost variable, whose two values stand side by side."""
    if quantifier.kind == "exists":
        return np.maximum(values[0::2], values[1::2])
    heads, throws = quantifier.probability.as_integer_ratio()
    return (throws - heads) * values[0::2] + heads * values[1::2]
