"""The gadgets that ship with the kit: one text picture each, under `pictures/GRID`."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType

from minesmith.gadgets.files.gadget_file import read_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.tiling import Grid
from minesmith.grids.tilings import grid_named

PICTURES = Path(__file__).parent / "pictures"


def catalogue(grid: Grid | str = "square", *, variants: bool = False) -> Mapping[str, Gadget]:
    """A grid's gadgets by name.

    `variants` adds the placer's stock of the same relations with other sides, phases and weights.
    Their names end in a number.

    >>> catalogue("hex")["and"].relation.rows
    ((0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 1))
    """
    paths = _paths(grid_named(grid))
    return MappingProxyType({p.stem: _read(p) for p in paths if variants or not p.stem[-1].isdigit()})


def _paths(grid: Grid) -> list[Path]:
    return sorted((PICTURES / grid.name).glob("*.gadget"), key=lambda path: path.stem)


@cache
def _read(path: Path) -> Gadget:
    return read_gadget(path)


def stock_gadgets(grid: Grid, unfolding: bool) -> list[Gadget]:
    """The gadgets that the placer can use.

    Rings and deep variants serve one click only. They are bulky, and would widen a plain board's rows.
    """
    unused = ("composed-",) if unfolding else ("composed-", "ring-")
    paths = _paths(grid)
    gadgets = [_read(path) for path in paths if not path.stem.startswith(unused) and "-off-" not in path.stem]
    return [gadget for gadget in gadgets if unfolding or "--deep" not in gadget.notes["found"]]
