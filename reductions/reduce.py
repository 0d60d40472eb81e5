"""One entry for all the constructions."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.circuits.readers.expression import quantified
from minesmith.circuits.source import read_source
from minesmith.gadgets.standard import has_standard
from minesmith.grids.tiling import Grid
from minesmith.grids.tilings import SQUARE, grid_named
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Options
from minesmith.placement.finish.floorplan import check_fit, parse_fit
from minesmith.reductions.assemble import assemble, check_room_for_inputs
from minesmith.reductions.count import count_design
from minesmith.reductions.design import Design
from minesmith.reductions.np import np_design
from minesmith.reductions.pp import pp_design
from minesmith.reductions.pspace import pspace_design
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_CELLS
from minesmith.support.numerals import probability
from minesmith.support.reading import PathLike
from minesmith.tiles.tile import TileSet

KINDS = ("np", "count", "pp", "pspace", "inference", "solvable")
_OF_CIRCUITS = {"np": np_design, "count": count_design, "pp": pp_design}


def reduce(
    kind: str,
    source: Circuit | Formula | PathLike,
    *,
    grid: Grid | str | None = None,
    fix: Mapping[str, int] | None = None,
    output: str | None = None,
    predict: bool = False,
    switch: bool = False,
    one_click: bool = False,
    first_click: Fraction | str | None = None,
    effort: int = 1,
    gadgets: PathLike | None = None,
    textbook: bool = False,
    tiles: TileSet | PathLike | None = None,
    fit: tuple[int, int] | str | None = None,
    max_cells: int = MAX_CELLS,
) -> Construction:
    """The board and manifest of one construction: "np", "count", "pp", "pspace", "inference" or "solvable".

    `source` is a circuit, a quantified formula, a file's name or an expression. The options are
    those of `minesmith reduce`; `first_click` implies `one_click`, and `tiles` implies `textbook`.
    The grid is square, unless `grid` or the tiles say otherwise.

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
    size = parse_fit(fit)
    check_room_for_inputs(source.circuit if isinstance(source, Formula) else source, fix or {}, max_cells)
    options = Options(dict(fix or {}), output, predict, switch, one_click, chance, effort)
    grid = None if grid is None else grid_named(grid)
    if textbook or tiles is not None or not has_standard(grid or SQUARE):
        from minesmith.reductions.textbook import textbook_builder

        build = textbook_builder(kind, grid, tiles, gadgets, max_cells)
        construction = _construct(kind, source, replace(options, textbook=True), build)
        check_fit(construction.board.width, construction.board.height, size)
        return construction
    grid, stock = grid or SQUARE, None
    if gadgets is not None:
        from minesmith.placement.adapt.user_gadgets import read_gadgets, stock_with

        own = read_gadgets(gadgets, grid)
        stock = stock_with(grid, own, one_click)
        options = replace(options, gadgets=tuple(gadget.name for gadget in own))
    return _construct(
        kind, source, options, partial(assemble, grid=grid, stock=stock, max_cells=max_cells, fit=size)
    )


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
