"""Questions about one output of a circuit, f, with some inputs fixed."""

from collections.abc import Mapping

from minesmith.circuits.circuit import Circuit
from minesmith.support.errors import InputError

_NAMES_LISTED = 8


def chosen_output(circuit: Circuit, output: str | None, fix: Mapping[str, int]) -> tuple[str, int]:
    """The name and literal of f, once it is checked that `fix` gives bits to inputs only."""
    outputs, inputs = dict(circuit.outputs), set(circuit.inputs)
    for name, bit in fix.items():
        if name not in inputs and name in outputs:
            raise InputError(f"{name!r} is an output, and only inputs can be fixed here")
        if name not in inputs:
            raise InputError(f"cannot fix {name!r}: the circuit has no such input")
        if bit not in (0, 1):
            raise InputError(f"{name!r} can only be fixed to 0 or 1")
    if not outputs:
        raise InputError("the circuit has no output")
    if output is None and len(outputs) == 1:
        return circuit.outputs[0]
    names = ", ".join(list(outputs)[:_NAMES_LISTED]) + (", ..." if len(outputs) > _NAMES_LISTED else "")
    if output is None:
        raise InputError(f"the circuit has {len(outputs)} outputs: pick one with --output ({names})")
    if output not in outputs:
        raise InputError(f"the circuit has no output {output!r}: choose from {names}")
    return output, outputs[output]
