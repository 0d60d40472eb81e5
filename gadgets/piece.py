"""A gadget as the placer uses it: centred on the origin, cut down to its box, with its rows solved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from minesmith.circuits.relation import Row
from minesmith.gadgets.from_rows import SHOWN_UNITS, framed, wired_port
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import motion
from minesmith.gadgets.one_click import UnfoldingContract
from minesmith.gadgets.plain_wire import axis_phase, is_plain
from minesmith.gadgets.solved import SolvedGadget, solved
from minesmith.gadgets.standard import SIDES, Box, Standard, standard_for
from minesmith.grids.grid import Cell
from minesmith.grids.rule import plain_rule


@dataclass(frozen=True, eq=False)
class Piece(SolvedGadget):
    """A gadget on the lattice: centred on the origin, cut down to its box, its ports known by their sides.

    Its rows hold the ports' *levels*. A level is 1 when the wire's even cells are mines. The cells at the
    edge of the box are flags or open, but for the wires' mouths, and the numbers outside it tell of
    nothing else. So two pieces can share the one line of numbers between them.
    """

    standard: Standard
    sides: tuple[int, ...]
    box: Box

    @cached_property
    def mouths(self) -> list[tuple[Cell, int]]:
        """For each port, its wire's last covered cell in the box, and 1 if that is an odd one."""
        return [self.standard.mouth(side, self.box) for side in self.sides]

    @cached_property
    def gadget(self) -> Gadget:
        """Its picture. Each port is named after its side, and is the level of its wire."""
        standard = self.standard
        ports = [wired_port(SIDES[side], standard.leaving(side, self.box), side) for side in self.sides]
        shown = standard.cells_in(self.box.grown(SHOWN_UNITS))
        return replace(framed(self, plain_rule(standard.grid), ports, shown), centre=(0, 0))

    def counted_beyond(self) -> list[tuple[int, int]]:
        """The cells that finish the wires' last periods, so that whole periods lie between pieces."""
        return [
            (port, odd)
            for port, side in enumerate(self.sides)
            for odd in self.standard.to_period_end(side, self.box).values()
        ]

    @cached_property
    def unfolds(self) -> bool:
        """Whether it meets the unfolding contract of one-click boards."""
        if not self.standard.crossable:
            return False
        levels = dict(zip(self.sides, self.rows[0], strict=True))
        layout = {cell: values[0] for cell, values in self.covered.items()}
        flags = set(self.flags)
        for side in self.sides:
            for cell, kind in self.standard.stub(side, self.box, 6).items():
                if kind is None:
                    flags.add(cell)
                else:
                    layout[cell] = levels[side] ^ kind
        mines = flags.union(cell for cell, mine in layout.items() if mine)
        return UnfoldingContract(self.standard, self.box, self.sides).is_met(mines, set(layout))

    @cached_property
    def transposed(self) -> "Piece":
        """Its image with the two axes exchanged, which keeps every level."""
        images = zip(self.standard.symmetries.values(), self.orientations(), strict=True)
        return next(image for sides, image in images if sides == (1, 0, 3, 2))

    def orientations(self) -> Iterator["Piece"]:
        """Its images under the lattice's symmetries."""
        standard = self.standard
        for orientation, images in standard.symmetries.items():
            box = Box(*(self.box[images.index(side)] for side in range(4)))
            sides = tuple(images[side] for side in self.sides)
            flips = [
                standard.mouth(side, box)[1] ^ kind
                for side, (_, kind) in zip(sides, self.mouths, strict=True)
            ]
            yield self.with_cells_mapped(
                partial(standard.oriented, orientation=orientation),
                sides=sides,
                box=box,
                rows=_negated(self.rows, flips),
                peeks=tuple(standard.oriented(cell, orientation) for cell in _by_level(self.peeks, flips)),
            )


def _negated(rows: Sequence[Row], flips: Sequence[int]) -> tuple[Row, ...]:
    return tuple(tuple(value ^ flip for value, flip in zip(row, flips, strict=True)) for row in rows)


def _by_level(peeks: Sequence[Cell], flips: Sequence[int]) -> Sequence[Cell]:
    """A peek's cells, which change places when its guard is negated."""
    return peeks[::-1] if peeks and flips[0] else peeks


def piece_of(gadget: Gadget) -> Piece | None:
    """The piece for a checked gadget, or None if its ports are not on the axes through its centre."""
    grid, centre, bounds = gadget.grid, gadget.centre, gadget.bounds
    sides = tuple(port.side for port in gadget.ports if port.side is not None)
    wires = [port.wire for port in gadget.ports if port.wire is not None and is_plain(grid, port)]
    if centre is None or gadget.relation is None or not len(set(sides)) == len(wires) == len(gadget.ports):
        return None
    centred = motion(grid, centre, (0, 0))
    phases = [phase for wire in wires if (phase := axis_phase(grid, centre, wire)) is not None]
    if centred is None or len(phases) < len(wires):
        return None
    standard, area = standard_for(grid), bounds.grown(max(bounds.width, bounds.height))
    whole = solved(gadget, area)
    whole = whole.with_cells_mapped(centred, rows=_negated(whole.rows, phases))
    box = _box(standard, whole, sides, [centred(port.cell) for port in gadget.ports])
    inside = set(standard.cells_in(box))
    return Piece(
        name=gadget.name,
        rows=whole.rows,
        covered={cell: whole.covered[cell] for cell in sorted(inside.intersection(whole.covered))},
        flags=tuple(sorted(inside.intersection(whole.flags))),
        peeks=tuple(_by_level(whole.peeks, phases)),
        standard=standard,
        sides=sides,
        box=box,
    )


def _box(standard: Standard, whole: SolvedGadget, sides: Sequence[int], ports: Sequence[Cell]) -> Box:
    """The smallest box that holds all but plain wire, and has a plain mouth on each of these sides."""
    flags, plain, least = set(whole.flags), set(), [1, 1, 1, 1]
    reach = max(standard.box_around([*whole.covered, *flags]))
    for index, (side, port) in enumerate(zip(sides, ports, strict=True)):
        by_kind = [tuple(row[index] ^ odd for row in whole.rows) for odd in (0, 1)]
        for cell, odd in standard.wire(side, reach).items():
            if cell in flags if odd is None else whole.covered.get(cell) == by_kind[odd]:
                plain.add(cell)
            elif (distance := abs(standard.unit(cell)[side % 2])) < abs(standard.unit(port)[side % 2]):
                # The box must hold this cell, and a plain mouth beyond it if it should be covered.
                least[side] = max(least[side], distance + (odd is not None))
    own = [(0, 0), *(flags - plain)]
    own += [near for cell in whole.covered.keys() - plain for near in standard.grid.neighbours(cell)]
    reaches = list(map(max, least, standard.box_around(own)))
    for side in sides:
        # The numbers that join a wire to the gadget must lie inside the box, clear of the other wires.
        reaches[side] = max(reaches[side], 2)
        while standard.mouth(side, Box(*reaches))[0] not in plain:
            reaches[side] += 1
    return Box(*reaches)
