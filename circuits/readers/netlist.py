"""Named signals in any order, as netlist files give them, and the circuit that they make.

In BLIF and Verilog a netlist is a *module*, which has ports and may use other modules.
"""

import re
import shlex
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError
from typing import NamedTuple

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.circuits.readers.gates import GATES, YOSYS_CELLS, GateLogic
from minesmith.circuits.walk import operands_first
from minesmith.support.errors import InputError, errors_at
from minesmith.support.limits import MAX_GATES, MAX_NESTING, MAX_VARIABLES, check_limit
from minesmith.support.progress import warn
from minesmith.support.reading import quoted

# A signal's name. Signals of sub-circuits are (copy, net). Unnamed ones are numbers, from FALSE and TRUE.
Net = Hashable
# The net of Verilog's x and z bits, which nothing drives.
UNKNOWN = -1
LATCH = re.compile(r"dff|latch|flip_?flop|^\$_?(ff|sr)(_|$)", re.IGNORECASE)

_LOOP_NAMES_SHOWN = 6


class Driver(NamedTuple):
    """The gate that gives a net its value."""

    logic: GateLogic
    operands: Sequence[Net]
    line: int


class Instance(NamedTuple):
    """One use of a module or cell."""

    module: str
    name: str
    # A port, by name or position, to the nets at its bits.
    connections: Mapping[str | int, Sequence[Net]]
    line: int


@dataclass
class Netlist:
    """Inputs, outputs and the driver of each net, in the file's order. The first two map to their lines."""

    file: str
    inputs: dict[str, int] = field(default_factory=dict)
    outputs: dict[str, int] = field(default_factory=dict)
    drivers: dict[Net, Driver] = field(default_factory=dict)
    # Each port's bits, lowest first.
    ports: dict[str, list[str]] = field(default_factory=dict)
    instances: list[Instance] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.drive(FALSE, GATES["gnd"], (), 1)
        self.drive(TRUE, GATES["vdd"], (), 1)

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
        check_limit(len(self.drivers) - 2, MAX_GATES, "gates", self.file, line)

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
        literals: dict[Net, int] = dict(builder.inputs.items())
        # For a net with no value, the undriven one behind it and the line that uses that.
        gaps: dict[Net, tuple[Net, int]] = {}
        try:
            for net in operands_first(self.drivers, self._driven_operands):
                logic, operands, line = self.drivers[net]
                if missing := [operand for operand in operands if operand not in literals]:
                    gaps[net] = gaps.get(missing[0], (missing[0], line))
                else:
                    literals[net] = logic(builder, [literals[operand] for operand in operands])
                    check_limit(len(builder.gates), MAX_GATES, "gates", self.file, line)
        except CycleError as loop:
            line = self.drivers[loop.args[-1]].line
            raise InputError(_loop_text(loop.args), self.file, line) from None
        if not self.outputs:
            raise InputError("the circuit has no output: is the file truncated?", self.file, last_line)
        for name, line in self.outputs.items():
            if name not in literals:
                raise self._undriven(*gaps.get(name, (name, line)))
        return builder.build((name, literals[name]) for name in self.outputs)

    def _driven_operands(self, net: Net) -> Iterable[Net]:
        return filter(self.drivers.__contains__, self.drivers[net].operands)

    def _undriven(self, net: Net, line: int) -> InputError:
        if _name(net) == UNKNOWN:
            return InputError("an output depends on an x or z bit, which has no value", self.file, line)
        return InputError(f"{_shown(net)} is undefined: nothing drives it", self.file, line)


def flatten(modules: Mapping[str, Netlist], top: str) -> Netlist:
    """The top module, with a copy added of every module that it uses."""
    for module in modules.values():
        _resolve_yosys_cells(module, modules)
    _check_hierarchy(modules, top)
    flat = modules[top]
    copy = 0
    pending = [(0, instance) for instance in reversed(flat.instances)]
    while pending:
        parent, instance = pending.pop()
        module = modules[instance.module]
        copy += 1
        for bit, net in _wiring(module, instance).items():
            inner = (copy, bit)
            outer = (parent, net) if parent else net
            driven, driver = (inner, outer) if bit in module.inputs else (outer, inner)
            flat.drive(driven, GATES["buf"], (driver,), instance.line)
        for net, (logic, operands, line) in module.drivers.items():
            flat.drive((copy, net), logic, [(copy, operand) for operand in operands], line)
        pending += [(copy, inner) for inner in reversed(module.instances)]
    return flat


