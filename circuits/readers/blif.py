"""BLIF: covers, constants and sub-circuits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.readers.hierarchy import Instance, Module, flatten
from minesmith.circuits.readers.netlist import PRIMITIVES, Net, sequential
from minesmith.support.errors import InputError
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


def parse_blif(text: str, name: str = "<blif>") -> Circuit:
    """The circuit of a BLIF file's first model.

    >>> parse_blif(".model nand\\n.inputs a b\\n.outputs y\\n.names a b y\\n11 0\\n.end")(a=1, b=1)
    {'y': 0}
    """
    reader = _BlifReader(name)
    for line, words in _statements(text):
        reader.read(line, words)
    return reader.circuit()


def _statements(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's words, with continued lines joined."""
    words: list[str] = []
    start = 0
    goes_on = False
    for number, line in numbered_lines(text):
        if line := line.partition("#")[0].strip():
            if words and (not goes_on or _COMMAND.match(line)):
                yield start, words
                words = []
            start = start if words else number
            words += line.removesuffix("\\").split()
            goes_on = line.endswith("\\")
    if words:
        yield start, words


@dataclass
class _Cover:
    """A sum of products: the rows where the output is `value`."""

    width: int
    rows: list[str] = field(default_factory=list)
    value: str = "1"

    def __call__(self, builder: Builder, operands: Sequence[int]) -> int:
        products = (
            builder.all_of(
                literal ^ (bit == "0") for literal, bit in zip(operands, row, strict=True) if bit != "-"
            )
            for row in self.rows
        )
        return builder.any_of(products) ^ (self.value == "0")


class _BlifReader:
    def __init__(self, file: str) -> None:
        self.file = file
        self.line = 1
        self.models: dict[str, Module] = {}
        self.model: Module | None = None
        self.cover: _Cover | None = None
        self.skipping = False

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.file, self.line)

    def read(self, line: int, words: list[str]) -> None:
        self.line = line
        command, arguments = words[0].lower(), words[1:]
        if command == ".model":
            self.begin(" ".join(arguments))
        elif command == ".end":
            self.model, self.cover, self.skipping = None, None, False
        elif self.skipping or (not self.models and not _COMMAND.match(command)):
            pass
        elif _COMMAND.match(command):
            if not self.models:
                self.begin("")
            if self.model is None:
                raise self.error(f"{quoted(command)} stands after `.end`, outside any model")
            self.cover = None
            self.command(self.model, command, arguments)
        else:
            self.row(words)

    def begin(self, name: str) -> None:
        if name in self.models:
            raise self.error(f"model {quoted(name)} is defined twice")
        self.model = self.models[name] = Module(self.file)
        self.cover, self.skipping = None, False

    def command(self, model: Module, command: str, arguments: list[str]) -> None:
        if command in (".inputs", ".input", ".outputs", ".output"):
            for name in arguments:
                (model.add_input if command.startswith(".in") else model.add_output)(name, self.line)
                model.ports[name] = [name]
        elif command == ".names" and arguments:
            self.cover = _Cover(len(arguments) - 1)
            model.drive(arguments[-1], self.cover, arguments[:-1], self.line)
        elif command in (".conn", ".barbuf") and len(arguments) == 2:
            model.drive(arguments[1], PRIMITIVES["buf"].logic, arguments[:1], self.line)
        elif command in (".subckt", ".gate") and len(arguments) >= 2:
            model.instances.append(self.instance(arguments[0], arguments[1:]))
        elif command in (".latch", ".mlatch") and len(arguments) >= 2:
            output = arguments[1] if command == ".latch" else _latch_output(arguments[1:])
            raise sequential(output, self.file, self.line)
        elif command == ".exdc":
            warn("the don't-care network is ignored", self.file, self.line)
            self.skipping = True
        elif command == ".blackbox" and len(self.models) > 1:
            # It describes no logic, so a use of it is a use of an undefined model.
            self.models.popitem()
        elif not _IGNORED.fullmatch(command):
            raise self.error(
                f"{quoted(' '.join([command, *arguments]))} is incomplete, or no command read here"
            )

    def instance(self, model: str, pairs: list[str]) -> Instance:
        connections: dict[str | int, Sequence[Net]] = {}
        for pair in re.sub(" ?= ?", "=", " ".join(pairs)).split():
            port, _, net = pair.partition("=")
            if not port or not net or port in connections:
                raise self.error(f"expected PORT=SIGNAL, each port once, found {quoted(pair)}")
            connections[port] = [net]
        return Instance(model, _latch_output(pairs), connections, self.line)

    def row(self, words: list[str]) -> None:
        cover, shown = self.cover, quoted(" ".join(words))
        if cover is None:
            raise self.error(f"expected a command such as `.names`, found {shown}")
        row, value = "".join(words[:-1]), words[-1]
        if len(row) != cover.width or row.strip("01-") or value not in ("0", "1"):
            raise self.error(f"expected {cover.width} of 0, 1 or -, then the output's 0 or 1, found {shown}")
        if cover.rows and value != cover.value:
            raise self.error("one cover has rows for both 0 and 1")
        cover.rows.append(row)
        cover.value = value

    def circuit(self) -> Circuit:
        if not self.models:
            raise self.error("no `.model`: this is not BLIF")
        if self.cover and self.cover.width and not self.cover.rows:
            raise self.error("the file is truncated: it ends in a `.names` with no rows")
        top = next(iter(self.models))
        for title, model in self.models.items():
            if title != top and any(instance.module == top for instance in model.instances):
                warn(f"taking the first model, {quoted(top)}, though {quoted(title)} uses it", self.file)
            for net, constant in _YOSYS_CONSTANTS.items():
                if net not in model.drivers and net not in model.inputs:
                    model.drive(net, PRIMITIVES[constant].logic, (), 1)
        circuit = flatten(self.models, top).circuit(self.line)
        if self.model is not None:
            warn("no `.end`: is the file truncated?", self.file, self.line)
        return circuit


def _latch_output(pairs: list[str]) -> str:
    """What to call a cell that BLIF gives no name: the signal at its port Q, or else at its last."""
    return next((pair for pair in pairs if pair.upper().startswith("Q=")), pairs[-1]).rpartition("=")[2]
