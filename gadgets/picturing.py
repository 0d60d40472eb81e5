"""From the mines of each row to a gadget: label the cells, and compute every number."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.gadget import Gadget, Label, Port
from minesmith.gadgets.request import Request
from minesmith.gadgets.standard import standard_for
from minesmith.grids.tiling import Cell

# How much of each wire a picture shows, in units beyond the box.
_SHOWN_UNITS = 4
# How much of a wire a port lists beyond the picture.
ONWARD_UNITS = 6


def labels(patterns: Mapping[Cell, Row], relation: Relation) -> dict[Cell, Label]:
    """Cells that agree in every row share a letter, which is a port's name where they follow a port."""
    names: dict[Row, str] = {}
    for index, port in enumerate(relation.ports):
        column = tuple(row[index] for row in relation.rows)
        if _complement(column) not in names:
            names.setdefault(column, port)
    spare = (letter for letter in _letters() if letter not in relation.ports)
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


def _letters() -> Iterator[str]:
    for suffix in count():
        yield from (f"{letter}{suffix or ''}" for letter in "pqrstuvwxy")


def pictured(
    request: Request,
    name: str,
    layouts: Sequence[Collection[Cell]],
    phases: Sequence[int],
    peeks: Sequence[Cell],
) -> Gadget:
    """The gadget whose rows have these mines in the request's box, with plain wires outside it."""
    standard, rows = standard_for(request.grid), request.relation.rows
    inside = standard.cells_in(request.box)
    patterns = {cell: tuple(int(cell in mines) for mines in layouts) for cell in inside}
    flags = {cell for cell in inside if all(patterns[cell])}
    patterns = {cell: pattern for cell, pattern in patterns.items() if any(pattern) and cell not in flags}
    shown = standard.cells_in(request.box.grown(1))
    for index in range(len(request.sides)):
        shown += request.wire(index, _SHOWN_UNITS - standard.wire_reach)
    xs, ys = zip(*shown, strict=True)
    # Even bounds keep the top-left cell's parity at 0 on every grid.
    left, top = (min(xs) & ~1, min(ys) & ~1) if request.grid.parity((0, 1)) else (min(xs), min(ys))
    frame = {(x, y) for y in range(top, max(ys) + 1) for x in range(left, max(xs) + 1)}
    ports = []
    for index, (side, phase) in enumerate(zip(request.sides, phases, strict=True)):
        wire = request.wire(index, 4 * max(request.box) + 12)
        mine_when = {cell: None if kind is None else 1 ^ kind ^ phase for cell, kind in wire.items()}
        for cell, value in mine_when.items():
            if value is None:
                flags.add(cell)
            else:
                flags.discard(cell)
                patterns[cell] = tuple(int(row[index] == value) for row in rows)
        outermost = [cell for cell in wire if cell in frame and mine_when[cell] == 1][-1]
        onward = tuple(item for item in mine_when.items() if item[0] not in frame)
        ports.append(Port(request.relation.ports[index], outermost, onward[: ONWARD_UNITS * 2], side))
    mines = flags | {cell for cell, pattern in patterns.items() if pattern[0]}
    numbers = {
        cell: len(mines.intersection(request.grid.neighbours(cell))) for cell in frame - flags - set(patterns)
    }
    covered = labels({cell: patterns[cell] for cell in sorted(frame & set(patterns))}, request.relation)
    notes = {"found": request.command()}
    return Gadget(
        name,
        request.grid,
        numbers,
        frozenset(flags & frame),
        covered,
        tuple(ports),
        request.relation,
        tuple(peeks),
        None if any(request.shift) else (0, 0),
        notes,
    )
