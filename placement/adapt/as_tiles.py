"""A user's gadgets, wrapped into tiles that take the place of the kit's."""

import time
from collections.abc import Sequence
from dataclasses import replace
from operator import mul
from pathlib import Path

from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.piece import Piece
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST, standard_for
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import HEX, SQUARE, TRI
from minesmith.grids.rule import plain_rule
from minesmith.placement.adapt.families import Requirement, family_of, roles
from minesmith.placement.adapt.user_gadgets import gadgets_for
from minesmith.placement.adapt.wrapping import SECONDS, wrappings
from minesmith.placement.manual.bodies import body_of
from minesmith.placement.manual.wiring import RoutingTerms
from minesmith.placement.supply.stock import SideRelation, Stock, catalogue_stock
from minesmith.support.errors import InputError, MinesmithError
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike
from minesmith.tiles.fitting import fitted
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.images import with_images
from minesmith.tiles.lemma import SOUND, UnsoundTile, failed
from minesmith.tiles.tile import CORNERS, KINDS, Tile, TileSet, wire_tile

# The sides on which the textbook matrix wants each kind's ports. Diagrams give it any others.
_SIDES: dict[str, Sequence[tuple[int, ...]]] = {
    "curve": CORNERS,
    "inverter": [(WEST, EAST)],
    "splitter": [(NORTH, SOUTH, EAST), (NORTH, SOUTH, WEST)],
    "terminal": [(SOUTH,)],
    "constant": [(NORTH,)],
    "junction": [(WEST, EAST, SOUTH)],
    "and": [(WEST, EAST, SOUTH)],
    "adder": [(WEST, EAST, SOUTH)],
    "crossover": [(WEST, EAST, NORTH, SOUTH)],
    "peek": [(WEST, EAST)],
}
# The kinds that diagrams of junctions can stand in for.
_COMPOSED = ("and", "adder", "crossover")
# The periods of wire along a side of the smallest frame. It grows to fit the gadgets.
_PERIODS = 4
# The collar with which the catalogue's wire makes sound tiles, and the cell at which its axes then cross.
# A tile holds whole periods, as the catalogue counts mines.
_FRAMES = {SQUARE: (2, (6, 6)), HEX: (1, (6, 4)), TRI: (1, (12, 4))}


def tiles_with_gadgets(tile_set: TileSet, folder: PathLike, seconds: float = SECONDS) -> TileSet:
    """A set in which the gadgets in a folder stand in for the tiles of their kinds. It is not checked yet.

    Gadgets that fit the set's wires as they are only get more wire. Any others must be on the catalogue's
    wire: the router leads them to a tile's sides, with ballast, and the other tiles are then the catalogue's.
    That may take so many `seconds`.
    """
    gadgets = [_with_relation(gadget, path) for path, gadget in gadgets_for(folder, tile_set.rule).items()]
    can_be_routed = all(map(_is_on_catalogue_wire, gadgets))
    try:
        larger, own = fitted(tile_set, gadgets)
    except InputError as error:
        if not can_be_routed:
            raise InputError(error.cause, str(folder)) from None
    else:
        if not can_be_routed or all(len({len(case.mines) for case in tile.cases}) == 1 for tile in own):
            return _replaced(larger, own)
    terms = RoutingTerms(deadline=time.monotonic() + seconds)
    return replace(_routed(tile_set.grid, gadgets, folder, terms), numbers=tile_set.numbers)


def _replaced(tile_set: TileSet, own: Sequence[Tile]) -> TileSet:
    """The set with these tiles and their images for those of their kinds. Only wires and curves are mixed."""
    given = replace(tile_set, tiles=tuple({tile.role: tile for tile in own}.values()))
    kinds = {tile.kind for tile in own}
    images = [tile for tile in with_images(given).tiles if tile.kind in kinds]
    dropped = (kinds - {"wire", "curve"}).union(_COMPOSED if "junction" in kinds else ())
    kept = [tile for tile in tile_set.tiles if tile.kind not in dropped]
    tiles = {tile.role: tile for tile in (*kept, *images)}
    return replace(tile_set, tiles=tuple(tiles.values()))


