"""Simplifying a circuit by changes that can each be proved locally."""

from collections.abc import Sequence

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit


def optimise(circuit: Circuit, keep: Sequence[int], effort: int = 1) -> tuple[Circuit, list[int | None]]:
    """A circuit with the same inputs and only the gates that `keep` needs, and each old literal's image."""
    builder = Builder(circuit.inputs)
    shared = builder.include(circuit, list(builder.inputs.values()))
    middle = builder.build(())
    live = [False] * middle.node_count
    for literal in keep:
        live[shared[literal] >> 1] = True
    for node in reversed(range(middle.first_gate, middle.node_count)):
        if live[node]:
            _, left, right = middle.gates[node - middle.first_gate]
            live[left >> 1] = live[right >> 1] = True
    builder = Builder(circuit.inputs)
    moved = {literal: literal for literal in range(2 * middle.first_gate)}
    for node, (operator, left, right) in enumerate(middle.gates, middle.first_gate):
        if live[node]:
            moved[2 * node] = builder.gate(operator, moved[left], moved[right])
            moved[2 * node + 1] = moved[2 * node] ^ 1
    images = [moved.get(literal) for literal in shared]
    outputs = [(name, image) for name, literal in circuit.outputs if (image := images[literal]) is not None]
    return builder.build(outputs), images
