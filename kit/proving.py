"""`prove`: from a variant's rules to its hardness theorems, in a folder that a referee can check."""

from dataclasses import replace
from typing import Annotated, Any

from minesmith.grids.grid import Grid
from minesmith.grids.rule import Rule
from minesmith.grids.rules.number_sets import Numbers
from minesmith.lean.proof import PATTERNS as LEAN_PATTERNS
from minesmith.lean.proof import prove_in_lean
from minesmith.placement.adapt.loading import checked_tiles
from minesmith.support.errors import InputError
from minesmith.support.folders import OutputFolder
from minesmith.support.reading import PathLike
from minesmith.tiles.files import PATTERNS, checked_files
from minesmith.tiles.lemma import TileReport
from minesmith.tiles.search.find import TileOptions
from minesmith.tiles.tile import TileSet


def prove(
    grid: Grid | str | None = None,
    folder: PathLike | None = None,
    *,
    rules: Rule | PathLike | None = None,
    numbers: Numbers | None = None,
    gadgets: PathLike | None = None,
    tiles: TileSet | PathLike | None = None,
    search: bool = False,
    lean: bool = False,
    force: bool = False,
    **options: Annotated[Any, TileOptions],
) -> TileReport:
    """Check a tile set against the composition lemma, and say which theorems follow.

    The set is `tiles`, or else the kit's own for the grid and `rules`, or else one that is searched for with
    the `options`; `search` asks for a new one in any case. The gadgets in the folder `gadgets` take the
    places of its tiles. No cell may show other `numbers`. If NP-hardness follows, `folder` gets the tiles,
    `check.py` and `theorem.tex`, and with `lean` a proof in Lean. Only with `force` do they replace files
    that were edited, or are not the kit's.

    >>> prove("hex")
    <TileReport hex: proves np, count, inference, solvable, pp, pspace>
    """
    if search and tiles is not None:
        raise InputError("give tiles or search for them, not both")
    output = None if folder is None else _output(folder, lean, force)
    report = checked_tiles(
        grid,
        rules,
        tiles=tiles,
        gadgets=gadgets,
        numbers=numbers,
        options=TileOptions(**options),
        search=search,
        folder=folder,
    )
    if not report:
        return report
    files = checked_files(report)
    if lean:
        proof = prove_in_lean(report)
        files, report = files | proof.files, replace(report, lean=proof.accepted)
    if output is None:
        return report
    from minesmith.figures.theorem.section import section_files

    return replace(report, files=tuple(output.write({**files, **section_files([report])})))


def _output(folder: PathLike, lean: bool, force: bool) -> OutputFolder:
    from minesmith.figures.theorem import section

    return OutputFolder(
        folder, "prove", [*PATTERNS, *section.PATTERNS, *(LEAN_PATTERNS if lean else ())], force
    )
