"""Probabilities are #P-hard, and inference is coNP-hard.

The inputs are free wires and so are the outputs. There are 2^n layouts, and an output's cell is a mine
with probability Pr[f = 1]: it is provably safe exactly when f is unsatisfiable.
"""

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import TRUE, Circuit, chosen_output
from minesmith.manifests.manifest import FreeWire, Kind, Options
from minesmith.reductions.design import Design
from minesmith.support.errors import InputError


def count_design(source: Circuit, options: Options) -> Design:
    return circuit_design("count", source, options)


def circuit_design(kind: Kind, source: Circuit, options: Options, tie_outputs: bool = False) -> Design:
    """The circuit itself. A fixed input is a constant, and a fixed output a tie."""
    if options.predict or options.switch:
        raise InputError("--predict and --switch belong to pspace")
    known = {*source.inputs, *dict(source.outputs)}
    for name, bit in options.fix.items():
        if name not in known:
            raise InputError(f"cannot fix {name!r}: the circuit has no such input or output")
        if bit not in (0, 1):
            raise InputError(f"{name!r} can only be fixed to 0 or 1")
    builder = Builder(name for name in source.inputs if name not in options.fix)
    inputs = {name: builder.inputs.get(name) or int(options.fix[name]) for name in source.inputs}
    images = builder.include(source, list(inputs.values()))
    outputs = {name: images[literal] for name, literal in source.outputs}
    shown = list(outputs) if options.output is None else [chosen_output(source, options.output, {})[0]]
    tied = {name: int(bit) for name, bit in options.fix.items() if name not in inputs}
    if tie_outputs and not tied:
        tied = dict.fromkeys(shown, TRUE)
    return Design(
        kind=kind,
        source=source,
        options=options,
        logic=builder.build(()),
        free_wires=tuple(FreeWire("input", name) for name in builder.inputs),
        images=images,
        inputs=inputs,
        outputs={name: tied.get(name, outputs[name]) for name in shown},
        ties=tuple(outputs[name] ^ bit ^ 1 for name, bit in tied.items()),
    )
