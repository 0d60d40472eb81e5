"""`gadget find` on a grid with no catalogue: the gadget is a tile, found together with its wires."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from minesmith.circuits.relation import Relation
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget, Label
from minesmith.gadgets.search.request import command_line
from minesmith.gadgets.search.space import USUAL_SIDES, refuse_senseless_ports
from minesmith.gadgets.standard import SIDES
from minesmith.grids.tiling import Grid
from minesmith.support.errors import InputError
from minesmith.tiles.refit import gadget_of
from minesmith.tiles.search.find import find_tile
from minesmith.tiles.search.pieces import TileSpec
from minesmith.tiles.tile import Tile

_SUPPORTED = {"sides", "weights", "peek", "most_number"}
_MAX_WEIGHT = 100


def gadget_from_tile(
    grid: Grid, name: str, relation: Relation, settings: Mapping[str, Any], **search: Any
) -> Gadget | None:
    """A checked gadget, if one is found. `settings` are fields of `Request`; `search` goes to `find_tile`."""
    if settings.keys() - _SUPPORTED:
        raise InputError(
            f"the {grid.name} grid has no catalogue, so a gadget for it can be given only sides, weights, "
            "balance, a peek and numbers"
        )
    weights, peek, numbers = settings.get("weights"), settings.get("peek", False), settings.get("most_number")
    refuse_senseless_ports(relation, settings.get("sides"), weights, peek)
    if any(abs(weight or 0) > _MAX_WEIGHT for weight in weights or ()):
        raise InputError(f"a weight is at most {_MAX_WEIGHT}")
    sides = settings.get("sides") or USUAL_SIDES[len(relation.ports) - 1]
    tile = find_tile(grid, TileSpec(sides, relation.rows, weights, peek), numbers=numbers, **search)
    if tile is None:
        return None
    command = command_line(
        grid,
        relation,
        sides=[SIDES[side] for side in sides],
        weights=weights,
        numbers=numbers and f"0-{numbers}",
        seed=search["seed"] or None,
        peek=peek,
        smallest=search["effort"] > 0,
    )
    gadget = replace(_as_requested(tile, name, relation, sides), notes={"found": command})
    return check_gadget(gadget, unfolding=False).require()


def _as_requested(tile: Tile, name: str, relation: Relation, sides: Sequence[int]) -> Gadget:
    """A tile as a gadget whose ports have the relation's names and order."""
    gadget = gadget_of(tile)
    ports = [gadget.ports[tile.sides.index(side)] for side in sides]
    renamed = {port.name: wanted for port, wanted in zip(ports, relation.ports, strict=True)}

    def letter(old: str) -> str:
        return renamed.get(old, f"{old}0" if old in relation.ports else old)

    return replace(
        gadget,
        name=name,
        relation=relation,
        ports=tuple(port._replace(name=letter(port.name)) for port in ports),
        covered={cell: Label(letter(old), primed) for cell, (old, primed) in gadget.covered.items()},
    )
