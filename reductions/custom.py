"""A reduction of your own: a circuit with the ties and peeks that you name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from minesmith.circuits.circuit import Circuit
from minesmith.grids.grid import Grid
from minesmith.grids.rule import Rule
from minesmith.grids.rules.number_sets import Numbers
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Options
from minesmith.placement.options import PlacerOptions
from minesmith.reductions.assemble import assemble
from minesmith.reductions.design import circuit_design
from minesmith.reductions.materials import Materials
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_CELLS
from minesmith.support.reading import PathLike
from minesmith.tiles.tile import TileSet


def build(
    circuit: Circuit,
    *,
    grid: Grid | str | None = None,
    rules: Rule | PathLike | None = None,
    numbers: Numbers | None = None,
    tiles: TileSet | PathLike | None = None,
    ties: Mapping[str, int] | None = None,
    peeks: Sequence[tuple[str, str]] = (),
    one_click: bool = False,
    effort: int = 1,
    fit: tuple[int, int] | str | None = None,
    max_cells: int = MAX_CELLS,
    seconds: float | None = None,
) -> Construction:
    """A board for a circuit. `ties` fixes inputs or outputs, and each peek is (guard, shown), by name.

    The other options are those of `reduce`.

    >>> from minesmith import read_source, verify
    >>> verify(build(read_source("a | b"), ties={"f": 1}, peeks=[("a", "b")])).ok
    True
    """
    placing = PlacerOptions.parse(effort, max_cells, fit)
    placing.check_inputs(len(circuit.inputs) - len(ties or {}))
    design = circuit_design("custom", circuit, Options(dict(ties or {}), one_click=one_click, effort=effort))
    signals = {name: design.images[literal] for name, literal in circuit.outputs} | dict(design.inputs)
    if unknown := [name for peek in peeks for name in peek if name not in signals]:
        raise InputError(f"cannot peek with {unknown[0]!r}: the circuit has no such input or output")
    named = tuple((guard, shown) for guard, shown in peeks)
    literals = tuple((signals[guard], signals[shown]) for guard, shown in named)
    supply = Materials(grid, rules, numbers, tiles, seconds=seconds).supply("custom", one_click, bool(peeks))
    return assemble(replace(design, peeks=literals, named_peeks=named), supply, placing)
