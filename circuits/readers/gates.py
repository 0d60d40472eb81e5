"""The kinds of gate that netlist formats have built in, Yosys's combinational cells among them."""

from collections.abc import Callable, Sequence

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE

# Builds a gate on the literals of its operands, and returns its own.
GateLogic = Callable[[Builder, Sequence[int]], int]

GATES: dict[str, GateLogic] = {
    "and": Builder.all_of,
    "nand": lambda builder, operands: builder.all_of(operands) ^ 1,
    "or": Builder.any_of,
    "nor": lambda builder, operands: builder.any_of(operands) ^ 1,
    "xor": Builder.parity_of,
    "xnor": lambda builder, operands: builder.parity_of(operands) ^ 1,
    "buf": lambda _, operands: operands[0],
    "not": lambda _, operands: operands[0] ^ 1,
    "mux": lambda builder, operands: builder.mux(*operands),
    "gnd": lambda _, operands: FALSE,
    "vdd": lambda _, operands: TRUE,
}
# The other gates take any number of operands.
ARITIES = {"buf": 1, "not": 1, "mux": 3, "gnd": 0, "vdd": 0}


def with_negations(logic: GateLogic, negations: Sequence[int]) -> GateLogic:
    """The gate with some of its operands negated."""
    return lambda builder, operands: logic(builder, list(map(int.__xor__, operands, negations)))


def selected(data: Sequence[int], builder: Builder, selects: Sequence[int]) -> int:
    """The literal whose index in `data` the selects spell, lowest bit first. Past the end it is 0."""
    for select in selects:
        pairs = zip(data[::2], [*data[1::2], FALSE], strict=False)
        data = [low if low == high else builder.mux(select, low, high) for low, high in pairs]
    return data[0]


def _multiplexer(selects: int, negated: int = 0) -> GateLogic:
    return lambda builder, operands: selected(operands[:-selects], builder, operands[-selects:]) ^ negated


def _two_levels(inner: str, outer: str) -> GateLogic:
    """One gate on the first two operands, one like it on the others, and a third on those two."""
    return lambda builder, operands: GATES[outer](
        builder, [GATES[inner](builder, half) for half in (operands[:2], operands[2:])]
    )


# Each cell's input ports, a letter each, and its logic. Its output is the port Y.
YOSYS_CELLS: dict[str, tuple[str, GateLogic]] = {
    **{f"$_{kind.upper()}_": ("A", GATES[kind]) for kind in ("buf", "not")},
    **{f"$_{kind.upper()}_": ("AB", GATES[kind]) for kind in GATES if kind not in ARITIES},
    "$_ANDNOT_": ("AB", with_negations(GATES["and"], (0, 1))),
    "$_ORNOT_": ("AB", with_negations(GATES["or"], (0, 1))),
    "$_MUX_": ("ABS", _multiplexer(1)),
    "$_NMUX_": ("ABS", _multiplexer(1, negated=1)),
    "$_MUX4_": ("ABCDST", _multiplexer(2)),
    "$_MUX8_": ("ABCDEFGHSTU", _multiplexer(3)),
    "$_MUX16_": ("ABCDEFGHIJKLMNOPSTUV", _multiplexer(4)),
    "$_AOI3_": ("ABC", _two_levels("and", "nor")),
    "$_OAI3_": ("ABC", _two_levels("or", "nand")),
    "$_AOI4_": ("ABCD", _two_levels("and", "nor")),
    "$_OAI4_": ("ABCD", _two_levels("or", "nand")),
}
