"""A user's gadgets, wrapped into tiles that take the place of the kit's."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product, zip_longest

from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import read_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import plus
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST, has_standard, standard_for
from minesmith.gadgets.stock import SideRelation
from minesmith.grids.tiling import Grid
from minesmith.placement.adapt.families import Requirement, family_of, roles
from minesmith.placement.adapt.user_gadgets import gadget_files
from minesmith.placement.adapt.wrapping import smallest_wrapping
from minesmith.placement.manual.bodies import body_of
from minesmith.support.errors import InputError, MinesmithError
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike
from minesmith.tiles.fitting import fitted
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.images import with_images
from minesmith.tiles.lemma import check_tile
from minesmith.tiles.tile import CORNERS, KINDS, TileSet, wire_tile

# The sides on which the textbook matrix wants each kind's ports. Diagrams give it any others.
_SIDES: dict[str, Sequence[tuple[int, ...]]] = {
    "curve": CORNERS,
    "inverter": [(WEST, EAST)],
    "splitter": [(NORTH, SOUTH, EAST)],
    "terminal": [(SOUTH,)],
    "constant": [(NORTH,)],
    "junction": [(WEST, EAST, SOUTH)],
    "and": [(WEST, EAST, SOUTH)],
    "adder": [(WEST, EAST, SOUTH)],
    "crossover": [(WEST, EAST, NORTH, SOUTH)],
    "peek": [(WEST, EAST)],
}
# Diagrams stand in for these, so the kit's are left out and the user's smaller gadgets are used in them.
_COMPOSED = ("and", "adder", "crossover")
# The checks without which a gadget is no relation on wires. The lemma's check judges all else.
_BASIC_CHECKS = ("relation", "ports")
# The periods of wire along a side of the smallest frame. It grows to fit the gadgets.
_PERIODS = 4


def tiles_with_gadgets(tile_set: TileSet, folder: PathLike) -> TileSet:
    """A set in which the gadgets in a folder stand in for the tiles of their kinds. It is not checked yet.

    Gadgets on the catalogue's wire are led to a tile's sides, with ballast, and the other tiles are then
    the catalogue's. Any other gadgets must have the set's wires where its tiles do.
    """
    gadgets = _read(folder, tile_set.grid)
    if has_standard(tile_set.grid) and all(map(_is_on_catalogue_wire, gadgets)):
        return _routed(tile_set.grid, gadgets, folder)
    larger, own = fitted(tile_set, gadgets)
    own = list(with_images(TileSet(larger.frame, tuple({tile.role: tile for tile in own}.values()))).tiles)
    replaced = {tile.kind for tile in own}.union(_COMPOSED) - {"wire", "curve"}
    has_junction = any(tile.kind == "junction" for tile in (*own, *larger.tiles))
    kept = [
        tile
        for tile in larger.tiles
        if tile.kind not in replaced or (tile.kind == "and" and not has_junction)
    ]
    return TileSet(larger.frame, tuple({tile.role: tile for tile in (*kept, *own)}.values()))


def _read(folder: PathLike, grid: Grid) -> list[Gadget]:
    """A folder's gadgets for one grid, each with the relation that its numbers force."""
    gadgets = []
    for path in gadget_files(folder):
        gadget = read_gadget(path, grid=None if path.suffix.lower() == ".gadget" else grid)
        if gadget.grid == grid:
            report = check_gadget(gadget, unfolding=False)
            for check in report.checks:
                if check.name in _BASIC_CHECKS and not check.ok:
                    raise MinesmithError(
                        f"gadget {gadget.name} fails {check.name}: {check.detail}", str(path)
                    )
            gadgets.append(replace(gadget, relation=report.relation))
    if not gadgets:
        raise InputError(f"no gadget here is for the {grid.name} grid", str(folder))
    return gadgets


def _is_on_catalogue_wire(gadget: Gadget) -> bool:
    try:
        return bool(body_of(gadget))
    except InputError:
        return False


def _routed(grid: Grid, gadgets: Sequence[Gadget], folder: PathLike) -> TileSet:
    own: dict[str, Gadget] = {}
    for gadget in gadgets:
        kind = _kind_of(gadget)
        if kind is None:
            warn(f"no tile is like gadget {gadget.name}: the kinds are {', '.join(_SIDES)}")
        elif own.setdefault(kind, gadget) is not gadget:
            warn(f"gadget {gadget.name} is left out, since {own[kind].name} is the {kind}")
    if not own:
        raise InputError("no gadget here can stand in for a tile", str(folder))
    chosen = {kind: catalogue(grid)[kind] for kind in _SIDES if kind not in _COMPOSED} | own
    led = [_led(gadget, kind, sides) for kind, gadget in chosen.items() for sides in _SIDES[kind]]
    wires, tiles = fitted(_catalogue_wires(grid), led)
    return with_images(TileSet(wires.frame, (*wires.tiles, *tiles)))


def _relation(kind: str, sides: tuple[int, ...]) -> SideRelation:
    return SideRelation(sides, KINDS[kind], kind == "peek")


def _kind_of(gadget: Gadget) -> str | None:
    """The kind of tile that a gadget is, with inverters on some ports and terminals on spare ones."""
    if any(roles(gadget, _relation("junction", _SIDES["junction"][0]))):
        return "junction"
    family = family_of(gadget)
    return family if family in _SIDES else None


def _led(gadget: Gadget, kind: str, sides: tuple[int, ...]) -> Gadget:
    """The gadget with its wires led to these sides in phase, and balanced if ballast can do that."""
    zeros = (0,) * len(sides)
    for weights in (zeros, None):
        if wrapping := smallest_wrapping(gadget, [Requirement(_relation(kind, sides), zeros, weights)]):
            return wrapping.gadget
    raise MinesmithError(f"no way was found to lead the wires of gadget {gadget.name} to a tile's sides")


def _catalogue_wires(grid: Grid) -> TileSet:
    """The two straight tiles of the catalogue's wire, with seams at which the lemma holds of them."""
    standard = standard_for(grid)
    (along, _), (shear, down) = standard.steps
    size = _PERIODS * along, _PERIODS * down, _PERIODS * shear
    middle = standard.point(_PERIODS // 2, _PERIODS // 2)
    for collar, dx, dy in product((1, 2), range(along), range(down)):
        centre = plus(middle, (dx, dy))
        if grid.parity(centre) == grid.parity((0, 0)):
            periods = [
                (step, {plus(centre, cell): level for cell, level in zip_longest(cells, (1, 0))})
                for step, cells in zip(standard.steps, standard.periods, strict=True)
            ]
            frame = TileFrame.of_periods(grid, *size, collar, periods)
            if all(any(level is not None for level in frame.mouth(side).values()) for side in range(4)):
                wires = wire_tile(frame, 0), wire_tile(frame, 1)
                if not any(map(check_tile, wires)):
                    return TileSet(frame, wires)
    raise AssertionError(f"the {grid.name} wire has no seam")
