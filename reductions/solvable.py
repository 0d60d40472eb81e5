"""Solvability, "can this game be won without a guess?", is coNP-complete.

The board is the pp board of `f and s`, for a fresh input s, and the hidden layout has every input 0.
If f is unsatisfiable, `f and s` is always 0, so the peeks' cells for 0 are provably safe. They show every
input, and with that the layout. If f is satisfiable, `f and s` takes both values, so no peek's cell is
provably safe. All other cells are silent and teach nothing, so the player must guess.
"""

from collections.abc import Callable
from dataclasses import replace

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Circuit, chosen_output
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import FreeWire, Options
from minesmith.reductions.design import Design, wire_names
from minesmith.reductions.zero_layout import zero_layout
from minesmith.support.errors import InputError


def solvable_board(
    source: Circuit, options: Options, build: Callable[[Design], Construction]
) -> Construction:
    """The solvable board of f, with its hidden layout. `build` lays a design out."""
    built = build(solvable_design(source, options))
    return replace(built, hidden_layout=zero_layout(built))


def solvable_design(source: Circuit, options: Options) -> Design:
    """One free wire and one peek for s, and for each input that is not fixed."""
    if options.predict or options.switch:
        raise InputError("--predict and --switch belong to pspace")
    output, f = chosen_output(source, options.output, options.fix)
    wires = (
        *(FreeWire("input", name) for name in source.inputs if name not in options.fix),
        FreeWire("switch"),
    )
    builder = Builder(wire_names(wires, source.inputs))
    *_, s = free = list(builder.inputs.values())
    signals = {**builder.inputs, **options.fix}
    inputs = {name: int(signals[name]) for name in source.inputs}
    images = builder.include(source, list(inputs.values()))
    guard = builder.and_(images[f], s)
    return Design(
        kind="solvable",
        source=source,
        options=options,
        logic=builder.build(()),
        free_wires=wires,
        images=images,
        inputs=inputs,
        outputs={output: images[f]},
        peeks=tuple((guard, wire) for wire in free),
        bet=0,
    )