def _with_relation(gadget: Gadget, path: Path) -> Gadget:
    """A gadget with the relation that its numbers force on its wires. The lemma's check judges all else."""
    report = check_gadget(gadget, unfolding=False)
    for check in (report["relation"], report["ports"]):
        if check.ok is False:
            raise UnsoundTile(failed(gadget, SOUND, check), str(path))
    return replace(gadget, relation=report.relation)


def _is_on_catalogue_wire(gadget: Gadget) -> bool:
    try:
        return bool(body_of(gadget))
    except InputError:
        return False


def _routed(grid: Grid, gadgets: Sequence[Gadget], folder: PathLike, terms: RoutingTerms) -> TileSet:
    own: dict[str, Gadget] = {}
    for gadget in gadgets:
        kind = (
            "junction"
            if any(roles(gadget, _relation("junction", (WEST, EAST, SOUTH))))
            else family_of(gadget)
        )
        if kind is None or kind not in _SIDES:
            warn(f"gadget {gadget.name} is left out, since it is none of: {', '.join(_SIDES)}")
        elif own.setdefault(kind, gadget) is not gadget:
            warn(f"gadget {gadget.name} is left out, since {own[kind].name} is the {kind}")
    if not own:
        raise InputError("no gadget here can stand in for a tile", str(folder))
    led = [_led(gadget, kind, sides, terms) for kind, gadget in own.items() for sides in _SIDES[kind]]
    others = [kind for kind in _SIDES if kind not in (*own, *_COMPOSED)]
    led += [_from_catalogue(grid, kind, sides, terms) for kind in others for sides in _SIDES[kind]]
    standard = standard_for(grid)
    collar, centre = _FRAMES[grid]
    width, _ = standard.point(_PERIODS, 0)
    shear, height = standard.point(0, _PERIODS)
    periods = [wire.slid(centre) for wire in standard.wires]
    frame = TileFrame.of_periods(plain_rule(grid), width, height, shear, collar, periods)
    straights = wire_tile(frame, 0), wire_tile(frame, 1)
    wires, tiles = fitted(TileSet(frame, straights), led)
    return TileSet(wires.frame, (*wires.tiles, *tiles))


def _relation(kind: str, sides: tuple[int, ...]) -> SideRelation:
    return SideRelation(sides, KINDS[kind], kind == "peek")


def _led(gadget: Gadget, kind: str, sides: tuple[int, ...], terms: RoutingTerms) -> Piece:
    """The gadget with its wires led to these sides in phase, and balanced if ballast can do that."""
    in_phase = Requirement(_relation(kind, sides), (0,) * len(sides))
    balanced = in_phase._replace(weights=in_phase.phases)
    # A constant has one row, and so one count. Ballast cancels only a count that is affine in the ports.
    if kind != "constant" and check_gadget(gadget, unfolding=False).mine_formula is not None:
        for piece in wrappings(gadget, [balanced], terms):
            if balanced.met_by(Stock([piece])):
                return piece
    for piece in wrappings(gadget, [in_phase], terms):
        return piece
    raise MinesmithError(f"no way was found to lead the wires of gadget {gadget.name} to a tile's sides")


def _from_catalogue(grid: Grid, kind: str, sides: tuple[int, ...], terms: RoutingTerms) -> Piece:
    """A balanced gadget with its wires on these sides in phase: one of the stock, or else one led there."""
    for piece, phases, weights in catalogue_stock(grid, False).matches(_relation(kind, sides)):
        if not any(phases) and len({sum(map(mul, weights, row)) for row in KINDS[kind]}) == 1:
            assert isinstance(piece, Piece)
            return piece
    return _led(catalogue(grid)[kind], kind, sides, terms)
