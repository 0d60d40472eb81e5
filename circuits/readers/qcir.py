"""QCIR, the circuit form of a quantified Boolean formula."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from minesmith.circuits.builder import Builder
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.readers.bench import signal_names, statements
from minesmith.circuits.readers.expression import OUTPUT, quantified
from minesmith.circuits.readers.netlist import PRIMITIVES, GateLogic, Netlist, Primitive
from minesmith.support.errors import InputError
from minesmith.support.reading import quoted

_STATEMENT = re.compile(r"(?:([^\s(),=-]+)\s*=\s*)?(\w+)\s*\((.*)\)")
# A line on top is a title unless it looks like a mistyped statement.
_NEAR_STATEMENT = re.compile(r"\S+\s*=|\w+\(|(free|exists|forall|output)\s*\(", re.IGNORECASE)
_BLOCKS = ("free", "exists", "forall")
_GATES = {
    **{kind: PRIMITIVES[kind] for kind in ("and", "or", "xor", "nand", "nor")},
    "ite": Primitive(lambda builder, operands: builder.mux(operands[0], operands[2], operands[1]), 3),
}
# No signal of the file can have this name.
_RESULT = "output()"


def parse_qcir(text: str, name: str = "<qcir>") -> Formula:
    """The formula in a prenex QCIR file. Its output is `f`, and free variables are outermost chosen ones.

    >>> parse_qcir("forall(p)\\nexists(q)\\noutput(-g)\\ng = xor(p, q)").circuit(p=1, q=1)
    {'f': 1}
    """
    netlist = Netlist(name)
    prefix: dict[str, Quantifier] = {}
    last = 0
    for number, line in statements(text):
        if statement := _STATEMENT.fullmatch(line):
            _add_statement(netlist, prefix, statement, number)
            last = number
        elif last or _NEAR_STATEMENT.match(line):
            raise _unexpected(line, name, number)
    circuit = netlist.circuit(last or 1)
    return quantified(replace(circuit, outputs=((OUTPUT, circuit.outputs[0][1]),)), prefix)


def _add_statement(
    netlist: Netlist, prefix: dict[str, Quantifier], statement: re.Match[str], line: int
) -> None:
    net, word, arguments = statement.groups()
    kind: Any = word.lower()
    if net and kind in _BLOCKS:
        cause = "this is non-prenex QCIR, which is not read: move the quantifiers to the front"
        raise InputError(cause, netlist.file, line)
    words = signal_names(re.sub(r"-\s+", "-", arguments), netlist.file, line) if arguments.strip() else []
    if net and kind in _GATES and _GATES[kind].arity in (None, len(words)):
        _drive(netlist, net, _GATES[kind].logic, words, line)
    elif not net and kind == "output" and len(words) == 1 and not netlist.outputs:
        netlist.add_output(_RESULT, line)
        _drive(netlist, _RESULT, PRIMITIVES["buf"].logic, words, line)
    elif not net and kind in _BLOCKS and not any(word.startswith("-") for word in words):
        for variable in words:
            if variable in netlist.inputs:
                raise InputError(f"{quoted(variable)} is quantified twice", netlist.file, line)
            netlist.add_input(variable, line)
            if kind != "free":
                prefix[variable] = Quantifier(kind, variable)
    else:
        raise _unexpected(statement[0], netlist.file, line)


def _drive(netlist: Netlist, net: str, logic: GateLogic, literals: Sequence[str], line: int) -> None:
    negations = [literal.startswith("-") for literal in literals]
    operands = [literal.removeprefix("-") for literal in literals]
    netlist.drive(net, partial(_with_negations, logic, negations), operands, line)


def _with_negations(
    logic: GateLogic, negations: Sequence[bool], builder: Builder, operands: Sequence[int]
) -> int:
    return logic(builder, [operand ^ negated for operand, negated in zip(operands, negations, strict=True)])


def _unexpected(text: str, file: str, line: int) -> InputError:
    wanted = (
        "free(..), exists(..), forall(..), one output(g), or g = and(..), or(..), xor(..) or ite(s, a, b)"
    )
    return InputError(f"expected {wanted}, found {quoted(text)}", file, line)
