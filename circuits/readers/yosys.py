"""Yosys's built-in combinational cells, and the Yosys commands that errors recommend."""

import shlex
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from minesmith.circuits.builder import Builder
from minesmith.circuits.readers.netlist import PRIMITIVES, GateLogic

CELL_OUTPUT = "Y"


class YosysCell(NamedTuple):
    """A cell such as `$_AND_`. Each letter of `inputs` is a port, in the order of the logic's operands."""

    inputs: str
    logic: GateLogic


def _multiplexer(selects: int, builder: Builder, operands: Sequence[int]) -> int:
    """The data input whose index the last operands spell, lowest bit first."""
    data = list(operands[:-selects])
    for select in operands[-selects:]:
        data = [builder.mux(select, low, high) for low, high in zip(data[::2], data[1::2], strict=True)]
    return data[0]


def _and_or_invert(builder: Builder, operands: Sequence[int]) -> int:
    return builder.or_(builder.all_of(operands[:2]), builder.all_of(operands[2:])) ^ 1


def _or_and_invert(builder: Builder, operands: Sequence[int]) -> int:
    return builder.and_(builder.any_of(operands[:2]), builder.any_of(operands[2:])) ^ 1


YOSYS_CELLS = {
    **{f"$_{kind.upper()}_": YosysCell("A", PRIMITIVES[kind].logic) for kind in ("buf", "not")},
    **{
        f"$_{kind.upper()}_": YosysCell("AB", PRIMITIVES[kind].logic)
        for kind in ("and", "nand", "or", "nor", "xor", "xnor")
    },
    "$_ANDNOT_": YosysCell("AB", lambda builder, operands: builder.and_(operands[0], operands[1] ^ 1)),
    "$_ORNOT_": YosysCell("AB", lambda builder, operands: builder.or_(operands[0], operands[1] ^ 1)),
    "$_MUX_": YosysCell("ABS", partial(_multiplexer, 1)),
    "$_NMUX_": YosysCell("ABS", lambda builder, operands: _multiplexer(1, builder, operands) ^ 1),
    "$_MUX4_": YosysCell("ABCDST", partial(_multiplexer, 2)),
    "$_MUX8_": YosysCell("ABCDEFGHSTU", partial(_multiplexer, 3)),
    "$_MUX16_": YosysCell("ABCDEFGHIJKLMNOPSTUV", partial(_multiplexer, 4)),
    "$_AOI3_": YosysCell("ABC", _and_or_invert),
    "$_OAI3_": YosysCell("ABC", _or_and_invert),
    "$_AOI4_": YosysCell("ABCD", _and_or_invert),
    "$_OAI4_": YosysCell("ABCD", _or_and_invert),
}


def yosys_command(file: str, with_library: bool = False) -> str:
    """The command that turns a design into BLIF, if need be with the cells of a Liberty file `cells.lib`."""
    source = "design.v" if file.startswith("<") else file
    # The top is chosen first, or it could be one of the library's cells.
    library = "hierarchy -auto-top; read_liberty -ignore_miss_func cells.lib; synth -flatten"
    synthesis = library if with_library else "synth -flatten -auto-top"
    return f"yosys -p '{synthesis}; write_blif design.blif' {shlex.quote(source)}"
