"""Modules that use other modules, as in BLIF and Verilog, flattened into one netlist."""

import graphlib
import itertools
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from minesmith.circuits.readers.netlist import LATCH, PRIMITIVES, Net, Netlist, sequential
from minesmith.circuits.readers.yosys import CELL_OUTPUT, YOSYS_CELLS, yosys_command
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_GATES, MAX_NESTING, check_limit
from minesmith.support.reading import quoted

# Every module has the constants as its first two unnamed nets.
ZERO = 0
ONE = 1


class Instance(NamedTuple):
    """One use of a module or cell."""

    module: str
    name: str
    # A port, by name or position, to the nets at its bits.
    connections: Mapping[str | int, Sequence[Net]]
    line: int


@dataclass
class Module(Netlist):
    """A netlist with ports, which may use other modules."""

    # Each port's bits, lowest first.
    ports: dict[str, list[str]] = field(default_factory=dict)
    instances: list[Instance] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.drive(ZERO, PRIMITIVES["gnd"].logic, (), 1)
        self.drive(ONE, PRIMITIVES["vdd"].logic, (), 1)


def flatten(modules: Mapping[str, Module], top: str) -> Netlist:
    """The top module, with a copy of every module that it uses. A copy's nets are (number, net)."""
    for module in modules.values():
        _resolve_yosys_cells(module, modules)
    _check_hierarchy(modules, top)
    root = modules[top]
    flat = Netlist(root.file, root.inputs, root.outputs, dict(root.drivers))
    numbers = itertools.count(1)
    pending = [(0, instance) for instance in reversed(root.instances)]
    while pending:
        parent, instance = pending.pop()
        module, copy = modules[instance.module], next(numbers)
        for bit, net in _wiring(module, instance):
            inner, outer = (copy, bit), (parent, net) if parent else net
            driven, driver = (inner, outer) if bit in module.inputs else (outer, inner)
            flat.drive(driven, PRIMITIVES["buf"].logic, (driver,), instance.line)
        for net, (logic, operands, line) in module.drivers.items():
            flat.drive((copy, net), logic, [(copy, operand) for operand in operands], line)
        pending += [(copy, inner) for inner in reversed(module.instances)]
    return flat


def _resolve_yosys_cells(module: Module, defined: Container[str]) -> None:
    """Turn each instance of a built-in cell into a gate, unless the file defines that cell itself."""
    instances, module.instances = module.instances, []
    for instance in instances:
        cell = YOSYS_CELLS.get(instance.module)
        if cell is None or instance.module in defined:
            module.instances.append(instance)
            continue
        ports = {port: [port] for port in (*cell.inputs, CELL_OUTPUT)}
        outline = Module(module.file, dict.fromkeys(cell.inputs, instance.line), ports=ports)
        nets = dict(_wiring(outline, instance))
        if CELL_OUTPUT in nets:
            operands = [nets.get(port, f"port {port} of {instance.module}") for port in cell.inputs]
            module.drive(nets[CELL_OUTPUT], cell.logic, operands, instance.line)


def _check_hierarchy(modules: Mapping[str, Module], top: str) -> None:
    """Refuse undefined, recursive and oversized modules before copying: a short file can hold 2^100 gates."""
    file = modules[top].file
    uses: dict[str, list[str]] = {}
    pending = [top]
    while pending:
        name = pending.pop()
        if name not in uses:
            for instance in modules[name].instances:
                _check_defined(instance, modules, file)
            uses[name] = [instance.module for instance in modules[name].instances]
            pending += uses[name]
    try:
        order = list(graphlib.TopologicalSorter(uses).static_order())
    except graphlib.CycleError as error:
        inner, outer = error.args[1][:2]
        use = next(instance for instance in modules[outer].instances if instance.module == inner)
        raise InputError(f"{quoted(inner)} contains itself", file, use.line) from None
    sizes: dict[str, int] = {}
    depths: dict[str, int] = {}
    for name in order:
        module = modules[name]
        line = module.instances[0].line if module.instances else None
        sizes[name] = len(module.drivers) + sum(sizes[used] + len(modules[used].ports) for used in uses[name])
        depths[name] = max((depths[used] + 1 for used in uses[name]), default=0)
        check_limit(sizes[name], MAX_GATES, "gates", file, line)
        check_limit(depths[name], MAX_NESTING, "nested sub-circuits", file, line)


def _check_defined(instance: Instance, modules: Mapping[str, Module], file: str) -> None:
    if instance.module not in modules:
        if LATCH.search(instance.module):
            raise sequential(instance.name, file, instance.line)
        # Names with a dollar are Yosys's own, and need no library.
        command = yosys_command(file, with_library=not instance.module.startswith("$"))
        cause = f"{quoted(instance.module)} is undefined: the file does not describe this cell"
        raise InputError(f"{cause}; flatten the design into BLIF with: {command}", file, instance.line)


def _wiring(module: Module, instance: Instance) -> list[tuple[str, Net]]:
    """Each connected bit of the module's ports, with the net outside it."""
    wiring: list[tuple[str, Net]] = []
    positions = list(module.ports)
    for key, nets in instance.connections.items():
        port = positions[key] if isinstance(key, int) and key < len(positions) else key
        if port not in module.ports:
            missing = quoted(key) if isinstance(key, str) else f"number {key + 1}"
            raise InputError(f"{quoted(instance.module)} has no port {missing}", module.file, instance.line)
        bits = module.ports[port]
        # A bare 0 or 1 in Verilog is 32 bits wide.
        if len(nets) < len(bits) or any(net != ZERO for net in nets[len(bits) :]):
            cause = f"port {quoted(port)} has {len(bits)} bits, but is given {len(nets)}"
            raise InputError(cause, module.file, instance.line)
        if bits[0] not in module.inputs and not all(isinstance(net, str) for net in nets):
            raise InputError(f"output {quoted(port)} must drive a named signal", module.file, instance.line)
        wiring += zip(bits, nets, strict=False)
    return wiring
