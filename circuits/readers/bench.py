"""Netlists with a line `y = GATE(a, b)` for each gate: ISCAS `.bench`, and QCIR, which adds quantifiers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.readers.expression import OUTPUT, quantified
from minesmith.circuits.readers.gates import ARITIES, GATES, GateLogic, selected, with_negations
from minesmith.circuits.readers.netlist import LATCH, Netlist, sequential
from minesmith.support.errors import InputError, errors_at
from minesmith.support.reading import numbered_lines, quoted

_NAME = re.compile(r"[^\s(),=]+")
_COMMENT = re.compile(r"#|(?:^|\s)//")
# Lines on top are a title, up to one that looks like a statement, even a mistyped one.
_NEAR_STATEMENT = re.compile(r"\S+\s*=|\w+\(|(input|output|free|exists|forall)\s*\(", re.IGNORECASE)
_BENCH_PORT = re.compile(r"(input|output)\s*\((.*)\)", re.IGNORECASE)
_BENCH_GATE = re.compile(
    rf"({_NAME.pattern})\s*=\s*(\w+)\s*(?:(0x[0-9a-f]+)\s*)?(?:\((.*)\))?", re.IGNORECASE
)
_SYNONYMS = {"buff": "buf", "inv": "not", "nxor": "xnor", "vcc": "vdd"}
_QCIR_STATEMENT = re.compile(r"(?:([^\s(),=-]+)\s*=\s*)?(\w+)\s*\((.*)\)")
_QCIR_FORMS = (
    "free(..), exists(..), forall(..), one output(g), or g = and(..), or(..), xor(..) or ite(s, a, b)"
)
_QCIR_BLOCKS = ("free", "exists", "forall")
_QCIR_GATES: dict[str, GateLogic] = {
    **{kind: GATES[kind] for kind in ("and", "or", "xor", "nand", "nor")},
    "ite": lambda builder, operands: builder.mux(operands[0], operands[2], operands[1]),
}
# No signal of a file can have this name.
_QCIR_RESULT = "output()"


def parse_bench(text: str, name: str = "<bench>") -> Circuit:
    """The circuit in a `.bench` file.

    >>> parse_bench("INPUT(a)\\nINPUT(b)\\nOUTPUT(y)\\ny = NAND(a, b)")(a=1, b=1)
    {'y': 0}
    """
    return _circuit(text, name, _add_bench_statement)


def parse_qcir(text: str, name: str = "<qcir>") -> Formula:
    """The formula in a prenex QCIR file. Its output is `f`, and free variables are outermost chosen ones.

    >>> parse_qcir("forall(p)\\nexists(q)\\noutput(-g)\\ng = xor(p, q)").circuit(p=1, q=1)
    {'f': 1}
    """
    prefix: dict[str, Quantifier] = {}
    circuit = _circuit(text, name, partial(_add_qcir_statement, prefix))
    return quantified(replace(circuit, outputs=((OUTPUT, circuit.outputs[0][1]),)), prefix)


def _circuit(text: str, file: str, add: Callable[[Netlist, str, int], None]) -> Circuit:
    netlist = Netlist(file)
    line = 1
    for line, statement in _statements(text):
        with errors_at(file, line):
            add(netlist, statement, line)
    return netlist.circuit(line)


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines without comments or a title. A line that ends in a comma goes on."""
    start = 0
    pieces: list[str] = []
    for number, line in numbered_lines(text):
        line = _COMMENT.split(line, maxsplit=1)[0].strip().rstrip("; \t")
        if line and (start or _NEAR_STATEMENT.match(line)):
            start = start if pieces else number
            pieces.append(line)
            if not line.endswith(","):
                yield start, " ".join(pieces)
                pieces = []
    if pieces:
        yield start, " ".join(pieces)


def _names(text: str) -> list[str]:
    names = [word.strip() for word in text.split(",")]
    for name in names:
        if not _NAME.fullmatch(name):
            raise InputError(f"expected a signal's name, found {quoted(name)}")
    return names


def _add_bench_statement(netlist: Netlist, text: str, line: int) -> None:
    if port := _BENCH_PORT.fullmatch(text):
        add = netlist.add_input if port[1].lower() == "input" else netlist.add_output
        for signal in _names(port[2]):
            add(signal, line)
    elif gate := _BENCH_GATE.fullmatch(text):
        net, word, table, arguments = gate.groups("")
        if LATCH.search(word):
            raise InputError(sequential(net))
        operands = _names(arguments) if arguments.strip() else []
        netlist.drive(net, _bench_logic(word, table, len(operands)), operands, line)
    else:
        raise InputError(f"expected INPUT(a), OUTPUT(y) or y = GATE(a, b), found {quoted(text)}")


def _bench_logic(word: str, table: str, inputs: int) -> GateLogic:
    kind = _SYNONYMS.get(word.lower(), word.lower())
    if kind == "lut" and table:
        bits = [int(bit) for bit in reversed(f"{int(table, 16):b}")]
        if len(bits) > 1 << inputs:
            raise InputError(f"the table has too many bits for {inputs} inputs")
        return partial(selected, bits)
    if kind not in GATES or table:
        known = ", ".join(GATES).upper()
        raise InputError(f"unknown gate {quoted(word)}: the gates are {known} and LUT")
    is_right = inputs == ARITIES[kind] if kind in ARITIES else inputs > 0
    if not is_right:
        raise InputError(f"{word} has {inputs} inputs, but takes {ARITIES.get(kind, 'at least 1')}")
    return GATES[kind]


def _add_qcir_statement(prefix: dict[str, Quantifier], netlist: Netlist, text: str, line: int) -> None:
    statement = _QCIR_STATEMENT.fullmatch(text)
    net, word, arguments = statement.groups() if statement else ("", "", "")
    kind: Any = word.lower()
    if net and kind in _QCIR_BLOCKS:
        raise InputError("this is non-prenex QCIR, which is not read: move the quantifiers to the front")
    literals = _names(re.sub(r"-\s+", "-", arguments)) if arguments.strip() else []
    negations = [literal.startswith("-") for literal in literals]
    names = [literal.removeprefix("-") for literal in literals]
    if net and kind in _QCIR_GATES and (kind != "ite" or len(names) == 3):
        netlist.drive(net, with_negations(_QCIR_GATES[kind], negations), names, line)
    elif not net and kind == "output" and len(names) == 1 and not netlist.outputs:
        netlist.add_output(_QCIR_RESULT, line)
        netlist.drive(_QCIR_RESULT, with_negations(GATES["buf"], negations), names, line)
    elif not net and kind in _QCIR_BLOCKS and not any(negations):
        for variable in names:
            if variable in netlist.inputs:
                raise InputError(f"{quoted(variable)} is quantified twice")
            netlist.add_input(variable, line)
            if kind != "free":
                prefix[variable] = Quantifier(kind, variable)
    else:
        raise InputError(f"expected {_QCIR_FORMS}, found {quoted(text)}")
