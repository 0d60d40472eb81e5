"""From a solved gadget to its picture: label the cells, and compute every clue."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count

import numpy as np

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.gadget import Gadget, Label, Port
from minesmith.gadgets.plain_wire import leaving_picture
from minesmith.gadgets.solved import SolvedGadget
from minesmith.gadgets.wire import Wire
from minesmith.grids.background import EMPTY, Background
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, Rule

# How much of each wire a picture shows, in units beyond the box.
SHOWN_UNITS = 4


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


def wired_port(name: str, wire: Wire, side: int | None) -> Port:
    """The port at a wire's first cell of level 1."""
    return Port(name, next(cell for cell, level in wire.cells.items() if level == 1), wire, side)


def framed(
    solved: SolvedGadget,
    rule: Rule,
    ports: Sequence[Port],
    shown: Collection[Cell],
    background: Background = EMPTY,
) -> Gadget:
    """The picture of a solved gadget and its ports' wires, in the smallest rectangle that holds `shown`.

    Each port moves out to the last cell of its wire that is shown and has level 1.
    """
    grid, bounds = rule.grid, Rectangle.around([*shown, *(port.cell for port in ports)])
    if grid.parity((0, 1)):
        # Even bounds keep the top-left cell's parity at 0 on the hex and tri grids.
        bounds = Rectangle.around([(bounds.x & ~1, bounds.y & ~1), (bounds.right - 1, bounds.bottom - 1)])
    seen, layouts = bounds.grown(*rule.reach), len(solved.rows)
    columns = {port.name: tuple(row[index] for row in solved.rows) for index, port in enumerate(ports)}
    patterns = dict.fromkeys(solved.opened, (0,) * layouts) | dict.fromkeys(solved.flags, (1,) * layouts)
    patterns |= solved.covered
    covered, outermost = set(solved.covered), []
    for port in ports:
        assert port.wire is not None
        wire, column = port.wire.through(seen), columns[port.name]
        by_level = {1: column, 0: _complement(column), None: (1,) * layouts}
        patterns |= dict.fromkeys(wire.opened, (0,) * layouts)
        patterns |= {cell: by_level[level] for cell, level in wire.cells.items()}
        covered.update(cell for cell, level in wire.cells.items() if level is not None)
        ones = [
            port.cell,
            *(cell for cell, level in wire.cells.items() if level == 1 and bounds.holds(*cell)),
        ]
        outermost.append(leaving_picture(grid, port._replace(cell=ones[-1]), bounds))
    drawn = {cell: patterns[cell] for cell in sorted(covered) if bounds.holds(*cell)}
    numbers, flags = _open_and_flagged(rule, background, bounds, patterns, drawn, solved.clues)
    relation = Relation(tuple(columns), tuple(set(solved.rows)))
    picture = numbers, flags, labels(drawn, columns)
    return Gadget(
        solved.name,
        grid,
        *picture,
        tuple(outermost),
        relation,
        solved.peeks,
        rule=rule,
        background=background,
    )


def _open_and_flagged(
    rule: Rule,
    background: Background,
    bounds: Rectangle,
    patterns: Mapping[Cell, Row],
    covered: Collection[Cell],
    preferred: Mapping[Cell, int],
) -> tuple[dict[Cell, int], frozenset[Cell]]:
    """A rectangle's clues and flags. Of the clues that fit every layout: the preferred, or the least."""
    seen = bounds.grown(*rule.reach)
    left, top = seen.x - seen.x % rule.period[0], seen.y - seen.y % rule.period[1]
    seen = Rectangle(left, top, seen.right - left, seen.bottom - top)
    layouts = np.repeat(background.mask(seen)[None], len(next(iter(patterns.values()), (0,))), axis=0)
    for (x, y), values in patterns.items():
        if seen.holds(x, y):
            layouts[:, y - top, x - left] = values
    window = Rectangle(*seen.local(bounds.corner), bounds.width, bounds.height).slices
    outcomes = np.stack([rule.outcomes(layout)[window].ravel() for layout in layouts], axis=1)
    fitting: dict[tuple[int, ...], frozenset[int]] = {}
    numbers, flags = {}, set()
    cells = (cell for row in bounds.rows() for cell in row)
    for cell, is_mine, sets in zip(
        cells, layouts[0][window].flat, map(tuple, outcomes.tolist()), strict=True
    ):
        if cell in covered:
            continue
        if is_mine:
            flags.add(cell)
            continue
        if sets not in fitting:
            first, *others = (rule.clue_sets[index] for index in sets)
            fitting[sets] = first.intersection(*others) or first
        wanted = preferred.get(cell, BLANK)
        numbers[cell] = wanted if wanted in fitting[sets] else min(fitting[sets], default=BLANK)
    return numbers, frozenset(flags)
