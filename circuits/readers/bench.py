"""ISCAS `.bench` netlists."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit
from minesmith.circuits.readers.netlist import LATCH, PRIMITIVES, Netlist, sequential
from minesmith.support.errors import InputError
from minesmith.support.reading import numbered_lines, quoted

_NAME = r"[^\s(),=]+"
_PORT = re.compile(r"(input|output)\s*\((.*)\)", re.IGNORECASE)
_GATE = re.compile(rf"({_NAME})\s*=\s*(\w+)\s*(?:(0x[0-9a-f]+)\s*)?(?:\((.*)\))?", re.IGNORECASE)
# A line on top is a title unless it looks like a mistyped statement.
_STATEMENT = re.compile(rf"{_NAME}\s*=|\w+\(|(input|output)\s*\(", re.IGNORECASE)
_SYNONYMS = {"buff": "buf", "inv": "not", "nxor": "xnor", "vcc": "vdd"}


def parse_bench(text: str, name: str = "<bench>") -> Circuit:
    """The circuit in a `.bench` file.

    >>> parse_bench("INPUT(a)\\nINPUT(b)\\nOUTPUT(y)\\ny = NAND(a, b)")(a=1, b=1)
    {'y': 0}
    """
    netlist = Netlist(name)
    last = 0
    for number, line in statements(text):
        if port := _PORT.fullmatch(line):
            add = netlist.add_input if port[1].lower() == "input" else netlist.add_output
            for signal in signal_names(port[2], name, number):
                add(signal, number)
        elif gate := _GATE.fullmatch(line):
            _add_gate(netlist, gate, number)
        elif last or _STATEMENT.match(line):
            cause = f"expected INPUT(a), OUTPUT(y) or y = GATE(a, b), found {quoted(line)}"
            raise InputError(cause, name, number)
        else:
            continue
        last = number
    return netlist.circuit(last or 1)


def statements(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines without comments. A line that ends in a comma goes on."""
    start = 0
    pieces: list[str] = []
    for number, line in numbered_lines(text):
        if line := re.split(r"#|(?:^|\s)//", line, maxsplit=1)[0].strip().rstrip("; \t"):
            start = start if pieces else number
            pieces.append(line)
            if not (line.endswith(",") and _STATEMENT.match(pieces[0])):
                yield start, " ".join(pieces)
                pieces = []
    if pieces:
        yield start, " ".join(pieces)


def signal_names(text: str, file: str, line: int) -> list[str]:
    """The names in a list with commas."""
    names = [word.strip() for word in text.split(",")]
    for name in names:
        if not re.fullmatch(_NAME, name):
            raise InputError(f"expected a signal's name, found {quoted(name)}", file, line)
    return names


def _add_gate(netlist: Netlist, gate: re.Match[str], line: int) -> None:
    net, word, table, arguments = gate.groups()
    kind = _SYNONYMS.get(word.lower(), word.lower())
    if LATCH.search(kind):
        raise sequential(net, netlist.file, line)
    operands = signal_names(arguments, netlist.file, line) if arguments and arguments.strip() else []
    if kind == "lut" and table:
        if int(table, 16).bit_length() > 1 << len(operands):
            raise InputError(f"the table has too many bits for {len(operands)} inputs", netlist.file, line)
        netlist.drive(net, partial(_lookup, int(table, 16)), operands, line)
        return
    if kind not in PRIMITIVES or table:
        known = ", ".join(PRIMITIVES).upper()
        raise InputError(f"unknown gate {quoted(word)}: the gates are {known} and LUT", netlist.file, line)
    logic, arity = PRIMITIVES[kind]
    if not operands if arity is None else len(operands) != arity:
        wanted = "at least 1" if arity is None else arity
        raise InputError(f"{word} has {len(operands)} inputs, but takes {wanted}", netlist.file, line)
    netlist.drive(net, logic, operands, line)


def _lookup(table: int, builder: Builder, operands: Sequence[int]) -> int:
    """A look-up table as gates. Its bit i is the output where the operands, lowest first, spell i."""
    values = [int(bit) for bit in reversed(f"{table:b}")]
    for operand in operands:
        values += [0] * (len(values) % 2)
        values = [
            low if low == high else builder.mux(operand, low, high)
            for low, high in zip(values[::2], values[1::2], strict=True)
        ]
    return values[0]
