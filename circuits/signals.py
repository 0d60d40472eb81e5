"""Circuits written with Python's operators."""

import itertools
from collections.abc import Iterable, Mapping
from typing import NoReturn

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit, Operator
from minesmith.support.errors import InputError

# Only the order of these numbers is used: operands are older than their gate.
_births = itertools.count()


class Signal:
    """A wire. Combine wires, 0 and 1 with `~`, `&`, `^`, `|`, `==` and `!=`."""

    __slots__ = ("_birth", "_declared", "_name", "_operands", "_operator")

    def __init__(
        self,
        operator: Operator = "and",
        operands: "tuple[Signal | int, ...]" = (),
        name: str = "",
        declared: tuple[str, ...] = (),
    ) -> None:
        self._birth = next(_births)
        self._operator = operator
        self._operands = operands
        self._name = name
        self._declared = declared

    def __and__(self, other: "Signal | int") -> "Signal":
        return Signal("and", (self, _checked(other)))

    def __xor__(self, other: "Signal | int") -> "Signal":
        return Signal("xor", (self, _checked(other)))

    def __or__(self, other: "Signal | int") -> "Signal":
        return ~(~self & (_checked(other) ^ 1))

    def __invert__(self) -> "Signal":
        return self ^ 1

    def __eq__(self, other: object) -> "Signal":  # type: ignore[override]
        return ~(self ^ other) if isinstance(other, Signal | int) else NotImplemented

    def __ne__(self, other: object) -> "Signal":  # type: ignore[override]
        return self ^ other if isinstance(other, Signal | int) else NotImplemented

    __rand__ = __and__
    __rxor__ = __xor__
    __ror__ = __or__
    __hash__ = object.__hash__

    def __bool__(self) -> NoReturn:
        raise TypeError("a signal has no truth value: write &, | and ~ for and, or and not")

    def __repr__(self) -> str:
        return f"<Signal {self._name or self._operator}>"


def inputs(*names: str) -> tuple[Signal, ...]:
    """One signal for each name. A circuit that uses any of them has them all as inputs, in this order.

    >>> inputs("a", "b")
    (<Signal a>, <Signal b>)
    """
    if not all(isinstance(name, str) and name for name in names) or len(set(names)) < len(names):
        raise InputError('inputs need different names, one to an argument: inputs("a", "b")')
    return tuple(Signal(name=name, declared=names) for name in names)


def circuit(outputs: Mapping[str, Signal | int] | None = None, /, **named: Signal | int) -> Circuit:
    """The circuit with these outputs.

    >>> a, b = inputs("a", "b")
    >>> circuit(sum=a ^ b, carry=a & b)(a=1, b=1)
    {'sum': 0, 'carry': 1}
    """
    if not isinstance(outputs, Mapping | None):
        raise InputError("outputs need names: circuit(f=a & b)")
    results = [(name, _checked(signal)) for name, signal in (*(outputs or {}).items(), *named.items())]
    if not results or not all(isinstance(name, str) and name for name, _ in results):
        raise InputError("a circuit needs a named output: circuit(f=a & b)")
    signals = _cone(signal for _, signal in results)
    declarations = {id(signal._declared): signal._declared for signal in signals}
    builder = Builder(dict.fromkeys(name for names in declarations.values() for name in names))
    literals: dict[int, int] = {}

    def literal(signal: Signal | int) -> int:
        return literals[signal._birth] if isinstance(signal, Signal) else signal

    for signal in signals:
        literals[signal._birth] = (
            builder.gate(signal._operator, *map(literal, signal._operands))
            if signal._operands
            else builder.inputs[signal._name]
        )
    return builder.build((name, literal(signal)) for name, signal in results)


def _checked(value: object) -> Signal | int:
    if isinstance(value, Signal):
        return value
    if value not in (0, 1):
        raise InputError(f"{value!r} is not a signal, 0 or 1")
    return 1 if value else 0


def _cone(roots: Iterable[Signal | int]) -> list[Signal]:
    """Every signal that the roots depend on, oldest first."""
    found: dict[int, Signal] = {}
    pending = list(roots)
    while pending:
        signal = pending.pop()
        if isinstance(signal, Signal) and signal._birth not in found:
            found[signal._birth] = signal
            pending += signal._operands
    return [found[birth] for birth in sorted(found)]
