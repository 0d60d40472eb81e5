"""From a gadget's picture to its layouts, and from layouts back to a picture with labels and clues."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import count, filterfalse
from operator import xor

import numpy as np

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.check.embedding import OpenField
from minesmith.gadgets.gadget import UNLABELLED, Case, Gadget, Label, Port
from minesmith.gadgets.motions import cells_in, snapped
from minesmith.gadgets.standard import leaving_picture
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.support.errors import InputError

# How much of each wire a picture shows, in units beyond the box.
SHOWN_UNITS = 4


def sketched(
    gadget: Gadget, cases: Iterable[Case], covered: Iterable[Cell] = (), room: Iterable[Cell] = ()
) -> Gadget:
    """A gadget redrawn from some layouts, whose mines include its flags. Its old clues remain as wishes.

    A cell is covered if it changes, or is among `covered`. In `room`, a cell that never holds a mine is open
    even where the background has a flag.
    """
    rows, layouts = zip(*cases, strict=True)
    always = frozenset.intersection(*layouts)
    ever = frozenset.union(*layouts)
    hidden = (ever - always).union(covered)
    return Gadget.of(
        gadget,
        numbers={
            cell: gadget.numbers.get(cell, BLANK) for cell in room if cell not in ever and cell not in hidden
        },
        flags=always - hidden,
        covered=dict.fromkeys(sorted(hidden), UNLABELLED),
        relation=None,
        sketched_from=tuple(map(Case, rows, (mines & hidden for mines in layouts))),
    )


def solved(gadget: Gadget) -> Gadget:
    """The sketch of a picture, with a layout for each row of its declared relation."""
    field, cases = OpenField(gadget), []
    seeing = {near for cell in gadget.covered for near in gadget.rule.seen_by(cell)}
    numbers = {cell: code for cell, code in gadget.numbers.items() if cell in seeing}
    with field.solver(numbers) as solver:
        for row in gadget.rows:
            if (layout := solver.layout(field.fixing(solver, row))) is None:
                raise InputError(f"gadget {gadget.name} has no layout for the row {row}")
            cases.append(Case(row, layout.intersection(gadget.covered)))
    return replace(gadget, sketched_from=tuple(cases))


def carried_on(sketch: Gadget, area: Rectangle) -> Gadget:
    """What sets a sketch apart from the background, with its wires carried on through an area."""
    wires = {port: wire.through(area) for port, wire in sketch.wires.items()}
    levels = {cell: (port, level) for port, wire in wires.items() for cell, level in wire.cells.items()}
    opened = [cell for wire in wires.values() for cell in wire.opened]
    flags = sketch.flags
    if sketch.background.has_flags:
        flags = frozenset(filterfalse(sketch.background.is_mine, flags))
        opened += filter(sketch.background.is_mine, sketch.numbers)
    if max(map(len, sketch.rule.clue_sets)) > 1:
        # The rule leaves a choice of clues.
        opened += sketch.numbers
    covered = [*sketch.covered, *(cell for cell, (_, level) in levels.items() if level is not None)]
    cases = [
        Case(row, (flags | mines).difference(levels) | wire_mines(levels, row)) for row, mines in sketch.cases
    ]
    return sketched(sketch, cases, covered, opened)


def wire_mines(levels: Mapping[Cell, tuple[int, int | None]], row: Row) -> set[Cell]:
    """The mines in one row among wires' cells, each given with its port and its level."""
    return {cell for cell, (port, level) in levels.items() if level is None or level == row[port]}


def framed(sketch: Gadget, shown: Collection[Cell]) -> Gadget:
    """The picture of a sketch and its ports' wires, in the smallest rectangle that holds `shown`.

    Each port moves out to the last cell of its wire that is shown and has level 1.
    """
    grid = sketch.grid
    bounds = Rectangle.around([*shown, *(port.cell for port in sketch.ports)])
    if grid.parity((0, 1)):
        # Even bounds keep the top-left cell's parity at 0 on the hex and tri grids.
        bounds = snapped(bounds, (2, 2))
    whole = carried_on(sketch, bounds.grown(*sketch.rule.reach))
    picture = whole.with_states(worked_out(whole, bounds))
    patterns = {cell: whole.column(cell) for cell in sorted(picture.covered)}
    letters = labels(patterns, whole)
    ports = tuple(_moved_out(grid, port, bounds) for port in sketch.ports)
    relation = Relation(whole.port_names, whole.rows)
    return replace(picture, covered=letters, ports=ports, relation=relation, sketched_from=())


def _moved_out(grid: Grid, port: Port, bounds: Rectangle) -> Port:
    assert port.wire is not None
    for cell, level in port.wire.through(bounds).cells.items():
        if level == 1 and bounds.holds(*cell):
            port = port._replace(cell=cell)
    return leaving_picture(grid, port, bounds)


def worked_out(sketch: Gadget, area: Rectangle) -> dict[Cell, int]:
    """The states of a sketch and its background in a rectangle.

    Of the clues that fit every layout, an open cell shows the one that the sketch wishes, or else the least.
    """
    rule = sketch.rule
    seen = snapped(area.grown(*rule.reach), rule.period)
    layouts = np.repeat(sketch.background.mask(seen)[None], len(sketch.cases), axis=0)
    for cell, state in sketch.states.items():
        if seen.holds(*cell):
            x, y = seen.local(cell)
            layouts[:, y, x] = sketch.column(cell) if state == COVERED else state == FLAG
    window = Rectangle(*seen.local(area.corner), area.width, area.height).slices
    by_layout = [rule.outcomes(layout)[window].ravel() for layout in layouts]
    outcomes = np.stack(by_layout, axis=1).tolist()

    @cache
    def clue(wish: int | None, *outcomes: int) -> int:
        first, *others = (rule.clue_sets[index] for index in outcomes)
        fitting = first.intersection(*others) or first
        return wish if wish in fitting else min(fitting, default=BLANK)

    states = {
        cell: FLAG if is_mine else clue(sketch.numbers.get(cell), *sets)
        for cell, is_mine, sets in zip(cells_in(area), layouts[0][window].flat, outcomes, strict=True)
    }
    return states | dict.fromkeys(states.keys() & sketch.covered.keys(), COVERED)


def labels(patterns: Mapping[Cell, Row], gadget: Gadget) -> dict[Cell, Label]:
    """Cells that agree in every case share a letter, which is a port's name where they follow a port."""
    names: dict[Row, Label] = {}

    def name(pattern: Row, letter: str) -> None:
        names[pattern] = Label(letter)
        names[complement(pattern)] = Label(letter, True)

    columns = zip(*(case.row for case in gadget.cases), strict=True)
    for port, column in zip(gadget.port_names, columns, strict=False):
        if column not in names:
            name(column, port)
    spare = (letter for letter in inner_letters() if letter not in gadget.port_names)
    for pattern in patterns.values():
        if pattern not in names:
            # A cell that is a mine in just one row reads best unprimed.
            name(min(pattern, complement(pattern), key=sum), next(spare))
    return {cell: names[pattern] for cell, pattern in patterns.items()}


def complement(pattern: Row) -> Row:
    return tuple(1 - value for value in pattern)


def inner_letters() -> Iterator[str]:
    """Letters for the cells that follow no port, without end."""
    for suffix in count():
        yield from (f"{letter}{suffix or ''}" for letter in "pqrstuvwxy")


def negated(rows: Iterable[Row], flips: Sequence[int]) -> list[Row]:
    """Some rows, with the ports negated whose flip is 1."""
    return [tuple(map(xor, row, flips)) for row in rows]
