"""BLIF: covers, constants and sub-circuits."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.readers.gates import GATES, GateLogic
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
    reader = _BlifReader(name)
    for (line, (command, *arguments)), *rows in _commands(text):
        with errors_at(name, line):
            reader.read(command.lower(), arguments, rows, line)
    return reader.circuit()


class _BlifReader:
    def __init__(self, file: str) -> None:
        self.file = file
        self.last_line = 1
        self.models: dict[str, Netlist] = {}
        # The model that no `.end` has closed yet.
        self.model: Netlist | None = None
        self.skipping = False
        self.lacks_rows = False

    def read(self, command: str, arguments: list[str], rows: list[_Line], line: int) -> None:
        self.last_line = rows[-1][0] if rows else line
        if command == ".model":
            self.begin(" ".join(arguments))
        elif command == ".end":
            self.model = None
            self.skipping = False
        elif self.skipping:
            return
        elif self.models and self.model is None:
            raise InputError(f"{quoted(command)} stands after `.end`, outside any model")
        elif command == ".exdc":
            warn("the don't-care network is ignored", self.file, line)
            self.skipping = True
        elif command == ".blackbox" and len(self.models) > 1:
            # It describes no logic, so a use of it is a use of an undefined model.
            self.models.popitem()
        else:
            _add_command(self.model or self.begin(""), command, arguments, rows, line)
        self.lacks_rows = command == ".names" and len(arguments) > 1 and not rows
        if rows and self.models and not self.skipping and command != ".names":
            found = quoted(" ".join(rows[0][1]))
            raise InputError(f"expected a command such as `.names`, found {found}", line=rows[0][0])

    def begin(self, title: str) -> Netlist:
        if title in self.models:
            raise InputError(f"model {quoted(title)} is defined twice")
        self.model = self.models[title] = Netlist(self.file)
        self.skipping = False
        return self.model

    def circuit(self) -> Circuit:
        if not self.models:
            raise InputError("no `.model`: this is not BLIF", self.file, self.last_line)
        if self.lacks_rows:
            cause = "the file is truncated: it ends in a `.names` with no rows"
            raise InputError(cause, self.file, self.last_line)
        top = next(iter(self.models))
        for title, model in self.models.items():
            if title != top and any(instance.module == top for instance in model.instances):
                warn(f"taking the first model, {quoted(top)}, though {quoted(title)} uses it", self.file)
            for net, constant in _YOSYS_CONSTANTS.items():
                if net not in model.drivers and net not in model.inputs:
                    model.drive(net, GATES[constant], (), 1)
        circuit = flatten(self.models, top).circuit(self.last_line)
        if self.model is not None:
            warn("no `.end`: is the file truncated?", self.file, self.last_line)
        return circuit


def _commands(text: str) -> Iterator[list[_Line]]:
    """Each command with the rows under it. Continued lines are joined, and a title is left out."""
    lines: list[_Line] = []
    goes_on = False
    for number, line in numbered_lines(text):
        line = line.partition("#")[0].strip()
        words = line.removesuffix("\\").split()
        if _COMMAND.match(line):
            if lines:
                yield lines
            lines = [(number, words)]
        elif lines and goes_on:
            lines[-1][1].extend(words)
        elif lines and words:
            lines.append((number, words))
        goes_on = line.endswith("\\") if line else goes_on
    if lines:
        yield lines


def _add_command(model: Netlist, command: str, arguments: list[str], rows: list[_Line], line: int) -> None:
    if command in (".inputs", ".input", ".outputs", ".output"):
        for name in arguments:
            (model.add_input if command.startswith(".in") else model.add_output)(name, line)
            model.ports[name] = [name]
    elif command == ".names" and arguments:
        *inputs, output = arguments
        model.drive(output, _cover(rows, len(inputs)), inputs, line)
    elif command in (".conn", ".barbuf") and len(arguments) == 2:
        model.drive(arguments[1], GATES["buf"], arguments[:1], line)
    elif command in (".subckt", ".gate") and len(arguments) >= 2:
        cell, *pairs = arguments
        model.instances.append(Instance(cell, _cell_name(pairs), _connections(pairs), line))
    elif command in (".latch", ".mlatch") and len(arguments) >= 2:
        raise InputError(sequential(arguments[1] if command == ".latch" else _cell_name(arguments[1:])))
    elif not _IGNORED.fullmatch(command):
        statement = " ".join([command, *arguments])
        raise InputError(f"{quoted(statement)} is incomplete, or no command read here")


def _cover(rows: list[_Line], width: int) -> GateLogic:
    """The sum of products that rows such as `1-0 1` give."""
    cubes = ["".join(words[:-1]) for _, words in rows]
    values = [words[-1] for _, words in rows]
    for (line, words), cube, value in zip(rows, cubes, values, strict=True):
        if len(cube) != width or cube.strip("01-") or value not in ("0", "1"):
            wanted = f"{width} of 0, 1 or -, then the output's 0 or 1"
            raise InputError(f"expected {wanted}, found {quoted(' '.join(words))}", line=line)
        if value != values[0]:
            raise InputError("one cover has rows for both 0 and 1", line=line)
    return partial(_sum_of_products, cubes, "0" in values)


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
