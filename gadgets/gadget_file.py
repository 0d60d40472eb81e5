"""`.gadget` files: a header of `key: value` lines, a blank line, then the picture."""

import re
from collections.abc import Collection, Mapping

from minesmith.circuits.relation_text import relation_from, relation_text
from minesmith.gadgets.gadget import Gadget, Label, Port
from minesmith.gadgets.picturing import ONWARD_UNITS
from minesmith.gadgets.standard import SIDES, standard_for
from minesmith.grids.tiling import Cell, Grid
from minesmith.grids.tilings import grid_named
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike, display_name, read_text


def gadget_text(gadget: Gadget) -> str:
    """A gadget in the `.gadget` format."""
    grid = gadget.grid
    xs, ys = zip(*gadget.numbers, *gadget.flags, *gadget.covered, strict=True)
    left, top = min(xs), min(ys)

    def place(cell: Cell) -> str:
        return f"{cell[0] - left},{cell[1] - top}"

    def token(cell: Cell) -> str:
        if cell in gadget.covered:
            return gadget.covered[cell].letter + "'" * gadget.covered[cell].primed
        return "*" if cell in gadget.flags else str(gadget.numbers.get(cell) or ".")

    ports = [f"{p.name} {place(p.cell)}{'' if p.side is None else f' {SIDES[p.side]}'}" for p in gadget.ports]
    header = {
        "format": "1",
        "name": gadget.name,
        "grid": grid.name,
        "parity": str(grid.parity((left, top))),
        "ports": "; ".join(ports),
        "relation": gadget.relation and relation_text(gadget.relation),
        "peeks": "; ".join(map(place, gadget.peeks)),
        "centre": gadget.centre and place(gadget.centre),
        **gadget.notes,
    }
    tokens = [[token((x, y)) for x in range(left, max(xs) + 1)] for y in range(top, max(ys) + 1)]
    width = max(len(word) for row in tokens for word in row) + 1
    step = grid.centre((1, 0))[0] - grid.centre((0, 0))[0]
    lines = [f"{key}: {value}" for key, value in header.items() if value] + [""]
    for y, row in enumerate(tokens, top):
        indent = round(width * (grid.centre((0, y))[0] - grid.centre((0, 0))[0]) / step)
        lines.append((" " * indent + "".join(word.ljust(width) for word in row)).rstrip())
    return "\n".join(lines) + "\n"


def parse_gadget(text: str, name: str = "<gadget>") -> Gadget:
    """The gadget that a file's text describes. Row y of the picture is row y + parity of the grid."""
    head, _, picture = text.partition("\n\n")
    header = dict(line.split(": ", 1) for line in head.splitlines())
    del header["format"]
    grid, top = grid_named(header.pop("grid")), int(header.pop("parity"))
    tokens = {
        (x, y): word
        for y, line in enumerate(picture.splitlines(), top)
        for x, word in enumerate(line.split())
    }

    def cell(place: str) -> Cell:
        x, y = place.split(",")
        return int(x), int(y) + top

    covered = {
        at: Label(word.rstrip("'"), word[-1] == "'") for at, word in tokens.items() if word[0].isalpha()
    }
    ports = []
    for port, place, side in re.findall(r"(\w+) (\d+,\d+) ?(\w*)", header.pop("ports")):
        ports.append(port_at(grid, port, cell(place), SIDES.index(side), tokens, covered))
    return Gadget(
        header.pop("name"),
        grid,
        {at: int(word.replace(".", "0")) for at, word in tokens.items() if at not in covered and word != "*"},
        frozenset(at for at, word in tokens.items() if word == "*"),
        covered,
        tuple(ports),
        relation_from(header.pop("relation"), [port.name for port in ports]),
        tuple(map(cell, re.findall(r"\d+,\d+", header.pop("peeks", "")))),
        cell(header.pop("centre")) if "centre" in header else None,
        header,
    )


def read_gadget(path: PathLike) -> Gadget:
    """The gadget in a `.gadget` file."""
    return parse_gadget(read_text(path), display_name(path))


def port_at(
    grid: Grid, name: str, cell: Cell, side: int, frame: Collection[Cell], covered: Mapping[Cell, Label]
) -> Port:
    """The port at a cell of a plain wire that runs from there out of the picture, towards a side."""
    standard = standard_for(grid)
    reach = 2 * max(max(at) for at in frame) + 4 * ONWARD_UNITS
    wire = standard.wire(side, reach)
    line = [at for at, kind in wire.items() if kind is not None]
    fits = []
    for index in (1, 2):
        anchor = line[index]
        if grid.moved(anchor, anchor, cell) is None:
            continue
        start = list(wire).index(anchor)
        laid = {
            grid.moved(at, anchor, cell) or at: None if kind is None else int(kind == wire[anchor])
            for at, kind in list(wire.items())[start:]
        }
        if all(at in covered for at, value in laid.items() if at in frame and value is not None):
            behind = grid.moved(line[index - 1], anchor, cell) in covered
            fits.append((behind, tuple(item for item in laid.items() if item[0] not in frame)))
    if not fits:
        raise InputError(f"no plain wire runs {SIDES[side]} from port {name}")
    return Port(name, cell, max(fits, key=lambda fit: fit[0])[1][: ONWARD_UNITS * 2], side)