def _resolve_yosys_cells(module: Netlist, defined: Mapping[str, Netlist]) -> None:
    """Turn each instance of a built-in cell into a gate, unless the file defines that cell itself."""
    instances, module.instances = module.instances, []
    for instance in instances:
        if instance.module in defined or instance.module not in YOSYS_CELLS:
            module.instances.append(instance)
            continue
        inputs, logic = YOSYS_CELLS[instance.module]
        ports = {port: [port] for port in f"{inputs}Y"}
        cell = Netlist(module.file, dict.fromkeys(inputs, instance.line), ports=ports)
        nets = _wiring(cell, instance)
        if "Y" in nets:
            operands = [nets.get(port, f"port {port} of {instance.module}") for port in inputs]
            module.drive(nets["Y"], logic, operands, instance.line)


def _check_hierarchy(modules: Mapping[str, Netlist], top: str) -> None:
    """Refuse undefined, recursive and oversized modules before copying: a short file can hold 2^100 gates."""
    file = modules[top].file
    sizes: dict[str, int] = {}
    depths: dict[str, int] = {}
    try:
        for name in operands_first([top], lambda name: _modules_used(modules[name], modules)):
            uses = [instance.module for instance in modules[name].instances]
            line = modules[name].instances[0].line if uses else None
            copied = sum(sizes[use] + len(modules[use].ports) for use in uses)
            sizes[name] = len(modules[name].drivers) + copied
            depths[name] = max((depths[use] + 1 for use in uses), default=0)
            check_limit(sizes[name], MAX_GATES, "gates", file, line)
            check_limit(depths[name], MAX_NESTING, "nested sub-circuits", file, line)
    except CycleError as loop:
        first, last = loop.args[0], loop.args[-1]
        line = next(instance.line for instance in modules[last].instances if instance.module == first)
        raise InputError(f"{quoted(first)} contains itself", file, line) from None


def _modules_used(module: Netlist, defined: Mapping[str, Netlist]) -> list[str]:
    for used, name, _, line in module.instances:
        if used not in defined:
            if LATCH.search(used):
                raise InputError(sequential(name), module.file, line)
            # Names with a dollar are Yosys's own, and need no library.
            command = yosys_command(module.file, with_library=not used.startswith("$"))
            cause = f"{quoted(used)} is undefined: the file does not describe this cell"
            raise InputError(f"{cause}; flatten the design into BLIF with: {command}", module.file, line)
    return [instance.module for instance in module.instances]


def _wiring(module: Netlist, instance: Instance) -> dict[str, Net]:
    """Each connected bit of the module's ports, with the net outside it."""
    wiring: dict[str, Net] = {}
    positions = list(module.ports)
    with errors_at(module.file, instance.line):
        for key, nets in instance.connections.items():
            port = positions[key] if isinstance(key, int) and key < len(positions) else key
            if port not in module.ports:
                missing = quoted(key) if isinstance(key, str) else f"number {key + 1}"
                raise InputError(f"{quoted(instance.module)} has no port {missing}")
            bits = module.ports[port]
            if bits[0] in wiring:
                raise InputError(f"port {quoted(port)} is connected twice")
            # A bare 0 or 1 in Verilog is 32 bits wide.
            if len(nets) < len(bits) or any(net != FALSE for net in nets[len(bits) :]):
                raise InputError(f"port {quoted(port)} has {len(bits)} bits, but is given {len(nets)}")
            if bits[0] not in module.inputs and not all(isinstance(net, str) for net in nets):
                raise InputError(f"output {quoted(port)} must drive a named signal")
            wiring.update(zip(bits, nets, strict=False))
    return wiring


def sequential(latch: str) -> str:
    """Why a circuit with this latch is refused."""
    return f"the circuit is sequential: its first latch is {quoted(latch)}; only combinational ones are read"


def yosys_command(file: str, with_library: bool = False) -> str:
    """The command that turns a design into BLIF, if need be with the cells of a Liberty file `cells.lib`."""
    source = "design.v" if file.startswith("<") else file
    # The top is chosen first, or it could be one of the library's cells.
    library = "hierarchy -auto-top; read_liberty -ignore_miss_func cells.lib; synth -flatten"
    synthesis = library if with_library else "synth -flatten -auto-top"
    return f"yosys -p '{synthesis}; write_blif design.blif' {shlex.quote(source)}"


def _name(net: Net) -> Net:
    return net[1] if isinstance(net, tuple) else net


def _shown(net: Net) -> str:
    return quoted(str(_name(net)))


def _loop_text(loop: Sequence[Net]) -> str:
    names = [_shown(net) for net in loop if isinstance(_name(net), str)]
    more = f" and {len(names) - _LOOP_NAMES_SHOWN} more" if len(names) > _LOOP_NAMES_SHOWN else ""
    return f"a combinational loop runs through {', '.join(names[:_LOOP_NAMES_SHOWN])}{more}"
