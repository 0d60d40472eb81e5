"""A reduction of your own: a circuit with the ties and peeks that you name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from minesmith.circuits.circuit import Circuit
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Options
from minesmith.reductions.assemble import assemble
from minesmith.reductions.design import circuit_design
from minesmith.reductions.materials import BuildOptions
from minesmith.support.errors import InputError


def build(
    circuit: Circuit,
    *,
    ties: Mapping[str, int] | None = None,
    peeks: Sequence[tuple[str, str]] = (),
    one_click: bool = False,
    **building: Annotated[Any, BuildOptions],
) -> Construction:
    """A board for a circuit. `ties` fixes inputs or outputs, and each peek is (guard, shown), by name.

    The other options are those of `reduce`.

    >>> from minesmith import read_source, verify
    >>> verify(build(read_source("a | b"), ties={"f": 1}, peeks=[("a", "b")])).ok
    True
    """
    materials = BuildOptions(**building)
    materials.check_room(circuit, ties or {})
    options = Options(dict(ties or {}), one_click=one_click, effort=materials.effort)
    design = circuit_design("custom", circuit, options)
    signals = {name: design.images[literal] for name, literal in circuit.outputs} | dict(design.inputs)
    if unknown := [name for peek in peeks for name in peek if name not in signals]:
        raise InputError(f"cannot peek with {unknown[0]!r}: the circuit has no such input or output")
    named = tuple((guard, shown) for guard, shown in peeks)
    literals = tuple((signals[guard], signals[shown]) for guard, shown in named)
    supply = materials.supply("custom", one_click, bool(peeks))
    return assemble(replace(design, peeks=literals, named_peeks=named), supply, materials.placing)
