"""The gadgets that ship with the kit: one text picture each, under `pictures/GRID`."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType

from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.gadget_file import read_gadget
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
    paths = sorted((PICTURES / grid_named(grid).name).glob("*.gadget"), key=lambda path: path.stem)
    return MappingProxyType({p.stem: _read(p) for p in paths if variants or not p.stem[-1].isdigit()})


@cache
def _read(path: Path) -> Gadget:
    return read_gadget(path)
