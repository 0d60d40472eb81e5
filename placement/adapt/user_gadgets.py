"""A user's own gadgets in place of the catalogue's."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from minesmith.gadgets.catalogue import catalogue, stock_gadgets
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import parse_gadget
from minesmith.gadgets.files.picture_text import split_picture
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.piece import piece_of
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.rule import PLAIN, Rule, plain_rule
from minesmith.placement.adapt.families import FAMILIES, family_of
from minesmith.placement.adapt.wrapping import SECONDS, wrapped
from minesmith.placement.manual.wiring import RoutingTerms
from minesmith.placement.supply.stock import Stock
from minesmith.support.errors import InputError
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike, display_name, read_text

MAX_PORTS = 8


def _gadget_files(folder: PathLike) -> list[Path]:
    """A folder's `.gadget` files or, if it has none, its `.txt` pictures. A file stands for itself."""
    if Path(folder).is_file():
        return [Path(folder)]
    try:
        visible = sorted(path for path in Path(folder).iterdir() if path.name[0] != ".")
    except OSError as error:
        raise InputError(f"cannot read this folder of gadgets: {error.strerror}", str(folder)) from None
    for suffix in (".gadget", ".txt"):
        if paths := [path for path in visible if path.suffix.lower() == suffix]:
            return paths
    raise InputError("this folder holds no .gadget file, and no .txt picture", str(folder))


def _read_for(path: Path, rule: Rule) -> Gadget:
    """A pasted picture is for this grid and rule. A `.gadget` file is for those that its header gives."""
    text, name = read_text(path), display_name(path)
    header = {key: entry.value.lower() for key, entry in split_picture(text, name).header.items()}
    is_pasted = path.suffix.lower() != ".gadget"
    if header.get("grid", rule.grid.name if is_pasted else SQUARE.name) != rule.grid.name:
        return parse_gadget(text, name)
    is_for_rule = header.get("rules", rule.name if is_pasted else PLAIN) == rule.name
    return parse_gadget(text, name, grid=rule.grid, rules=rule if is_for_rule else None)


def gadgets_for(folder: PathLike, rule: Rule) -> dict[Path, Gadget]:
    """Those of a folder's gadgets that are for one grid and rule, in the order of their names."""

    def game(one: Rule) -> str:
        return one.grid.name if one.is_plain else f"{one.grid.name} under {one.name}"

    gadgets = {path: _read_for(path, rule) for path in _gadget_files(folder)}
    if not (own := {path: gadget for path, gadget in gadgets.items() if gadget.rule.is_same_game(rule)}):
        others = " and ".join(sorted({game(gadget.rule) for gadget in gadgets.values()}))
        raise InputError(f"no gadget here is for {game(rule)}, only for {others}", str(folder))
    return own


def read_gadgets(folder: PathLike, grid: Grid, unfolding: bool = False) -> list[Gadget]:
    """A folder's gadgets for one grid and the plain rule, each checked for all that the placer needs."""
    gadgets = []
    for path, gadget in gadgets_for(folder, plain_rule(grid)).items():
        if not gadget.is_plain:
            raise InputError(f"gadget {gadget.name} is not for the plain rule on an empty board", str(path))
        if not 0 < len(gadget.ports) <= MAX_PORTS:
            cause = f"gadget {gadget.name} has {len(gadget.ports)} ports; the placer takes 1 to {MAX_PORTS}"
            raise InputError(cause, str(path))
        gadgets.append(check_gadget(gadget, unfolding=unfolding).require(str(path)))
    return gadgets


def stock_with(
    grid: Grid, gadgets: Sequence[Gadget] = (), unfolding: bool = False, seconds: float = SECONDS
) -> Stock:
    """The catalogue's stock, but that the families of some checked gadgets have only those.

    Leading their wires to the lattice may take so many `seconds`.
    """
    stock, terms = Stock([], unfolding), RoutingTerms(unfolding, time.monotonic() + seconds)
    members: dict[str, list[Gadget]] = {}
    for gadget in gadgets:
        if (family := family_of(gadget)) is None:
            _refuse_unless_copied(gadget)
            continue
        members.setdefault(family, []).append(gadget)
        if piece := piece_of(gadget):
            stock.add(piece)
    for family, own in members.items():
        _complete(stock, family, own, terms)
    # A clause is an AND with a tied output, and would take its place.
    replaced = {*members, *["clause"] * ("and" in members)}
    for gadget in stock_gadgets(grid, unfolding):
        if (piece := piece_of(gadget)) and family_of(gadget) not in replaced:
            stock.add(piece)
    return stock


def _refuse_unless_copied(gadget: Gadget) -> None:
    """A copy of the whole catalogue is a natural start for a folder, so its idle gadgets may stay."""
    cause = f"the placer never uses a gadget like {gadget.name}"
    original = catalogue(gadget.grid, variants=True).get(gadget.name)
    if original is None or replace(original, notes=gadget.notes) != gadget:
        raise InputError(f"{cause}: it uses {', '.join(sorted(FAMILIES))}")
    warn(cause)


def _complete(stock: Stock, family: str, gadgets: list[Gadget], terms: RoutingTerms) -> None:
    """Add wrapped gadgets until the stock has all that the placer needs of their family."""
    for requirements in FAMILIES[family]:
        if any(requirement.met_by(stock) for requirement in requirements):
            continue
        piece = next(filter(None, (wrapped(gadget, requirements, terms) for gadget in gadgets)), None)
        if piece is None:
            fault = "unfolds from one click" if terms.unfolding else "fits the lattice"
            raise InputError(
                f"no way was found to lead the wires of gadget {gadgets[0].name} so that it {fault}"
            )
        stock.add(piece)
