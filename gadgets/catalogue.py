"""The gadgets that ship with the kit, as text pictures.

The principal ones lie in `pictures/GRID`, and their variants in `pictures/GRID/stock`. A variant's header
gives its `family`, and its `use`: on `any` board, on `one-click` boards only, or for `routing` by hand.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from minesmith.gadgets.files.gadget_file import parse_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import grid_named

PICTURES = Path(__file__).parent / "pictures"


class _Catalogue(Mapping[str, Gadget]):
    """Gadgets in the order of their names, each read when it is first asked for.

    A family with no principal gadget, such as `clause`, stands for its plainest member.
    """

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = dict(sorted((path.stem, path) for path in paths))

    def __getitem__(self, name: str) -> Gadget:
        if name in self._paths:
            return _read(self._paths[name])
        if not (family := [self[member] for member in self if member.startswith(f"{name}_")]):
            raise KeyError(name)
        return min(family, key=lambda one: (len(one.ports), len(one.covered)))

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def __repr__(self) -> str:
        return repr(dict(self))


def catalogue(grid: Grid | str = "square", *, variants: bool = False) -> Mapping[str, Gadget]:
    """A grid's gadgets by name. `variants` adds the placer's stock, with other sides, phases and weights.

    >>> catalogue("hex")["and"].relation.rows
    ((0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 1))
    >>> catalogue(variants=True)["curve_nw_p00_w0"]
    <Gadget curve_nw_p00_w0 on square>
    """
    folder = PICTURES / grid_named(grid).name
    return _Catalogue(folder.glob("**/*.gadget" if variants else "*.gadget"))


@cache
def _read(path: Path) -> Gadget:
    return parse_gadget(path.read_text(encoding="utf-8"), str(path))


def stock_gadgets(grid: Grid, unfolding: bool) -> list[Gadget]:
    """The gadgets that the placer draws on. Those for one click would widen a plain board's rows."""
    return routing_gadgets(grid, ["routing"] if unfolding else ["routing", "one-click"])


def routing_gadgets(grid: Grid, but_for: Collection[str] = ()) -> list[Gadget]:
    """Every gadget under its family's name, but for those with some uses, which are not even parsed."""
    paths = sorted((PICTURES / grid.name).rglob("*.gadget"), key=lambda path: path.stem)
    unused = {f"use: {use}" for use in but_for}
    gadgets = []
    for path in paths:
        if unused.isdisjoint(path.read_text("utf-8").splitlines()):
            gadget = _read(path)
            gadgets.append(replace(gadget, name=gadget.notes.get("family", gadget.name)))
    return gadgets
