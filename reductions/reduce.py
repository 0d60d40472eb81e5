"""One entry for all the constructions."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, partial
from typing import Annotated, Any

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.circuits.readers.expression import quantified
from minesmith.circuits.source import read_source
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Options
from minesmith.reductions.assemble import assemble
from minesmith.reductions.count import count_design
from minesmith.reductions.design import Design
from minesmith.reductions.materials import BuildOptions
from minesmith.reductions.np import np_design
from minesmith.reductions.pp import pp_design
from minesmith.reductions.pspace import pspace_design
from minesmith.support.errors import InputError
from minesmith.support.numerals import probability
from minesmith.support.reading import PathLike

KINDS = ("np", "count", "pp", "pspace", "inference", "solvable")
_OF_CIRCUITS = {"np": np_design, "count": count_design, "pp": pp_design}


def reduce(
    kind: str,
    source: Circuit | Formula | PathLike,
    *,
    fix: Mapping[str, int] | None = None,
    output: str | None = None,
    predict: bool = False,
    switch: bool = False,
    one_click: bool = False,
    first_click: Fraction | str | None = None,
    **building: Annotated[Any, BuildOptions],
) -> Construction:
    """The board and manifest of one construction: "np", "count", "pp", "pspace", "inference" or "solvable".

    `source` is a circuit, a quantified formula, a file's name or an expression. The options are those of
    `minesmith reduce`, and `first_click` implies `one_click`. The further ones are `grid`, `rules`,
    `numbers`, `tiles`, `gadgets`, `textbook`, `effort`, `fit`, `max_cells` and `seconds`. The grid is square
    and the rule plain, unless those or the tiles say otherwise.

    >>> from minesmith import solve
    >>> solve(reduce("np", "a | b", grid="hex").board).layouts
    3
    """
    kind = kind.lower()
    if kind not in KINDS:
        raise InputError(f"unknown construction {kind!r}: choose from {', '.join(KINDS)}")
    chance = None if first_click is None else probability(str(first_click), "--first-click", None)
    if chance == 1:
        raise InputError("the chance for --first-click must be below 1")
    one_click = one_click or chance is not None
    if not isinstance(source, Circuit | Formula):
        source = read_source(source)
    materials = BuildOptions(**building)
    materials.check_room(source.circuit if isinstance(source, Formula) else source, fix or {})
    options = Options(dict(fix or {}), output, predict, switch, one_click, chance, materials.effort)
    # Tiles may take a search to find, so the design, which refuses bad options, comes first.
    supply = cache(partial(materials.supply, kind, one_click))
    return _construct(kind, source, options, lambda design: assemble(design, supply(), materials.placing))


def _construct(
    kind: str, source: Circuit | Formula, options: Options, build: Callable[[Design], Construction]
) -> Construction:
    if kind == "pspace":
        return build(
            pspace_design(source if isinstance(source, Formula) else quantified(source, {}), options)
        )
    if isinstance(source, Formula):
        raise InputError(f"{kind} takes a circuit, and this input has quantifiers: use pspace, or drop them")
    if kind in _OF_CIRCUITS:
        return build(_OF_CIRCUITS[kind](source, options))
    # These two load the solver, which would slow the start of every other construction.
    from minesmith.reductions.inference import inference_board
    from minesmith.reductions.solvable import solvable_board

    return (inference_board if kind == "inference" else solvable_board)(source, options, build)
