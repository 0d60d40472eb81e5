"""Random circuits, and the grids to place them on."""

from hypothesis import strategies as st

from minesmith.circuits.circuit import Circuit, Gate

GRIDS = ["square", "hex", "tri"]


@st.composite
def circuits(draw):
    """Any literal may feed any gate or output: constants, repeats and unused inputs included."""
    inputs = tuple(f"x{i}" for i in range(draw(st.integers(0, 5))))
    gates = []
    for node in range(len(inputs) + 1, len(inputs) + 1 + draw(st.integers(0, 12))):
        literal = st.sampled_from(range(2 * node)[::-1])
        gates.append(Gate(draw(st.sampled_from(["and", "xor"])), draw(literal), draw(literal)))
    literal = st.sampled_from(range(2 * (len(inputs) + len(gates) + 1))[::-1])
    outputs = draw(st.lists(literal, min_size=1, max_size=3))
    return Circuit(inputs, tuple(gates), tuple((f"y{i}", one) for i, one in enumerate(outputs)))
