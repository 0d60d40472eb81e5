"""BLIF: covers, constants and sub-circuits."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.readers.gates import GATES
from minesmith.circuits.readers.netlist import Instance, Net, Netlist, flatten, sequential
from minesmith.support.errors import InputError, errors_at
from minesmith.support.progress import warn
from minesmith.support.reading import numbered_lines, quoted

# Timing and annotation, which do not change the logic.
_IGNORED = re.compile(
    r"\.(area|attr|clock\w*|cname|cycle|delay|param|wire\w*"
    r"|(default_)?(max_)?(input|output)_(arrival|required|drive|load))"
)
# `write_blif -impltf` uses these without defining them.
_YOSYS_CONSTANTS = {"$false": "gnd", "$true": "vdd"}
_COMMAND = re.compile(r"\.[a-z]", re.IGNORECASE)

# A line's number and words.
_Line = tuple[int, list[str]]


def parse_blif(text: str, name: str = "<blif>") -> Circuit:
    """The circuit of a BLIF file's first model.

    >>> parse_blif(".model nand\\n.inputs a b\\n.outputs y\\n.names a b y\\n11 0\\n.end")(a=1, b=1)
    {'y': 0}
    """
    models: dict[str, Netlist] = {}
    model, skipping, last = None, False, 1
    for (line, (command, *arguments)), *rows in _commands(text):
        command, last = command.lower(), rows[-1][0] if rows else line
        with errors_at(name, line):
            if command == ".end":
                model, skipping = None, False
            elif command == ".model":
                if (title := " ".join(arguments)) in models:
                    raise InputError(f"model {quoted(title)} is defined twice")
                model = models[title] = Netlist(name)
                skipping = False
            elif models and model is None:
                raise InputError(f"{quoted(command)} stands after `.end`, outside any model")
            elif not skipping:
                model = model or models.setdefault("", Netlist(name))
                if command == ".exdc":
                    warn("the don't-care network is ignored", name, line)
                    skipping = True
                elif command == ".blackbox" and len(models) > 1:
                    # It describes no logic, so a use of it is a use of an undefined model.
                    models.popitem()
                else:
                    _add_command(model, command, arguments, rows, line)
        if rows and models and not skipping and command != ".names":
            number, words = rows[0]
            raise InputError(
                f"expected a command such as `.names`, found {quoted(' '.join(words))}", name, number
            )
    if not models:
        raise InputError("no `.model`: this is not BLIF", name, last)
    if command == ".names" and arguments[1:] and not rows and not skipping:
        raise InputError("the file is truncated: it ends in a `.names` with no rows", name, last)
    circuit = _flattened(models).circuit(last)
    if model is not None:
        warn("no `.end`: is the file truncated?", name, last)
    return circuit


def _commands(text: str) -> Iterator[list[_Line]]:
    """Each command with the rows under it. Continued lines are joined, and a title is left out."""
    lines: list[_Line] = []
    goes_on = False
    for number, line in numbered_lines(text):
        line = line.partition("#")[0].strip()
        words = line.removesuffix("\\").split()
        if _COMMAND.match(line):
            yield from [lines] if lines else []
            lines = [(number, words)]
        elif lines and goes_on:
            lines[-1][1].extend(words)
        elif lines and words:
            lines.append((number, words))
        goes_on = line.endswith("\\") if line else goes_on
    yield from [lines] if lines else []


def _add_command(model: Netlist, command: str, arguments: list[str], rows: list[_Line], line: int) -> None:
    if command in (".inputs", ".input", ".outputs", ".output"):
        for name in arguments:
            (model.add_input if command.startswith(".in") else model.add_output)(name, line)
            model.ports[name] = [name]
    elif command == ".names" and arguments:
        model.drive(
            arguments[-1], partial(_sum_of_products, *_cover(rows, len(arguments) - 1)), arguments[:-1], line
        )
    elif command in (".conn", ".barbuf") and len(arguments) == 2:
        model.drive(arguments[1], GATES["buf"], arguments[:1], line)
    elif command in (".subckt", ".gate") and len(arguments) >= 2:
        model.instances.append(
            Instance(arguments[0], _cell_name(arguments[1:]), _connections(arguments[1:]), line)
        )
    elif command in (".latch", ".mlatch") and len(arguments) >= 2:
        raise InputError(sequential(arguments[1] if command == ".latch" else _cell_name(arguments[1:])))
    elif not _IGNORED.fullmatch(command):
        raise InputError(f"{quoted(' '.join([command, *arguments]))} is incomplete, or no command read here")


def _cover(rows: list[_Line], width: int) -> tuple[list[str], bool]:
    """The inputs' part of each row, and whether the output is 0 there."""
    cubes = ["".join(words[:-1]) for _, words in rows]
    values = [words[-1] for _, words in rows]
    for (line, words), cube, value in zip(rows, cubes, values, strict=True):
        if len(cube) != width or cube.strip("01-") or value not in ("0", "1"):
            wanted = f"{width} of 0, 1 or -, then the output's 0 or 1"
            raise InputError(f"expected {wanted}, found {quoted(' '.join(words))}", line=line)
        if value != values[0]:
            raise InputError("one cover has rows for both 0 and 1", line=line)
    return cubes, "0" in values


def _sum_of_products(cubes: list[str], negated: bool, builder: Builder, operands: Sequence[int]) -> int:
    products = (
        builder.all_of(one ^ (bit == "0") for one, bit in zip(operands, cube, strict=True) if bit != "-")
        for cube in cubes
    )
    return builder.any_of(products) ^ negated


def _connections(pairs: list[str]) -> dict[str | int, Sequence[Net]]:
    connections: dict[str | int, Sequence[Net]] = {}
    for pair in re.sub(" ?= ?", "=", " ".join(pairs)).split():
        port, _, net = pair.partition("=")
        if not port or not net or port in connections:
            raise InputError(f"expected PORT=SIGNAL, each port once, found {quoted(pair)}")
        connections[port] = [net]
    return connections


def _cell_name(pairs: list[str]) -> str:
    """What to call a cell that BLIF gives no name: the signal at its port Q, or else at its last."""
    return next((pair for pair in pairs if pair.upper().startswith("Q=")), pairs[-1]).rpartition("=")[2]


def _flattened(models: dict[str, Netlist]) -> Netlist:
    top = next(iter(models))
    for title, model in models.items():
        if title != top and any(instance.module == top for instance in model.instances):
            warn(f"taking the first model, {quoted(top)}, though {quoted(title)} uses it", model.file)
        for net, constant in _YOSYS_CONSTANTS.items():
            if net not in model.drivers and net not in model.inputs:
                model.drive(net, GATES[constant], (), 1)
    return flatten(models, top)
