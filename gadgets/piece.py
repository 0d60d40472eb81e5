"""A gadget as the placer uses it: centred on the origin, cut down to its box, with its rows solved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.constraints import row_values
from minesmith.gadgets.gadget import Gadget, Port
from minesmith.gadgets.motions import motion
from minesmith.gadgets.one_click.contract import UnfoldingContract
from minesmith.gadgets.solved import SolvedGadget
from minesmith.gadgets.standard import Box, Standard, standard_for
from minesmith.grids.tiling import Cell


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
    sides = tuple(port.side for port in gadget.ports if port.side is not None)
    centre = gadget.centre
    if centre is None or gadget.relation is None or len(set(sides)) < len(gadget.ports):
        return None
    centred = motion(gadget.grid, centre, (0, 0))
    if centred is None:
        return None
    picture = _CentredPicture(gadget, centred)
    phases = []
    for index, (port, side) in enumerate(zip(gadget.ports, sides, strict=True)):
        phase = picture.phase(port, side)
        if phase is None:
            return None
        phases.append(phase)
        picture.follow_wire(port, side, [row[index] ^ phase for row in gadget.relation.rows])
    box = picture.box(sides)
    inside = set(picture.standard.cells_in(box))
    return Piece(
        name=gadget.name,
        rows=_negated(gadget.relation.rows, phases),
        covered={cell: picture.covered[cell] for cell in sorted(inside.intersection(picture.covered))},
        flags=tuple(sorted(picture.flags & inside)),
        peeks=tuple(map(centred, _by_level(gadget.peeks, phases))),
        standard=picture.standard,
        sides=sides,
        box=box,
    )


class _CentredPicture:
    """A gadget's picture about the origin, in which plain wire is told from the rest."""

    def __init__(self, gadget: Gadget, centred: Callable[[Cell], Cell]) -> None:
        self.standard, self._centred = standard_for(gadget.grid), centred
        self.covered = {centred(cell): values for cell, values in row_values(gadget).items()}
        self.flags = set(map(centred, gadget.flags))
        self._drawn = {*self.covered, *self.flags, *map(centred, gadget.numbers)}
        self._reach = max(self.standard.box_around(list(self._drawn))) + 2 * self.standard.period
        self._plain: set[Cell] = set()
        # How far the box must reach on each side to hold what is not plain wire on that axis.
        self._least = [1, 1, 1, 1]

    def phase(self, port: Port, side: int) -> int | None:
        """1 if a port's level is its negation, 0 if not, and None if its wire is off the axis."""
        first, value = next((cell, value) for cell, value in port.onward if value is not None)
        odd = self.standard.wire(side, self._reach).get(self._centred(first))
        return None if odd is None else 1 ^ odd ^ value

    def follow_wire(self, port: Port, side: int, levels: Sequence[int]) -> None:
        """Carry a port's wire on beyond the picture, and note where the axis holds plain wire."""

        def distance(cell: Cell) -> int:
            return abs(self.standard.unit(cell)[side % 2])

        start = distance(self._centred(port.cell))
        for cell, odd in self.standard.wire(side, self._reach).items():
            beyond = cell not in self._drawn and distance(cell) >= start
            if odd is None:
                if beyond:
                    self.flags.add(cell)
                is_plain = cell in self.flags
            else:
                values = tuple(level ^ odd for level in levels)
                if beyond:
                    self.covered.setdefault(cell, values)
                is_plain = self.covered.get(cell) == values
            if is_plain:
                self._plain.add(cell)
            else:
                # The box must hold this cell, and a plain mouth beyond it if it should be covered.
                self._least[side] = max(self._least[side], distance(cell) + (odd is not None))

    def box(self, sides: Sequence[int]) -> Box:
        """The smallest box that holds all but plain wire, and has a plain mouth on each of these sides."""
        standard = self.standard
        own = [(0, 0), *(self.flags - self._plain)]
        own += [near for cell in self.covered.keys() - self._plain for near in standard.grid.neighbours(cell)]
        reaches = list(map(max, self._least, standard.box_around(own)))
        for side in sides:
            # The numbers that join a wire to the gadget must lie inside the box, clear of the other wires.
            reaches[side] = max(reaches[side], 2)
            while standard.mouth(side, Box(*reaches))[0] not in self._plain:
                reaches[side] += 1
        return Box(*reaches)
