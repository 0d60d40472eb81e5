"""Circuits written with Python's operators."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit, Operator
from minesmith.circuits.walk import operands_first
from minesmith.support.errors import InputError


@dataclass(eq=False, slots=True)
class Signal:
    """A wire. Combine wires, 0 and 1 with `~`, `&`, `^`, `|`, `==` and `!=`."""

    _operator: Operator = "and"
    _operands: "tuple[Signal | int, ...]" = ()
    # An input has a name, and those of all the inputs that were made with it.
    _name: str = ""
    _declared: tuple[str, ...] = ()
    # Only the order of these numbers is used: operands are older than their gate.
    _birth: int = field(default_factory=itertools.count().__next__)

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
    return tuple(Signal(_name=name, _declared=names) for name in names)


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
    roots = (wire for _, wire in results)
    wires = operands_first(roots, lambda wire: wire._operands if isinstance(wire, Signal) else ())
    signals = sorted((wire for wire in wires if isinstance(wire, Signal)), key=lambda signal: signal._birth)
    declarations = {id(signal._declared): signal._declared for signal in signals}
    builder = Builder(dict.fromkeys(name for names in declarations.values() for name in names))
    literals: dict[Signal | int, int] = {0: 0, 1: 1}
    for signal in signals:
        operands = [literals[operand] for operand in signal._operands]
        if operands:
            literals[signal] = builder.gate(signal._operator, *operands)
        else:
            literals[signal] = builder.inputs[signal._name]
    return builder.build((name, literals[signal]) for name, signal in results)


def _checked(value: object) -> Signal | int:
    if isinstance(value, Signal):
        return value
    if value not in (0, 1):
        raise InputError(f"{value!r} is not a signal, 0 or 1")
    return 1 if value else 0
