"""Named signals in any order, as netlist files give them, and the circuit that they make."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_GATES, MAX_VARIABLES, check_limit
from minesmith.support.progress import warn
from minesmith.support.reading import quoted

GateLogic = Callable[[Builder, Sequence[int]], int]
# A signal's name. Signals of sub-circuits are (instance, name), and unnamed ones are numbers.
Net = Hashable

# The net of Verilog's x and z bits, which nothing drives.
UNKNOWN = -1

_LOOP_NAMES_SHOWN = 6


class Primitive(NamedTuple):
    """A kind of gate that netlist formats have built in."""

    logic: GateLogic
    # None for any number from one.
    arity: int | None = None


PRIMITIVES = {
    "and": Primitive(Builder.all_of),
    "nand": Primitive(lambda builder, operands: builder.all_of(operands) ^ 1),
    "or": Primitive(Builder.any_of),
    "nor": Primitive(lambda builder, operands: builder.any_of(operands) ^ 1),
    "xor": Primitive(Builder.parity_of),
    "xnor": Primitive(lambda builder, operands: builder.parity_of(operands) ^ 1),
    "buf": Primitive(lambda _, operands: operands[0], 1),
    "not": Primitive(lambda _, operands: operands[0] ^ 1, 1),
    "mux": Primitive(lambda builder, operands: builder.mux(*operands), 3),
    "gnd": Primitive(lambda _, operands: FALSE, 0),
    "vdd": Primitive(lambda _, operands: TRUE, 0),
}


LATCH = re.compile(r"dff|latch|flip_?flop|^\$_?(ff|sr)(_|$)", re.IGNORECASE)


class Driver(NamedTuple):
    """The gate that gives a net its value."""

    logic: GateLogic
    operands: Sequence[Net]
    line: int


def sequential(latch: str, file: str, line: int, advice: str = "") -> InputError:
    cause = f"the circuit is sequential: its first latch is {quoted(latch)}; only combinational ones are read"
    return InputError(cause + advice, file, line)


@dataclass
class Netlist:
    """Inputs, outputs and the driver of each net, in the file's order. The first two map to their lines."""

    file: str
    inputs: dict[str, int] = field(default_factory=dict)
    outputs: dict[str, int] = field(default_factory=dict)
    drivers: dict[Net, Driver] = field(default_factory=dict)

    def add_input(self, name: str, line: int) -> None:
        self._refuse_second_driver(name, line)
        self.inputs[name] = line
        check_limit(len(self.inputs), MAX_VARIABLES, "inputs", self.file, line)

    def add_output(self, name: str, line: int) -> None:
        if name in self.outputs:
            warn(f"output {quoted(name)} is listed twice", self.file, line)
        self.outputs.setdefault(name, line)

    def drive(self, net: Net, logic: GateLogic, operands: Sequence[Net], line: int) -> None:
        self._refuse_second_driver(net, line)
        self.drivers[net] = Driver(logic, operands, line)
        check_limit(len(self.drivers), MAX_GATES, "gates", self.file, line)

    def _refuse_second_driver(self, net: Net, line: int) -> None:
        if net in self.inputs:
            cause = f"{_shown(net)} is driven twice: line {self.inputs[str(net)]} makes it an input"
            raise InputError(cause, self.file, line)
        if net in self.drivers:
            cause = f"{_shown(net)} is driven twice: first on line {self.drivers[net].line}"
            raise InputError(cause, self.file, line)

    def circuit(self, last_line: int) -> Circuit:
        """The circuit, with gates in the file's order except that each follows its operands.

        An undriven net is an error only if an output depends on it, since synthesis leaves unused ones.
        """
        builder = Builder(self.inputs)
        values: dict[Net, int | InputError] = {name: builder.inputs[name] for name in self.inputs}
        for net in self.drivers:
            if net not in values:
                self._build(net, builder, values)
        if not self.outputs:
            raise InputError("the circuit has no output: is the file truncated?", self.file, last_line)
        outputs = []
        for name, line in self.outputs.items():
            value = values[name] if name in values else self._undriven(name, line)
            if isinstance(value, InputError):
                raise value
            outputs.append((name, value))
        return builder.build(outputs)

    def _build(self, root: Net, builder: Builder, values: dict[Net, int | InputError]) -> None:
        """Give a net and all that it needs a value: a literal, or the error of an undriven net behind it."""
        path: dict[Net, Iterator[Net]] = {root: iter(self.drivers[root].operands)}
        stack = [root]
        while stack:
            net = stack[-1]
            operand = next((near for near in path[net] if near not in values and near in self.drivers), None)
            if operand is None:
                values[net] = self._value(self.drivers[net], builder, values)
                del path[stack.pop()]
            elif operand in path:
                raise InputError(_loop_text(stack[stack.index(operand) :]), self.file, self.drivers[net].line)
            else:
                path[operand] = iter(self.drivers[operand].operands)
                stack.append(operand)

    def _value(
        self, driver: Driver, builder: Builder, values: dict[Net, int | InputError]
    ) -> int | InputError:
        literals = []
        for operand in driver.operands:
            value = values[operand] if operand in values else self._undriven(operand, driver.line)
            if isinstance(value, InputError):
                return value
            literals.append(value)
        literal = driver.logic(builder, literals)
        check_limit(len(builder.gates), MAX_GATES, "gates", self.file, driver.line)
        return literal

    def _undriven(self, net: Net, line: int) -> InputError:
        if _name(net) == UNKNOWN:
            return InputError("an output depends on an x or z bit, which has no value", self.file, line)
        return InputError(f"{_shown(net)} is undefined: nothing drives it", self.file, line)


def _name(net: Net) -> Net:
    return net[1] if isinstance(net, tuple) else net


def _shown(net: Net) -> str:
    return quoted(str(_name(net)))


def _loop_text(loop: list[Net]) -> str:
    names = [_shown(net) for net in loop if isinstance(_name(net), str)]
    more = f" and {len(names) - _LOOP_NAMES_SHOWN} more" if len(names) > _LOOP_NAMES_SHOWN else ""
    return f"a combinational loop runs through {', '.join(names[:_LOOP_NAMES_SHOWN])}{more}"
