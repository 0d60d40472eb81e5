"""From the mines of each row to a gadget: label the cells, and compute every number."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.gadget import Gadget, Label, Port
from minesmith.grids.tiling import Cell, Grid

# How much of each wire a picture shows, in units beyond the box.
SHOWN_UNITS = 4
# How much of a wire a port lists beyond the picture.
ONWARD_UNITS = 6


def labels(patterns: Mapping[Cell, Row], ports: Mapping[str, Row]) -> dict[Cell, Label]:
    """Cells that agree in every row share a letter, which is a port's name where they follow a port."""
    names: dict[Row, str] = {}
    for port, column in ports.items():
        if _complement(column) not in names:
            names.setdefault(column, port)
    spare = (letter for letter in inner_letters() if letter not in ports)
    for pattern in patterns.values():
        if pattern not in names and _complement(pattern) not in names:
            # A cell that is a mine in just one row reads best unprimed.
            names[min(pattern, _complement(pattern), key=sum)] = next(spare)
    return {
        cell: Label(names[pattern]) if pattern in names else Label(names[_complement(pattern)], True)
        for cell, pattern in patterns.items()
    }


def _complement(pattern: Row) -> Row:
    return tuple(1 - value for value in pattern)


def inner_letters() -> Iterator[str]:
    """Letters for the cells that follow no port, without end."""
    for suffix in count():
        yield from (f"{letter}{suffix or ''}" for letter in "pqrstuvwxy")


class PortWire(NamedTuple):
    """A port's wire from its mouth to far beyond the picture, with `Port.onward`'s values."""

    side: int | None
    cells: Mapping[Cell, int | None]


def framed(
    grid: Grid,
    name: str,
    relation: Relation,
    patterns: Mapping[Cell, Row],
    wires: Sequence[PortWire],
    shown: Collection[Cell],
) -> Gadget:
    """The gadget with these cells' values in each row, in the smallest rectangle that holds `shown`."""
    flags = {cell for cell, pattern in patterns.items() if all(pattern)}
    covered = {cell: pattern for cell, pattern in patterns.items() if any(pattern) and cell not in flags}
    xs, ys = zip(*shown, strict=True)
    # Even bounds keep the top-left cell's parity at 0 on every grid.
    left, top = (min(xs) & ~1, min(ys) & ~1) if grid.parity((0, 1)) else (min(xs), min(ys))
    frame = {(x, y) for y in range(top, max(ys) + 1) for x in range(left, max(xs) + 1)}
    ports = []
    for index, (side, wire) in enumerate(wires):
        for cell, value in wire.items():
            if value is None:
                flags.add(cell)
            else:
                flags.discard(cell)
                covered[cell] = tuple(int(row[index] == value) for row in relation.rows)
        outermost = [cell for cell in wire if cell in frame and wire[cell] == 1][-1]
        onward = tuple(item for item in wire.items() if item[0] not in frame)
        ports.append(Port(relation.ports[index], outermost, onward[: ONWARD_UNITS * 2], side))
    mines = flags | {cell for cell, pattern in covered.items() if pattern[0]}
    numbers = {cell: len(mines.intersection(grid.neighbours(cell))) for cell in frame - flags - set(covered)}
    columns = dict(zip(relation.ports, zip(*relation.rows, strict=True), strict=True))
    named = labels({cell: covered[cell] for cell in sorted(frame.intersection(covered))}, columns)
    return Gadget(name, grid, numbers, frozenset(flags & frame), named, tuple(ports), relation)
