"""A gadget set in the background, with its wires continued beyond the picture."""

from collections.abc import Iterable
from functools import cached_property

from minesmith.gadgets.check.embedding import Embedding, in_reading_order
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.plain_wire import is_plain, period_end
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK

# In steps beyond the picture: how far a wire's cells are proved, and how far the field's clues are used.
STUB_STEPS = 2
FIELD_STEPS = 4


class OpenField(Embedding):
    """Which cells round a picture are wire, which are background, and which are unknown."""

    def __init__(self, gadget: Gadget) -> None:
        super().__init__(gadget)
        self.bounds, self.covered, picture = gadget.bounds, in_reading_order(gadget.covered), gadget.picture
        self.wires = {index: port.wire for index, port in enumerate(gadget.ports) if port.wire is not None}
        self.plain = {
            index: self.wires[index] for index in self.wires if is_plain(self.grid, gadget.ports[index])
        }
        # Nothing is known of any other wire, so two whole periods of it are proved.
        others = (wire.beyond(self.bounds) for index, wire in self.wires.items() if index not in self.plain)
        proved = [cell for wire in others for cell in (*wire.cells, *wire.later(1).cells)]
        self._core = Rectangle.around([*picture, *proved]) if proved else self.bounds
        self.field = self.grown(self._core, FIELD_STEPS)
        self.collisions: list[Cell] = []
        # The wires go on past the field, so that none of its clues sees a wire's end.
        self._lay_wires(self.grown(self.field, 2))
        self.numbers = {**self._unwritten_clues(), **gadget.numbers}
        if gadget.has_open_rim:
            self.anchors, self.readable = in_reading_order(picture), picture
            self.unknown = self.outside([*picture, *self.numbers]).difference(
                self.numbers, self.outside(self.beyond)
            )
            self.given -= self.unknown
        else:
            self.anchors = [cell for row in self.field.rows() for cell in row] if self.rule.forbids else ()

    def grown(self, area: Rectangle, steps: int) -> Rectangle:
        columns, rows = map(max, self.rule.reach, self.grid.reach)
        return area.grown(steps * columns, steps * rows)

    def _lay_wires(self, area: Rectangle) -> None:
        gadget, opened = self.gadget, set[Cell]()
        # The wires' cells beyond the picture, each with its port and its level, or None for a flag.
        self.beyond: dict[Cell, tuple[int, int | None]] = {}
        for index, wire in self.wires.items():
            whole = wire.through(area)
            opened |= whole.opened
            for cell, level in whole.cells.items():
                if cell not in gadget.picture:
                    owner, _ = self.beyond.setdefault(cell, (index, level))
                    if owner != index and self.field.holds(*cell):
                        self.collisions.append(cell)
        self.collisions += opened.intersection(self.beyond)
        self.following = {
            cell: (port, level) for cell, (port, level) in self.beyond.items() if level is not None
        }
        self.given = gadget.flags.union(self.beyond.keys() - self.following.keys())
        if gadget.background.has_flags:
            pattern = {cell for row in area.rows() for cell in row if cell in gadget.background}
            self.given |= pattern.difference(gadget.picture, self.beyond, opened)

    def _unwritten_clues(self) -> dict[Cell, int]:
        """The background's clues where a gadget leaves cells out of its rectangle, but not beside a wire."""
        gadget = self.gadget
        if len(gadget.picture) == self.bounds.width * self.bounds.height:
            return {}
        wire_cells = [*self.beyond]
        for wire in self.plain.values():
            wire_cells += [cell for period in (-1, 0, 1) for cell in wire.later(period).cells]
        gaps = self.outside([*self.covered, *gadget.flags]) - self.outside(wire_cells) - self.given
        shown = {cell: self.rule.shows(cell, gadget.background) for cell in gaps if self.bounds.holds(*cell)}
        return {cell: min(codes, default=BLANK) for cell, codes in shown.items()}

    def outside(self, cells: Iterable[Cell]) -> set[Cell]:
        """The cells near these that belong neither to the picture nor to a wire."""
        nearby = {near for cell in cells for near in self.rule.near(cell)}
        return nearby.difference(self.gadget.picture, self.beyond)

    @cached_property
    def _proved(self) -> Rectangle:
        """Further out than this a wire meets only its own clues.

        Beyond an open rim those are unknown, so a stub ends once the wire is clear of the picture.
        """
        return self.grown(self._core, 1 if self.gadget.has_open_rim else STUB_STEPS)

    @cached_property
    def stubs(self) -> dict[Cell, tuple[int, int]]:  # type: ignore[override]
        """The wires' covered cells beyond the picture that are proved to follow their ports."""
        firsts = {self._first_beyond(wire) for wire in self.wires.values()}
        return {
            cell: claim
            for cell, claim in self.following.items()
            if self._proved.holds(*cell) or cell in firsts
        }

    def _first_beyond(self, wire: Wire) -> Cell:
        return next(cell for cell, _ in wire.line() if cell not in self.gadget.picture)

    @cached_property
    def flags(self) -> tuple[Cell, ...]:  # type: ignore[override]
        """The flags of the picture, and those of the wires and the background close by."""
        known = self.gadget.flags.union(self.beyond) & self.given if self.gadget.has_open_rim else self.given
        return in_reading_order(cell for cell in known if self._proved.holds(*cell))

    @cached_property
    def period_ends(self) -> tuple[Cell, ...]:
        picture, centre = self.gadget.picture, self.gadget.centre
        return tuple(
            filter(None, (period_end(self.grid, wire, picture, centre) for wire in self.plain.values()))
        )

    @cached_property
    def counted(self) -> frozenset[Cell]:
        return self.gadget.flags.union(self.covered)

    @cached_property
    def outer_cells(self) -> tuple[Cell, ...]:
        """The field's cells beside flags and wires. Beyond an open rim, only those beside wires are known."""
        beside = self.outside(self.beyond if self.gadget.has_open_rim else [*self.given, *self.beyond])
        return in_reading_order(cell for cell in beside - self.given if self.field.holds(*cell))

    @property
    def sees_wires(self) -> bool:
        """Whether the layouts may depend on how the wires go on."""
        return any(not self.beyond.keys().isdisjoint(one.cells) for _, one in self.constraints())
