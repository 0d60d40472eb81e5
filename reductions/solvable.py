"""Solvability, "can this game be won without a guess?", is coNP-complete.

The board is the pp board of `f and s`, for a fresh input s, and the hidden layout has every input 0.
If f is unsatisfiable, `f and s` is always 0, so the peeks' cells for 0 are provably safe. They show every
input, and with that the layout. If f is satisfiable, `f and s` takes both values, so no peek's cell is
provably safe. All other cells are silent and teach nothing, so the player must guess.
"""

from collections.abc import Callable
from dataclasses import replace

from minesmith.circuits.circuit import Circuit, chosen_output
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import FreeWire, Options
from minesmith.reductions.design import Design, circuit_design
from minesmith.reductions.zero_layout import zero_layout


def solvable_board(
    source: Circuit, options: Options, build: Callable[[Design], Construction]
) -> Construction:
    """The solvable board of f, with its hidden layout. `build` lays a design out."""
    output, _ = chosen_output(source, options.output, options.fix)
    design = circuit_design("solvable", source, options, FreeWire("switch"))
    *_, s = wires = list(design.builder.inputs.values())
    guard = design.builder.and_(design.outputs[output], s)
    built = build(replace(design, peeks=tuple((guard, wire) for wire in wires), has_bets=True))
    return replace(built, hidden_layout=zero_layout(built))
